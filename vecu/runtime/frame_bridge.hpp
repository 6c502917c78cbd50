#pragma once

#include "bus/can/runtime/can_bus.hpp"
#include "vecu/runtime/ecu_plan.hpp"
#include "vecu/runtime/memory/address_sanitizer.hpp"
#include "vecu/runtime/observer.hpp"

namespace sils::runtime {

/// Copies CAN frames between an ECU's memory and its buses, part by part. Throws `ComponentError` if a part
/// does not fit.
class FrameBridge {
 public:
  /// The buses must outlive this object.
  void join(std::span<can::CanBus> buses, can::NodeId node) {
    buses_ = buses;
    node_ = node;
  }
  void use_observer(Observer& observer) { observer_ = &observer; }

  [[nodiscard]] bool has_arrived(const EcuReceiver& receiver) const {
    return std::ranges::any_of(buses_[receiver.bus].arrived(), [&](const can::Transmission* transmission) {
      return is_for(receiver, *transmission);
    });
  }
  /// Calls `receive` with each frame of this tick that the receiver is to get.
  void for_each_arrived(const EcuReceiver& receiver, const auto& receive) const {
    for (const can::Transmission* transmission : buses_[receiver.bus].arrived()) {
      if (is_for(receiver, *transmission)) receive(transmission->frame);
    }
  }
  /// `fill` then gives the frame's parts. The frame is copied because the ECU gets a pointer into it.
  void set_incoming(const can::CanFrame& frame) {
    incoming_ = frame;
    if (observer_ != nullptr) observer_->note_frame(SILS_EVENT_FRAME_ARRIVES, frame);
  }
  void fill(const Transfer& part, std::byte* place);

  /// `take` gathers the parts of a frame, which `transmit` then sends.
  void take(const Transfer& part, const std::byte* place);
  void transmit(std::uint32_t bus);

 private:
  [[nodiscard]] bool is_for(const EcuReceiver& receiver, const can::Transmission& transmission) const {
    return buses_[receiver.bus].reaches(transmission, node_, receiver.messages);
  }
  void fill_payload(const Transfer& part, std::byte* place);
  [[noreturn]] void reject_payload(const can::CanFrame& frame, std::size_t bytes, const Transfer& data) const;

  std::span<can::CanBus> buses_;
  can::NodeId node_ = can::kNoNode;
  address_sanitizer::AccessCheck check_access_ = address_sanitizer::find_access_check();
  Observer* observer_ = nullptr;
  can::CanFrame incoming_;
  can::RawFrame outgoing_;
  const Transfer* outgoing_data_ = nullptr;
  const std::byte* outgoing_bytes_ = nullptr;
};

}  // namespace sils::runtime
