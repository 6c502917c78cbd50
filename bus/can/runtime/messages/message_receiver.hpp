#pragma once

#include <vector>

#include "bus/can/runtime/can_wire.hpp"
#include "bus/signal/signal_table.hpp"

namespace sils::can {

/// The ticks at which a bus signal was last delivered and at which that frame was packed. Both are -1 at
/// first.
struct Receipt {
  Tick delivered_at = -1;
  Tick packed_at = -1;
  /// The case sent that frame, or injected a fault into it.
  bool is_disturbed = false;
  /// This is the tick of the latest such frame. Another frame may have replaced it within that tick.
  Tick disturbed_at = -1;
};

/// Unpacks the frames of one message into the signal table.
class MessageReceiver {
 public:
  /// `plan` must outlive this object.
  explicit MessageReceiver(const MessagePlan& plan) : plan_(&plan) {}

  /// Gives the signal its current value. `receipt` must outlive the receiver. Only this function allocates.
  void add_port(SignalId id, const BusAddress& address, Receipt& receipt, SignalTable& table);
  void note_force() { has_had_forces_ = true; }

  /// Unpacks the frame, and then writes forced values into it for ECUs that receive frames.
  void deliver(Transmission& transmission, SignalTable& table, Tick now);

 private:
  struct Port {
    SignalId id = 0;
    std::uint32_t signal = 0;
    std::uint64_t bits = 0;
    Receipt* receipt = nullptr;
  };

  [[nodiscard]] bool carries(const CanFrame& frame, std::uint32_t signal) const;
  void write_forced_values(CanFrame& frame, const SignalTable& table) const;

  const MessagePlan* plan_;
  std::vector<Port> signals_;
  std::optional<Port> count_;
  std::uint32_t frame_count_ = 0;
  bool has_had_forces_ = false;
  /// A port that is added during a run takes its value from this frame.
  CanFrame latest_;
};

}  // namespace sils::can
