#include "tools/cli/command_line.hpp"

#include <map>
#include <sstream>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

namespace sils::cli {
namespace {

constexpr const char* kFooter = R"(Examples:
  sils init generated/                    draft a target from a folder of C code
  sils run --target cases/cruise          run every case of a target
  sils run IT-023 --trace traces          run one case and keep its trace
  sils export traces/IT-023.trace -o IT-023.csv
  sils step IT-023                        step through a case in a console
  sils serve                              the workbench, in a browser
  sils review IT-023                      show a case beside its requirement
  sils verify                             the gate for CI
  sils mutate                             would the suite notice a bug?
  sils run --help                         the options of one command

Exit status: 0 all is well, 1 something did not pass, 2 the call or the target is unusable,
3 a person must decide.)";

class CommandLine {
 public:
  explicit CommandLine(Arguments& arguments) : arguments_(arguments) {
    app_.set_version_flag("--version", "sils " SILS_VERSION);
    app_.require_subcommand(0, 1);
    CLI::App& runner = add_with_target("run", "Run cases and judge them", run);
    add_selection(runner);
    add_sanitize(runner);
    add_jobs(runner);
    add_reports(runner);
    runner.add_option("--trace", arguments_.trace_folder, "Keep every trace as DIR/CASE_ID.trace")
        ->type_name("DIR");
    runner.footer(
        "Without --trace, the traces of cases that did not pass are kept in .sils/traces beside the target.");
    add_selection(add_with_target("check", "Validate the target and its cases without running them", check));
    add_sanitize(add_with_target("build", "Compile the ECU code that has changed, and bind it", build));
    add_shard(runner);
    add_debugger(runner);
    add_stepping();
    add_review();
    add_gate();
    add_coverage();
    add_mutate();
    add_search();
    add_merge();
    add_loop();
    add_koans();
    add_baseline();
    add_rulings();
    add_roles();
    add_init();
    add_import();
    add_agent();
    add_with_target("signals", "List the target's signals", signals);
    add_with_target("doctor", "Check that this machine can build and run ECU code", doctor);
    add("schema", "Print the JSON Schemas of targets, cases and verdicts", schema)
        .add_option("name", arguments_.schema, "target, case or verdicts (default: all three in one object)");
    CLI::App& exporter = add("export", "Convert a trace to CSV, MDF or ASC", convert);
    exporter.add_option("trace", arguments_.input, "A .trace file")->required()->type_name("FILE");
    exporter.add_option("-o,--output", arguments_.output, "The .csv, .mf4 or .asc file to write")
        ->required()
        ->type_name("FILE");
    // Last, since commands inherit the footer that is set when they are added.
    app_.footer(kFooter);
  }

  ExitStatus execute(int argc, char** argv, Terminal& terminal) {
    arguments_.program = argc > 0 ? argv[0] : "sils";
    if (argc > 1 && *argv[1] != '-' && !commands_.contains(argv[1])) refuse_command(argv[1]);
    try {
      app_.parse(argc, argv);
    } catch (const CLI::Success& request) {
      std::ostringstream text;
      app_.exit(request, text);
      terminal.print(text.str());
      return ExitStatus::kAllWell;
    } catch (const CLI::ParseError& error) {
      throw InputError(std::string(error.what()) + "; see --help");
    }
    if (app_.get_subcommands().empty()) throw InputError("name a command\n\n" + app_.help());
    return commands_.at(app_.get_subcommands().front()->get_name())(arguments_, terminal);
  }

 private:
  CLI::App& add(const std::string& name, const std::string& description, Command command) {
    commands_[name] = command;
    CLI::App& added = *app_.add_subcommand(name, description);
    added.add_flag("--json", arguments_.json, "Print the result as one JSON object");
    return added;
  }

  CLI::App& add_with_target(const std::string& name, const std::string& description, Command command) {
    CLI::App& added = add(name, description, command);
    added.add_option("--target", arguments_.target, "The target file or its folder (default: ./target.json)")
        ->type_name("PATH");
    return added;
  }

  void add_init() {
    CLI::App& command = add_with_target("init", "Draft a target and a first case from C files", init);
    DraftOptions& draft = arguments_.draft;
    command.add_option("sources", draft.sources, "C and C++ files, or folders that hold them")->required();
    command.add_option("-I,--include", draft.include, "A folder of headers")
        ->allow_extra_args(false)
        ->type_name("DIR");
    command.add_option("--flag", draft.flags, "A compiler option, as in --flag=-DNAME")
        ->allow_extra_args(false);
    command
        .add_option("--period", draft.period_seconds,
                    "For tasks whose period the code does not give (default: 0.01)")
        ->check(CLI::Range(1e-9, 1e6).description(""))
        ->type_name("SECONDS");
    command.add_flag("--force", draft.overwrite,
                     "Replace the target file and tests/smoke.json if they exist");
  }

  void add_import() {
    CLI::App& command =
        add("import", "Convert requirements from CSV, xlsx or ReqIF to Markdown", import_file);
    ImportOptions& names = arguments_.import_options;
    command.add_option("file", arguments_.input, "A .csv, .xlsx, .reqif or .reqifz file")->required();
    command.add_option("-o,--output", arguments_.output, "The file to write (default: standard output)");
    command.add_option("--id", names.id, "The column or attribute with the id (default: guessed)");
    command.add_option("--title", names.title, "The one with the title");
    command.add_option("--text", names.text, "The one with the text");
    command.add_option("--sheet", names.sheet, "A sheet of the workbook, or * for all");
    command.add_flag("--force", arguments_.force, "Replace the output file if it exists");
  }

  void add_agent() {
    CLI::App& command = add("agent", "Serve the loop's agent runtime over HTTP on this machine", serve_agent);
    agent::ServiceOptions& options = arguments_.agent_service;
    const auto add_text = [&](const char* name, std::string& value, const char* kind, const char* variable,
                              const char* description) {
      command.add_option(name, value, description)->type_name(kind)->envname(variable);
    };
    command.add_option("--port", options.port, "The port on 127.0.0.1 (default: any that is free)")
        ->type_name("N")
        ->envname("PORT");
    add_text("--endpoint", options.endpoint, "URL", "OPENAI_BASE_URL",
             "The model's endpoint; its key is read from OPENAI_API_KEY");
    add_text("--model", options.model, "NAME", "OPENAI_MODEL", "The model to ask for");
    add_text("--tools-url", options.tools_url, "URL", "KOAN_TOOLS_URL",
             "The server of the tools that runs declare");
    add_text("--workspace", options.workspace, "DIR", "KOAN_WORKSPACE", "A folder that the model may read");
    add_text("--state", options.state, "DIR", "KOAN_STATE_DIR", "Where runs are kept across restarts");
  }

  void add_debugger(CLI::App& runner) {
    CLI::Option* gdb =
        runner.add_flag("--gdb", arguments_.debugs, "Run one case under gdb, and stop in the ECU's source");
    gdb->excludes("--junit", "--html", "--trace", "--shard");
    runner.add_option("--at", arguments_.stop_seconds, "The simulated time to stop at (default: 0)")
        ->needs(gdb)
        ->type_name("SECONDS");
    runner
        .add_flag("--prepare", arguments_.only_prepares, "Only write gdb's files, for an editor to start it")
        ->needs(gdb);
  }

  void add_stepping() {
    CLI::App& console = add_with_target("step", "Step a rig or a case in a console", step);
    console.get_option("--json")->description("Answer each command with one line of JSON");
    console.add_option("case", arguments_.input, "A case's id or file, whose steps then play");
    console.add_option("--rig", arguments_.rig, "Without a case: the rig");
    console.add_option("--parameter", arguments_.parameters, "Without a case: as in car.initial_speed=80")
        ->allow_extra_args(false)
        ->type_name("NAME=VALUE");
    add_sanitize(console);
    CLI::App& workbench = add_with_target("serve", "Serve the workbench to a browser on this machine", serve);
    workbench.add_option("--port", arguments_.port, "The port on 127.0.0.1 (default: any that is free)")
        ->type_name("N");
    add_sanitize(workbench);
  }

  void add_review() {
    CLI::App& command =
        add_with_target("review", "Show a case beside its requirement, or record a review of it", review);
    ReviewRequest& request = arguments_.review;
    command.add_option("case", request.case_id,
                       "A case's id or file (default: show all that await a review)");
    command.add_option("--verdict", request.verdict,
                       "faithful (which freezes it), unfaithful or undecidable");
    add_signature(command);
    command.add_option("--hash", request.shown_hash, "Refuse unless the case's hash starts with this");
  }

  void add_gate() {
    CLI::App& command =
        add_with_target("verify", "The gate: every case is frozen and passes, and nothing is in doubt", gate);
    add_jobs(command);
    add_sanitize(command);
    add_reports(command);
    add_shard(command)->excludes("--junit", "--html");
    add_unconfined(command);
    add_with_target("status", "Show each requirement with its cases, their state and last outcome", status);
  }

  void add_coverage() {
    CLI::App& command =
        add_with_target("coverage", "Measure line, branch and MC/DC coverage of the ECU's source", coverage);
    add_selection(command);
    add_list(command, "--source", arguments_.sources, "PATH", "A file or folder to report on (default: all)");
    command.add_option("-o,--lcov", arguments_.lcov, "Write the suite's coverage as LCOV")->type_name("FILE");
    command
        .add_option("--lcov-by-requirement", arguments_.lcov_folder, "Write DIR/REQUIREMENT.info for each")
        ->type_name("DIR");
    add_reports(command);
    add_jobs(command);
  }

  void add_mutate() {
    CLI::App& command =
        add_with_target("mutate", "Plant faults in the ECU's C, and see which no case notices", mutate);
    add_selection(command);
    add_list(command, "--source", arguments_.sources, "PATH", "A file or folder to plant in (default: all)");
    add_list(command, "--only", arguments_.mutants, "ID", "A mutant to try (default: all)")->delimiter(',');
    add_least_score(command);
    add_shard(command);
    add_jobs(command);
    add_list(command, "--accept", arguments_.accepted_mutants, "ID",
             "A mutant that may survive; needs --by and --reason")
        ->delimiter(',')
        ->excludes("--only", "--shard", "--min-score");
    add_signature(command);
  }

  void add_search() {
    CLI::App& command =
        add_with_target("search", "Look for an input that makes a case with vary ranges fail", search_case);
    SearchOptions& options = arguments_.search;
    command.add_option("case", options.name, "Its id or file")->required();
    command
        .add_option("--strategy", options.strategy,
                    "minimise the checks' margins (the default), sample, or sweep a grid")
        ->type_name("minimise|sample|grid");
    command.add_option("--seed", options.seed, "The same seed gives the same result (default: 1)")
        ->check(CLI::Range(0.0, 1e19).description(""))
        ->type_name("N");
    command
        .add_option("--budget", options.budget,
                    "The most runs, without those that shrink a find (default: 1000)")
        ->check(CLI::Range(1.0, 1e12).description(""))
        ->type_name("RUNS");
    command.add_option("-o,--output", options.output, "Where a find goes (default: in .sils/found)")
        ->type_name("FILE");
    command.add_flag("--force", options.overwrites, "Replace that file, whatever it holds");
    add_sanitize(command);
    add_jobs(command);
  }

  void add_merge() {
    CLI::App& command = add_with_target("merge", "Join the shards of run, verify or mutate", merge);
    command.add_option("shards", arguments_.selection, "What each printed with --json")
        ->required()
        ->type_name("FILE");
    add_reports(command);
    add_least_score(command);
    add_unconfined(command);
  }

  void add_loop() {
    CLI::App& command =
        add_with_target("loop", "Drive the four roles from requirements to the gate", run_loop);
    loop::Options& options = arguments_.loop_options;
    const auto add_number = [&](const char* name, auto& number, double least, const char* description) {
      command.add_option(name, number, fmt::format("{} (default: {})", description, number))
          ->check(CLI::Range(least, 1e6).description(""))
          ->type_name("N");
    };
    command.add_option("requirements", options.requirement_ids, "The ids to work on (default: all)");
    command.add_option("--url", options.base_url, "An OpenAI-compatible endpoint, as https://HOST/v1")
        ->required();
    command.add_option("--model", options.model, "For each role that is given no other");
    std::size_t position = 0;
    for (const char* role : {"author", "adjudicator", "implementer", "executor"}) {
      command.add_option(fmt::format("--{}-model", role), options.role_models.at(position++),
                         fmt::format("For the {}", role));
    }
    command
        .add_option("--key-env", options.key_variable, "The variable with the key (default: OPENAI_API_KEY)")
        ->type_name("NAME");
    add_number("--attempts", options.attempts, 1,
               "Conversations for one requirement, one review, or the code");
    add_number("--requests", options.requests, 1, "Requests in all");
    add_number("--requests-per-attempt", options.requests_per_attempt, 1, "Requests in one conversation");
    command.add_flag("--renew", options.renews, "Forget the attempts and requests that have been spent");
    add_number("--timeout", options.timeout_seconds, 0.001, "Seconds to wait for an answer");
    add_number("--retries", options.retries, 0, "Repeats of a request that failed");
    command.add_flag("--allow-unconfined", arguments_.allows_unconfined,
                     "Go on where the kernel cannot keep ECU code from reading the cases");
    add_jobs(command);
  }

  void add_koans() {
    CLI::App& command = add("koans", "Prove the loop against scripted models", run_koans);
    command.add_option("folders", arguments_.selection, "Folders of further koans");
    command.add_option("--only", arguments_.input, "Run the koans whose names start with this")
        ->type_name("START");
    add_jobs(command);
  }

  void add_baseline() {
    CLI::App& command =
        add_with_target("baseline", "Register passing frozen cases with their traces", baseline);
    BaselineRequest& request = arguments_.baseline;
    command.add_option("cases", request.cases, "Case ids or files (default: all frozen cases)");
    command
        .add_option("--tolerance", request.tolerances,
                    "How far a signal may differ (default: its own tolerance)")
        ->allow_extra_args(false)
        ->type_name("SIGNAL=AMOUNT");
    command
        .add_option("--time-tolerance", request.time_tolerance_seconds,
                    "How far a change may move (default: 0)")
        ->type_name("SECONDS");
    command.add_flag("--replace", request.replaces, "Replace a baseline; needs --by and --reason");
    add_signature(command);
    add_jobs(command);
  }

  void add_rulings() {
    add_with_target("escalations", "List the questions that a person must decide", escalations)
        .add_flag("--all", arguments_.all, "Also those that are resolved");
    CLI::App& command = add_with_target("resolve", "Record a person's ruling", rule);
    RulingRequest& request = arguments_.ruling;
    command.add_option("escalation", request.question, "Its id, or the start of it");
    add_signature(command, "--reason,--ruling");
    const auto add_ids = [&](const char* name, std::vector<std::string>& list, const char* description) {
      add_list(command, name, list, "ID", description)->delimiter(',');
    };
    add_ids("--retire", request.retire, "A case that the gate no longer asks for");
    add_ids("--reopen", request.reopen, "A case to review again, or a requirement whose waiver ends");
    add_ids("--drop-baseline", request.drop_baselines, "A case whose baseline no longer holds");
    CLI::App& waiver =
        add_with_target("waive", "Let the gate pass without a case for a requirement", waive_requirement);
    waiver.add_option("requirement", arguments_.input, "Its id")->required();
    add_signature(waiver);
  }

  void add_roles() {
    constexpr const char* kRoles = "author, adjudicator, implementer or executor";
    Arguments::Role& role = arguments_.role;
    CLI::App& server =
        add_with_target("mcp", "Serve one role's tools over MCP on standard input and output", serve_role);
    server.add_option("--role", role.name, kRoles)->required();
    CLI::App& launcher = add_with_target(
        "role", "Run an outside agent in a sandbox that reaches only one role's tools", launch_role);
    launcher.add_option("role", role.name, kRoles)->required();
    launcher.add_option("command", role.command, "The agent and its arguments, after --")->required();
    launcher.add_option("--expose", role.readable, "A further file or folder that it may read")
        ->allow_extra_args(false)
        ->type_name("PATH");
    launcher.add_option("--expose-writable", role.writable, "One that it may also write")
        ->allow_extra_args(false)
        ->type_name("PATH");
    launcher.add_option("--env", role.environment, "A variable to pass in, such as an API key")
        ->allow_extra_args(false)
        ->type_name("NAME");
    launcher.add_flag("--offline", role.is_offline, "Give it no network");
    for (CLI::App* command : {&server, &launcher}) {
      command->remove_option(command->get_option("--json"));
      command->add_option("--as", role.identity, "The model's name for the ledger (default: the role's)")
          ->type_name("NAME");
    }
  }

  static CLI::Option* add_list(CLI::App& command, const char* name, std::vector<std::string>& list,
                               const char* kind, const char* description) {
    return command.add_option(name, list, description)->allow_extra_args(false)->type_name(kind);
  }

  CLI::Option* add_shard(CLI::App& command) {
    return command.add_option("--shard", arguments_.shard, "Do the Ith of N shares, for sils merge")
        ->type_name("I/N");
  }

  void add_least_score(CLI::App& command) {
    command
        .add_option("--min-score", arguments_.least_score,
                    "Exit with 1 unless this share of mutants is noticed, as 0.9 or 90%")
        ->type_name("SHARE");
  }

  void add_unconfined(CLI::App& command) {
    command.add_flag("--allow-unconfined", arguments_.allows_unconfined,
                     "Go on where the kernel cannot confine ECU code, and record that");
  }

  void add_signature(CLI::App& command, const char* reason = "--reason") {
    command.add_option("--by", arguments_.signature.by, "Who decides. A model's name starts with model:")
        ->type_name("NAME");
    command.add_option(reason, arguments_.signature.reason, "Why");
  }

  void add_jobs(CLI::App& command) {
    command.add_option("-j,--jobs", arguments_.jobs, "Cases to run at once (default: one for each core)")
        ->check(CLI::Range(1, 1024).description(""))
        ->type_name("N");
  }

  void add_reports(CLI::App& command) {
    command.add_option("--junit", arguments_.junit, "Also write a JUnit XML report")->type_name("FILE");
    command.add_option("--html", arguments_.html, "Also write a page for a reviewer")->type_name("FILE");
  }

  void add_sanitize(CLI::App& command) {
    command.add_flag("--sanitize", arguments_.sanitize,
                     "Build the ECU code so that undefined behaviour is an EXCEPTION");
  }

  void add_selection(CLI::App& command) {
    command.add_option("cases", arguments_.selection,
                       "Case files, folders or ids (default: all of the target's)");
  }

  [[noreturn]] void refuse_command(const std::string& name) const {
    std::vector<std::string> names;
    names.reserve(commands_.size());
    for (const auto& entry : commands_) names.push_back(entry.first);
    throw InputError("no command \"" + name + "\"" + suggestion_or_list(name, names));
  }

  CLI::App app_{"Runs compiled ECU software against a plant, and judges each run.", "sils"};
  Arguments& arguments_;
  std::map<std::string, Command> commands_;
};

}  // namespace

ExitStatus execute_command_line(int argc, char** argv, Arguments& arguments, Terminal& terminal) {
  return CommandLine(arguments).execute(argc, argv, terminal);
}

}  // namespace sils::cli
