#include <fmt/format.h>

#include "bus/base/text.hpp"
#include "tools/agents/loop/loop.hpp"
#include "tools/agents/program/agent_commands.hpp"
#include "tools/cli/command_support.hpp"
#include "tools/report/json_parts.hpp"

namespace sils::program {
namespace {

std::string explain(const loop::Summary& summary) {
  switch (summary.stop) {
    case loop::Stop::kNothingLeft: return "no role has anything left to do";
    case loop::Stop::kEscalation: return "a person must decide; run the loop again after sils resolve";
    case loop::Stop::kOutOfAttempts:
      return "no attempt is left for " + summary.detail + "; continue with --renew, or increase --attempts";
    case loop::Stop::kOutOfRequests:
      return "no request is left for " + summary.detail + "; continue with --renew, or increase --requests";
    case loop::Stop::kModelFailed: return "the model failed for " + summary.detail;
  }
  return "";
}

cli::ExitStatus print_json(const loop::Summary& summary, cli::ExitStatus status,
                           const std::vector<assurance::Question>& questions,
                           const assurance::Verification* found, cli::Terminal& terminal) {
  Json report = run::start_report();
  report["ok"] = status == cli::ExitStatus::kSuccess;
  report["stopped"] = loop::kStopNames.at(static_cast<std::size_t>(summary.stop));
  report["detail"] = summary.detail;
  report["requests"] = summary.requests;
  report["attempts"] = summary.attempts;
  report["transcripts"] = summary.transcripts;
  report["escalations"] = Json::parse(report::json_report(questions)).at("escalations");
  report["gate"] = found != nullptr ? Json::parse(report::json_report(*found)) : Json();
  terminal.print(report::finish(report));
  return status;
}

}  // namespace

cli::ExitStatus run_loop(const cli::Arguments& arguments, cli::Terminal& terminal) {
  settings::LoopOptions options = arguments.loop_options;
  options.jobs = arguments.jobs;
  options.allows_unconfined = arguments.allows_unconfined;
  loop::Loop roles(cli::target_of(arguments), options);
  const loop::Summary summary = roles.run();
  if (!arguments.json) {
    terminal.print(fmt::format("The loop stopped, with {} of {} requests used: {}\n\n", summary.requests,
                               options.requests, printable(explain(summary))));
  }

  project::Workspace workspace = project::Workspace::from_clean(cli::target_of(arguments));
  assurance::CaseInventory inventory(workspace, assurance::CaseInventory::Purpose::kWrite);
  if (summary.stop == loop::Stop::kEscalation) {
    const std::vector<assurance::Question> questions = assurance::Questions(inventory).open();
    if (arguments.json)
      return print_json(summary, cli::ExitStatus::kNeedsPerson, questions, nullptr, terminal);
    cli::print_text(terminal, questions);
    return cli::ExitStatus::kNeedsPerson;
  }
  cli::VerdictPrinter printer(terminal, cli::replay_command(arguments));
  const assurance::Verification found = assurance::verify(
      inventory, {options.jobs, options.allows_unconfined, cli::show_verdicts(arguments, printer, terminal)});
  const cli::ExitStatus status = cli::status_of(found);
  if (status == cli::ExitStatus::kSuccess && summary.stop == loop::Stop::kNothingLeft) roles.renew_budgets();
  if (arguments.json) return print_json(summary, status, found.matrix.open_questions, &found, terminal);
  if (!found.suite.verdicts.empty()) printer.print_summary(found.suite);
  cli::print_text(terminal, found);
  return status;
}

}  // namespace sils::program
