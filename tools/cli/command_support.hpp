#pragma once

#include "harness/report/json_report.hpp"
#include "harness/report/ledger_json.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/ledger_text.hpp"
#include "tools/cli/text_report.hpp"

/// What the commands have in common.
namespace sils::cli {

inline ExitStatus status_for(bool all_well, bool needs_person = false) {
  if (needs_person) return ExitStatus::kNeedsPerson;
  return all_well ? ExitStatus::kAllWell : ExitStatus::kDidNotPass;
}

inline ExitStatus status_of(const Verification& found) {
  if (found.suite.verdicts.empty()) return ExitStatus::kUnusable;
  return status_for(found.passes(), !found.matrix.open_questions.empty());
}

inline std::filesystem::path target_of(const Arguments& arguments) { return arguments.target.value_or("."); }

void report(const auto& result, const Arguments& arguments, Terminal& terminal) {
  if (arguments.json) {
    terminal.print(json_report(result));
  } else {
    print_text(terminal, result);
  }
}

inline std::string replay_command(const Arguments& arguments) {
  return shell_word(arguments.program) + " run" + (arguments.sanitize ? " --sanitize" : "") +
         (arguments.target ? " --target " + shell_word(*arguments.target) : "");
}

inline auto show_verdicts(const Arguments& arguments, VerdictPrinter& printer, Terminal& terminal) {
  return [&](const CaseResult& result, std::size_t done, std::size_t total) {
    if (!arguments.json) printer.print(result);
    terminal.show_progress(done, total);
  };
}

/// If this run breaks off, an earlier one's report must not stand in for it.
inline void remove_old_reports(const Arguments& arguments) {
  for (const std::optional<std::string>& file : {arguments.junit, arguments.html}) {
    if (file && std::filesystem::is_regular_file(std::filesystem::symlink_status(*file)))
      std::filesystem::remove(*file);
  }
}

}  // namespace sils::cli
