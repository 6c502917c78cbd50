#pragma once

#include "harness/ledger/gate/verification.hpp"

/// One page for a reviewer, with no script and nothing outside it. Passing cases run again for their plots.
namespace sils {

/// Of `sils run`. `workspace` is the one that ran the suite.
std::string html_report(Workspace& workspace, const SuiteResult& suite);
std::string html_report(const Survey& survey, const Verification& verification);

}  // namespace sils
