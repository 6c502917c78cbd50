#include "harness/assurance/ledger/meaning/meaning.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "harness/assurance/ledger/meaning/ecu_meaning.hpp"
#include "harness/assurance/ledger/meaning/rig_meaning.hpp"
#include "harness/assurance/ledger/meaning/scheme_1.hpp"
#include "harness/assurance/review/schedule.hpp"
#include "harness/project/cases/canonical.hpp"
#include "harness/project/cases/diagnostics/uds_sentences.hpp"
#include "harness/project/requirements/wording/wording_form.hpp"

namespace sils::assurance {
namespace {

void collect_signals(const JsonNode& node, std::set<std::string>& names) {
  if (node.is(JsonNode::Kind::kString) && node.key() == "signal") names.insert(node.string());
  if (!node.is(JsonNode::Kind::kObject) && !node.is(JsonNode::Kind::kArray)) return;
  for (const JsonNode& child : node.is(JsonNode::Kind::kObject) ? node.members() : node.items())
    collect_signals(child, names);
}

std::string sorted_list(const JsonNode& strings) {
  std::set<std::string> texts;
  for (const JsonNode& text : strings.one_or_many())
    texts.insert(project::canonical_string(project::normal_form(text.string())));
  return fmt::format("{}", fmt::join(texts, ", "));
}

/// A step that reads a file must say here what it took from the file, or no approval would cover that.
std::string hash_of_stimulus_file(const engine::Step& step) {
  return match(
      step.action, [](const engine::PlayStep& play) { return profile_hash(play.profile); },
      [](const engine::ReplayStep& log) { return replay_hash(log.replay); },
      [](const OneOf<engine::SetStep, engine::ForceStep, engine::ReleaseStep, engine::BusStep,
                     engine::WaitTimeStep, engine::WaitUntilStep, engine::UdsStep, engine::RepeatStep,
                     engine::EndRepeatStep> auto&) -> std::string {
        throw std::logic_error("this kind of step reads no file");
      });
}

/// Returns the name of a signal that a step writes without a key "signal".
std::optional<std::string> signal_of_vectors(const project::TestCase& test, std::size_t step_index) {
  const std::optional<SignalId> id = test.request.stimulus.steps[step_index].written_signal();
  if (!id || test.step_nodes[step_index]->find("signal") != nullptr) return std::nullopt;
  return test.header.signals[*id].name;
}

/// Only the points of a stimulus file count, so the file may be moved or saved in another format.
Parts stimulus_of(const project::TestCase& test) {
  Parts parts;
  const JsonNode& root = *test.document;
  for (const JsonNode& parameter : root.members_at("parameters"))
    parts["parameter " + parameter.key()] = describe_parameter(parameter, root.members_at("parameters"));
  // A hash keeps the code that the list quotes out of the ledger, and away from the reviewer.
  if (const JsonNode* preemptions = root.find("preemptions"))
    parts["preemptions"] = "sha256 " + project::sha256(project::canonical(*preemptions));
  const engine::Stimulus& stimulus = test.request.stimulus;
  for (std::size_t index = 0; index < stimulus.steps.size(); ++index) {
    const JsonNode& node = *test.step_nodes[index];
    const std::string place = node.origin().path;
    const engine::Step& step = stimulus.steps[index];
    if (!parts.contains(place)) {
      parts[place] = project::canonical(node, {"steps", "file", "sheet", "column", "inputs", "channel",
                                               "time_column", "time_scale", "encoding"});
    }
    if (const auto* request = std::get_if<engine::UdsStep>(&step.action))
      parts[place + " tester"] = project::settings_of(*request, test.header);
    // A step that plays a file can end with a wait of its own.
    if (node.find("file") == nullptr || step.is_wait()) continue;
    const std::optional<std::string> signal = signal_of_vectors(test, index);
    parts[place + (signal ? " played for " + *signal : " played file")] =
        "sha256 " + hash_of_stimulus_file(step);
  }
  return parts;
}

/// As with a stimulus file, only the points of a reference count.
std::string describe_eval(const JsonNode& eval, const verdict::Check& check) {
  const auto* matches = std::get_if<verdict::MatchesCheck>(&check);
  return project::canonical(eval,
                            {"title", "file", "sheet", "column", "time_column", "time_scale", "encoding"}) +
         (matches != nullptr ? " with the reference sha256 " + matches->summary.hash : "");
}

/// The same number in a case means another raw value when the A2L file changes.
void add_a2l_names(const project::TestCase& test, const project::Target& target, Parts& parts) {
  std::vector<std::string> names = names_of(test.header.signals);
  for (const JsonNode& parameter : test.document->members_at("parameters")) names.push_back(parameter.key());
  for (const project::ComponentSpec& component : target.components) {
    const spec::EcuSpec* ecu = component.code_under_test();
    for (const std::string& name : names) {
      if (ecu == nullptr || !name.starts_with(component.name + ".")) continue;
      if (std::string text = describe_a2l_name(name.substr(component.name.size() + 1), *ecu); !text.empty())
        parts[name + " in the A2L file"] = std::move(text);
    }
  }
}

}  // namespace

RigMeaning MeaningReader::read_rig(const project::Rig& rig) const {
  const RigDescription description = describe_rig(rig, *target_, *workspace_);
  RigMeaning meaning{.parts = description.parts()};
  meaning.hash = hash_of(meaning.parts);
  if (ledger_ == nullptr) return meaning;
  meaning.former_parts = rig_in_scheme_1(description, target_->folder(), ledger_->all<RigRecord>());
  meaning.former_hash = hash_of(meaning.former_parts);
  return meaning;
}

Meaning MeaningReader::read(const project::TestCase& test) {
  const project::Rig& rig = target_->rig(test.header.rig, {});
  if (!rigs_.contains(rig.name)) rigs_[rig.name] = std::make_shared<RigMeaning>(read_rig(rig));
  Meaning meaning{stimulus_of(test), rigs_[rig.name], "", "", ""};
  Parts& own = meaning.own;
  const JsonNode& root = *test.document;
  std::set<std::string> names = test.names_in_steps;
  collect_signals(root.at("steps"), names);
  for (std::size_t index = 0; index < test.step_nodes.size(); ++index) {
    if (const auto name = signal_of_vectors(test, index)) names.insert(*name);
  }
  Parts driving = own;
  for (const std::string& name : names) {
    if (const auto id = target_->signals.find(name))
      driving["signal " + name] = describe_enum(target_->signals[*id]);
  }
  driving["rig"] = rig.name + " " + meaning.rig->parts.at("step");
  meaning.stimulus_hash = hash_of(driving);
  std::vector<std::string> evals;
  for (const JsonNode& eval : test.eval_nodes) {
    evals.push_back(describe_eval(eval, test.expectations.checks[evals.size()]));
    own[eval.origin().path] = evals.back();
  }
  meaning.test_hash = project::sha256(fmt::format("{}[{}]", meaning.stimulus_hash, fmt::join(evals, ", ")));

  for (const char* key : {"case_id", "author", "req_id", "quote", "wide_checks"}) {
    if (const JsonNode* value = root.find(key)) own[key] = sorted_list(*value);
  }
  const JsonNode* ids = root.find("req_id");
  for (const JsonNode& id : ids != nullptr ? ids->one_or_many() : std::span<const JsonNode>()) {
    if (const project::Requirement* requirement = target_->find_requirement(id.string()))
      own["requirement " + id.string()] = meaning_of(*requirement);
  }
  collect_signals(root.at("evals"), names);
  names.insert(test.names_in_evals.begin(), test.names_in_evals.end());
  for (const std::string& name : names) {
    if (const auto id = target_->signals.find(name))
      own["signal " + name] = describe_named_signal(*id, rig, *target_);
  }
  add_a2l_names(test, *target_, own);
  add_other_keys("case", root,
                 {"$schema", "format", "title", "description", "wall_limit", "skip", "rig", "case_id",
                  "author", "req_id", "quote", "wide_checks", "waits_for", "submitted_hash", "tags",
                  "parameters", "preemptions", "steps", "evals"},
                 own);
  const std::string own_hash = hash_of(own);
  meaning.hash = project::sha256(own_hash + meaning.rig->hash);
  meaning.former_hash = project::sha256(own_hash + meaning.rig->former_hash);
  return meaning;
}

bool Meaning::repeats_subject_of(const Review& review) const {
  if (is_subject_of(review)) return true;
  if (!rig || review.rig != (review.scheme.empty() ? rig->former_hash : rig->hash)) return false;
  const auto essence_of = [](const Parts& parts) {
    std::multiset<std::string> essence;
    for (const auto& [name, text] : parts) {
      if (name == "case_id" || name == "author") continue;
      // The name of a row has the id, and its hash covers the spaces.
      std::string part = name.starts_with("row ") ? text.substr(0, text.rfind("; sha256 "))
                                                  : fmt::format("{}:{}", name, text);
      std::erase(part, ' ');
      essence.insert(std::move(part));
    }
    return essence;
  };
  return essence_of(own) == essence_of(review.meaning);
}

std::string script_hash(const project::CaseFile& found) {
  if (!found.document || !found.document->is(JsonNode::Kind::kObject)) return {};
  return project::sha256(project::canonical(
      *found.document, {"$schema", "format", "title", "description", "author", "req_id", "quote",
                        "wide_checks", "waits_for", "submitted_hash", "skip", "wall_limit", "tags"}));
}

std::string meaning_of(const project::Requirement& requirement) {
  return project::normal_form(requirement.title) + " | " + project::normal_form(requirement.text);
}

}  // namespace sils::assurance
