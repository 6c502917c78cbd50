#include "tools/report/strength_json.hpp"

#include <algorithm>

#include "tools/report/json_parts.hpp"

namespace sils::report {
namespace {

Json or_null(const auto& value) { return value ? Json(*value) : Json(); }

void add_totals(const adequacy::CoverageTotals& totals, Json& json) {
  for (std::size_t kind = 0; kind < totals.size(); ++kind) {
    json[std::string(adequacy::kCoverageNames.at(kind))] = {{"covered", totals.at(kind).covered},
                                                            {"total", totals.at(kind).total}};
  }
}

/// Divides what is not covered into justified and open.
void add_uncovered_totals(const adequacy::CoverageTotals& totals, Json& json) {
  for (std::size_t kind = 0; kind < totals.size(); ++kind) {
    const std::string name(adequacy::kCoverageNames.at(kind));
    json["justified"][name] = totals.at(kind).justified;
    json["open"][name] = totals.at(kind).open();
  }
}

Json access_json(const adequacy::SharedAccess& access) {
  return {{"access", access.is_write ? "write" : "read"},
          {"variable", access.variable},
          {"function", access.function},
          {"file", access.file},
          {"line", access.line},
          {"statement", access.statement}};
}

Json interleaving_json(const adequacy::Interleaving& seen) {
  return {{"component", seen.component},
          {"by", seen.by},
          {"in", seen.interrupted},
          {"variable", seen.first.variable},
          {"first", access_json(seen.first)},
          {"other", access_json(seen.other)},
          {"second", access_json(seen.second)}};
}

Json counterexample_json(const adequacy::RaceResult::Counterexample& found) {
  const auto preemption_json = [](const adequacy::RaceResult::Preemption& preemption) {
    Json json = interleaving_json(preemption.accesses);
    json.update(
        {{"at", preemption.seconds}, {"timing", preemption.timing}, {"shift", preemption.shift_seconds}});
    return json;
  };
  return {{"case_id", found.case_id},
          {"file", found.verdict.file},
          {"preemptions", list_of(found.preemptions, preemption_json)},
          {"verdict", run::verdict_json(found.verdict)}};
}

Json file_json(const std::string& name, const adequacy::FileCounts& counts) {
  Json json = {{"file", name}};
  add_totals(counts.totals(), json);
  add_uncovered_totals(counts.totals(), json);
  for (const char* key : {"gaps", "justified_gaps", "open_gaps"}) json[key] = Json::array();
  for (const adequacy::FileCounts::Gap& gap : counts.gaps) {
    Json entry = {{"line", gap.line}, {"gap", gap.text}};
    json["gaps"].push_back(entry);
    entry["id"] = gap.id;
    if (gap.justification)
      entry.update({{"by", gap.justification->by}, {"reason", gap.justification->reason}});
    json[gap.justification ? "justified_gaps" : "open_gaps"].push_back(std::move(entry));
  }
  return json;
}

Json mutant_json(const adequacy::MutantResult& mutant) {
  const char* undetected = mutant.acceptance ? "accepted" : "survived";
  const std::string_view status = adequacy::kMutantStatusNames.at(static_cast<std::size_t>(mutant.status));
  Json json = {{"id", mutant.id},
               {"status", mutant.is_detected() ? status : undetected},
               {"fate", status},
               {"file", mutant.file},
               {"line", mutant.line},
               {"column", mutant.column},
               {"change", mutant.change()},
               {"kind", mutant.kind},
               {"in", mutant.owner},
               {"component", mutant.component},
               {"original", mutant.original},
               {"replacement", mutant.replacement},
               {"offset", mutant.offset},
               {"length", mutant.length},
               {"position", mutant.position}};
  if (!mutant.case_id.empty()) json["case_id"] = mutant.case_id;
  if (mutant.is_detected()) json["outcome"] = mutant.outcome;
  if (mutant.status == adequacy::MutantStatus::kUnchecked)
    json.update({{"time", mutant.seconds}, {"signals", mutant.signals}});
  if (mutant.acceptance)
    json["accepted"] = {{"by", mutant.acceptance->by}, {"reason", mutant.acceptance->reason}};
  return json;
}

Json inputs_json(const adequacy::SearchResult& result, const adequacy::Inputs& inputs) {
  Json json = Json::object();
  for (std::size_t index = 0; index < inputs.size(); ++index)
    json[result.dimensions[index].path] = number_json(inputs[index], true);
  return json;
}

}  // namespace

std::string json_report(const adequacy::Coverage& coverage) {
  Json report = run::suite_json(coverage.suite);
  Json& all = report["coverage"];
  add_totals(adequacy::totals_of(coverage.counts), all);
  add_uncovered_totals(adequacy::totals_of(coverage.counts), all);
  all["files"] = list_of(coverage.counts, [&](const auto& file) {
    return file_json(file.first.lexically_relative(coverage.target_folder), file.second);
  });
  all["stale_justifications"] =
      list_of(coverage.stale_justifications, [](const assurance::Justification& record) -> Json {
        return {{"id", record.gap},
                {"file", record.file},
                {"gap", record.description},
                {"by", record.by},
                {"reason", record.reason}};
      });
  all["requirements"] =
      list_of(coverage.requirements, [](const adequacy::Coverage::OfRequirement& requirement) {
        Json json = {{"id", requirement.id}, {"cases", requirement.case_ids}};
        add_totals(adequacy::totals_of(requirement.counts), json);
        return json;
      });
  return finish(report);
}

Json mutation_json(const adequacy::MutationResult& result, std::optional<double> least_score) {
  Json report = run::start_report();
  report["target"] = result.target;
  report["ok"] = result.passes(least_score);
  Json& summary =
      report["summary"] = {{"total", result.mutants.size()}, {"survived", result.survivor_count()}};
  for (std::size_t status = 0; status < adequacy::kMutantStatusNames.size(); ++status) {
    summary[std::string(adequacy::kMutantStatusNames.at(status))] =
        result.count(static_cast<adequacy::MutantStatus>(status));
  }
  summary.update({{"accepted", result.accepted_count()},
                  {"not_planted", result.unplanted_count},
                  {"cases", result.case_count},
                  {"cases_left_out", result.left_out()},
                  {"score", or_null(result.score())},
                  {"altering_score", or_null(result.score_of_trace_changes())}});
  report["failures"] = list_of(result.failures, run::verdict_json);
  report["known_failures"] = result.known_failures;
  std::vector<adequacy::MutantResult> survivors;
  std::ranges::copy_if(result.mutants, std::back_inserter(survivors), &adequacy::MutantResult::is_survivor);
  report["survivors"] = list_of(survivors, mutant_json);
  report["mutants"] = list_of(result.mutants, mutant_json);
  report["stale_acceptances"] = result.stale_acceptances;
  report["timing"]["wall_seconds"] = result.wall_seconds;
  return report;
}

std::string json_report(const adequacy::MutationResult& result, std::optional<double> least_score) {
  return finish(mutation_json(result, least_score));
}

std::string json_report(const adequacy::SearchResult& result) {
  Json report = run::start_report();
  report.update({{"case_id", result.case_id},
                 {"strategy", result.strategy},
                 {"seed", result.seed},
                 {"found", result.find.has_value()},
                 {"runs", result.runs},
                 {"undecided_runs", result.undecided_runs},
                 {"undecided_reason", result.undecided_reason},
                 {"restores_memory", result.fork_reason.empty()}});
  const auto smallest =
      std::ranges::min_element(result.closest, {}, &adequacy::SearchResult::Closest::margin);
  report["smallest_margin"] =
      result.find || smallest == result.closest.end() ? Json() : Json(smallest->margin);
  report["closest"] = list_of(result.closest, [&](const adequacy::SearchResult::Closest& closest) -> Json {
    return {
        {"eval", closest.eval}, {"margin", closest.margin}, {"inputs", inputs_json(result, closest.inputs)}};
  });
  if (const auto& find = result.find) {
    report["find"] = {{"first_inputs", inputs_json(result, find->first_inputs)},
                      {"inputs", inputs_json(result, find->inputs)},
                      {"shrinking_runs", find->shrinking_runs},
                      {"verdict", run::verdict_json(find->verdict)}};
  }
  report["timing"]["wall_seconds"] = result.wall_seconds;
  return finish(report);
}

std::string json_report(const adequacy::RaceResult& result) {
  const auto omission_json = [](const adequacy::RaceResult::Omission& omitted) -> Json {
    return {{"name", omitted.name}, {"reason", omitted.reason}};
  };
  Json report = run::start_report();
  report.update({{"seed", result.seed},
                 {"found", !result.counterexamples.empty()},
                 {"cases", result.case_count},
                 {"places", result.place_count},
                 {"untried_places", result.untried_places},
                 {"runs", result.runs},
                 {"other_runs", result.other_runs},
                 {"delayed_runs", result.delayed_runs},
                 {"counterexamples", list_of(result.counterexamples, counterexample_json)},
                 {"unprotected", list_of(result.unprotected, interleaving_json)},
                 {"failing_cases", list_of(result.failing_cases, omission_json)},
                 {"not_analysed", list_of(result.not_analysed, omission_json)}});
  report["timing"]["wall_seconds"] = result.wall_seconds;
  return finish(report);
}

}  // namespace sils::report
