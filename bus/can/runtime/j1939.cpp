#include "bus/can/runtime/j1939.hpp"

namespace sils::can::j1939 {

std::optional<std::uint32_t> announced_key(const CanFrame& frame) {
  const auto control = static_cast<Control>(frame.data[0]);
  if (!frame.is_extended() || group_of(frame.key) != kConnectionManagement ||
      frame.length != kClassicPayloadBytes ||
      (control != Control::kBroadcast && control != Control::kRequestToSend))
    return std::nullopt;
  const auto group = static_cast<std::uint32_t>(BitField{40, 18}.read(frame.data));
  return key_for(group, source_of(frame.key), destination_of(frame.key));
}

CanFrame broadcast_frame(const CanFrame& whole, std::size_t bytes, std::size_t index) {
  CanFrame frame{
      0, key_for(index == 0 ? kConnectionManagement : kDataTransfer, source_of(whole.key), kGlobalAddress),
      whole.bus, kClassicPayloadBytes, whole.flags};
  if (index == 0) {
    frame.data = {static_cast<std::uint8_t>(Control::kBroadcast), 0, 0,
                  static_cast<std::uint8_t>(packets_for(bytes)), 0xFF};
    BitField{8, 16}.write(frame.data, bytes);
    BitField{40, 24}.write(frame.data, group_of(whole.key));
    return frame;
  }
  frame.data[0] = static_cast<std::uint8_t>(index);
  for (std::size_t byte = 0; byte < kBytesPerPacket; ++byte) {
    const std::size_t position = ((index - 1) * kBytesPerPacket) + byte;
    frame.data[byte + 1] = position < whole.length ? whole.data[position] : 0xFF;
  }
  return frame;
}

}  // namespace sils::can::j1939
