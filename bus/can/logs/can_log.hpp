#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

#include "bus/base/input_error.hpp"
#include "bus/can/frame.hpp"

/// Reads the logs of CAN tools: Vector ASC, Vector BLF and candump.
namespace sils::can {

/// One event of a log. Its texts are valid only while it is visited.
struct LoggedFrame {
  enum class Kind : std::uint8_t { kData, kRemote, kError, kCanXl };

  Kind kind = Kind::kData;
  /// This is a number from 1 in Vector's formats, and the name of an interface for candump.
  std::string_view channel;
  /// The time is on the log's own clock.
  std::int64_t time_ns = 0;
  /// Only a data frame has one. Its key, length, data and the flags of CAN FD are set.
  CanFrame frame;
  /// An ASC file can have the name of a message in place of its identifier. The frame has no key then.
  std::string_view name;
  /// This is 0 in a binary file.
  std::size_t line = 0;
};

using LogVisitor = std::function<void(const LoggedFrame&)>;

struct LogEnd {
  /// The logger stopped in the middle of an event, which is left out.
  bool is_cut_off = false;
};

/// Visits the events in the order of the file, and keeps little of the file in memory. The content decides
/// the format, and the file may be compressed with gzip. Throws `InputError`.
LogEnd read_can_log(const std::filesystem::path& file, const std::string& shown_name,
                    const LogVisitor& visit);

}  // namespace sils::can
