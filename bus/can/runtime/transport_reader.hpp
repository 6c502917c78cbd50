#pragma once

#include <vector>

#include "bus/can/runtime/message_index.hpp"

namespace sils::can {

/// Puts long J1939 messages together from the frames of their transport protocol. Only the constructor
/// allocates.
class TransportReader {
 public:
  explicit TransportReader(const MessageIndex& index) : sessions_(index.has_j1939() ? kMostSessions : 0) {}

  struct Progress {
    /// The frame is a part of this message.
    std::uint32_t message = kNoMessage;
    /// After the last part, this has the first 64 bytes of the message. It is valid until the next call.
    const CanFrame* whole = nullptr;
    /// A receiver would answer with this frame.
    std::optional<CanFrame> answer;
  };

  /// `frame` must belong to the transport protocol.
  Progress read(const CanFrame& frame, const MessageIndex& index);

 private:
  static constexpr std::size_t kMostSessions = 32;

  struct Session {
    std::uint32_t message = kNoMessage;
    /// These are the low 16 bits of the identifier: the destination and the source.
    std::uint16_t addresses = 0;
    std::uint16_t bytes = 0;
    std::uint8_t packets = 0;
    std::uint8_t received = 0;
    /// The receiver has allowed the packets up to `cleared`, and may allow `window` more at a time.
    std::uint8_t cleared = 0;
    std::uint8_t window = 0;
    CanFrame whole;
  };

  static Progress open(const CanFrame& frame, std::uint32_t key, Session& session, const MessageIndex& index);
  static Progress add_packet(const CanFrame& frame, Session& session);
  static std::optional<CanFrame> answer_for(const CanFrame& frame, Session& session);

  std::vector<Session> sessions_;
};

}  // namespace sils::can
