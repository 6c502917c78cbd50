#include "tools/workbench/suite_api.hpp"

#include "bus/base/json_strings.hpp"
#include "tools/report/json_parts.hpp"
#include "tools/report/json_report.hpp"
#include "tools/report/ledger_json.hpp"
#include "tools/workbench/command_fields.hpp"
#include "tools/workbench/project_view.hpp"
#include "tools/workbench/status_json.hpp"

namespace sils::workbench {
namespace {

using assurance::BackgroundRun;

assurance::RulingRequest read_ruling(const JsonNode& command) {
  command.allow_keys({"command", "escalation", "by", "reason", "retire", "reopen", "drop_baselines",
                      "known_failures", "clarify"});
  return {command.at("escalation").nonempty_string(),
          {command.string_at("by"), command.string_at("reason")},
          strings_at(command, "retire"),
          strings_at(command, "reopen"),
          strings_at(command, "drop_baselines"),
          strings_at(command, "known_failures"),
          {},
          strings_at(command, "clarify")};
}

bool is_running(const std::unique_ptr<BackgroundRun>& run) { return run && run->wait({}).state == "running"; }

}  // namespace

class SuiteApi::Commands {
 public:
  using Handler = std::string (Commands::*)(const JsonNode&);

  Commands(std::filesystem::path target, bool sanitize, project::Overrides overrides)
      : request_{.target = std::move(target), .overrides = std::move(overrides), .sanitize = sanitize},
        view_(request_.target, {request_.overrides.options, sanitize}) {}

  static const std::map<std::string, Handler>& handlers() {
    static const std::map<std::string, Handler> all = {
        {"run", &Commands::run},           {"start_run", &Commands::start_run},
        {"stop_run", &Commands::stop_run}, {"watch", &Commands::watch},
        {"status", &Commands::status},     {"preview_ruling", &Commands::preview_ruling},
        {"resolve", &Commands::rule}};
    return all;
  }

 private:
  /// The answer comes when all cases have run. The page uses `start_run`.
  std::string run(const JsonNode& command) {  // NOLINT(readability-make-member-function-const): a `Handler`
    command.allow_keys({"command", "cases"});
    project::Workspace workspace(project::read_target(request_.target, request_.overrides),
                                 request_.sanitize);
    const run::SuiteResult suite =
        run::run_cases(workspace, project::cases_with_ids(workspace.target(), strings_at(command, "cases")),
                       {.stamps_results = true});
    assurance::add_to_history(workspace.target(), suite);
    return report::json_report(suite);
  }

  std::string start_run(const JsonNode& command) {
    constexpr std::array<std::string_view, 3> kKinds = {"cases", "gate", "gate_trial"};
    command.allow_keys({"command", "kind", "cases"});
    BackgroundRun::Request request = request_;
    request.kind = static_cast<BackgroundRun::Kind>(command.at("kind").choice(kKinds, "kind"));
    request.case_ids = strings_at(command, "cases");
    const std::string revision = view_.revision().project;
    const std::scoped_lock lock(mutex_);
    // A trial of the gate gives way, because it often starts without a click.
    if (is_running(cases_) || (is_running(gate_) && gate_->kind() == BackgroundRun::Kind::kGate))
      throw InputError("a run is in progress; wait for its end, or stop it");
    if (is_running(gate_)) gate_.reset();
    if (request.kind == BackgroundRun::Kind::kCases) {
      cases_ = std::make_unique<BackgroundRun>(std::move(request));
    } else {
      gate_ = std::make_unique<BackgroundRun>(std::move(request));
      revision_of_gate_ = revision;
    }
    return report::finish(Json::object());
  }

  std::string stop_run(const JsonNode& command) {
    command.allow_keys({"command"});
    const std::scoped_lock lock(mutex_);
    for (BackgroundRun* started : {cases_.get(), gate_.get()}) {
      if (started != nullptr) started->cancel();
    }
    return report::finish(Json::object());
  }

  /// The runs are read first. So if a run has ended, the revision includes all its results.
  std::string watch(const JsonNode& command) {
    command.allow_keys({"command"});
    std::unique_lock lock(mutex_);
    Json answer = {{"cases", cases_ ? progress_json(cases_->wait({})) : Json()},
                   {"gate", gate_ ? progress_json(gate_->wait({})) : Json()},
                   {"revision_of_gate", gate_ ? revision_of_gate_ : ""}};
    lock.unlock();
    const ProjectView::Revision revision = view_.revision();
    answer["revision"] = {{"project", revision.project}, {"results", revision.results}};
    return report::finish(answer);
  }

  std::string status(const JsonNode& command) {
    command.allow_keys({"command"});
    return report::finish(view_.status());
  }

  std::string preview_ruling(const JsonNode& command) {
    project::Workspace workspace = view_.open_workspace();
    assurance::CaseInventory inventory(workspace, assurance::CaseInventory::Purpose::kRead);
    return report::finish(preview_json(assurance::preview_ruling(inventory, read_ruling(command))));
  }

  std::string rule(const JsonNode& command) {
    project::Workspace workspace = view_.open_workspace();
    assurance::CaseInventory inventory(workspace, assurance::CaseInventory::Purpose::kWrite);
    return report::json_report(assurance::resolve(inventory, read_ruling(command)));
  }

  /// The overrides and the sanitizers apply to runs of cases, and never to the ledger or the gate.
  BackgroundRun::Request request_;
  ProjectView view_;
  /// This mutex guards the members below.
  std::mutex mutex_;
  std::unique_ptr<BackgroundRun> cases_;
  std::unique_ptr<BackgroundRun> gate_;
  std::string revision_of_gate_;
};

SuiteApi::SuiteApi(std::filesystem::path target, bool sanitize, project::Overrides overrides)
    : commands_(std::make_unique<Commands>(std::move(target), sanitize, std::move(overrides))) {}

SuiteApi::~SuiteApi() = default;

bool SuiteApi::has_command(const std::string& name) { return Commands::handlers().contains(name); }

std::string SuiteApi::execute(const JsonNode& command) {
  return std::invoke(Commands::handlers().at(command.at("command").string()), *commands_, command);
}

}  // namespace sils::workbench
