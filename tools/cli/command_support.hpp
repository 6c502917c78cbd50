#pragma once

#include <fmt/format.h>

#include "bus/os/files.hpp"
#include "harness/run/session/command_text.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/text/ledger_text.hpp"
#include "tools/cli/text/strength_text.hpp"
#include "tools/cli/text/text_report.hpp"
#include "tools/cli/text/throughput_text.hpp"
#include "tools/report/html/html_report.hpp"
#include "tools/report/json_report.hpp"
#include "tools/report/junit_report.hpp"
#include "tools/report/ledger_json.hpp"
#include "tools/report/strength_json.hpp"
#include "tools/report/throughput_json.hpp"

/// Functions that several commands share.
namespace sils::cli {

inline ExitStatus status_for(bool all_well, bool needs_person = false) {
  if (needs_person) return ExitStatus::kNeedsPerson;
  return all_well ? ExitStatus::kSuccess : ExitStatus::kDidNotPass;
}

inline ExitStatus status_of(const assurance::Verification& found) {
  if (found.suite.verdicts.empty()) return ExitStatus::kUnusable;
  return status_for(found.passes(), !found.matrix.open_questions.empty());
}

inline std::filesystem::path target_of(const Arguments& arguments) { return arguments.target.value_or("."); }

inline project::Overrides overrides_of(const Arguments& arguments) {
  std::vector<std::string> options;
  options.reserve(arguments.data_sets.size() + arguments.set_values.size());
  for (const std::string& file : arguments.data_sets) options.push_back("--calibration " + shell_word(file));
  for (const std::string& value : arguments.set_values) options.push_back("--set " + shell_word(value));
  if (arguments.seed) options.push_back(fmt::format("--seed {}", *arguments.seed));
  return {arguments.data_sets, run::parameters_json(arguments.set_values),
          fmt::format("{}", fmt::join(options, " ")), arguments.seed};
}

inline project::Workspace open_workspace(const Arguments& arguments) {
  return project::Workspace(project::read_target(target_of(arguments), overrides_of(arguments)),
                            arguments.sanitize);
}

inline project::Workspace open_for_gate(const Arguments& arguments) {
  if (!arguments.data_sets.empty() || !arguments.set_values.empty()) {
    throw InputError(
        "sils verify refuses --calibration and --set, because it must judge what the project's files say; "
        "put the values into the target, or use sils run");
  }
  if (arguments.seed) {
    throw InputError(
        "sils verify refuses --seed, because code could be written for a known seed; use sils run");
  }
  return project::Workspace::from_clean(target_of(arguments), arguments.sanitize);
}

void report(const auto& result, const Arguments& arguments, Terminal& terminal) {
  if (arguments.json) {
    terminal.print(report::json_report(result));
  } else {
    print_text(terminal, result);
  }
}

inline std::string replay_command(const Arguments& arguments) {
  const std::string overrides = overrides_of(arguments).options;
  return shell_word(arguments.program) + " run" + (overrides.empty() ? "" : " " + overrides) +
         (arguments.sanitize ? " --sanitize" : "") +
         (arguments.target ? " --target " + shell_word(*arguments.target) : "");
}

inline auto show_verdicts(const Arguments& arguments, VerdictPrinter& printer, Terminal& terminal) {
  return [&](const run::CaseResult& result, std::size_t done, std::size_t total) {
    if (!arguments.json) printer.print(result);
    terminal.show_progress(done, total);
  };
}

inline void report_suite(const run::SuiteResult& suite, const Arguments& arguments, VerdictPrinter& printer,
                         Terminal& terminal) {
  if (arguments.json) {
    terminal.print(report::json_report(suite));
  } else {
    printer.print_summary(suite);
  }
  if (arguments.junit) os::write_file(*arguments.junit, report::junit_report(suite));
}

inline std::optional<double> least_score_of(const Arguments& arguments) {
  return arguments.least_score ? std::optional(adequacy::read_score(*arguments.least_score)) : std::nullopt;
}

inline ExitStatus report_mutation(const adequacy::MutationResult& result, const Arguments& arguments,
                                  Terminal& terminal) {
  const std::optional<double> least_score = least_score_of(arguments);
  if (arguments.json) {
    terminal.print(report::json_report(result, least_score));
  } else {
    VerdictPrinter printer(terminal, replay_command(arguments));
    for (const run::CaseResult& failure : result.failures) printer.print(failure);
    print_text(terminal, result, least_score);
  }
  return status_for(result.passes(least_score));
}

inline ExitStatus report_gate(const assurance::CaseInventory& inventory, const assurance::Verification& found,
                              const Arguments& arguments, VerdictPrinter& printer, Terminal& terminal) {
  if (!arguments.json && !found.suite.verdicts.empty()) printer.print_summary(found.suite);
  report(found, arguments, terminal);
  if (arguments.junit) os::write_file(*arguments.junit, report::junit_report(found));
  if (arguments.html) os::write_file(*arguments.html, report::html_report(inventory, found));
  return status_of(found);
}

/// If this run is interrupted, an earlier report must not be treated as its result.
inline void remove_old_reports(const Arguments& arguments) {
  for (const std::optional<std::string>& file : {arguments.junit, arguments.html, arguments.lcov}) {
    if (!file || !std::filesystem::is_regular_file(std::filesystem::symlink_status(*file))) continue;
    // This happens when the option's value is left out before the name of a case file.
    const std::filesystem::path kind = std::filesystem::path(*file).extension();
    if (build::language_of(*file) || kind == ".h" || kind == ".hpp" || kind == ".json" || kind == ".md" ||
        kind == ".csv" || kind == ".dbc" || kind == ".mf4" || kind == ".xlsx" || kind == ".trace") {
      throw InputError(*file +
                       ": the report would replace this file, but its extension is not that of a report");
    }
    std::filesystem::remove(*file);
  }
}

}  // namespace sils::cli
