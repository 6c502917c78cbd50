#pragma once

#include <nlohmann/json.hpp>

#include "bus/output/json_output.hpp"
#include "harness/inspect/validation.hpp"
#include "harness/plot/series.hpp"
#include "harness/strength/mutation/mutation_result.hpp"

/// The pieces from which reports are put together.
namespace sils {

/// An object with its format's version.
Json start_report();
std::string finish(const Json& report);

Json list_of(const auto& items, const auto& convert) {
  Json list = Json::array();
  for (const auto& item : items) list.push_back(convert(item));
  return list;
}

Json verdict_json(const CaseResult& result);
Json suite_json(const SuiteResult& suite);
Json outline_json(const Outline& outline, TimeBase time);
Json check_json(const CheckResult& result);
Json mutation_json(const MutationResult& result, std::optional<double> least_score);

}  // namespace sils
