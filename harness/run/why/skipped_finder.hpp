#pragma once

#include "harness/run/why/signal_sources.hpp"

namespace sils::run {

/// The part of a run in which a value should have changed.
struct Focus {
  flow::NodeId since = 0;
  /// The code should have reacted at once, as to a trigger. Otherwise its latest decisions matter most.
  bool starts_with_trigger = false;
};

/// One branch has kept an assignment from running, at these times.
struct Obstacle {
  const flow::SkippedWrite* write = nullptr;
  /// The list is empty if the function of the assignment was never called.
  std::span<const flow::NodeId> decisions;
  /// This decision shows the obstacle best, or is 0 if there is none.
  flow::NodeId example = 0;
  /// The code came no nearer to the assignment than at this obstacle.
  bool is_nearest = false;
};

/// Returns what kept each assignment from running that could have changed the place.
std::vector<Obstacle> find_obstacles(const flow::Graph& graph, const Sources::Unchanged& place, Focus focus);

}  // namespace sils::run
