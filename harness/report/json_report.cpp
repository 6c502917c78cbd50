#include "harness/report/json_report.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "bus/input/text_file.hpp"
#include "harness/report/json_parts.hpp"
#include "harness/schemas/embedded.hpp"
#include "verdict/wording.hpp"

namespace sils {
namespace {

/// Room for all members is made at once: an ordered object copies those it has whenever it grows.
Json object_with_room(std::size_t members) {
  Json object = Json::object();
  object.get_ref<Json::object_t&>().reserve(members);
  return object;
}

Json eval_json(const JudgedEval& eval, TimeBase time) {
  const EvalResult& result = eval.result;
  Json json = object_with_room(5);
  json["status"] = status_name(result.status);
  json["time"] = result.tick ? Json(time.seconds(*result.tick)) : Json();
  json["actual"] = result.actual ? number_json(*result.actual, eval.is_integer) : Json();
  json["margin"] = Json();
  if (result.margin && !std::isnan(*result.margin)) {
    // JSON has no infinity, and null would lose the sign.
    constexpr double kLargest = std::numeric_limits<double>::max();
    json["margin"] = std::clamp(*result.margin, -kLargest, kLargest);
  }
  if (!eval.message.empty()) json["message"] = eval.message;
  return json;
}

void add_evals(const std::vector<JudgedEval>& evals, TimeBase time, Json& json) {
  Json summary = object_with_room(4);
  summary["total"] = evals.size();
  for (const Status status : {Status::kSuccess, Status::kFail, Status::kUndecided}) {
    summary[std::string(status_name(status))] =
        std::ranges::count(evals, status, [](const JudgedEval& eval) { return eval.result.status; });
  }
  json["eval_summary"] = std::move(summary);
  Json& list = json["evals"] = Json::array();
  for (const JudgedEval& eval : evals) list.push_back(eval_json(eval, time));
}

Json skipped_json(const std::vector<SkippedCase>& skipped) {
  Json list = Json::array();
  for (const SkippedCase& entry : skipped)
    list.push_back({{"case_id", entry.case_id}, {"reason", entry.reason}});
  return list;
}

}  // namespace

Json start_report() {
  Json report = object_with_room(8);
  report["format"] = 1;
  return report;
}

std::string finish(const Json& report) { return dump_json(report) + "\n"; }

Json verdict_json(const CaseResult& result) {
  Json json = object_with_room(13);
  json["case_id"] = result.case_id;
  json["outcome"] = outcome_name(result.outcome);
  json["reason"] = result.reason;
  if (result.trace_digest) json["trace_digest"] = *result.trace_digest;
  Json timing = object_with_room(1);
  timing["wall_seconds"] = result.wall_seconds;
  const bool is_partial = result.outcome == Outcome::kTimeout;
  Json& progress = is_partial ? timing : json;
  if (is_partial) {
    add_evals(std::vector<JudgedEval>(result.evals.size()), result.time, json);
    timing["stopped_at"] = trim(result.stopped_at);
  }
  add_evals(result.evals, result.time, progress);
  progress["samples"] = result.samples;
  if (!result.output_file.empty()) progress["output"] = result.output_file;
  if (!result.trace_file.empty()) json["trace"] = result.trace_file;
  json["req_ids"] = result.requirement_ids;
  if (!result.rig.empty()) json["rig"] = result.rig;
  json["file"] = result.file;
  json["timing"] = std::move(timing);
  return json;
}

Json suite_json(const SuiteResult& suite) {
  Json report = start_report();
  report["target"] = suite.target;
  report["sanitized"] = suite.is_sanitized;
  Json& verdicts = report["verdicts"] = Json::array();
  for (const CaseResult& result : suite.verdicts) verdicts.push_back(verdict_json(result));
  report["skipped"] = skipped_json(suite.skipped);
  Json& summary = report["summary"];
  for (std::size_t outcome = 0; outcome < kOutcomeNames.size(); ++outcome) {
    summary[std::string(kOutcomeNames.at(outcome))] = suite.count(static_cast<Outcome>(outcome));
  }
  report["timing"]["wall_seconds"] = suite.wall_seconds;
  return report;
}

std::string json_report(const SuiteResult& suite) { return finish(suite_json(suite)); }

Json outline_json(const Outline& outline, TimeBase time) {
  Json json = {{"points", Json::array()}, {"not_finite", Json::array()}};
  for (const Outline::Point& point : outline.points)
    json["points"].push_back({time.seconds(point.tick), point.value});
  for (const Tick tick : outline.not_finite) json["not_finite"].push_back(time.seconds(tick));
  return json;
}

Json check_json(const CheckResult& result) {
  Json report = start_report();
  report["ok"] = result.is_all_well();
  Json& cases = report["cases"] = Json::array();
  for (const CheckedCase& checked : result.cases) {
    cases.push_back({{"case_id", checked.case_id},
                     {"file", checked.file},
                     {"valid", !checked.error},
                     {"reason", checked.error.value_or("")},
                     {"unchecked", checked.unchecked_names},
                     {"flags", checked.objections.flags},
                     {"notes", checked.objections.notes}});
  }
  report["skipped"] = skipped_json(result.skipped);
  return report;
}

std::string json_report(const std::vector<BuiltComponent>& components) {
  Json report = start_report();
  report["ok"] = all_built(components);
  Json& list = report["components"] = Json::array();
  for (const BuiltComponent& built : components) {
    Json json = {{"name", built.name}, {"ok", !built.error}, {"reason", built.error.value_or("")}};
    if (!built.error) {
      json["library"] = display_path(built.build.library);
      json["sources"] = built.build.objects.size();
      json["warnings"] = built.warnings;
      json["timing"]["compiled"] = built.build.compiled_count;
    }
    list.push_back(std::move(json));
  }
  return finish(report);
}

std::string json_report(const std::vector<Diagnosis>& diagnoses) {
  Json report = start_report();
  report["version"] = SILS_VERSION;
  report["ok"] = is_healthy(diagnoses);
  Json& checks = report["checks"] = Json::array();
  for (const Diagnosis& diagnosis : diagnoses) {
    checks.push_back(
        {{"name", diagnosis.subject}, {"status", state_name(diagnosis.state)}, {"detail", diagnosis.detail}});
  }
  return finish(report);
}

std::string json_report(const Draft& draft) {
  Json report = start_report();
  report["ok"] = draft.is_ready;
  report["target"] = draft.target_file;
  report["case"] = draft.case_file.empty() ? Json() : Json(draft.case_file);
  report["notes"] = draft.notes;
  report["open_questions"] = draft.open_questions;
  return finish(report);
}

std::string json_report(const SignalList& list) {
  Json report = start_report();
  report["target"] = list.target;
  Json& signals = report["signals"] = Json::array();
  for (const ListedSignal& listed : list.signals) {
    Json json = {{"name", listed.signal.name}};
    json.update(declaration_json(listed.signal));
    for (const ListedSignal::Use& use : listed.uses) {
      json["rigs"][use.rig] = {{"writer", use.writer ? Json(*use.writer) : Json()}, {"readers", use.readers}};
    }
    signals.push_back(std::move(json));
  }
  return finish(report);
}

std::string json_written_file(const std::string& file) {
  Json report = start_report();
  report["output"] = file;
  return finish(report);
}

std::string json_error(const std::string& message) {
  Json report = start_report();
  report["error"] = message;
  return finish(report);
}

std::string json_schema(const std::string& name) {
  Json all = {{"target", Json::parse(schemas::kTarget)},
              {"case", Json::parse(schemas::kCase)},
              {"verdicts", Json::parse(schemas::kVerdicts)}};
  if (!name.empty() && !all.contains(name)) {
    throw InputError(
        fmt::format("no schema \"{}\"{}", name, suggestion_or_list(name, {"target", "case", "verdicts"})));
  }
  return dump_readable(name.empty() ? all : all[name]);
}

}  // namespace sils
