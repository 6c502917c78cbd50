#pragma once

#include <memory>
#include <optional>
#include <string>

#include "bus/can/logs/can_log.hpp"

struct gzFile_s;  // NOLINT(readability-identifier-naming): the name is zlib's

namespace sils::can {

/// Neither a file nor its unpacked content may be larger.
inline constexpr std::uint64_t kLargestLogBytes = std::uint64_t{4} << 30U;
/// Times of up to about 285 years leave room for rounding.
inline constexpr std::int64_t kLatestLogSecond = 9'000'000'000;

/// The bytes of a log, from its start to its end. All functions throw `InputError`.
class LogInput {
 public:
  LogInput(const std::filesystem::path& file, std::string shown_name);

  /// Returns the next bytes: at least `count`, unless the file ends. They are valid until the next `peek`.
  std::string_view peek(std::size_t count) {
    if (end_ - start_ < count) fill(count);
    return {buffer_.data() + start_, end_ - start_};
  }
  /// `count` bytes must have been peeked.
  void skip(std::size_t count) { start_ += count; }
  /// Returns the number of bytes that have been skipped.
  [[nodiscard]] std::uint64_t position() const { return read_ - (end_ - start_); }
  /// Converts the rest of the file from UTF-16.
  void decode_unicode();

  [[noreturn]] void fail(std::string_view cause, std::size_t line = 0) const;
  void refuse_too_large(std::uint64_t bytes) const;

 private:
  struct Close {
    void operator()(gzFile_s* file) const;
  };

  void fill(std::size_t count);

  std::string shown_name_;
  std::unique_ptr<gzFile_s, Close> file_;
  std::string buffer_;
  std::size_t start_ = 0;
  std::size_t end_ = 0;
  std::uint64_t read_ = 0;
};

/// Returns the key of an identifier, or nothing if it has too many bits. Some tools do not mark an extended
/// identifier, so one of more than 11 bits needs no mark.
inline std::optional<std::uint32_t> key_in_log(std::uint64_t id, bool is_marked_extended) {
  if (id > kHighestExtendedId) return std::nullopt;
  return frame_key(static_cast<std::uint32_t>(id), is_marked_extended || id > kHighestStandardId);
}

inline std::uint8_t fd_flags(bool is_fd, bool switches_bit_rate) {
  if (!is_fd) return 0;
  return switches_bit_rate ? CanFrame::kFd | CanFrame::kBitRateSwitch : CanFrame::kFd;
}

LogEnd read_asc_log(LogInput& input, const LogVisitor& visit);
LogEnd read_blf_log(LogInput& input, const LogVisitor& visit);
LogEnd read_candump_log(LogInput& input, const LogVisitor& visit);

}  // namespace sils::can
