#include "bus/can/runtime/transport_reader.hpp"

#include <algorithm>

#include "bus/can/runtime/j1939.hpp"

namespace sils::can {

TransportReader::Progress TransportReader::read(const CanFrame& frame, const MessageIndex& index) {
  if (sessions_.empty() || frame.length != kClassicPayloadBytes) return {};
  const auto find_open = [this](std::uint32_t addresses) {
    return std::ranges::find_if(sessions_, [&](const Session& session) {
      return session.message != kNoMessage && session.addresses == static_cast<std::uint16_t>(addresses);
    });
  };
  auto session = find_open(frame.key);
  if (const auto key = j1939::announced_key(frame)) {
    if (session == sessions_.end()) {
      session = std::ranges::min_element(sessions_, {}, [](const Session& one) {
        return std::pair(one.message != kNoMessage, one.whole.end_ns);
      });
    }
    return open(frame, *key, *session, index);
  }
  if (j1939::group_of(frame.key) == j1939::kDataTransfer)
    return session != sessions_.end() ? add_packet(frame, *session) : Progress();
  // The receiver's frames have the two addresses the other way round.
  const auto control = static_cast<j1939::Control>(frame.data[0]);
  const auto answered = find_open(__builtin_bswap16(static_cast<std::uint16_t>(frame.key)));
  for (const auto one : {session, answered}) {
    if (one != sessions_.end() && control == j1939::Control::kAbort &&
        j1939::group_of(one->whole.key) == BitField{40, 18}.read(frame.data))
      one->message = kNoMessage;
  }
  if (answered != sessions_.end() && control == j1939::Control::kClearToSend) {
    answered->whole.end_ns = frame.end_ns;
    // The receiver can ask for packets again.
    if (frame.data[1] != 0 && frame.data[2] != 0)
      answered->received = std::min<std::uint8_t>(answered->received, frame.data[2] - 1);
  }
  return {};
}

TransportReader::Progress TransportReader::open(const CanFrame& frame, std::uint32_t key, Session& session,
                                                const MessageIndex& index) {
  const auto bytes = static_cast<std::uint16_t>(BitField{8, 16}.read(frame.data));
  const bool is_consistent = bytes > kClassicPayloadBytes && j1939::packets_for(bytes) == frame.data[3];
  session = {
      .message = is_consistent ? index.find(key) : kNoMessage,
      .addresses = static_cast<std::uint16_t>(frame.key),
      .bytes = bytes,
      .packets = frame.data[3],
      .window = std::max<std::uint8_t>(frame.data[4], 1),
      .whole = {frame.end_ns, key, frame.bus,
                static_cast<std::uint8_t>(std::min<std::size_t>(bytes, kFdPayloadBytes)), frame.flags}};
  if (session.message == kNoMessage) return {};
  return {session.message, nullptr, answer_for(frame, session)};
}

TransportReader::Progress TransportReader::add_packet(const CanFrame& frame, Session& session) {
  // These are the times T1 and T2, after which a receiver gives up.
  const bool is_first_of_window = session.cleared != 0 && session.received % session.window == 0;
  const std::int64_t longest_gap_ns = is_first_of_window ? 1'250'000'000 : 750'000'000;
  CanFrame& whole = session.whole;
  Progress progress{session.message};
  if (frame.data[0] != session.received + 1 || frame.end_ns - whole.end_ns > longest_gap_ns) {
    session.message = kNoMessage;
    return progress;
  }
  for (std::size_t byte = 0; byte < j1939::kBytesPerPacket; ++byte) {
    const std::size_t position = (session.received * j1939::kBytesPerPacket) + byte;
    if (position < whole.length) whole.data[position] = frame.data[byte + 1];
  }
  ++session.received;
  whole.end_ns = frame.end_ns;
  whole.flags |= frame.flags;
  progress.answer = answer_for(frame, session);
  if (session.received == session.packets) {
    progress.whole = &whole;
    session.message = kNoMessage;
  }
  return progress;
}

std::optional<CanFrame> TransportReader::answer_for(const CanFrame& frame, Session& session) {
  const std::uint8_t receiver = j1939::destination_of(frame.key);
  if (receiver == j1939::kGlobalAddress || session.received < session.cleared) return std::nullopt;
  CanFrame answer{0, j1939::key_for(j1939::kConnectionManagement, receiver, j1939::source_of(frame.key)),
                  frame.bus, kClassicPayloadBytes};
  if (session.received == session.packets) {
    answer.data = {static_cast<std::uint8_t>(j1939::Control::kEndOfMessage), 0, 0, session.packets, 0xFF};
    BitField{8, 16}.write(answer.data, session.bytes);
  } else {
    const auto count = std::min<std::uint8_t>(session.window, session.packets - session.received);
    answer.data = {static_cast<std::uint8_t>(j1939::Control::kClearToSend), count,
                   static_cast<std::uint8_t>(session.received + 1), 0xFF, 0xFF};
    session.cleared = session.received + count;
  }
  BitField{40, 24}.write(answer.data, j1939::group_of(session.whole.key));
  return answer;
}

}  // namespace sils::can
