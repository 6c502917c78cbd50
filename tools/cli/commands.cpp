#include "tools/cli/commands.hpp"

#include <algorithm>

#include "bus/os/files.hpp"
#include "bus/trace/export.hpp"
#include "harness/report/json_report.hpp"
#include "harness/report/junit_report.hpp"
#include "harness/run/suite.hpp"
#include "tools/cli/text_report.hpp"

namespace sils::cli {
namespace {

ExitStatus status_for(bool all_well) { return all_well ? ExitStatus::kAllWell : ExitStatus::kDidNotPass; }

std::filesystem::path target_of(const Arguments& arguments) { return arguments.target.value_or("."); }

void report(const auto& result, const Arguments& arguments, Terminal& terminal) {
  if (arguments.json) {
    terminal.print(json_report(result));
  } else {
    print_text(terminal, result);
  }
}

std::string replay_command(const Arguments& arguments) {
  return shell_word(arguments.program) + " run" + (arguments.sanitize ? " --sanitize" : "") +
         (arguments.target ? " --target " + shell_word(*arguments.target) : "");
}

}  // namespace

ExitStatus run(const Arguments& arguments, Terminal& terminal) {
  // If this run breaks off, an earlier one's report must not stand in for it.
  if (arguments.junit &&
      std::filesystem::is_regular_file(std::filesystem::symlink_status(*arguments.junit))) {
    std::filesystem::remove(*arguments.junit);
  }
  Workspace workspace(target_of(arguments), arguments.sanitize);
  VerdictPrinter printer(terminal, replay_command(arguments));
  const auto on_verdict = [&](const CaseResult& result, std::size_t done, std::size_t total) {
    if (!arguments.json) printer.print(result);
    terminal.show_progress(done, total);
  };
  const SuiteResult suite =
      run_suite(workspace, {arguments.selection, arguments.jobs, arguments.trace_folder, on_verdict});
  if (arguments.json) {
    terminal.print(json_report(suite));
  } else {
    printer.print_summary(suite);
  }
  if (arguments.junit) os::write_file(*arguments.junit, junit_report(suite));
  return status_for(suite.all_passed());
}

ExitStatus check(const Arguments& arguments, Terminal& terminal) {
  Workspace workspace(target_of(arguments));
  const CheckResult result = check_cases(workspace, arguments.selection);
  report(result, arguments, terminal);
  return status_for(result.invalid_count() == 0);
}

ExitStatus build(const Arguments& arguments, Terminal& terminal) {
  Workspace workspace(target_of(arguments), arguments.sanitize);
  const std::vector<BuiltComponent> components = build_components(workspace);
  report(components, arguments, terminal);
  return status_for(all_built(components));
}

ExitStatus init(const Arguments& arguments, Terminal& terminal) {
  DraftOptions options = arguments.draft;
  options.target = target_of(arguments);
  const Draft draft = draft_target(options);
  report(draft, arguments, terminal);
  if (!arguments.json && draft.is_ready) terminal.print("\nnext: " + replay_command(arguments) + "\n");
  return status_for(draft.is_ready);
}

ExitStatus doctor(const Arguments& arguments, Terminal& terminal) {
  const bool has_target = arguments.target || std::filesystem::exists("target.json");
  const auto diagnoses = diagnose(has_target ? std::optional(target_of(arguments)) : std::nullopt);
  report(diagnoses, arguments, terminal);
  return status_for(is_healthy(diagnoses));
}

ExitStatus signals(const Arguments& arguments, Terminal& terminal) {
  Workspace workspace(target_of(arguments));
  report(list_signals(workspace), arguments, terminal);
  return ExitStatus::kAllWell;
}

ExitStatus schema(const Arguments& arguments, Terminal& terminal) {
  terminal.print(json_schema(arguments.schema));
  return ExitStatus::kAllWell;
}

ExitStatus convert(const Arguments& arguments, Terminal& terminal) {
  export_trace(arguments.input, arguments.output);
  if (arguments.json) terminal.print(json_written_file(arguments.output));
  return ExitStatus::kAllWell;
}

}  // namespace sils::cli
