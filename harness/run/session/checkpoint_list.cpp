#include "harness/run/session/checkpoint_list.hpp"

#include <algorithm>

namespace sils::run {

void CheckpointList::add(Checkpoint checkpoint) {
  all_.push_back(std::move(checkpoint));
  if (all_.size() <= kMost) return;
  // The one to go leaves the smallest gap, measured against the gap's distance from the present.
  const auto tick_at = [this](std::size_t index) { return static_cast<double>(all_[index].position.tick); };
  const auto loss = [&](std::size_t index) {
    return (tick_at(index + 1) - (index != 0 ? tick_at(index - 1) : 0)) /
           (tick_at(kMost) - tick_at(index) + 1);
  };
  std::size_t dropped = 0;
  for (std::size_t index = 1; index < kMost; ++index) {
    if (loss(index) < loss(dropped)) dropped = index;
  }
  all_.erase(all_.begin() + static_cast<std::ptrdiff_t>(dropped));
}

void CheckpointList::forget_after(engine::protocol::Position position) {
  std::erase_if(all_, [&](const Checkpoint& checkpoint) { return checkpoint.position > position; });
}

std::vector<std::uint32_t> CheckpointList::numbers() const {
  std::vector<std::uint32_t> numbers(all_.size());
  std::ranges::transform(all_, numbers.begin(), &Checkpoint::number);
  return numbers;
}

}  // namespace sils::run
