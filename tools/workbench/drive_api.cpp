#include "tools/workbench/drive_api.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "bus/base/json_strings.hpp"
#include "bus/base/log.hpp"
#include "harness/run/inputs/build_stamp.hpp"
#include "harness/run/session/command_text.hpp"
#include "tools/workbench/bench_description.hpp"
#include "tools/workbench/command_fields.hpp"

namespace sils::workbench {
namespace {

std::optional<std::int64_t> session_of(const JsonNode& command, std::string_view key = "session") {
  const JsonNode* number = command.find(key);
  if (number == nullptr) return std::nullopt;
  return number->integer(1, std::numeric_limits<std::int32_t>::max());
}

[[noreturn]] void fail_without_session(std::optional<std::int64_t> number) {
  if (!number) throw InputError("no rig is open");
  throw InputError(fmt::format("this session is closed, because the server keeps only {}; start a rig again",
                               BenchList::kMost));
}

}  // namespace

DriveApi::DriveApi(std::filesystem::path target, bool sanitize, project::Overrides overrides)
    : target_(std::move(target)), sanitize_(sanitize), overrides_(std::move(overrides)) {}

Json DriveApi::execute(const JsonNode& command) {
  using Handler = Json (DriveApi::*)(const JsonNode&);
  static const std::map<std::string, Handler> handlers = {{"target", &DriveApi::describe_target},
                                                          {"open", &DriveApi::open},
                                                          {"reopen", &DriveApi::reopen},
                                                          {"pulse", &DriveApi::pulse},
                                                          {"check_build", &DriveApi::check_build}};
  const auto handler = handlers.find(command.at("command").string());
  return handler != handlers.end() ? (this->*handler->second)(command)
                                   : require_bench(command)->execute(command);
}

std::unique_ptr<project::Workspace> DriveApi::open_workspace(const project::Overrides& overrides) const {
  return std::make_unique<project::Workspace>(project::read_target(target_, overrides), sanitize_);
}

std::shared_ptr<OpenBench> DriveApi::require_bench(const JsonNode& command) const {
  if (std::shared_ptr<OpenBench> bench = benches_.find(session_of(command))) return bench;
  fail_without_session(session_of(command));
}

Json DriveApi::describe_target(const JsonNode& command) {
  allow_fields(command, {});
  std::shared_ptr<OpenBench> bench = benches_.find(session_of(command));
  if (!bench) bench = benches_.find(std::nullopt);
  std::optional<project::Target> present;
  try {
    present = project::read_target(target_);
  } catch (const InputError&) {
    // A session outlives a broken target file.
    if (!bench) throw;
  }
  Json answer = present ? outline_of(*present) : bench->target_outline();
  answer["overrides"] = overrides_.options;
  answer["opened"] = bench ? bench->description() : Json();
  return answer;
}

Json DriveApi::open(const JsonNode& command) {
  allow_fields(command, {"rig", "case", "parameters"});
  run::Session::Setting setting{.rig = command.string_at("rig"),
                                .parameters = run::parameters_json(strings_at(command, "parameters")),
                                .records = true};
  if (const JsonNode* id = command.find("case"); id != nullptr && !id->string().empty())
    setting.case_name = std::string(project::kIdPrefix) + id->string();
  return add_bench({.setting = setting}, command, 0);
}

/// Opens the same rig or case with the present files, and repeats what the user did. With "from", it repeats
/// another session than the page's own.
Json DriveApi::reopen(const JsonNode& command) {
  allow_fields(command, {"from"});
  const std::optional<std::int64_t> number =
      session_of(command, command.find("from") != nullptr ? "from" : "session");
  const std::optional<BenchWork> work = benches_.work_of(number);
  if (!work) fail_without_session(number);
  return add_bench(*work, command, number.value_or(benches_.next_number() - 1));
}

Json DriveApi::add_bench(const BenchWork& work, const JsonNode& command, std::int64_t replayed) {
  // A client that names no session has the latest one.
  const std::int64_t left = session_of(command).value_or(benches_.next_number() - 1);
  const auto bench =
      std::make_shared<OpenBench>(open_workspace(overrides_), work.setting, benches_.next_number());
  std::vector<std::string> notes = bench->take_over(work);
  const bool is_complete = notes.empty();
  const std::optional<BenchSummary> closed = benches_.add(bench, left);
  if (is_complete) benches_.forget_closed(replayed);
  if (closed && (!is_complete || closed->number != replayed)) {
    notes.push_back(fmt::format(
        "Session {} ({}) was closed, because the server keeps only {}. You can still replay its writes.",
        closed->number, closed->subject, BenchList::kMost));
  }
  Json answer = bench->description();
  answer["notes"] = notes;
  return answer;
}

Json DriveApi::pulse(const JsonNode& command) {
  allow_fields(command, {"is_leaving"});
  const std::shared_ptr<OpenBench> own = benches_.find(session_of(command));
  const std::shared_ptr<OpenBench> latest = benches_.find(std::nullopt);
  // A page still names its old session until it shows the new one.
  if (own && !command.flag_at("is_leaving")) benches_.mark_as_shown(own->number());
  Json sessions = Json::array();
  for (const BenchSummary& summary : benches_.with_work()) {
    sessions.push_back({{"session", summary.number},
                        {"subject", summary.subject},
                        {"build", summary.build},
                        {"writes", summary.writes},
                        {"discarded_runs", summary.discarded_runs},
                        {"is_open", summary.is_open}});
  }
  return {{"is_open", own != nullptr},
          {"sessions", sessions},
          {"revision", own ? own->revision() : 0},
          {"out_of_date", own ? own->stamp().why_out_of_date() : ""},
          {"latest",
           latest ? Json{{"session", latest->number()}, {"subject", latest->description().at("subject")}}
                  : Json()}};
}

/// Says why the session's rig or case could not be opened with the present files.
Json DriveApi::check_build(const JsonNode& command) {
  allow_fields(command, {});
  const std::shared_ptr<OpenBench> bench = require_bench(command);
  if (!checked_ || checked_->session != bench->number() || !checked_->stamp.why_out_of_date().empty()) {
    checked_.reset();
    try {
      checked_ = try_to_build(*bench);
    } catch (const InputError& error) {
      return {{"errors", error.what()}, {"failed", "target"}};
    }
  }
  return {{"errors", checked_->errors}, {"failed", checked_->failed}};
}

DriveApi::CheckedBuild DriveApi::try_to_build(const OpenBench& bench) const {
  const SilencedLog said_when_it_is_opened;
  // This build must not replace the libraries of a run that is going on. Drawn rows would need that build
  // for their seed.
  project::Overrides overrides = overrides_;
  overrides.seed = 0;
  const std::unique_ptr<project::Workspace> workspace = open_workspace(overrides);
  workspace->build_to_measure("check/build", {});
  const project::Target& target = workspace->target();
  const std::string rig = bench.description().at("rig");
  CheckedBuild checked{bench.number(), run::stamp_of_build(*workspace, rig)};
  checked.stamp.add_present_state_of(bench.stamp());
  const auto errors_of = [](const auto& attempt) -> std::string {
    try {
      attempt();
      return "";
    } catch (const InputError& error) {
      return error.what();
    }
  };
  checked.errors = errors_of([&] { workspace->plan(target.rig(rig, {})); });
  if (const std::string& name = bench.setting().case_name; !name.empty()) {
    // The case decides, because it may now name another rig.
    if (checked.errors.empty()) checked.failed = "case";
    checked.errors =
        errors_of([&] { project::prepare_case(run::require_one_case(target, name), *workspace); });
  }
  return checked;
}

}  // namespace sils::workbench
