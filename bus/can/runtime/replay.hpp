#pragma once

#include <string>
#include <vector>

#include "bus/base/unaligned.hpp"
#include "bus/can/runtime/bus_plan.hpp"

namespace sils::can {

struct ReplayedFrame {
  /// The frame is queued this long after the step. The times never decrease.
  std::int64_t time_ns = 0;
  std::uint32_t message = kNoMessage;
  CanFrame frame;
};

/// A long list of frames. Only the used bytes of each frame are kept, in one block that is quick to copy.
class ReplayedFrames {
 public:
  void reserve(std::size_t bytes) { bytes_.reserve(bytes); }
  void add(const ReplayedFrame& replayed) {
    const CanFrame& frame = replayed.frame;
    std::array<char, kDataAt + kFdPayloadBytes> record;  // NOLINT(*-member-init): filled below
    auto* start = reinterpret_cast<std::byte*>(record.data());
    store_as(start, replayed.time_ns);
    store_as(start + kMessageAt, replayed.message);
    store_as(start + kKeyAt, frame.key);
    store_as(start + kFlagsAt, frame.flags);
    store_as(start + kLengthAt, frame.length);
    store_as(start + kDataAt, frame.data);
    bytes_.append(record.data(), kDataAt + frame.length);
  }

  /// A position counts bytes. The first frame is at 0.
  [[nodiscard]] std::size_t end() const { return bytes_.size(); }
  [[nodiscard]] std::int64_t time_at(std::size_t position) const {
    return load_as<std::int64_t>(at(position));
  }
  /// Returns the frame at `position`, and moves the position to the next frame.
  ReplayedFrame read(std::size_t& position) const {
    const std::byte* start = at(position);
    ReplayedFrame replayed{time_at(position), load_as<std::uint32_t>(start + kMessageAt), {}};
    CanFrame& frame = replayed.frame;
    frame.key = load_as<std::uint32_t>(start + kKeyAt);
    frame.flags = load_as<std::uint8_t>(start + kFlagsAt);
    frame.length = load_as<std::uint8_t>(start + kLengthAt);
    if (frame.length == kClassicPayloadBytes) {
      std::memcpy(frame.data.data(), start + kDataAt, kClassicPayloadBytes);
    } else {
      std::memcpy(frame.data.data(), start + kDataAt, frame.length);
    }
    position += kDataAt + frame.length;
    return replayed;
  }

  void fields(auto& archive) { archive(bytes_); }

 private:
  static constexpr std::size_t kMessageAt = 8;
  static constexpr std::size_t kKeyAt = 12;
  static constexpr std::size_t kFlagsAt = 16;
  static constexpr std::size_t kLengthAt = 17;
  static constexpr std::size_t kDataAt = 18;

  [[nodiscard]] const std::byte* at(std::size_t position) const {
    return reinterpret_cast<const std::byte*>(bytes_.data()) + position;
  }

  std::string bytes_;
};

/// What a REPLAY step sends on one bus.
struct Replay {
  std::uint32_t bus = 0;
  /// There is at least one frame.
  ReplayedFrames frames;
  /// The frames replace those of these messages. The list is sorted, and no component owns one of them.
  std::vector<std::uint32_t> messages;
  /// The last frame is delivered after this many ticks, unless events of the run delay it.
  Tick length_ticks = 0;
};

}  // namespace sils::can
