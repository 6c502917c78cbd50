#include "vecu/runtime/firmware/acting_registers.hpp"

#include <cstring>
#include <utility>

namespace sils::runtime {
namespace {

constexpr std::size_t kMostWatches = 1024;

Value load_bytes(const RegisterRange& range) {
  Value value = 0;
  std::memcpy(&value, pointer_to(range.address),
              static_cast<std::size_t>(std::min<std::uint64_t>(range.size, sizeof value)));
  return value;
}

void store_bytes(const RegisterRange& range, Value value) {
  std::memcpy(pointer_to(range.address), &value, static_cast<std::size_t>(range.size));
}

void apply_fixed_bits(const RegisterPlan& plan) {
  store_bytes(plan.range, (load_bytes(plan.range) | plan.reads_one) & ~plan.reads_zero);
}

/// Returns the bits of a register that an access covers.
Value covered_bits(const RegisterRange& place, const RegisterRange& access) {
  Value bits = 0;
  for (std::uint64_t byte = 0; byte < place.size; ++byte) {
    if (access.overlaps({place.address + byte, 1})) bits |= Value{0xFF} << (8 * byte);
  }
  return bits;
}

void call_for_each_word(void (*function)(std::uintptr_t), const RegisterRange& watched,
                        const RegisterRange& access) {
  if (function == nullptr || !watched.overlaps(access)) return;
  const std::uint64_t end = std::min(watched.address + watched.size, access.address + access.size);
  for (std::uint64_t word = std::max(watched.address, access.address) / 4 * 4; word < end; word += 4)
    function(static_cast<std::uintptr_t>(word));
}

}  // namespace

ActingRegisters::ActingRegisters(const FirmwarePlan& plan, const EcuMemory& memory) : memory_(&memory) {
  for (const RegisterPlan& entry : plan.registers) registers_.push_back({&entry});
  watches_.reserve(kMostWatches);
}

void ActingRegisters::power_up() {
  watches_.clear();
  lookups_ = {};
  write_.reset();
  bounds_ = {};
  for (const Register& entry : registers_) {
    apply_fixed_bits(*entry.plan);
    bounds_ = bounds_.around(entry.plan->range);
  }
}

bool ActingRegisters::add(const Watch& watch) {
  if (watches_.size() == kMostWatches) return false;
  watches_.push_back(watch);
  lookups_ = {};
  bounds_ = bounds_.around(watch.range);
  return true;
}

std::span<const ActingRegisters::Watch> ActingRegisters::watches_near(const RegisterRange& access) const {
  Lookup& lookup = lookups_.at(static_cast<std::uint32_t>(access.address) % lookups_.size());
  if (lookup.access.address != access.address || lookup.access.size != access.size) {
    const auto overlaps = [&](const Watch& one) { return one.range.overlaps(access); };
    const auto first = std::ranges::find_if(watches_, overlaps);
    lookup = {access,
              {first, std::find_if(watches_.rbegin(), std::make_reverse_iterator(first), overlaps).base()}};
  }
  return lookup.watches;
}

bool ActingRegisters::acts_on(const RegisterRange& access) const {
  return bounds_.overlaps(access) &&
         (std::ranges::any_of(registers_,
                              [&](const Register& one) { return one.plan->range.overlaps(access); }) ||
          !watches_near(access).empty());
}

bool ActingRegisters::has_read_function(const RegisterRange& access) const {
  return std::ranges::any_of(
             registers_,
             [&](const Register& one) { return one.plan->on_read && one.plan->range.overlaps(access); }) ||
         std::ranges::any_of(watches_, [&](const Watch& one) {
           return one.on_read != nullptr && one.range.overlaps(access);
         });
}

void ActingRegisters::before_read(const RegisterRange& access) const {
  for (const Watch& watch : watches_near(access)) call_for_each_word(watch.on_read, watch.range, access);
  for (const Register& entry : registers_) {
    if (!entry.plan->range.overlaps(access)) continue;
    call(entry.plan->on_read);
    apply_fixed_bits(*entry.plan);
  }
}

void ActingRegisters::before_write(const RegisterRange& access) {
  first_bytes_before_write_ = load_bytes(access);
  write_ = access;
  for (Register& entry : registers_) {
    if (entry.plan->range.overlaps(access)) entry.before_write = load_bytes(entry.plan->range);
  }
}

bool ActingRegisters::is_write_visible() const {
  return write_ && load_bytes(*write_) != first_bytes_before_write_;
}

void ActingRegisters::finish_write() {
  const RegisterRange access = std::exchange(write_, std::nullopt).value_or(RegisterRange());
  for (const Register& entry : registers_) {
    const RegisterPlan& plan = *entry.plan;
    if (!plan.range.overlaps(access)) continue;
    const Value flags = plan.write_one_clears & covered_bits(plan.range, access);
    const Value written = load_bytes(plan.range);
    store_bytes(plan.range, (written & ~flags) | (entry.before_write & flags & ~written));
    // The function still sees a bit that clears itself.
    call(plan.on_write);
    apply_fixed_bits(plan);
  }
  for (const Watch& watch : watches_near(access)) call_for_each_word(watch.on_write, watch.range, access);
}

void ActingRegisters::call(const std::optional<std::uint64_t>& function) const {
  if (function) reinterpret_cast<void (*)()>(memory_->at(Location::Base::kLibrary, *function))();
}

}  // namespace sils::runtime
