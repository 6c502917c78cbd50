#include "harness/run/session/session_draft.hpp"

#include <cmath>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "bus/signal/signal_json.hpp"
#include "harness/run/session/draft_id.hpp"
#include "harness/run/session/draft_trial.hpp"
#include "harness/run/session/inspector.hpp"

namespace sils::run {
namespace {

Json evals_for(Session& session, const std::vector<std::string>& names) {
  constexpr std::size_t kMostEvals = 32;
  Json evals = Json::array();
  for (const std::string& name : names) {
    const Inspected found = inspect(session, name, {.depth = 0});
    if (found.shape != Inspected::Shape::kNumber || !found.value || !std::isfinite(*found.value) ||
        found.is_forced)
      continue;
    project::RigScope scope = session.scope();
    if (!scope.is_written_by_component(scope.resolve(found.name, {}))) continue;
    const auto entry = std::ranges::find(found.signal.enumeration, *found.value, &EnumEntry::value);
    evals.push_back(
        {{"op", "eq"},
         {"signal", found.name},
         {"expected", entry != found.signal.enumeration.end() ? Json(entry->name) : found.json()}});
    if (evals.size() == kMostEvals) break;
  }
  return evals;
}

std::vector<std::string> requirements_for(const Session& session, const DraftRequest& request,
                                          SessionDraft& draft) {
  const project::Target& target = session.target();
  for (const std::string& id : request.requirement_ids) {
    if (target.requirements && target.find_requirement(id) == nullptr)
      throw InputError(fmt::format(R"(no requirement "{}" in target "{}")", id, target.name));
  }
  if (!request.requirement_ids.empty()) return request.requirement_ids;
  if (session.case_file() != nullptr) return project::requirement_ids_of(*session.case_file());
  if (!target.requirements || target.requirements->empty()) return {};
  draft.notes.push_back(fmt::format("Its req_id, {}, is a placeholder.", target.requirements->front().id));
  return {target.requirements->front().id};
}

/// A pre-emption after the end of the draft could not happen.
Json preemptions_until(const Session& session, Tick end) {
  Json kept = Json::array();
  if (session.case_file() == nullptr) return kept;
  for (const JsonNode& preemption : session.case_file()->document->items_at("preemptions")) {
    if (read_ticks(preemption.at("at"), session.target().time) <= end) kept.push_back(json_of(preemption));
  }
  return kept;
}

/// Returns the first choice that passes without its undecided evals. If no choice passes, returns the first
/// choice and notes the problem.
Json choose_evals(DraftTrial& trial, const std::vector<Json>& choices, SessionDraft& draft) {
  std::optional<CaseResult> first;
  for (const Json& evals : choices) {
    CaseResult result = trial.run(evals);
    if (!first) first = result;
    Json decided = Json::array();
    for (std::size_t index = 0; index < std::min(evals.size(), result.evals.size()); ++index) {
      if (result.evals[index].result.status == verdict::Status::kSuccess) decided.push_back(evals[index]);
    }
    if (result.outcome != verdict::Outcome::kPass && !decided.empty()) result = trial.run(decided);
    if (result.outcome == verdict::Outcome::kPass) return decided;
  }
  if (!first) {
    draft.problem =
        "The draft has no evals, so it does not run: each output is forced or has no finite value, and such "
        "a value is no evidence. Release an output and save again, or add an eval.";
    return Json::array();
  }
  draft.problem = fmt::format("Without changes, the draft gives {}: {}",
                              verdict::outcome_name(first->outcome), first->reason);
  return choices.front();
}

}  // namespace

SessionDraft draft_case(Session& session, const DraftRequest& request) {
  SessionDraft draft{
      .notes = {"Its evals say what the code did; replace them with what the requirement demands."},
      .case_id = take_draft_id(session.target(), request.file, request.is_download)};
  if (const std::string& options = session.target().overrides.options; !options.empty())
    draft.notes.push_back(fmt::format("The session ran with {}.", options));
  Json json = {{"format", 1}, {"case_id", draft.case_id}};
  if (const std::vector<std::string> ids = requirements_for(session, request, draft); !ids.empty())
    json["req_id"] = ids.size() == 1 ? Json(ids.front()) : Json(ids);
  const Session::Position here = session.position();
  const std::filesystem::path case_folder =
      session.case_file() != nullptr ? session.case_file()->file.parent_path() : "";
  Json steps = session.script().steps_until(here, session.target().time, case_folder,
                                            std::filesystem::absolute(request.file).parent_path());

  // A case's last sample is taken in the tick at which it ends.
  const std::string trouble = session.execute(command::GoTo{{here.tick, true}}).trouble;
  if (!trouble.empty()) draft.problem = "It ends " + trouble.substr(0, trouble.find('\n')) + ".";
  const std::span<const Signal> signals = session.target().signals.all();
  std::vector<Json> choices = {evals_for(session, request.names),
                               evals_for(session, names_of(signals.first(session.target().declared_count()))),
                               evals_for(session, names_of(signals))};
  const Json answers = session.script().answers_until(here);
  for (Json& evals : choices) {
    if (!evals.empty() || &evals == &choices.back())
      evals.insert(evals.begin(), answers.begin(), answers.end());
  }
  std::erase(choices, Json::array());
  session.execute(command::GoTo{here});

  json["description"] = "";
  if (session.target().rigs.size() > 1) json["rig"] = session.scope().rig().name;
  if (!session.parameters().members().empty()) json["parameters"] = json_of(session.parameters());
  if (Json preemptions = preemptions_until(session, here.tick); !preemptions.empty())
    json["preemptions"] = std::move(preemptions);
  json["steps"] = std::move(steps);
  DraftTrial trial(session, json, std::filesystem::absolute(request.file));
  // A run that ends in a crash or a hang needs no trial run.
  const Json evals =
      trouble.empty() || choices.empty() ? choose_evals(trial, choices, draft) : choices.front();
  json["steps"] = trial.steps();
  json["evals"] = evals;
  std::ranges::move(trial.notes(), std::back_inserter(draft.notes));
  if (!draft.problem.empty()) draft.notes.push_back(draft.problem);
  json["description"] = fmt::format("A draft from a session. {}", fmt::join(draft.notes, " "));
  draft.text = dump_readable(json);
  return draft;
}

}  // namespace sils::run
