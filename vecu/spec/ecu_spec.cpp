#include "vecu/spec/ecu_spec.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "bus/signal/condition_json.hpp"
#include "vecu/spec/firmware_spec.hpp"
#include "vecu/spec/memory_spec.hpp"

namespace sils::spec {
namespace {

using Direction = ValueSpec::Direction;

/// An interrupt's condition can use only the current values on the bus.
class EventScope final : public ConditionScope {
 public:
  explicit EventScope(const SignalCatalog& signals) : signals_(&signals) {}

  SignalId resolve_signal(const JsonNode& name) override { return signals_->require(name.string(), name); }
  [[nodiscard]] const Signal& signal(SignalId id) const override { return (*signals_)[id]; }
  [[nodiscard]] double default_tolerance(SignalId id) const override {
    return signal(id).tolerance.value_or(std::nan(""));
  }
  std::uint32_t recall(SignalId /*id*/, const JsonNode& at) override {
    at.fail("an event cannot look at an earlier time");
  }
  Condition read_expression(const JsonNode& text) override {
    text.fail_expected(
        R"(the condition of an event as an object, such as {"op": "gt", "signal": "x", "expected": 0})");
  }

 private:
  const SignalCatalog* signals_;
};

build::Located read_located(const JsonNode& node) { return {node.nonempty_string(), node.origin()}; }

std::span<const JsonNode> list_at(const JsonNode& component, std::string_view key) {
  const JsonNode* node = component.find(key);
  return node != nullptr ? node->one_or_many() : std::span<const JsonNode>();
}

std::vector<build::Located> read_texts(const JsonNode& component, std::string_view key) {
  std::vector<build::Located> texts;
  for (const JsonNode& item : list_at(component, key)) texts.push_back(read_located(item));
  return texts;
}

TaskSpec read_task(const JsonNode& node, const SignalCatalog& signals, TimeBase time, const EcuSpec& spec) {
  node.allow_keys({"call", "returns", "period", "offset", "enabled", "irq"});
  TaskSpec task{
      read_call_keys(node, signals), {read_ticks(node.at("period"), time), 0}, read_interrupt(node, spec)};
  if (task.rate.period_ticks == 0) node.at("period").fail_expected("a period of at least one tick");
  if (const JsonNode* offset = node.find("offset")) {
    task.rate.offset_ticks = read_ticks(*offset, time);
    if (task.rate.offset_ticks >= task.rate.period_ticks) offset->fail_expected("an offset below the period");
  }
  return task;
}

EventSpec read_event(const JsonNode& node, const SignalCatalog& signals, const EcuSpec& spec) {
  node.allow_keys({"call", "returns", "when", "enabled", "irq"});
  EventScope scope(signals);
  return {read_call_keys(node, signals), read_condition(node.at("when"), scope), read_interrupt(node, spec)};
}

BindingSpec read_binding(const JsonNode& node, SignalId signal, const EcuSpec& spec) {
  if (!node.is(JsonNode::Kind::kObject)) return {signal, read_located(node), {}, {}};
  if (node.find("address") != nullptr) {
    node.allow_keys({"address", "type", "bit", "bits", "factor", "offset"});
    return {signal, {"", node.origin()}, read_scaling(node), read_register(node, spec.registers)};
  }
  node.allow_keys({"symbol", "factor", "offset"}, {"address"});
  const bool is_scaled = node.find("factor") != nullptr || node.find("offset") != nullptr;
  return {signal, read_located(node.at("symbol")), read_scaling(node), {}, is_scaled};
}

void read_code(const JsonNode& component, EcuSpec& spec) {
  constexpr std::array<std::string_view, 2> kDataModels = {"lp64", "ilp32"};
  spec.recipe.sources = read_texts(component, "sources");
  spec.recipe.exclude = read_texts(component, "exclude");
  spec.recipe.include = read_texts(component, "include");
  for (const build::Located& flag : read_texts(component, "flags")) spec.recipe.flags.push_back(flag.text);
  if (const JsonNode* model = component.find("data_model")) {
    spec.recipe.profile.data_model = static_cast<build::DataModel>(model->choice(kDataModels, "data model"));
  }
  if (const JsonNode* library = component.find("library")) {
    spec.library = read_located(*library);
    if (!spec.recipe.sources.empty()) library->fail(R"("library" replaces "sources"; give only one of them)");
  } else if (spec.recipe.sources.empty()) {
    component.fail(R"(give the ECU's code as "sources" or as a prebuilt "library")");
  }
}

void read_memory(const JsonNode& component, EcuSpec& spec) {
  for (const JsonNode& instance : component.members_at("instances")) {
    spec.instances.push_back({instance.key(), read_located(instance)});
  }
  for (const JsonNode& pointer : component.members_at("pointers")) {
    spec.pointers.push_back({{pointer.key(), pointer.origin()}, read_address(pointer)});
  }
  for (const JsonNode& range : component.items_at("memory"))
    spec.registers.push_back(read_register_range(range, spec));
  for (const JsonNode& symbol : component.members_at("symbols")) {
    spec.symbols.push_back({symbol.key(), read_memory_number(symbol)});
    // The PC's own linker script would define some of these names.
    spec.recipe.link_flags.insert(spec.recipe.link_flags.end(), {"-Xlinker", "--wrap=" + symbol.key()});
  }
  spec.nvm = read_texts(component, "nvm");
  spec.parameters = component.members_at("parameters");
}

}  // namespace

std::vector<const CallSpec*> EcuSpec::calls() const {
  std::vector<const CallSpec*> all;
  all.reserve(init.size() + events.size() + tasks.size());
  for (const CallSpec& call : init) all.push_back(&call);
  for (const EventSpec& event : events) all.push_back(&event.call);
  for (const TaskSpec& task : tasks) all.push_back(&task.call);
  for (const CanPortSpec& port : can_ports) {
    if (port.receive) all.push_back(&*port.receive);
  }
  if (firmware.main) all.push_back(&*firmware.main);
  return all;
}

std::vector<ValueSpec> EcuSpec::signal_uses() const {
  std::vector<ValueSpec> uses;
  const auto add_signal = [&](SignalId signal, Direction direction, const Origin& where) {
    uses.push_back(
        {.kind = ValueSpec::Kind::kSignal, .direction = direction, .signal = signal, .origin = where});
  };
  const auto add_all = [&](const std::vector<ValueSpec>& values) {
    uses.insert(uses.end(), values.begin(), values.end());
  };
  for (const BindingSpec& input : inputs) add_signal(input.signal, Direction::kToEcu, input.path.origin);
  for (const BindingSpec& output : outputs) {
    add_signal(output.signal, Direction::kFromEcu, output.path.origin);
    uses.back().scaling = output.scaling;
  }
  if (power) add_signal(*power, Direction::kToEcu, origin);
  for (const EventSpec& event : events) {
    event.when.for_each_signal(
        [&](const Operand& operand) { add_signal(operand.signal, Direction::kToEcu, origin); });
  }
  for (const CallSpec* call : calls()) {
    add_all(call->arguments);
    if (call->result) uses.push_back(*call->result);
  }
  for (const StubSpec& stub : stubs) {
    for (const StubVariantSpec& variant : stub.variants) {
      std::ranges::for_each(variant.arguments, add_all);
      add_all(variant.result);
      if (variant.counter) uses.push_back(*variant.counter);
    }
  }
  std::erase_if(uses, [](const ValueSpec& use) { return use.kind != ValueSpec::Kind::kSignal; });
  return uses;
}

EcuSpec read_ecu_spec(const JsonNode& component, Phase phase, const std::filesystem::path& folder,
                      const SignalCatalog& signals, TimeBase time) {
  component.allow_keys(
      {"name",  "kind",   "description", "sources", "include", "flags",      "library",   "data_model",
       "init",  "tasks",  "events",      "inputs",  "outputs", "parameters", "instances", "pointers",
       "stubs", "memory", "power",       "nvm",     "can",     "encoding"},
      {"exclude", "symbols", "main", "main_loop", "platform", "registers", "clock", "oil", "counters",
       "task_names", "a2l", "calibration", "tunable"});
  EcuSpec spec;
  spec.origin = component.origin();
  spec.phase = phase;
  spec.recipe.name = component.at("name").string();
  spec.recipe.folder = folder;
  read_code(component, spec);
  read_memory(component, spec);
  read_firmware_keys(component, signals, spec);
  spec.recipe.memory = spec.registers;
  for (const JsonNode& call : list_at(component, "init")) spec.init.push_back(read_call(call, signals));
  for (const JsonNode& event : component.items_at("events"))
    spec.events.push_back(read_event(event, signals, spec));
  for (const JsonNode& task : component.items_at("tasks"))
    spec.tasks.push_back(read_task(task, signals, time, spec));
  for (const JsonNode& stub : component.members_at("stubs")) spec.stubs.push_back(read_stub(stub, signals));
  if (const JsonNode* power = component.find("power")) spec.power = signals.require(power->string(), *power);
  for (const JsonNode& input : component.members_at("inputs")) {
    const SignalId signal = signals.require(input.key(), input);
    for (const JsonNode& binding : input.one_or_many())
      spec.inputs.push_back(read_binding(binding, signal, spec));
  }
  for (const JsonNode& output : component.members_at("outputs")) {
    spec.outputs.push_back(read_binding(output, signals.require(output.key(), output), spec));
  }
  return spec;
}

}  // namespace sils::spec
