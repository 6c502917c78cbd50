#pragma once

#include <algorithm>
#include <vector>

#include "vecu/platform/observer/event_log.h"

namespace sils::flow {

/// A copy of a log, with the oldest event first. ECU code can write to the log, so no field can be trusted.
struct Events {
  explicit Events(const sils_event_log& log) {
    const std::uint64_t count = log.count;
    const sils_event* next = log.events + (count % SILS_MOST_EVENTS);
    is_whole = count < SILS_MOST_EVENTS;
    all.reserve(std::min<std::uint64_t>(count, SILS_MOST_EVENTS));
    if (!is_whole) all.assign(next, std::end(log.events));
    all.insert(all.end(), std::begin(log.events), next);
  }

  std::vector<sils_event> all;
  /// This is false if the log has lost the start of the run.
  bool is_whole = true;
};

}  // namespace sils::flow
