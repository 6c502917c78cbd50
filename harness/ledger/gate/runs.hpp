#pragma once

#include "harness/ledger/survey.hpp"
#include "harness/run/suite.hpp"

namespace sils {

using Standings = std::vector<const Standing*>;

/// Runs the very documents that were surveyed. The verdicts are in the same order, which must be that of id.
SuiteResult run_standings(const Survey& survey, const Standings& cases, const RunOptions& options);

/// Whether it got as far as running, and did not pass.
bool is_broken(const CaseResult& result);

}  // namespace sils
