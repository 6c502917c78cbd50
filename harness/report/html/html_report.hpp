#pragma once

#include "harness/ledger/gate/verification.hpp"

/// One page for a reviewer, with no script and nothing outside it. Passing cases run again for their plots.
namespace sils {

struct Coverage;

/// Of `sils run` or `sils coverage`. `workspace` has the target's usual build.
std::string html_report(Workspace& workspace, const SuiteResult& suite, const Coverage* coverage = nullptr);
std::string html_report(const Survey& survey, const Verification& verification);

}  // namespace sils
