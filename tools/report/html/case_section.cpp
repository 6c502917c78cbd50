#include "tools/report/html/case_section.hpp"

#include <fmt/format.h>

#include "bus/trace/trace_file.hpp"
#include "harness/project/cases/sentences.hpp"
#include "harness/run/plot/overview.hpp"
#include "tools/report/html/svg_plot.hpp"
#include "verdict/wording.hpp"

namespace sils::report::html {
namespace {

void add_requirements(Node parent, const project::TestCase& test, const project::Target& target,
                      const run::CaseResult& result) {
  for (const std::string& id : result.requirement_ids) {
    const project::Requirement* requirement = target.find_requirement(id);
    add(parent, "h4", requirement != nullptr ? id + " " + requirement->title : id);
    if (requirement != nullptr) add(parent, "p", requirement->text);
  }
  const JsonNode* quotes = test.document->find("quote");
  if (quotes == nullptr) return;
  add(parent, "h4", "Quoted from the requirement");
  for (const JsonNode& quote : quotes->one_or_many()) add(parent, "blockquote", quote.string());
}

void add_steps(Node parent, const project::CaseSentences& sentences) {
  add(parent, "h4", "Given");
  for (const std::string& sentence : sentences.given) add(parent, "p", sentence);
  add(parent, "h4", "Steps");
  const Node list = add(parent, "ol");
  for (const std::string& sentence : sentences.steps) add(list, "li", sentence);
}

void add_checks(Node parent, const std::vector<run::CheckView>& checks) {
  add(parent, "h4", "Expected results");
  const Node table = add(parent, "table", "", {{"class", "checks"}});
  for (const run::CheckView& check : checks) {
    const Node row = add(table, "tr");
    add_badge(add(row, "td"), verdict::status_name(check.status));
    const Node cell = add(row, "td", check.sentence);
    if (!check.message.empty()) add(cell, "pre", check.message);
  }
}

}  // namespace

void add_facts(Node parent, const assurance::Parts& facts) {
  const Node list = add(parent, "dl");
  for (const auto& [name, value] : facts) {
    std::string words = name;
    std::ranges::replace(words, '_', ' ');
    add(list, "dt", words);
    add(list, "dd", value.empty() ? "none" : value);
  }
}

void CaseSections::add_case(Node parent, const project::CaseFile& found, const run::CaseResult& result,
                            const assurance::Parts& evidence) {
  // A browser repeats the head of a table on each printed page.
  const Node frame = add(add(parent, "section", "", {{"class", "case"}, {"id", "case-" + result.case_id}}),
                         "table", "", {{"role", "presentation"}, {"class", "frame"}});
  const Node heading = add(add(add(add(frame, "thead"), "tr"), "td"), "h3");
  const Node section = add(add(add(frame, "tbody"), "tr"), "td");
  add_badge(heading, verdict::outcome_name(result.outcome));
  add(heading, "code", result.case_id);
  add(heading, "span", result.title);
  if (result.outcome != verdict::Outcome::kPass && result.outcome != verdict::Outcome::kFail)
    add(section, "pre", result.reason + result.stopped_at);
  for (const std::string& warning : result.warnings) add(section, "pre", "warning: " + warning);
  try {
    const project::TestCase test = project::prepare_case(found, *workspace_);
    const Node columns = add(section, "div", "", {{"class", "columns"}});
    add_requirements(add(columns, "div"), test, workspace_->target(), result);
    add_steps(add(columns, "div"), project::put_into_sentences(test, workspace_->target()));
    add_run(section, test, result);
  } catch (const InputError& error) {
    if (error.what() != result.reason) add(section, "pre", error.what());
  }
  add_facts(section, evidence);
}

void CaseSections::add_run(Node section, const project::TestCase& test, const run::CaseResult& result) {
  std::vector<SignalId> signals = run::signals_to_plot(test);
  const std::size_t named = signals.size();
  signals.resize(std::min(named, run::kMostLanes));
  run::Overview run(test.header, signals);
  std::optional<std::string> digest = result.trace_digest;
  if (!result.trace_file.empty()) {
    trace::TraceReader reader(result.trace_file);
    digest = reader.header().signals.size() == test.header.signals.size() ? reader.read_into(run) : "";
  } else if (result.outcome == verdict::Outcome::kPass) {
    // Passing cases keep no trace.
    digest = runner_.replay(test, run).trace_digest;
  }
  const std::vector<run::CheckView> checks =
      run::view_checks(test, workspace_->target(), result, run.labels(), run.size());
  add_checks(section, checks);
  if (result.trace_digest && digest != result.trace_digest)
    add(section, "pre", "The plot shows a second run, which differed from the run that gave the verdict.");
  std::vector<run::Lane> lanes;
  for (const SignalId id : signals) {
    run::Lane& lane = lanes.emplace_back(run::Lane{test.header.signals[id], run.outline(id)});
    std::ranges::copy_if(checks, std::back_inserter(lane.checks), [id](const run::CheckView& check) {
      return std::ranges::count(check.signals, id) != 0;
    });
  }
  if (run.size() != 0) add_plot(section, test.header.case_id, {test.header.time, 0, run.size() - 1}, lanes);
  if (named > signals.size())
    add(section, "p", fmt::format("{} more signals are not plotted.", named - signals.size()));
}

}  // namespace sils::report::html
