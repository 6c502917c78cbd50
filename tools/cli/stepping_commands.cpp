// The commands with which a person controls a rig: the console, `why`, the debugger and the workbench.
#include <iostream>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "bus/base/text.hpp"
#include "bus/os/process.hpp"
#include "harness/adequacy/suspects/suspects.hpp"
#include "harness/run/session/command_text.hpp"
#include "harness/run/session/debugger.hpp"
#include "harness/run/why/explanation_json.hpp"
#include "harness/run/why/explanation_text.hpp"
#include "tools/cli/command_support.hpp"
#include "tools/console/console.hpp"
#include "tools/console/line_editor.hpp"
#include "tools/python/server/pipes.hpp"
#include "tools/report/json_parts.hpp"
#include "tools/workbench/server.hpp"

namespace sils::cli {
namespace {

void show(const console::Answer& answer, bool as_json, Terminal& terminal) {
  if (as_json) {
    terminal.print(dump_json(answer.json) + "\n");
  } else {
    terminal.print(printable(answer.text));
    if (!answer.error.empty())
      terminal.print(terminal.paint(Colour::kRed, "error") + ": " + printable(answer.error) + "\n");
  }
  terminal.flush();
}

std::optional<std::string> read_piped_line() {
  std::string line;
  return std::getline(std::cin, line) ? std::optional(line.substr(line.starts_with("\xEF\xBB\xBF") ? 3 : 0))
                                      : std::nullopt;
}

[[noreturn]] void start_debugger(const std::vector<std::string>& arguments) {
  const std::error_code error = os::try_to_replace_own_process(arguments);
  throw InputError(
      fmt::format("cannot start {}: {}. Install the package gdb", arguments.front(), error.message()));
}

}  // namespace

ExitStatus step(const Arguments& arguments, Terminal& terminal) {
  project::Workspace workspace = open_workspace(arguments);
  run::Session session(workspace,
                       {arguments.input, arguments.rig, run::parameters_json(arguments.parameters)});
  console::Console console(session, [] { return !console::LineEditor::was_interrupted(); });
  std::optional<console::LineEditor> editor;
  if (os::is_terminal(os::kStandardInput) && os::is_terminal(os::kStandardOutput) && !arguments.json) {
    editor.emplace(workspace.target().products_folder() / "history",
                   [&](const std::string& line) { return console.complete(line); });
    terminal.print(printable(fmt::format("{}, rig {}. Type help, and use Tab to complete names.\n",
                                         session.target().name, session.scope().rig().name)));
    terminal.print(printable(session.take_output()));
    terminal.flush();
  }
  while (!console.has_quit()) {
    const std::optional<std::string> line =
        editor ? editor->read(fmt::format("({}) ", console.time())) : read_piped_line();
    if (!line) break;
    if (const std::optional<console::Answer> answer = console.execute(*line))
      show(*answer, arguments.json, terminal);
  }
  return ExitStatus::kSuccess;
}

ExitStatus why(const Arguments& arguments, Terminal& terminal) {
  project::Workspace workspace = open_workspace(arguments);
  run::WhyQuestion question{arguments.signal};
  if (arguments.sample_seconds)
    question.tick = run::ticks_in(*arguments.sample_seconds, workspace.target().time);
  run::Session session(workspace, {arguments.input});
  const run::Explanation explanation = arguments.is_quick
                                           ? run::explain(session, question)
                                           : adequacy::explain_with_suspects(session, question);
  Json report = run::start_report();
  if (arguments.json) report.update(run::explanation_json(explanation));
  terminal.print(arguments.json ? report::finish(report)
                                : printable(run::explanation_text(explanation, arguments.all, "--all")));
  return ExitStatus::kSuccess;
}

ExitStatus serve_python(const Arguments& arguments, Terminal& /*terminal*/) {
  python::Server server([&] { return open_workspace(arguments); });
  python::serve_pipes(server, arguments.control_descriptor);
  return ExitStatus::kSuccess;
}

ExitStatus debug(const Arguments& arguments, Terminal& terminal) {
  if (arguments.selection.size() != 1) throw InputError("--gdb needs one case");
  project::Workspace workspace = open_workspace(arguments);
  const run::DebuggerLaunch launch = run::prepare_debugger(
      workspace, arguments.selection.front(), run::ticks_in(arguments.stop_seconds, workspace.target().time));
  if (!arguments.only_prepares) start_debugger(launch.gdb_arguments());
  Json report = run::start_report();
  report["program"] = launch.worker.arguments.front();
  report["args"] = std::vector(launch.worker.arguments.begin() + 1, launch.worker.arguments.end());
  report["script"] = launch.script.string();
  std::vector<std::string> words = launch.gdb_arguments();
  std::ranges::transform(words, words.begin(), shell_word);
  terminal.print(arguments.json ? report::finish(report)
                                : printable(fmt::format("{}\n", fmt::join(words, " "))));
  return ExitStatus::kSuccess;
}

ExitStatus serve(const Arguments& arguments, Terminal& terminal) {
  workbench::serve({target_of(arguments), arguments.sanitize, arguments.port, overrides_of(arguments)},
                   [&](const std::string& url) {
                     Json report = run::start_report();
                     report["url"] = url;
                     terminal.print(arguments.json ? report::finish(report)
                                                   : "The workbench is at " + url + "\nCtrl-C ends it.\n");
                     terminal.flush();
                   });
  return ExitStatus::kSuccess;
}

}  // namespace sils::cli
