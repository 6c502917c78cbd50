#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "harness/engine/kernel/stimulus.hpp"

namespace sils::project {

/// A sample, as far as it can be placed without running the case.
struct Moment {
  /// It comes after this many WAIT_UNTIL steps, whose length is unknown.
  std::uint32_t waits = 0;
  /// This is its tick if each of their conditions is true immediately.
  Tick tick = 0;

  [[nodiscard]] Moment plus(Tick ticks) const { return {waits, tick + ticks}; }
  /// Returns true only if this is so in every run. So it can be false in both directions.
  [[nodiscard]] bool is_no_later_than(Moment other) const {
    return waits <= other.waits && tick <= other.tick;
  }
  [[nodiscard]] bool is_before(Moment other) const { return plus(1).is_no_later_than(other); }
  auto operator<=>(const Moment&) const = default;
};

struct StepTimes {
  /// A label that the steps do not reach has no moment.
  std::vector<std::optional<Moment>> labels;
  /// This is the last sample. If the case has too many steps, it is the last moment that was followed.
  Moment end;
  bool is_whole = false;
};

using StepVisitor = std::function<void(std::uint32_t step_index, Moment at)>;

/// Finds when the steps act, with the sequencer that also drives a run. It calls `visit` for each write, each
/// step on a bus and each WAIT_UNTIL, and stops soon after `most_steps` steps.
StepTimes time_steps(const engine::Stimulus& stimulus, std::size_t most_steps, const StepVisitor& visit = {});

}  // namespace sils::project
