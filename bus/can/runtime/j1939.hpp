#pragma once

#include "bus/can/frame.hpp"

/// The parts of an identifier, and the frames of the transport protocol, by SAE J1939-21.
namespace sils::can::j1939 {

inline constexpr std::uint8_t kNullAddress = 0xFE;
inline constexpr std::uint8_t kGlobalAddress = 0xFF;
inline constexpr std::uint32_t kConnectionManagement = 0xEC00;
inline constexpr std::uint32_t kDataTransfer = 0xEB00;
inline constexpr std::size_t kBytesPerPacket = 7;
inline constexpr std::size_t kLongestMessage = 255 * kBytesPerPacket;
/// This is the shortest time that the standard allows between the frames of a broadcast.
inline constexpr std::int64_t kBroadcastGapNs = 50'000'000;

/// This is the first byte of a connection management frame.
enum class Control : std::uint8_t {
  kRequestToSend = 16,
  kClearToSend = 17,
  kEndOfMessage = 19,
  kBroadcast = 32,
  kAbort = 255
};

constexpr bool has_destination(std::uint32_t key) { return ((key >> 16U) & 0xFFU) < 240; }
constexpr std::uint32_t group_of(std::uint32_t key) {
  return (key >> 8U) & (has_destination(key) ? 0x3FF00U : 0x3FFFFU);
}
constexpr std::uint8_t source_of(std::uint32_t key) { return static_cast<std::uint8_t>(key); }
constexpr std::uint8_t destination_of(std::uint32_t key) {
  return has_destination(key) ? static_cast<std::uint8_t>(key >> 8U) : kGlobalAddress;
}
constexpr bool is_transport(std::uint32_t key) {
  return (key & kExtendedIdFlag) != 0 &&
         (group_of(key) == kConnectionManagement || group_of(key) == kDataTransfer);
}
/// Returns a key with the lowest priority, which the transport protocol uses.
constexpr std::uint32_t key_for(std::uint32_t group, std::uint8_t source, std::uint8_t destination) {
  const std::uint32_t key = kExtendedIdFlag | (7U << 26U) | (group << 8U) | source;
  return has_destination(key) ? key | (std::uint32_t{destination} << 8U) : key;
}
constexpr std::size_t packets_for(std::size_t bytes) {
  return (bytes + kBytesPerPacket - 1) / kBytesPerPacket;
}

/// Returns the key of the message that a frame announces, or nothing if it announces none.
std::optional<std::uint32_t> announced_key(const CanFrame& frame);

/// Returns frame `index` of a broadcast of `bytes` bytes. Frame 0 is the announcement. Bytes after the end of
/// `whole` are 0xFF.
CanFrame broadcast_frame(const CanFrame& whole, std::size_t bytes, std::size_t index);

}  // namespace sils::can::j1939
