// The options of the commands that measure a test suite, and of merge.
#include "tools/cli/options/command_table.hpp"

namespace sils::cli {
namespace {

void add_coverage(CommandTable& table) {
  CLI::App& command = table.add_with_target(
      "coverage", "Measure line, branch and MC/DC coverage of the ECU's source", coverage);
  table.add_selection(command);
  table.add_seed(command);
  CommandTable::add_list(command, "--source", table.arguments().sources, "PATH",
                         "A file or folder to report on (default: all)");
  command.add_option("-o,--lcov", table.arguments().lcov, "Write the suite's coverage as LCOV")
      ->type_name("FILE");
  command
      .add_option("--lcov-by-requirement", table.arguments().lcov_folder,
                  "Write DIR/REQUIREMENT.info for each requirement")
      ->type_name("DIR");
  command.add_flag("--lcov-mcdc", table.arguments().lcov_has_mcdc,
                   "Add MC/DC records, which need LCOV 2.2 or later");
  table.add_reports(command);
  table.add_jobs(command);
  table.add_overrides(command);
  CommandTable::add_list(command, "--justify", table.arguments().justified_gaps, "GAP",
                         "A gap that may stay: its id, FILE:LINE or FILE:FIRST-LAST; needs --by and --reason")
      ->delimiter(',')
      ->excludes("--calibration", "--set");
  table.add_signature(command);
}

void add_mutate(CommandTable& table) {
  CLI::App& command = table.add_with_target(
      "mutate", "Mutation testing: insert bugs into the ECU's C code, and list those that no case detects",
      mutate);
  table.add_selection(command);
  table.add_seed(command);
  CommandTable::add_list(command, "--source", table.arguments().sources, "PATH",
                         "A file or folder to mutate (default: all)");
  CommandTable::add_list(command, "--only", table.arguments().mutants, "ID", "A mutant to run (default: all)")
      ->delimiter(',');
  table.add_least_score(command);
  table.add_shard(command);
  table.add_overrides(command);
  table.add_jobs(command);
  CommandTable::add_list(command, "--accept", table.arguments().accepted_mutants, "ID",
                         "A mutant that may survive; needs --by and --reason")
      ->delimiter(',')
      ->excludes("--only", "--shard", "--min-score", "--calibration", "--set");
  table.add_signature(command);
}

void add_search_options(CLI::App& command, auto& options) {
  command.add_option("--seed", options.seed, "The same seed gives the same result (default: 1)")
      ->check(within(0.0, 1e19))
      ->type_name("N");
  command
      .add_option("--budget", options.budget,
                  "The maximum number of runs, without those that simplify a counterexample (default: " +
                      std::to_string(options.budget) + ")")
      ->check(within(1.0, 1e12))
      ->type_name("RUNS");
  command
      .add_option("-o,--output", options.output, "The file for a counterexample (default: in .sils/found)")
      ->type_name("FILE");
  command.add_flag("--force", options.overwrites, "Replace the output file if it exists");
}

void add_search(CommandTable& table) {
  CLI::App& command = table.add_with_target(
      "search", "Search the vary ranges of a case for an input that makes the case fail", search_case);
  adequacy::SearchOptions& options = table.arguments().search;
  command.add_option("case", options.name, "The id or file of the case")->required();
  command
      .add_option("--strategy", options.strategy,
                  "minimise the checks' margins (the default), sample, or sweep a grid")
      ->type_name("minimise|sample|grid");
  add_search_options(command, options);
  table.add_sanitize(command);
  table.add_overrides(command);
  table.add_jobs(command);
}

void add_races(CommandTable& table) {
  CLI::App& command = table.add_with_target(
      "races", "Search the timings of interrupts in firmware for one that makes a case fail", races);
  table.add_selection(command);
  add_search_options(command, table.arguments().races);
  table.add_overrides(command);
  table.add_jobs(command);
}

void add_merge(CommandTable& table) {
  CLI::App& command = table.add_with_target("merge", "Combine the shards of run, verify or mutate", merge);
  command.add_option("shards", table.arguments().selection, "The --json output of each shard")
      ->required()
      ->type_name("FILE");
  table.add_reports(command);
  table.add_least_score(command);
  table.add_unconfined(command);
  table.add_strict(command);
  table.add_overrides(command);
}

}  // namespace

void add_strength_commands(CommandTable& table) {
  add_coverage(table);
  add_mutate(table);
  add_search(table);
  add_races(table);
  add_merge(table);
}

}  // namespace sils::cli
