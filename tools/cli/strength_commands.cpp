// The commands that measure a suite.
#include "harness/adequacy/coverage/justifications.hpp"
#include "tools/cli/command_support.hpp"
#include "tools/cli/text/race_text.hpp"
#include "tools/report/shard_json.hpp"

namespace sils::cli {
namespace {

auto show_progress(Terminal& terminal) {
  return [&terminal](std::size_t done, std::size_t total) { terminal.show_progress(done, total); };
}

}  // namespace

ExitStatus coverage(const Arguments& arguments, Terminal& terminal) {
  remove_old_reports(arguments);
  if (arguments.justified_gaps.empty() &&
      (!arguments.signature.by.empty() || !arguments.signature.reason.empty()))
    throw InputError("specify the gap that may stay, with --justify GAP");
  project::Workspace workspace = open_workspace(arguments);
  VerdictPrinter printer(terminal, replay_command(arguments));
  const auto show_failures = [&](const run::CaseResult& result, std::size_t done, std::size_t total) {
    if (!arguments.json && result.outcome != verdict::Outcome::kPass) printer.print(result);
    terminal.show_progress(done, total);
  };
  adequacy::Coverage found = adequacy::measure_coverage(
      workspace.target(),
      {.selection = arguments.selection, .jobs = arguments.jobs, .on_verdict = show_failures},
      arguments.sources);
  if (!arguments.justified_gaps.empty())
    adequacy::justify_gaps(workspace.target(), arguments.justified_gaps, arguments.signature, found);
  report(found, arguments, terminal);
  if (!arguments.json) printer.print_summary(found.suite);
  if (arguments.lcov) {
    os::write_file(*arguments.lcov,
                   adequacy::lcov_text(found.counts, found.suite.target, arguments.lcov_has_mcdc));
  }
  if (arguments.lcov_folder)
    adequacy::write_lcov_by_requirement(found, *arguments.lcov_folder, arguments.lcov_has_mcdc);
  if (arguments.junit) os::write_file(*arguments.junit, report::junit_report(found.suite));
  if (arguments.html) os::write_file(*arguments.html, report::html_report(workspace, found.suite, &found));
  return status_for(found.suite.all_passed());
}

ExitStatus mutate(const Arguments& arguments, Terminal& terminal) {
  const std::optional<double> least_score = least_score_of(arguments);
  project::Workspace workspace = open_workspace(arguments);
  adequacy::MutationOptions options{
      arguments.selection, arguments.sources, arguments.mutants, arguments.jobs, {}, show_progress(terminal)};
  if (!arguments.accepted_mutants.empty()) {
    options.ids = arguments.accepted_mutants;
    return report_mutation(adequacy::accept_survivors(workspace, options, arguments.signature), arguments,
                           terminal);
  }
  if (!arguments.signature.by.empty() || !arguments.signature.reason.empty())
    throw InputError("specify the mutant that may survive, with --accept ID");
  if (!arguments.shard)
    return report_mutation(adequacy::run_mutants(workspace, options), arguments, terminal);
  options.shard = adequacy::read_shard(*arguments.shard);
  const adequacy::ShardResult share = adequacy::mutate_shard(workspace, options, least_score);
  if (arguments.json) {
    terminal.print(report::json_report(share));
  } else {
    Arguments ungated = arguments;
    ungated.least_score.reset();
    report_mutation(share.mutation, ungated, terminal);
    print_text(terminal, share.label);
  }
  return status_for(share.mutation.suite_is_sound() && !least_score);
}

ExitStatus search_case(const Arguments& arguments, Terminal& terminal) {
  project::Workspace workspace = open_workspace(arguments);
  adequacy::SearchOptions options = arguments.search;
  options.jobs = arguments.jobs;
  options.on_progress = show_progress(terminal);
  const adequacy::SearchResult result = adequacy::search(workspace, options);
  report(result, arguments, terminal);
  if (result.find && !arguments.json)
    VerdictPrinter(terminal, replay_command(arguments)).print(result.find->verdict);
  return status_for(result.has_no_problem());
}

ExitStatus races(const Arguments& arguments, Terminal& terminal) {
  project::Workspace workspace = open_workspace(arguments);
  adequacy::RaceOptions options = arguments.races;
  options.selection = arguments.selection;
  options.jobs = arguments.jobs;
  options.on_progress = show_progress(terminal);
  const adequacy::RaceResult result = adequacy::find_races(workspace, options);
  if (arguments.json) {
    terminal.print(report::json_report(result));
  } else {
    VerdictPrinter printer(terminal, replay_command(arguments));
    print_races(terminal, printer, result);
  }
  return status_for(result.has_no_problem());
}

}  // namespace sils::cli
