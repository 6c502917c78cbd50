#pragma once

#include <optional>

#include "vecu/runtime/firmware/loop_watch.hpp"

namespace sils::runtime {

/// This belongs to a thread, or to one run of a handler.
struct Activation {
  struct RepeatedSleep {
    const void* frame = nullptr;
    std::uintptr_t read = 0;
    Tick since = 0;
  };

  const std::byte* stack_end = nullptr;
  /// At this number of cycles, the work of the tick is used.
  std::uint64_t most_cycles = 0;
  /// A calculation that should not be cut may use this many more cycles.
  std::uint64_t spare_cycles = 0;
  /// The code has stayed in this loop since that tick.
  std::optional<LoopPlace> waits_in;
  Tick waits_since = 0;
  /// This is the outermost loop that has ended a lap in this tick, and its number of laps.
  LoopPlace outermost;
  unsigned outermost_laps = 0;
  /// A handler's first laps are only counted.
  unsigned quiet_laps = 0;
  RepeatedSleep sleep;
  /// The code is in an endless loop that is not the main loop.
  bool is_trapped = false;
};

}  // namespace sils::runtime
