#include "vecu/bind/ecu_spec.hpp"

namespace sils {
namespace {

Located read_located(const JsonNode& node) { return {node.nonempty_string(), node.origin()}; }

std::vector<Located> read_list(const JsonNode& component, std::string_view key) {
  std::vector<Located> list;
  if (const JsonNode* node = component.find(key)) {
    for (const JsonNode& item : node->one_or_many()) list.push_back(read_located(item));
  }
  return list;
}

TaskSpec read_task(const JsonNode& node, TimeBase time) {
  node.allow_keys({"call", "period", "offset"});
  TaskSpec task{read_located(node.at("call")), {read_ticks(node.at("period"), time), 0}};
  if (task.rate.period_ticks == 0) node.at("period").fail_expected("a period of at least one tick");
  if (const JsonNode* offset = node.find("offset")) {
    task.rate.offset_ticks = read_ticks(*offset, time);
    if (task.rate.offset_ticks >= task.rate.period_ticks) offset->fail_expected("an offset below the period");
  }
  return task;
}

BindingSpec read_binding(const JsonNode& node, SignalId signal) {
  if (!node.is(JsonNode::Kind::kObject)) return {signal, read_located(node), {}};
  node.allow_keys({"symbol", "factor", "offset"});
  return {signal, read_located(node.at("symbol")), read_scaling(node)};
}

void read_code(const JsonNode& component, EcuSpec& spec) {
  spec.recipe.sources = read_list(component, "sources");
  spec.recipe.include = read_list(component, "include");
  for (const Located& flag : read_list(component, "flags")) spec.recipe.flags.push_back(flag.text);
  if (const JsonNode* library = component.find("library")) {
    spec.library = read_located(*library);
    if (!spec.recipe.sources.empty()) library->fail(R"("library" replaces "sources"; give only one of them)");
  } else if (spec.recipe.sources.empty()) {
    component.fail(R"(give the ECU's code as "sources" or as a prebuilt "library")");
  }
}

}  // namespace

EcuSpec read_ecu_spec(const JsonNode& component, Phase phase, const std::filesystem::path& folder,
                      const SignalCatalog& signals, TimeBase time) {
  component.allow_keys({"name", "kind", "description", "sources", "include", "flags", "library", "init",
                        "tasks", "inputs", "outputs", "parameters"});
  EcuSpec spec;
  spec.phase = phase;
  spec.recipe.name = component.at("name").string();
  spec.recipe.folder = folder;
  read_code(component, spec);
  spec.init = read_list(component, "init");
  for (const JsonNode& task : component.items_at("tasks")) spec.tasks.push_back(read_task(task, time));
  for (const JsonNode& input : component.members_at("inputs")) {
    const SignalId signal = signals.require(input.key(), input);
    for (const JsonNode& binding : input.one_or_many()) spec.inputs.push_back(read_binding(binding, signal));
  }
  for (const JsonNode& output : component.members_at("outputs")) {
    spec.outputs.push_back(read_binding(output, signals.require(output.key(), output)));
  }
  spec.parameters = component.members_at("parameters");
  return spec;
}

}  // namespace sils
