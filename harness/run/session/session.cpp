#include "harness/run/session/session.hpp"

#include <fmt/format.h>

#include "bus/os/activity.hpp"
#include "harness/run/suite/case_runner.hpp"

namespace sils::run {
namespace {

project::TestCase case_without_steps(project::Workspace& workspace, const std::string& rig_name) {
  const project::Target& target = workspace.target();
  const project::Rig& rig = target.rig(rig_name, {});
  return {.header = {.target = target.name, .rig = rig.name, .time = target.time},
          .plan = &workspace.plan(rig),
          .wall_limit_seconds = target.wall_limit_seconds};
}

std::optional<project::CaseFile> case_of(const project::Target& target, const Session::Setting& setting) {
  if (setting.case_name.empty()) return std::nullopt;
  if (!setting.rig.empty() || setting.parameters != "{}")
    throw InputError("a case gives its own rig and parameters");
  return require_one_case(target, setting.case_name);
}

JsonDocument parameters_of(const project::TestCase& test, const std::string& given) {
  const JsonNode* own = test.document ? test.document->find("parameters") : nullptr;
  return own != nullptr ? JsonDocument(test.document, own) : parse_json(given, "parameters");
}

}  // namespace

project::CaseFile require_one_case(const project::Target& target, const std::string& name) {
  std::vector<project::CaseFile> found = project::select_cases(target, {name});
  if (found.size() != 1) {
    throw InputError(fmt::format(R"("{}" names {} cases; name just one, such as {})", name, found.size(),
                                 found.empty() ? "a file" : found.front().id));
  }
  found.front().skip_reason.reset();
  return std::move(found.front());
}

Session::Session(project::Workspace& workspace, const Setting& setting)
    : workspace_(&workspace),
      case_file_(case_of(workspace.target(), setting)),
      test_(case_file_ ? project::prepare_case(*case_file_, workspace)
                       : case_without_steps(workspace, setting.rig)),
      build_(workspace, workspace.target().rig(test_.header.rig, {})),
      parameters_(parameters_of(test_, setting.parameters)),
      scope_(fresh_scope(workspace)),
      records_(setting.records),
      worker_(build_.plan()) {
  test_.plan = &build_.plan();
  reset();
}

const CaseResult& Session::verdict() {
  if (!case_file_) throw InputError("this needs a case: start with sils step CASE");
  if (verdict_) return *verdict_;
  os::report_progress("running " + case_file_->id);
  CaseResult result{case_file_->id, case_file_->shown_name, test_.document->string_at("title"),
                    project::requirement_ids_of(*case_file_)};
  run_case(test_, result);
  if (test_.row && result.outcome != verdict::Outcome::kPass) result.reason += "\n" + test_.row->describe();
  return verdict_.emplace(std::move(result));
}

WorkerEnding Session::run_case(project::TestCase test, CaseResult& result) const {
  build_.restore();
  test.plan = &build_.plan();
  return CaseRunner().run(test, result);
}

void Session::reset() {
  script_ = {};
  scope_ = fresh_scope(*workspace_);
  std::map<SignalId, Type> signals;
  for (SignalId id = 0; records_ && id < scope_.size(); ++id) signals[id] = scope_.signal(id).type;
  start_recording(std::move(signals));
  restart();
}

SignalId Session::resolve(const std::string& name, bool is_plotted) {
  const bool is_new = is_plotted && std::ranges::none_of(recorded_, [&](const auto& entry) {
                        return scope_.signal(entry.first).name == name;
                      });
  if (!is_new) return scope_.resolve(name, {});
  const auto before = std::pair(scope_, recorded_);
  const SignalId id = scope_.resolve(name, {});
  const Position here = position_;
  const Position end = std::max(here, Position{recording_.size() - 1, true});
  const auto record_again = [&] {
    start_recording(recorded_);
    timeline_.reset();
    return go_to(end).trouble;
  };
  recorded_[id] = scope_.signal(id).type;
  const std::string trouble = record_again();
  if (!trouble.empty()) {
    std::tie(scope_, recorded_) = before;
    record_again();
  }
  go_to(here);
  if (!trouble.empty()) throw InputError(fmt::format("cannot record {}: {}", name, trouble));
  return id;
}

std::vector<Session::Marked> Session::read(std::vector<engine::protocol::Order::Peek> peeks) {
  if (peeks.size() > engine::protocol::Order::kMostPeeks)
    throw InputError("that is too many values at once; name a part");
  if (!timeline_) recover(position_);
  const WorkerEnding ending = send({.setup = setup_of(scope_), .peeks = std::move(peeks)});
  if (!ending.is_paused) {
    recover(position_);
    throw InputError(trouble_of(ending, "it cannot be read: ").trouble);
  }
  std::vector<Marked> values(ending.values.size() / 2);
  for (std::size_t index = 0; index < values.size(); ++index)
    values[index] = {ending.values[2 * index], ending.values[(2 * index) + 1] != 0};
  return values;
}

project::RigScope Session::same_scope(project::Workspace& other, const project::RigScope& names) const {
  project::RigScope scope = fresh_scope(other);
  for (SignalId id = scope.size(); id < names.size(); ++id) scope.resolve(names.signal(id).name, {});
  return scope;
}

project::RigScope Session::fresh_scope(project::Workspace& workspace) const {
  project::RigScope scope(workspace, workspace.target().rig(test_.header.rig, {}));
  scope.apply_parameters(*parameters_);
  if (const JsonNode* preemptions = test_.document ? test_.document->find("preemptions") : nullptr)
    scope.apply_preemptions(*preemptions);
  // Resolving the names in the case's order gives them the same ids as in the case.
  for (const Signal& signal : test_.header.signals) scope.resolve(signal.name, {});
  return scope;
}

engine::Setup Session::setup_of(const project::RigScope& scope) const {
  engine::Setup setup = scope.setup();
  // A replay samples these variables from the start, when their pointers may not be set yet.
  for (engine::Variable& variable : std::span(setup.variables).subspan(test_.request.setup.variables.size()))
    variable.may_be_absent = true;
  return setup;
}

void Session::start_recording(std::map<SignalId, Type> signals) {
  recorded_ = std::move(signals);
  recording_.start(target().time, recorded_, records_);
}

}  // namespace sils::run
