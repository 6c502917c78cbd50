#pragma once

#include <vector>

#include "bus/can/runtime/bus_plan.hpp"

namespace sils::can {

/// Says when a write causes an event message to be sent. The signal is pending until a frame carries it.
enum class SendRule : std::uint8_t { kNone, kIfChanged, kAlways };

/// Builds the payload of a message's next frame. Only the constructor allocates.
class MessagePacker {
 public:
  /// `plan` must outlive the packer.
  explicit MessagePacker(const MessagePlan& plan);

  void write(std::uint32_t signal, std::uint64_t bits, SendRule rule);
  /// The signals of the frame take its values, as if these were their start values.
  void take_over(const CanFrame& frame);
  void mark_written_as_pending();
  /// Returns whether a written multiplexor keeps the signal out of every frame.
  [[nodiscard]] bool is_multiplexed_out(std::uint32_t signal) const;
  [[nodiscard]] bool has_pending() const { return pending_count_ != 0; }
  [[nodiscard]] bool is_multiplexed() const { return is_multiplexed_; }

  /// Returns whether a signal has another value than its inactive value.
  [[nodiscard]] bool is_active() const;
  /// Returns the next frame's payload. Its signals are then no longer pending.
  const Payload& pack(bool is_periodic);

 private:
  struct SignalState {
    std::uint64_t bits = 0;
    bool is_written = false;
    bool is_pending = false;
  };

  [[nodiscard]] bool is_selected(std::uint32_t signal) const;
  void select_next_page(bool is_periodic);
  void select(std::uint32_t signal);
  void compose();
  void clear_pending(std::uint32_t signal);

  const MessagePlan* plan_;
  std::vector<SignalState> signals_;
  Payload payload_{};
  std::size_t pending_count_ = 0;
  bool is_multiplexed_ = false;
  /// The search for the next page continues at this index in the usable signals.
  std::size_t search_position_ = 0;
};

}  // namespace sils::can
