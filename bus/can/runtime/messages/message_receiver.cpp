#include "bus/can/runtime/messages/message_receiver.hpp"

#include <utility>

#include "bus/can/runtime/messages/checksum.hpp"

namespace sils::can {

void MessageReceiver::add_port(SignalId id, const BusAddress& address, Receipt& receipt, SignalTable& table) {
  if (address.kind == BusAddress::Kind::kFrameCount) {
    count_ = {id, 0, 0, &receipt};
    table.deliver(id, frame_count_);
    return;
  }
  const SignalLayout& layout = plan_->layouts[address.signal];
  const std::uint64_t bits =
      carries(latest_, address.signal) ? layout.field.read(latest_.data) : layout.start_bits;
  signals_.push_back({id, address.signal, bits, &receipt});
  table.deliver(id, layout.decode(bits));
}

void MessageReceiver::deliver(Transmission& transmission, SignalTable& table, Tick now) {
  CanFrame& frame = transmission.frame;
  const bool is_disturbed = frame.has(CanFrame::kDisturbed);
  const auto update = [&](Receipt& receipt) {
    receipt = {now, transmission.packed_at, is_disturbed, is_disturbed ? now : receipt.disturbed_at};
  };
  for (Port& port : signals_) {
    if (!carries(frame, port.signal)) continue;
    const SignalLayout& layout = plan_->layouts[port.signal];
    const std::uint64_t bits = layout.field.read(frame.data);
    if (std::exchange(port.bits, bits) != bits) table.deliver(port.id, layout.decode(bits));
    update(*port.receipt);
  }
  ++frame_count_;
  if (count_) {
    table.deliver(count_->id, frame_count_);
    update(*count_->receipt);
  }
  latest_ = frame;
  if (has_had_forces_) write_forced_values(frame, table);
}

bool MessageReceiver::carries(const CanFrame& frame, std::uint32_t signal) const {
  return (frame.length >= plan_->length && !plan_->layouts[signal].multiplexor) ||
         is_in_frame(plan_->layouts, signal, frame.data, frame.length);
}

void MessageReceiver::write_forced_values(CanFrame& frame, const SignalTable& table) const {
  const ChecksumPlan* checksum =
      plan_->checksum && carries(frame, plan_->checksum->signal) ? &*plan_->checksum : nullptr;
  const BitField* field = checksum != nullptr ? &plan_->layouts[checksum->signal].field : nullptr;
  // A checksum that was right stays right, and one that a fault made wrong stays wrong.
  const std::uint64_t error =
      field != nullptr ? field->read(frame.data) ^ compute_checksum(*checksum, *field, frame) : 0;
  for (const Port& port : signals_) {
    if (!table.is_forced(port.id) || !carries(frame, port.signal)) continue;
    const SignalLayout& layout = plan_->layouts[port.signal];
    layout.field.write(frame.data, layout.encode_saturated(table.read(port.id)));
    if (field == &layout.field) field = nullptr;
  }
  if (field != nullptr) field->write(frame.data, compute_checksum(*checksum, *field, frame) ^ error);
}

}  // namespace sils::can
