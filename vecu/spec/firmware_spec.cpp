#include "vecu/spec/firmware_spec.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "vecu/build/support_packs.hpp"
#include "vecu/platform/include/sils/firmware.h"
#include "vecu/spec/memory_spec.hpp"

namespace sils::spec {
namespace {

/// Maps the parts of a pack's range that the target does not map itself.
void add_unmapped_parts(runtime::RegisterRange range, std::vector<runtime::RegisterRange>& mapped) {
  const auto other =
      std::ranges::find_if(mapped, [&](const runtime::RegisterRange& one) { return one.overlaps(range); });
  if (other == mapped.end()) {
    mapped.push_back(range);
    return;
  }
  const std::uint64_t start = other->address;
  const std::uint64_t end = start + other->size;
  if (range.address < start) add_unmapped_parts({range.address, start - range.address}, mapped);
  if (end < range.address + range.size) add_unmapped_parts({end, range.address + range.size - end}, mapped);
}

void add_pack(const build::SupportPack& pack, const JsonNode& where, EcuSpec& spec) {
  if (spec.recipe.has_pack(pack.name)) return;
  if (pack.needs_32_bits && spec.recipe.profile.data_model != build::DataModel::kIlp32)
    where.fail(R"(this pack needs "data_model": "ilp32", because its headers keep addresses in 32 bits)");
  spec.recipe.packs.emplace_back(pack.name);
  for (const runtime::ChipMemory& memory : pack.chip_memory) {
    std::size_t part = spec.registers.size();
    add_unmapped_parts(memory.range, spec.registers);
    for (; part < spec.registers.size(); ++part)
      spec.chip_memory.push_back({spec.registers[part], memory.is_flash});
  }
  for (const build::SupportPack& other : build::support_packs()) {
    if (other.name == pack.needs) add_pack(other, where, spec);
  }
}

void read_packs(const JsonNode& list, EcuSpec& spec) {
  std::vector<std::string_view> names;
  for (const build::SupportPack& pack : build::support_packs()) names.push_back(pack.name);
  std::set<std::string_view> listed;
  for (const JsonNode& name : list.one_or_many()) {
    const build::SupportPack& pack = build::support_packs()[name.choice(names, "support pack")];
    if (!listed.insert(pack.name).second) name.fail("this pack is already listed");
    add_pack(pack, name, spec);
  }
  if (std::ranges::count_if(build::packs_of(spec.recipe), &build::SupportPack::has_scheduler) > 1)
    list.fail("an ECU can have only one operating system");
}

void read_os_keys(const JsonNode& component, build::BuildRecipe& recipe) {
  for (const char* key : {"oil", "counters"}) {
    const JsonNode* node = component.find(key);
    if (node != nullptr && !recipe.has_pack(build::kOsek))
      node->fail(R"(this key needs "platform": ["osek"])");
  }
  if (const JsonNode* file = component.find("oil")) {
    recipe.oil = {file->nonempty_string(), file->origin()};
  } else if (recipe.has_pack(build::kOsek)) {
    component.at("platform").fail(R"(the pack osek needs the application's OIL file as "oil")");
  }
  for (const JsonNode& counter : component.members_at("counters")) {
    constexpr std::int64_t kShortestNs = 1000;
    const std::int64_t period = nanoseconds_from(counter.real()).value_or(0);
    if (period < kShortestNs) counter.fail_expected("the seconds of one count, at least 0.000001");
    recipe.counters.push_back({{counter.key(), counter.origin()}, period});
  }
  for (const JsonNode& name : component.items_at("task_names"))
    recipe.task_names.push_back(name.nonempty_string());
}

RegisterSpec read_acting_register(const JsonNode& node, const EcuSpec& spec) {
  node.allow_keys({"address", "type", "reads_one", "reads_zero", "write_one_clears", "on_read", "on_write"});
  const runtime::Location place = read_register(node, spec.registers);
  if (is_float(place.type)) node.at("type").fail_expected("an integer type");
  RegisterSpec entry{{{place.offset, size_in_bytes(place.type)}}};
  const auto read_bits = [&](const char* key) -> Value {
    const JsonNode* bits = node.find(key);
    const auto all =
        static_cast<std::int64_t>(~Value{0} >> std::max<std::uint64_t>(1, 64 - (8 * entry.plan.range.size)));
    return bits != nullptr ? read_hexadecimal(*bits, all, "0x10") : 0;
  };
  runtime::RegisterPlan& plan = entry.plan;
  plan.reads_one = read_bits("reads_one");
  plan.reads_zero = read_bits("reads_zero");
  plan.write_one_clears = read_bits("write_one_clears");
  if (const Value both = plan.reads_one & plan.reads_zero; both != 0)
    node.at("reads_zero").fail(fmt::format(R"(the bits {:#x} are also in "reads_one")", both));
  if (const JsonNode* function = node.find("on_read"))
    entry.on_read = {function->nonempty_string(), function->origin()};
  if (const JsonNode* function = node.find("on_write"))
    entry.on_write = {function->nonempty_string(), function->origin()};
  for (const RegisterSpec& other : spec.firmware.registers) {
    if (other.plan.range.overlaps(plan.range))
      node.fail(fmt::format("this register overlaps the one at {:#x}", other.plan.range.address));
  }
  return entry;
}

std::uint64_t read_clock(const JsonNode& node) {
  constexpr double kSlowest = 1e3;
  constexpr double kFastest = 1e10;
  if (node.real() < kSlowest || node.real() > kFastest) node.fail_expected("a rate in Hz, from 1e3 to 1e10");
  return static_cast<std::uint64_t>(std::llround(node.real()));
}

bool acts_on_processor(const StubVariantSpec& variant) {
  const auto sleeps = [](const std::vector<ValueSpec>& parts) {
    return std::ranges::count(parts, ValueSpec::Kind::kSleep, &ValueSpec::kind) != 0;
  };
  const runtime::StubActions& actions = variant.actions;
  return actions.turns_interrupts_on || actions.waits_for_interrupt || actions.resets ||
         std::ranges::any_of(variant.arguments, sleeps);
}

/// Returns the place of a key that only firmware can have.
std::optional<Origin> find_firmware_key(const JsonNode& component, const EcuSpec& spec) {
  for (const char* key : {"main", "platform", "registers", "clock", "task_names"}) {
    if (const JsonNode* node = component.find(key)) return node->origin();
  }
  for (const StubSpec& stub : spec.stubs) {
    const auto variant = std::ranges::find_if(stub.variants, acts_on_processor);
    if (variant != stub.variants.end()) return variant->origin;
  }
  return std::nullopt;
}

}  // namespace

void read_firmware_keys(const JsonNode& component, const SignalCatalog& signals, EcuSpec& spec) {
  FirmwareSpec& firmware = spec.firmware;
  if (const JsonNode* main = component.find("main")) firmware.main = read_call(*main, signals);
  if (const JsonNode* loop = component.find("main_loop")) {
    if (!firmware.main) loop->fail(R"(this key needs "main")");
    firmware.main_loop = {loop->nonempty_string(), loop->origin()};
  }
  if (const JsonNode* clock = component.find("clock")) firmware.clock_hz = read_clock(*clock);
  if (const JsonNode* packs = component.find("platform")) read_packs(*packs, spec);
  read_os_keys(component, spec.recipe);
  if (!firmware.main && build::has_scheduler(spec.recipe))
    component.at("platform").fail(R"(an operating system needs "main", the function that starts it)");
  for (const JsonNode& entry : component.items_at("registers"))
    firmware.registers.push_back(read_acting_register(entry, spec));
}

InterruptSpec read_interrupt(const JsonNode& handler, const EcuSpec& spec) {
  InterruptSpec interrupt;
  if (const JsonNode* enabled = handler.find("enabled")) {
    if (enabled->is(JsonNode::Kind::kObject)) {
      enabled->allow_keys({"address", "type", "bit", "bits"});
      interrupt.enabled = {0, {"", enabled->origin()}, {}, read_register(*enabled, spec.registers)};
    } else {
      interrupt.enabled = {0, {enabled->nonempty_string(), enabled->origin()}};
    }
  }
  if (const JsonNode* irq = handler.find("irq")) {
    if (irq->is(JsonNode::Kind::kString)) {
      interrupt.irq_name = {irq->nonempty_string(), irq->origin()};
    } else {
      interrupt.irq = static_cast<int>(irq->integer(SILS_FIRST_IRQ + 1, SILS_LAST_IRQ));
    }
  }
  return interrupt;
}

void settle_firmware(const JsonNode& component, EcuSpec& spec) {
  rewrite::Options& rewriting = spec.recipe.rewriting;
  for (const StubSpec& stub : spec.stubs) {
    spec.recipe.stubbed.push_back(stub.name.text);
    if (!stub.replaces) continue;
    if (spec.library)
      stub.name.origin.fail(R"("replace" needs the "sources", and cannot change a prebuilt library)");
    rewriting.replaced.insert(stub.name.text);
  }
  const std::optional<Origin> key = find_firmware_key(component, spec);
  if (!key) return;
  if (spec.phase == Phase::kPlant) key->fail("only a vecu can be firmware, and this is a model");
  if (spec.library)
    key->fail(R"(firmware needs its "sources", because sils adds the hooks for time and registers to them)");
  rewriting.is_firmware = spec.recipe.profile.is_firmware = true;
  if (spec.firmware.main_loop) rewriting.main_loop = spec.firmware.main_loop->text;
}

}  // namespace sils::spec
