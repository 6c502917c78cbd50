#pragma once

#include "bus/json_output.hpp"
#include "harness/inspect/validation.hpp"
#include "harness/plot/series.hpp"
#include "harness/run/case_result.hpp"

/// The pieces from which reports are put together.
namespace sils {

/// An object with its format's version.
Json start_report();
std::string finish(const Json& report);

Json suite_json(const SuiteResult& suite);
Json outline_json(const Outline& outline, TimeBase time);
Json check_json(const CheckResult& result);

}  // namespace sils
