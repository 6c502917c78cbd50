#include "tools/cli/commands.hpp"

#include <algorithm>

#include "bus/os/files.hpp"
#include "bus/trace/export.hpp"
#include "harness/ledger/gate/history.hpp"
#include "harness/report/html/html_report.hpp"
#include "harness/run/suite.hpp"
#include "tools/cli/command_support.hpp"

namespace sils::cli {

ExitStatus run(const Arguments& arguments, Terminal& terminal) {
  if (arguments.debugs) return debug(arguments, terminal);
  remove_old_reports(arguments);
  if (arguments.shard) return run_share(arguments, terminal);
  Workspace workspace(target_of(arguments), arguments.sanitize);
  VerdictPrinter printer(terminal, replay_command(arguments));
  const SuiteResult suite = run_suite(workspace, {arguments.selection, arguments.jobs, arguments.trace_folder,
                                                  show_verdicts(arguments, printer, terminal)});
  remember(workspace.target(), suite);
  report_suite(suite, arguments, printer, terminal);
  if (arguments.html) os::write_file(*arguments.html, html_report(workspace, suite));
  return status_for(suite.all_passed());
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
