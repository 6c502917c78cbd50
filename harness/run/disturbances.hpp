#pragma once

#include <span>
#include <vector>

#include "bus/can/runtime/bus_plan.hpp"
#include "bus/samples.hpp"

namespace sils {

/// A message that a component owns, and a case's columns of it.
struct WatchedMessage {
  std::uint32_t bus = 0;
  std::uint32_t message = 0;
  std::uint32_t key = 0;
  std::vector<SignalId> columns;
  /// Those that show only the DBC's start values until the first frame.
  std::vector<SignalId> unsent_columns;
};

/// Marks the stretches in which a message's signals say nothing about its owner.
class Disturbances {
 public:
  /// `messages` must outlive it.
  Disturbances(std::span<const WatchedMessage> messages, TimeBase time, bool has_actions);

  void add_action(const BusAction& action, Tick tick);
  void add_frames(std::span<const CanFrame> frames);
  /// Appends the markers before that tick, up to which all actions and frames must have been added.
  void mark_until(Tick end, std::vector<Marker>& markers);

 private:
  enum class State : std::uint8_t { kUnsent, kDisturbed, kLive };
  struct Change {
    Tick tick = 0;
    /// A tick's frames come after its steps.
    bool is_frame = false;
    std::size_t message = 0;
    State state = State::kLive;
  };

  std::span<const WatchedMessage> messages_;
  TimeBase time_;
  bool has_actions_;
  std::vector<State> states_;
  /// The messages that still need their frames looked at.
  std::vector<std::size_t> followed_;
  std::vector<Change> changes_;
};

}  // namespace sils
