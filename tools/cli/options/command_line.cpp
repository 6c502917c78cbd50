#include "tools/cli/options/command_line.hpp"

#include <sstream>

#include "tools/cli/options/command_table.hpp"

namespace sils::cli {
namespace {

constexpr const char* kFooter = R"(Examples:
  sils init generated/                    create a target from a folder of C code
  sils run --target cases/cruise          run every test case of a target
  sils run IT-023 --trace traces          run one case and keep its trace
  sils export traces/IT-023.trace -o IT-023.csv
  sils compare model.mf4 code.trace       find the first difference between two recordings
  sils step IT-023                        step through a case in a console
  sils serve                              open the workbench in a browser
  sils review IT-023                      show a case next to its requirement
  sils verify                             run the gate for CI
  sils mutate                             measure whether the test suite detects bugs
  sils fmu ecu -o ecu.fmu                 export a virtual ECU as an FMU
  sils run --help                         show the options of one command

Exit status: 0 success, 1 something did not pass, 2 the command line or the target is invalid,
3 a person must decide.)";

void add_init(CommandTable& table) {
  CLI::App& command =
      table.add_with_target("init", "Create a draft target and a first test case from C files", init);
  project::DraftOptions& draft = table.arguments().draft;
  command.add_option("sources", draft.sources,
                     "C and C++ files, their folders, or a project file (default: continue the draft)");
  CommandTable::add_list(command, "--exclude", draft.exclude, "PATTERN",
                         "A file, folder or shell pattern to leave out");
  CommandTable::add_list(command, "-I,--include", draft.include, "DIR", "A folder of headers");
  command.add_option("--flag", draft.flags, "A compiler option, as in --flag=-DNAME")
      ->allow_extra_args(false);
  command
      .add_option("--period", draft.period_seconds,
                  "The cycle time of tasks for which the code specifies none (default: 0.01)")
      ->check(within(1e-9, 1e6))
      ->type_name("SECONDS");
  table.add_encoding(command);
  command.add_flag("--force", draft.overwrite, "Replace the target file and tests/smoke.json if they exist");
}

void add_debugger(CommandTable& table, CLI::App& runner) {
  CLI::Option* gdb = runner.add_flag("--gdb", table.arguments().debugs,
                                     "Run one case under gdb, and stop in the ECU's source");
  gdb->excludes("--junit", "--html", "--trace", "--shard");
  runner.add_option("--at", table.arguments().stop_seconds, "The simulated time to stop at (default: 0)")
      ->needs(gdb)
      ->type_name("SECONDS");
  runner
      .add_flag("--prepare", table.arguments().only_prepares,
                "Only write the files for gdb, so that an editor can start gdb")
      ->needs(gdb);
}

void add_why(CommandTable& table) {
  CLI::App& command =
      table.add_with_target("why", "Show the C statements that produced the value of a failing check", why);
  command.add_option("case", table.arguments().input, "The id or file of the case")->required();
  command
      .add_option("--signal", table.arguments().signal,
                  "The signal or variable to explain (default: that of the first violation)")
      ->type_name("NAME");
  command
      .add_option("--at", table.arguments().sample_seconds,
                  "The time of the value (default: that of the first violation, or the end)")
      ->type_name("SECONDS");
  command.add_flag("--all", table.arguments().all, "Show all causes, and not only the nearest");
  command.add_flag("--quick", table.arguments().is_quick,
                   "Do not try small changes of the code to find suspect lines");
  table.add_overrides(command);
  table.add_seed(command);
}

void add_stepping(CommandTable& table) {
  CLI::App& console = table.add_with_target("step", "Step through a rig or a test case in a console", step);
  console.get_option("--json")->description("Answer each command with one line of JSON");
  console.add_option("case", table.arguments().input, "The id or file of the case whose steps are run");
  console.add_option("--rig", table.arguments().rig, "The rig to use if no case is specified");
  console
      .add_option("--parameter", table.arguments().parameters,
                  "A parameter to set if no case is specified, such as car.initial_speed=80")
      ->allow_extra_args(false)
      ->type_name("NAME=VALUE");
  table.add_sanitize(console);
  table.add_overrides(console);
  table.add_seed(console);
  CLI::App& session =
      table.add_with_target("session", "Serve the Python package, which starts this command", serve_python);
  session
      .add_option("--control", table.arguments().control_descriptor, "The pipe on which interruptions come")
      ->required()
      ->type_name("DESCRIPTOR");
  table.add_sanitize(session);
  table.add_overrides(session);
  table.add_seed(session);
  CLI::App& workbench =
      table.add_with_target("serve", "Serve the workbench to a browser on this machine", serve);
  workbench.add_option("--port", table.arguments().port, "The port on 127.0.0.1 (default: any free port)")
      ->type_name("N");
  table.add_sanitize(workbench);
  table.add_overrides(workbench);
}

void add_bench(CommandTable& table) {
  CLI::App& command =
      table.add_with_target("bench", "Measure how fast the test cases run, and where the time goes", bench);
  table.add_selection(command);
  command.add_option("--repeats", table.arguments().repeats, "The number of measurements (default: 5)")
      ->check(within(1, 1000))
      ->type_name("N");
  table.add_fork(command);
  table.add_overrides(command);
}

void add_commands(CommandTable& table, const AgentCommands& agent_commands) {
  CLI::App& runner = table.add_with_target("run", "Run test cases and evaluate them", run);
  table.add_selection(runner);
  table.add_sanitize(runner);
  table.add_jobs(runner);
  table.add_fork(runner);
  table.add_overrides(runner);
  table.add_seed(runner);
  runner
      .add_option("--save", table.arguments().draws_folder,
                  "Save each draw that does not pass as a case in DIR")
      ->type_name("DIR");
  table.add_reports(runner);
  runner.add_option("--trace", table.arguments().trace_folder, "Keep every trace as DIR/CASE_ID.trace")
      ->type_name("DIR");
  runner.footer(
      "Without --trace, the traces of cases that did not pass are kept in .sils/traces in the target's "
      "folder.");
  table.add_selection(
      table.add_with_target("check", "Validate the target and its cases without running them", check));
  CLI::App& builder =
      table.add_with_target("build", "Compile the ECU code that has changed, and bind it", build);
  table.add_sanitize(builder);
  table.add_overrides(builder);
  table.add_shard(runner);
  add_debugger(table, runner);
  add_why(table);
  add_stepping(table);
  add_bench(table);
  add_ledger_commands(table);
  add_strength_commands(table);
  add_agent_commands(table, agent_commands);
  add_init(table);
  add_import_command(table);
  table.add_with_target("signals", "List the target's signals", signals);
  table.add_with_target("doctor", "Check that this machine can build and run ECU code", doctor);
  table.add("schema", "Print the JSON Schemas of targets, cases and verdicts", schema)
      .add_option("name", table.arguments().schema,
                  "target, case or verdicts (default: all three in one object)");
  CLI::App& exporter = table.add("export", "Convert a trace to CSV, MDF or ASC", convert);
  exporter.add_option("trace", table.arguments().input, "A .trace file")->required()->type_name("FILE");
  exporter.add_option("-o,--output", table.arguments().output, "The .csv, .mf4 or .asc file to write")
      ->required()
      ->type_name("FILE");
  add_compare_command(table);
  add_fmu_command(table);
}

[[noreturn]] void reject_command(const std::string& name, const CommandTable& table) {
  std::vector<std::string> names;
  names.reserve(table.commands().size());
  for (const auto& entry : table.commands()) names.push_back(entry.first);
  throw InputError("no command \"" + name + "\"" + suggestion_or_list(name, names));
}

}  // namespace

ExitStatus execute_command_line(int argc, char** argv, const AgentCommands& agent_commands,
                                Arguments& arguments, Terminal& terminal) {
  CLI::App app("Runs compiled ECU software against a plant model, and evaluates each run.", "sils");
  app.set_version_flag("--version", "sils " SILS_VERSION);
  app.require_subcommand(0, 1);
  CommandTable table(app, arguments);
  add_commands(table, agent_commands);
  // This comes last, because a command inherits the footer that is set when the command is added.
  app.footer(kFooter);
  arguments.program = argc > 0 ? argv[0] : "sils";
  if (argc > 1 && *argv[1] != '-' && !table.commands().contains(argv[1])) reject_command(argv[1], table);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text);
    terminal.print(text.str());
    return ExitStatus::kSuccess;
  } catch (const CLI::ParseError& error) {
    throw InputError(std::string(error.what()) + "; see --help");
  }
  if (app.get_subcommands().empty()) throw InputError("specify a command\n\n" + app.help());
  return table.commands().at(app.get_subcommands().front()->get_name())(arguments, terminal);
}

}  // namespace sils::cli
