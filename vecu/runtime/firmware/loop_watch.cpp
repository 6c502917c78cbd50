#include "vecu/runtime/firmware/loop_watch.hpp"

#include <cstring>

namespace sils::runtime {
namespace {

constexpr std::uint64_t kLapsBeforeComparing = 16;
/// With a larger stack, a loop always counts as working.
constexpr std::size_t kMostStackBytes = std::size_t{1} << 17U;

std::span<const std::byte> stack_of(const sils_lap_frame& lap, const std::byte* stack_end) {
  const auto* start = reinterpret_cast<const std::byte*>(&lap);
  return {start, stack_end};
}

}  // namespace

LoopWatch::LoopWatch(const FirmwarePlan& plan, const EcuMemory& memory) : plan_(&plan), memory_(&memory) {
  std::size_t bytes = 0;
  for (const MemoryBlock& block : plan.data) bytes += block.size;
  data_.resize(bytes);
  stack_.reserve(kMostStackBytes);
}

void LoopWatch::stop() {
  is_comparing_ = has_read_again_ = false;
  inner_laps_ = 0;
  reads_ = {};
}

void LoopWatch::start(const sils_lap_frame& lap, const LoopPlace& place, const std::byte* stack_end) {
  is_comparing_ = true;
  own_interval_ = 1;
  inner_interval_ = 2;
  renew(lap, place, stack_end);
}

bool LoopWatch::repeats(const sils_lap_frame& lap, const LoopPlace& place, const std::byte* stack_end) {
  if (!is_comparing_) {
    if (++inner_laps_ == kLapsBeforeComparing) start(lap, place, stack_end);
    return false;
  }
  if (place == place_) {
    const std::span<const std::byte> stack = stack_of(lap, stack_end);
    inner_laps_ = 0;
    if (confirmation_ != Confirmation::kFailed && stack.size() == stack_.size() && !writes_.has_changes() &&
        std::memcmp(stack.data(), stack_.data(), stack.size()) == 0)
      return confirm();
    if (++own_laps_ < own_interval_) return false;
    own_interval_ *= 2;
  } else if (place.is_outside(place_)) {
    own_interval_ = 1;
  } else if (++inner_laps_ == inner_interval_) {
    own_interval_ = 1;
    inner_interval_ *= 2;
  } else {
    return false;
  }
  renew(lap, place, stack_end);
  return false;
}

bool LoopWatch::confirm() {
  const bool has_begun = std::exchange(confirmation_, Confirmation::kBegun) == Confirmation::kBegun;
  own_laps_ = 0;
  std::byte* copy = data_.data();
  for (const MemoryBlock& block : plan_->data) {
    const std::byte* variables = memory_->start_of(block.location);
    if (!has_begun) {
      std::memcpy(copy, variables, block.size);
    } else if (std::memcmp(copy, variables, block.size) != 0) {
      confirmation_ = Confirmation::kFailed;
      return false;
    }
    copy += block.size;
  }
  return has_begun;
}

void LoopWatch::note_read(std::uintptr_t address, bool is_volatile) {
  for (std::uintptr_t& known : reads_[is_volatile ? 1 : 0]) {
    if (known == address) {
      has_read_again_ = has_read_again_ || is_volatile;
      return;
    }
    if (known == 0) {
      known = address;
      return;
    }
  }
}

void LoopWatch::renew(const sils_lap_frame& lap, const LoopPlace& place, const std::byte* stack_end) {
  const std::span<const std::byte> stack = stack_of(lap, stack_end);
  stack_.assign(stack.begin(), stack.size() <= kMostStackBytes ? stack.end() : stack.begin());
  reads_ = {};
  place_ = place;
  confirmation_ = Confirmation::kNotBegun;
  writes_.clear();
  own_laps_ = inner_laps_ = 0;
}

}  // namespace sils::runtime
