#include "tools/workbench/api.hpp"

#include <nlohmann/json.hpp>

#include "harness/assurance/gate/history.hpp"
#include "harness/assurance/ledger/rulings.hpp"
#include "harness/run/session/command_text.hpp"
#include "tools/report/json_parts.hpp"
#include "tools/report/json_report.hpp"
#include "tools/report/ledger_json.hpp"

namespace sils::workbench {
namespace {

std::vector<std::string> strings_at(const JsonNode& command, std::string_view key) {
  std::vector<std::string> strings;
  for (const JsonNode& item : command.items_at(key)) strings.push_back(item.string());
  return strings;
}

}  // namespace

Api::Api(const std::filesystem::path& target, bool sanitize, const project::Overrides& overrides)
    : target_(project::read_target(target, overrides).file), sanitize_(sanitize), overrides_(overrides) {}

std::string Api::execute(const JsonNode& command) {
  using Handler = std::string (Api::*)(const JsonNode&);
  static const std::map<std::string, Handler> handlers = {{"target", &Api::describe_target},
                                                          {"open", &Api::open},
                                                          {"run", &Api::run},
                                                          {"status", &Api::status},
                                                          {"resolve", &Api::rule}};
  const std::string& name = command.at("command").string();
  if (const auto handler = handlers.find(name); handler != handlers.end())
    return (this->*handler->second)(command);
  if (!drive_) throw InputError("no rig is open");
  return report::finish(drive_->execute(command));
}

std::unique_ptr<project::Workspace> Api::open_workspace(const project::Overrides& overrides) const {
  return std::make_unique<project::Workspace>(project::read_target(target_, overrides), sanitize_);
}

std::string Api::describe_target(const JsonNode& command) {
  command.allow_keys({"command"});
  const project::Target target = project::read_target(target_);
  return report::finish({{"name", target.name},
                         {"overrides", overrides_.options},
                         {"rigs", names_of(target.rigs)},
                         {"default_rig", target.rigs.at(target.default_rig.value_or(0)).name},
                         {"opened", drive_ ? drive_->describe() : Json()}});
}

std::string Api::open(const JsonNode& command) {
  command.allow_keys({"command", "rig", "case", "parameters"});
  std::unique_ptr<project::Workspace> workspace = open_workspace(overrides_);
  run::Session::Setting setting{.rig = command.string_at("rig"),
                                .parameters = run::parameters_json(strings_at(command, "parameters")),
                                .records = true};
  if (const JsonNode* id = command.find("case"); id != nullptr && !id->string().empty())
    setting.case_name = std::string(project::kIdPrefix) + id->string();
  drive_ = std::make_unique<OpenBench>(std::move(workspace), setting);
  return report::finish(drive_->describe());
}

std::string Api::run(const JsonNode& command) {
  command.allow_keys({"command", "cases"});
  const std::unique_ptr<project::Workspace> workspace = open_workspace(overrides_);
  const run::SuiteResult suite = run::run_cases(
      *workspace, project::cases_with_ids(workspace->target(), strings_at(command, "cases")), {});
  assurance::add_to_history(workspace->target(), suite);
  return report::json_report(suite);
}

std::string Api::status(const JsonNode& command) {
  command.allow_keys({"command"});
  const std::unique_ptr<project::Workspace> workspace = open_workspace();
  assurance::CaseInventory inventory(*workspace, assurance::CaseInventory::Purpose::kRead);
  return report::json_report(assurance::trace_requirements(inventory, assurance::Questions(inventory)));
}

std::string Api::rule(const JsonNode& command) {
  command.allow_keys(
      {"command", "escalation", "by", "reason", "retire", "reopen", "drop_baselines", "known_failures"});
  const std::unique_ptr<project::Workspace> workspace = open_workspace();
  assurance::CaseInventory inventory(*workspace, assurance::CaseInventory::Purpose::kWrite);
  return report::json_report(
      assurance::resolve(inventory, {command.at("escalation").nonempty_string(),
                                     {command.string_at("by"), command.string_at("reason")},
                                     strings_at(command, "retire"),
                                     strings_at(command, "reopen"),
                                     strings_at(command, "drop_baselines"),
                                     strings_at(command, "known_failures")}));
}

}  // namespace sils::workbench
