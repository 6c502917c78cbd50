#pragma once

#include <string>
#include <vector>

#include "harness/draft/draft.hpp"
#include "harness/inspect/doctor.hpp"
#include "harness/inspect/signal_list.hpp"
#include "harness/inspect/validation.hpp"
#include "harness/run/case_result.hpp"

/// What `--json` prints: one object, and a line feed.
namespace sils {

std::string json_report(const SuiteResult& suite);
std::string json_report(const std::vector<BuiltComponent>& components);
std::string json_report(const std::vector<Diagnosis>& diagnoses);
std::string json_report(const Draft& draft);
std::string json_report(const SignalList& list);
std::string json_written_file(const std::string& file);
std::string json_error(const std::string& message);

/// The JSON Schemas by name: "target", "case" and "verdicts". All three in one object for an empty name.
std::string json_schema(const std::string& name);

}  // namespace sils
