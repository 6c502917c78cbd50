#pragma once

#include "bus/can/runtime/messages/message_sender.hpp"
#include "bus/can/runtime/replay.hpp"

namespace sils::can {

/// Sends the frames of a log on one bus, in place of rest-bus simulation. It never allocates.
class LogPlayer {
 public:
  /// Ends an earlier replay. `replay` must outlive the run.
  void start(const Replay& replay, std::span<MessageSender> senders, const CanWire& wire, TimeBase time);
  [[nodiscard]] bool is_playing() const { return replay_ != nullptr; }
  /// Call this in each tick while it is playing, before the other frames of the tick are queued.
  void send_due_frames(std::span<MessageSender> senders, CanWire& wire, Tick now, TimeBase time);
  /// Call this after the wire has advanced, so that the steps after the wait find the log ended.
  void stop_if_over(std::span<MessageSender> senders, const CanWire& wire);

  /// Returns false if frames are not due yet, or if the bus is so full that many are still waiting.
  [[nodiscard]] bool is_complete(const CanWire& wire) const;

 private:
  void stop(std::span<MessageSender> senders);

  const Replay* replay_ = nullptr;
  std::size_t position_ = 0;
  std::int64_t start_ns_ = 0;
  std::int64_t end_ns_ = 0;
};

}  // namespace sils::can
