#include "vecu/spec/ecu_spec.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "bus/signal/condition_json.hpp"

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

TaskSpec read_task(const JsonNode& node, const SignalCatalog& signals, TimeBase time) {
  node.allow_keys({"call", "returns", "period", "offset"});
  TaskSpec task{read_call_keys(node, signals), {read_ticks(node.at("period"), time), 0}};
  if (task.rate.period_ticks == 0) node.at("period").fail_expected("a period of at least one tick");
  if (const JsonNode* offset = node.find("offset")) {
    task.rate.offset_ticks = read_ticks(*offset, time);
    if (task.rate.offset_ticks >= task.rate.period_ticks) offset->fail_expected("an offset below the period");
  }
  return task;
}

EventSpec read_event(const JsonNode& node, const SignalCatalog& signals) {
  node.allow_keys({"call", "returns", "when"});
  EventScope scope(signals);
  return {read_call_keys(node, signals), read_condition(node.at("when"), scope)};
}

std::uint64_t read_memory_number(const JsonNode& node) {
  return read_hexadecimal(node, std::int64_t{1} << 47U, "0x40000000");
}

runtime::RegisterRange read_register_range(const JsonNode& node, const EcuSpec& spec) {
  constexpr std::uint64_t kLowestAddress = 0x10000;
  constexpr std::uint64_t kLargestSize = std::uint64_t{1} << 26U;
  node.allow_keys({"address", "size"});
  const runtime::RegisterRange range{read_memory_number(node.at("address")),
                                     read_memory_number(node.at("size"))};
  if (range.address < kLowestAddress) {
    node.at("address").fail(
        "Linux maps nothing below 0x10000; move the base address with a -D flag or a forced include");
  }
  if (range.size == 0 || range.size > kLargestSize)
    node.at("size").fail_expected("a size from 1 byte to 64 MiB");
  if (spec.recipe.profile.data_model == build::DataModel::kIlp32 &&
      range.address + range.size > std::uint64_t{1} << 32U) {
    node.fail("this range cannot be addressed with 32-bit pointers");
  }
  for (const runtime::RegisterRange& other : spec.registers) {
    if (range.overlaps(other)) node.fail(fmt::format("this range overlaps the one at {:#x}", other.address));
  }
  return range;
}

runtime::Location read_register(const JsonNode& node, const EcuSpec& spec) {
  node.allow_keys({"address", "type", "bit", "bits", "factor", "offset"});
  runtime::Location location;
  location.base = runtime::Location::Base::kAbsolute;
  location.offset = read_memory_number(node.at("address"));
  location.type = static_cast<Type>(node.at("type").choice(type_names(), "type"));
  location.path = fmt::format("{:#x}", location.offset);
  const unsigned size = size_in_bytes(location.type);
  const auto holds_it = [&](const runtime::RegisterRange& range) {
    return location.offset >= range.address && location.offset + size <= range.address + range.size;
  };
  if (std::ranges::none_of(spec.registers, holds_it)) {
    node.at("address").fail(
        fmt::format("the {} bytes at {} are not within a range of \"memory\"", size, location.path));
  }
  const JsonNode* bits = node.find("bits");
  if (node.find("bit") == nullptr && bits == nullptr) return location;
  if (is_float(location.type)) node.at("type").fail_expected("an integer type, since bits are named");
  const std::int64_t width = std::int64_t{8} * size;
  const std::int64_t first = node.at("bit").integer(0, width - 1);
  location.offset += static_cast<std::uint64_t>(first / 8);
  location.bit_offset = static_cast<std::uint8_t>(first % 8);
  location.bit_count = static_cast<std::uint8_t>(bits != nullptr ? bits->integer(1, width - first) : 1);
  return location;
}

BindingSpec read_binding(const JsonNode& node, SignalId signal, const EcuSpec& spec) {
  if (!node.is(JsonNode::Kind::kObject)) return {signal, read_located(node), {}, {}};
  if (node.find("address") != nullptr)
    return {signal, {"", node.origin()}, read_scaling(node), read_register(node, spec)};
  node.allow_keys({"symbol", "factor", "offset"}, {"address"});
  return {signal, read_located(node.at("symbol")), read_scaling(node), {}};
}

void read_code(const JsonNode& component, EcuSpec& spec) {
  constexpr std::array<std::string_view, 2> kDataModels = {"lp64", "ilp32"};
  spec.recipe.sources = read_texts(component, "sources");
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
  component.allow_keys({"name",    "kind",       "description", "sources",  "include", "flags",
                        "library", "data_model", "init",        "tasks",    "events",  "inputs",
                        "outputs", "parameters", "instances",   "pointers", "stubs",   "memory",
                        "power",   "nvm",        "can",         "encoding"});
  EcuSpec spec;
  spec.origin = component.origin();
  spec.phase = phase;
  spec.recipe.name = component.at("name").string();
  spec.recipe.folder = folder;
  read_code(component, spec);
  read_memory(component, spec);
  for (const JsonNode& call : list_at(component, "init")) spec.init.push_back(read_call(call, signals));
  for (const JsonNode& event : component.items_at("events"))
    spec.events.push_back(read_event(event, signals));
  for (const JsonNode& task : component.items_at("tasks"))
    spec.tasks.push_back(read_task(task, signals, time));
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
