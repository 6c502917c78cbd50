#pragma once

#include <set>
#include <span>
#include <vector>

#include "bus/can/runtime/bus_plan.hpp"
#include "bus/samples.hpp"

namespace sils {

/// A message that a component owns, and a case's columns of it.
struct WatchedMessage {
  struct Column {
    SignalId id = 0;
    /// None for the count of frames.
    std::optional<std::uint32_t> signal;
    /// Until a frame has carried it, it shows the DBC's start value and not its owner's.
    bool awaits_frame = false;
  };

  std::uint32_t bus = 0;
  std::uint32_t message = 0;
  const MessagePlan* plan = nullptr;
  std::vector<Column> columns;
};

/// Marks the stretches in which a bus signal says nothing about its owner.
class Disturbances {
 public:
  Disturbances(std::span<const WatchedMessage> messages, TimeBase time, bool has_actions);

  void add_action(const BusAction& action, Tick tick);
  void add_frames(std::span<const CanFrame> frames);
  /// Appends the markers before that tick, up to which all actions and frames must have been added.
  void mark_until(Tick end, std::vector<Marker>& markers);

 private:
  struct Change {
    Tick tick = 0;
    /// A tick's frames come after its steps.
    bool is_frame = false;
    SignalId column = 0;
    bool is_stale = false;
  };

  TimeBase time_;
  bool has_actions_;
  /// The messages, and their columns, that still need frames looked at.
  std::vector<WatchedMessage> followed_;
  std::set<SignalId> stale_;
  std::vector<Change> changes_;
};

}  // namespace sils
