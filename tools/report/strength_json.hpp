#pragma once

#include "harness/adequacy/coverage/coverage.hpp"
#include "harness/adequacy/mutation/mutation_result.hpp"
#include "harness/adequacy/races/races.hpp"
#include "harness/adequacy/search/search.hpp"

/// These functions return the output of `--json` for the commands that measure a test suite.
namespace sils::report {

std::string json_report(const adequacy::Coverage& coverage);
std::string json_report(const adequacy::MutationResult& result, std::optional<double> least_score);
std::string json_report(const adequacy::SearchResult& result);
std::string json_report(const adequacy::RaceResult& result);

}  // namespace sils::report
