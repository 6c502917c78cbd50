#include "bus/can/runtime/log_player.hpp"

namespace sils::can {

void LogPlayer::start(const Replay& replay, std::span<MessageSender> senders, const CanWire& wire,
                      TimeBase time) {
  if (is_playing()) stop(senders);
  replay_ = &replay;
  position_ = 0;
  start_ns_ = wire.now_ns();
  end_ns_ = start_ns_ + (replay.length_ticks * time.step_ns);
  for (const std::uint32_t message : replay.messages) senders[message].start_replay();
}

void LogPlayer::send_due_frames(std::span<MessageSender> senders, CanWire& wire, Tick now, TimeBase time) {
  const ReplayedFrames& frames = replay_->frames;
  const std::int64_t next_tick_ns = wire.now_ns() + time.step_ns - start_ns_;
  while (position_ != frames.end() && frames.time_at(position_) < next_tick_ns && wire.has_room_in_order()) {
    ReplayedFrame next = frames.read(position_);
    next.frame.bus = static_cast<std::uint16_t>(replay_->bus);
    if (next.message != kNoMessage && !next.frame.has(CanFrame::kOtherSender)) {
      senders[next.message].send_replayed(next.frame, wire, now, start_ns_ + next.time_ns);
    } else {
      wire.queue_in_order(wire.make_room() = {next.frame, next.message}, start_ns_ + next.time_ns);
    }
  }
}

void LogPlayer::stop_if_over(std::span<MessageSender> senders, const CanWire& wire) {
  if (position_ == replay_->frames.end() && wire.now_ns() >= end_ns_) stop(senders);
}

bool LogPlayer::is_complete(const CanWire& wire) const {
  // The last frames may have lost an arbitration. They are not missed, as a SET at the end of the run is not.
  constexpr std::size_t kMostLateFrames = 16;
  constexpr std::int64_t kLongestWaitNs = 10'000'000;
  return (!is_playing() || position_ == replay_->frames.end()) && wire.count_in_order() <= kMostLateFrames &&
         wire.wait_of_first_in_order() <= kLongestWaitNs;
}

void LogPlayer::stop(std::span<MessageSender> senders) {
  for (const std::uint32_t message : replay_->messages) senders[message].end_replay();
  replay_ = nullptr;
}

}  // namespace sils::can
