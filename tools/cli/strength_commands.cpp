// The commands that measure a suite.
#include "harness/report/shard_json.hpp"
#include "tools/cli/command_support.hpp"

namespace sils::cli {
namespace {

auto show_progress(Terminal& terminal) {
  return [&terminal](std::size_t done, std::size_t total) { terminal.show_progress(done, total); };
}

}  // namespace

ExitStatus coverage(const Arguments& arguments, Terminal& terminal) {
  remove_old_reports(arguments);
  Workspace workspace(target_of(arguments));
  VerdictPrinter printer(terminal, replay_command(arguments));
  const auto show_failures = [&](const CaseResult& result, std::size_t done, std::size_t total) {
    if (!arguments.json && result.outcome != Outcome::kPass) printer.print(result);
    terminal.show_progress(done, total);
  };
  const Coverage found = measure_coverage(
      workspace.target(),
      {.selection = arguments.selection, .jobs = arguments.jobs, .on_verdict = show_failures},
      arguments.sources);
  report(found, arguments, terminal);
  if (!arguments.json) printer.print_summary(found.suite);
  if (arguments.lcov) os::write_file(*arguments.lcov, lcov_text(found.counts, found.suite.target));
  if (arguments.lcov_folder) write_lcov_by_requirement(found, *arguments.lcov_folder);
  if (arguments.junit) os::write_file(*arguments.junit, junit_report(found.suite));
  if (arguments.html) os::write_file(*arguments.html, html_report(workspace, found.suite, &found));
  return status_for(found.suite.all_passed());
}

ExitStatus mutate(const Arguments& arguments, Terminal& terminal) {
  const std::optional<double> least_score = least_score_of(arguments);
  Workspace workspace(target_of(arguments));
  MutationOptions options{arguments.selection,    arguments.sources, arguments.mutants, arguments.jobs, {},
                          show_progress(terminal)};
  if (!arguments.accepted_mutants.empty()) {
    options.ids = arguments.accepted_mutants;
    return report_mutation(accept_survivors(workspace, options, arguments.signature), arguments, terminal);
  }
  if (!arguments.signature.by.empty() || !arguments.signature.reason.empty())
    throw InputError("name the mutant that may survive, with --accept ID");
  if (!arguments.shard) return report_mutation(run_mutants(workspace, options), arguments, terminal);
  options.shard = read_shard(*arguments.shard);
  const ShardResult share = mutate_shard(workspace, options, least_score);
  if (arguments.json) {
    terminal.print(json_report(share));
  } else {
    Arguments ungated = arguments;
    ungated.least_score.reset();
    report_mutation(share.mutation, ungated, terminal);
    print_text(terminal, share.label);
  }
  return status_for(share.mutation.failures.empty() && !least_score);
}

ExitStatus search_case(const Arguments& arguments, Terminal& terminal) {
  Workspace workspace(target_of(arguments), arguments.sanitize);
  SearchOptions options = arguments.search;
  options.jobs = arguments.jobs;
  options.on_progress = show_progress(terminal);
  const SearchResult result = search(workspace, options);
  report(result, arguments, terminal);
  if (result.find && !arguments.json)
    VerdictPrinter(terminal, replay_command(arguments)).print(result.find->verdict);
  return status_for(result.is_all_well());
}

}  // namespace sils::cli
