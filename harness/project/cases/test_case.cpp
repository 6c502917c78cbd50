#include "harness/project/cases/test_case.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "harness/project/cases/bus_evidence.hpp"
#include "harness/project/cases/diagnostics/uds_evidence.hpp"
#include "harness/project/cases/eval_reader.hpp"
#include "harness/project/cases/rows/draws.hpp"
#include "harness/project/cases/rows/rows.hpp"
#include "harness/project/cases/steps/step_reader.hpp"

namespace sils::project {
namespace {

void check_description(const JsonNode& root, const Target& target) {
  for (const char* key : {"title", "author", "description", "wide_checks", "submitted_hash"})
    static_cast<void>(root.string_at(key));
  for (const char* key : {"quote", "waits_for"}) {
    const JsonNode* texts = root.find(key);
    if (texts == nullptr) continue;
    for (const JsonNode& text : texts->one_or_many()) static_cast<void>(text.nonempty_string());
  }
  const auto& known = target.requirements;
  if (!known && root.find("req_id") == nullptr) return;
  const JsonNode& ids = root.at("req_id");
  if (known && ids.one_or_many().empty()) ids.fail("name at least one requirement");
  for (const JsonNode& id : ids.one_or_many()) {
    const std::string& name = id.nonempty_string();
    if (known && target.find_requirement(name) == nullptr) {
      std::vector<std::string> known_ids;
      known_ids.reserve(known->size());
      for (const Requirement& requirement : *known) known_ids.push_back(requirement.id);
      id.fail(fmt::format(R"(no requirement "{}" in target "{}"{})", name, target.name,
                          suggestion(name, known_ids)));
    }
  }
}

void refuse_unread_writes(const CaseSteps& steps, const std::vector<SignalId>& read_by_evals,
                          const RigScope& rig) {
  const auto is_read = [&](SignalId id) {
    return rig.is_read_by_component(id) || std::ranges::count(read_by_evals, id) != 0;
  };
  // One file of vectors can serve several rigs, so one column that is read is enough, unless the case
  // names the inputs itself.
  std::set<const JsonNode*> with_effect;
  for (std::size_t index = 0; index < steps.nodes.size(); ++index) {
    const std::optional<SignalId> id = steps.stimulus.steps[index].written_signal();
    if (id && is_read(*id)) with_effect.insert(steps.nodes[index]);
  }
  for (std::size_t index = 0; index < steps.nodes.size(); ++index) {
    const std::optional<SignalId> id = steps.stimulus.steps[index].written_signal();
    const JsonNode* step = steps.nodes[index];
    if (!id || is_read(*id) || (step->find("inputs") == nullptr && with_effect.contains(step))) continue;
    const JsonNode* name = step->find("signal");
    (name != nullptr ? name : step)
        ->fail(fmt::format(R"(no component of rig "{}" and no eval reads "{}", so this step has no effect)",
                           rig.rig().name, rig.signal(*id).name));
  }
}

void add_file(const JsonNode& part, const CaseFile& found, TestCase& test) {
  const JsonNode* file = part.is(JsonNode::Kind::kObject) ? part.find("file") : nullptr;
  if (file != nullptr) test.files.insert(found.file.parent_path() / file->string());
}

const Rig& rig_of(const CaseFile& found, const Target& target) {
  if (found.error) throw InputError(*found.error);
  const JsonNode& root = *found.document;
  check_format(root);
  root.allow_keys({"$schema", "format", "case_id", "req_id", "title", "description", "rig", "parameters",
                   "wall_limit", "author", "quote", "wide_checks", "waits_for", "submitted_hash", "skip",
                   "tags", "preemptions", "steps", "evals"});
  const JsonNode* name = root.find("rig");
  return name != nullptr ? target.rig(name->nonempty_string(), name->origin())
                         : target.rig("", root.origin());
}

TestCase read_case(const CaseFile& found, RigScope rig, const RigPlan* plan) {
  const Target& target = rig.target();
  const JsonNode& root = *found.document;
  check_description(root, target);
  TestCase test;
  test.document = found.document;
  test.plan = plan;
  const JsonNode* wall_limit = root.find("wall_limit");
  test.wall_limit_seconds = wall_limit != nullptr ? read_wall_limit(*wall_limit) : target.wall_limit_seconds;
  if (const JsonNode* parameters = root.find("parameters")) rig.apply_parameters(*parameters);
  if (const JsonNode* preemptions = root.find("preemptions")) rig.apply_preemptions(*preemptions);

  CaseScope scope(rig, plan);
  CaseSteps steps = read_steps(root.at("steps"), scope, found.file);
  scope.set_steps(steps.stimulus);
  test.names_in_steps = scope.take_names();
  test.eval_nodes = root.at("evals").items();
  if (test.eval_nodes.empty()) root.at("evals").fail("a case with no evals checks nothing");
  std::vector<SignalId> read_by_evals;
  for (const JsonNode& eval : test.eval_nodes) {
    const std::size_t earlier = read_by_evals.size();
    const verdict::Check& check = test.expectations.checks.emplace_back(
        read_eval(eval, scope, found.file.parent_path(), read_by_evals));
    if (const auto* answer = std::get_if<verdict::AnswerCheck>(&check))
      refuse_unsound_answer(eval, *answer, steps.stimulus, rig);
    if (!std::holds_alternative<verdict::MessageCheck>(check))
      refuse_counting_own_frames(eval, std::span(read_by_evals).subspan(earlier), steps.stimulus, rig);
  }
  test.expectations.edges = scope.edges();
  for (const verdict::Edge& edge : scope.edges())
    edge.when.for_each_signal([&](const Operand& operand) { read_by_evals.push_back(operand.signal); });
  examine_requests(steps, rig);
  refuse_unread_messages(steps, read_by_evals, rig);
  refuse_unread_writes(steps, read_by_evals, rig);
  connect_replays(steps, read_by_evals, rig);
  test.warnings = std::move(steps.warnings);
  for (const UnknownColumns& unknown : steps.unknown_columns) {
    if (auto warning = warn_of_unknown_columns(unknown, test.eval_nodes, target))
      test.warnings.push_back(std::move(*warning));
  }

  test.header = {target.name, rig.rig().name, found.id, target.time, {}, names_of(scope.labels()), {}};
  for (const can::BusSpec& bus : target.buses->all()) test.header.buses.push_back({bus.plan.name, bus.dbc});
  test.watched_messages = watch_messages(rig);
  test.header.signals = rig.all_signals();
  test.evidence = plan_evidence(test.expectations, steps.stimulus, rig);
  test.expectations.initial.reserve(rig.size());
  for (SignalId id = 0; id < rig.size(); ++id) {
    test.expectations.component_written.push_back(rig.is_written_by_component(id));
    test.expectations.initial.push_back(rig.signal(id).initial);
  }
  test.expectations.recalls = scope.take_recalls();
  test.expectations.label_count = scope.labels().size();
  test.expectations.time = target.time;
  test.request = {rig.setup(), std::move(steps.stimulus)};
  test.request.setup.status_columns = test.evidence.status_columns;
  test.step_nodes = std::move(steps.nodes);
  for (const JsonNode* step : test.step_nodes) add_file(*step, found, test);
  for (const JsonNode& eval : test.eval_nodes) add_file(eval, found, test);
  test.unchecked_names = rig.unchecked();
  std::ranges::copy(scope.warnings(), std::back_inserter(test.warnings));
  if (found.row) std::ranges::copy(found.row->warnings, std::back_inserter(test.warnings));
  if (found.row && found.row->draw)
    std::ranges::move(warn_of_whole_draws(*found.row, target.signals), std::back_inserter(test.warnings));
  test.names_in_evals = scope.take_names();
  test.row = found.row;
  return test;
}

TestCase read_case_or_row(const CaseFile& found, RigScope rig, const RigPlan* plan) {
  try {
    return read_case(found, std::move(rig), plan);
  } catch (const InputError& error) {
    if (!found.row) throw;
    throw InputError(fmt::format("{}\n{}", error.what(), found.row->describe()));
  }
}

}  // namespace

TestCase prepare_case(const CaseFile& found, Workspace& workspace) {
  const Rig& rig = rig_of(found, workspace.target());
  RigScope scope(workspace, rig);
  const RigPlan& plan = workspace.plan(rig);
  if (!found.is_drawn()) return read_case_or_row(found, std::move(scope), &plan);
  return read_case_or_row(with_drawn_values(found, workspace.seed_of_draws(rig), workspace.target().time),
                          std::move(scope), &plan);
}

TestCase validate_case(const CaseFile& found, Workspace& workspace) {
  return read_case_or_row(found, RigScope(workspace, rig_of(found, workspace.target()), true), nullptr);
}

std::string title_of(const JsonNode& eval) {
  return eval.is(JsonNode::Kind::kObject) ? eval.string_at("title") : "";
}

std::vector<std::string> requirement_ids_of(const CaseFile& found) {
  std::vector<std::string> ids;
  const JsonNode* node = found.error ? nullptr : found.document->find("req_id");
  if (node == nullptr) return ids;
  try {
    for (const JsonNode& id : node->one_or_many()) ids.push_back(id.string());
  } catch (const InputError&) {
    ids.clear();
  }
  return ids;
}

}  // namespace sils::project
