#include "bus/can/message_frames.hpp"

#include <algorithm>

#include "bus/can/runtime/j1939.hpp"

namespace sils::can {

MessageIndex index_messages(const Dbc& dbc) {
  MessageIndex index;
  for (std::uint32_t position = 0; position < dbc.messages.size(); ++position) {
    const DbcMessage& message = dbc.messages[position];
    if (message.flaw.empty())
      index.add(position, frame_key(message.id, message.is_extended), message.is_j1939);
  }
  return index;
}

void MessageFrames::add_bus(const Dbc& dbc) {
  if (std::ranges::any_of(dbc.messages, &DbcMessage::is_j1939)) {
    const MessageIndex index = index_messages(dbc);
    buses_.emplace(bus_count_, J1939Bus{&dbc, index, TransportReader(index)});
  }
  ++bus_count_;
}

std::span<const CanFrame> MessageFrames::read(std::span<const CanFrame> frames) {
  if (buses_.empty()) return frames;
  messages_.clear();
  for (const CanFrame& frame : frames) {
    const auto found = buses_.find(frame.bus);
    if (found == buses_.end()) {
      messages_.push_back(frame);
      continue;
    }
    J1939Bus& bus = found->second;
    const auto add = [&](const CanFrame& whole, std::uint32_t message) {
      if (message == kNoMessage || whole.has(CanFrame::kOtherSender)) return;
      const DbcMessage& described = bus.dbc->messages[message];
      messages_.emplace_back(whole).key = frame_key(described.id, described.is_extended);
    };
    add(frame, bus.index.find(frame.key));
    if (!j1939::is_transport(frame.key)) continue;
    const TransportReader::Progress progress = bus.transport.read(frame, bus.index);
    if (progress.whole != nullptr) add(*progress.whole, progress.message);
  }
  return messages_;
}

}  // namespace sils::can
