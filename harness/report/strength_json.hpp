#pragma once

#include "harness/strength/coverage/coverage.hpp"
#include "harness/strength/mutation/mutation_result.hpp"
#include "harness/strength/search/search.hpp"

/// What `--json` prints for the commands that measure a suite.
namespace sils {

std::string json_report(const Coverage& coverage);
std::string json_report(const MutationResult& result, std::optional<double> least_score);
std::string json_report(const SearchResult& result);

}  // namespace sils
