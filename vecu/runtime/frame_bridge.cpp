#include "vecu/runtime/frame_bridge.hpp"

#include <algorithm>
#include <utility>

#include "vecu/runtime/memory/memory_access.hpp"

namespace sils::runtime {

void FrameBridge::fill(const Transfer& part, std::byte* place) {
  Value value = 0;
  switch (part.part) {
    case FramePart::kId: value = incoming_.id(); break;
    case FramePart::kLength: value = incoming_.length; break;
    case FramePart::kExtended: value = incoming_.is_extended() ? 1 : 0; break;
    case FramePart::kFd: value = incoming_.has(can::CanFrame::kFd) ? 1 : 0; break;
    case FramePart::kData: fill_payload(part, place); return;
  }
  if (value > integer_range(part.place.type, part.place.bit_count).highest) {
    throw ComponentError(part.place.path + " has too few bits for " +
                         buses_[incoming_.bus].rules().name_of(incoming_.key) +
                         R"(; list the messages that the ECU receives in "accepts")");
  }
  store_value(place, part.place, value);
  if (observer_ != nullptr)
    observer_->note_place(SILS_EVENT_FRAME_HEADER_IN, incoming_.bus, place, part.place, incoming_.key);
}

void FrameBridge::fill_payload(const Transfer& part, std::byte* place) {
  const bool is_pointer = part.data_bytes == 0;
  if (!is_pointer && incoming_.length > part.data_bytes) reject_payload(incoming_, incoming_.length, part);
  const std::size_t size =
      std::min<std::size_t>(is_pointer ? incoming_.length : part.data_bytes, can::kFdPayloadBytes);
  if (is_pointer) {
    store_as(place, incoming_.data.data());
  } else {
    std::memcpy(place, incoming_.data.data(), size);
  }
  if (observer_ == nullptr) return;
  if (is_pointer) observer_->note_transfer({Transfer::Kind::kFromAddress}, place);
  observer_->note_payload(SILS_EVENT_PAYLOAD_IN, incoming_,
                          is_pointer ? static_cast<void*>(incoming_.data.data()) : place, size);
}

void FrameBridge::take(const Transfer& part, const std::byte* place) {
  if (part.part == FramePart::kData) {
    outgoing_data_ = &part;
    outgoing_bytes_ = part.data_bytes == 0 ? load_as<const std::byte*>(place) : place;
    return;
  }
  const Value value = load_value(place, part.place);
  // A signed 32-bit identifier is negative when it has the flag.
  if (part.part == FramePart::kId)
    outgoing_.id = part.place.type == Type::kI32 ? value & 0xFFFF'FFFFU : value;
  if (part.part == FramePart::kLength) outgoing_.length = value;
  if (part.part == FramePart::kExtended) outgoing_.is_extended = value != 0;
  if (part.part == FramePart::kFd) outgoing_.is_fd = value != 0;
}

void FrameBridge::transmit(std::uint32_t bus) {
  can::RawFrameRules::Completed completed = buses_[bus].rules().complete(std::exchange(outgoing_, {}));
  const Transfer& data = *outgoing_data_;
  if (data.data_bytes != 0 && completed.data_bytes > data.data_bytes)
    reject_payload(completed.frame, completed.data_bytes, data);
  if (completed.data_bytes != 0) {
    if (outgoing_bytes_ == nullptr) throw ComponentError(data.place.path + " is a null pointer");
    if (check_access_ != nullptr) check_access_(outgoing_bytes_, completed.data_bytes);
    std::memcpy(completed.frame.data.data(), outgoing_bytes_, completed.data_bytes);
  }
  if (observer_ != nullptr) {
    can::CanFrame frame = completed.frame;
    frame.bus = static_cast<std::uint16_t>(bus);
    observer_->note_frame(SILS_EVENT_FRAME_LEAVES, frame);
    observer_->note_payload(SILS_EVENT_PAYLOAD_OUT, frame, outgoing_bytes_, completed.data_bytes);
  }
  buses_[bus].transmit(node_, completed);
}

void FrameBridge::reject_payload(const can::CanFrame& frame, std::size_t bytes, const Transfer& data) const {
  throw ComponentError("the payload of " + buses_[frame.bus].rules().name_of(frame.key) + " has " +
                       std::to_string(bytes) + " bytes, but " + data.place.path + " has room for at most " +
                       std::to_string(data.data_bytes));
}

}  // namespace sils::runtime
