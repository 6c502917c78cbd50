// candump of can-utils writes "(TIME) can0 123#1122" to a file, and "(TIME) can0 123 [2] 11 22" to the
// screen.
#include <chrono>

#include "bus/base/text.hpp"
#include "bus/can/logs/log_text.hpp"

namespace sils::can {
namespace {

/// Reads "2024-05-21 13:59:01.123456".
std::optional<std::int64_t> parse_date_and_time(std::string_view text) {
  constexpr std::size_t kSecondsAt = 17;
  if (text.size() <= kSecondsAt || text[4] != '-') return std::nullopt;
  const auto field = [text](std::size_t at, std::size_t digits) {
    return static_cast<unsigned>(parse_digits(text.substr(at, digits), 10).value_or(99));
  };
  using std::chrono::year;
  const auto date =
      year(static_cast<int>(field(0, 4))) / std::chrono::month(field(5, 2)) / std::chrono::day(field(8, 2));
  const std::optional<std::int64_t> seconds_ns = parse_log_time(text.substr(kSecondsAt));
  if (!date.ok() || date.year() < year(1970) || date.year() > year(2200) || field(11, 2) > 23 ||
      field(14, 2) > 59 || !seconds_ns || *seconds_ns > 61 * kNanosecondsPerSecond)
    return std::nullopt;
  const auto start =
      std::chrono::sys_days(date) + std::chrono::hours(field(11, 2)) + std::chrono::minutes(field(14, 2));
  return std::chrono::nanoseconds(start.time_since_epoch()).count() + *seconds_ns;
}

class CandumpReader {
 public:
  CandumpReader(LogInput& input, const LogVisitor& visit) : lines_(input), visit_(&visit) {}

  LogEnd read() {
    while (const std::optional<std::string_view> line = lines_.next()) {
      event_ = {.line = lines_.number()};
      if (read_line(*line)) (*visit_)(event_);
    }
    return lines_.end();
  }

 private:
  bool refuse(std::string_view expected, std::string_view found) {
    lines_.refuse(expected, found);
    return false;
  }

  /// Returns false for a line that is not a frame, such as a comment or the details of an error.
  bool read_line(std::string_view line) {
    LogWords words(line);
    const std::string_view first = words.next();
    if (!first.starts_with('(')) {
      const std::string_view second = words.next();
      const bool is_frame = parse_digits(second, 16)
                                ? words.next().starts_with('[')
                                : parse_digits(second.substr(0, 3), 16) && contains(second, "#");
      return is_frame && !first.starts_with('#') &&
             refuse("a time in brackets, as candump -l writes it", first);
    }
    line.remove_prefix(static_cast<std::size_t>(first.data() - line.data()) + 1);
    const std::string_view time = line.substr(0, line.find(')'));
    std::optional<std::int64_t> time_ns = parse_log_time(time);
    if (!time_ns) time_ns = parse_date_and_time(time);
    if (!time_ns || time.size() == line.size()) return refuse("a time in brackets", first);
    event_.time_ns = *time_ns;
    words = LogWords(line.substr(time.size() + 1));
    event_.channel = words.next();
    const std::string_view frame = words.next();
    const std::size_t mark = frame.find('#');
    return mark != std::string_view::npos ? read_compact(frame.substr(0, mark), frame.substr(mark + 1))
                                          : read_columns(frame, words);
  }

  /// An identifier of 8 digits is extended, or has the flag of an error frame.
  bool read_id(std::string_view word) {
    constexpr std::uint64_t kErrorFlag = 0x2000'0000;
    constexpr std::size_t kStandardDigits = 3;
    const std::optional<std::uint64_t> id = parse_digits(word, 16);
    if (id && *id >> 29U == kErrorFlag >> 29U) {
      event_.kind = LoggedFrame::Kind::kError;
      return true;
    }
    const std::optional<std::uint32_t> key =
        id ? key_in_log(*id, word.size() > kStandardDigits) : std::nullopt;
    event_.frame.key = key.value_or(0);
    return key || refuse("a hexadecimal identifier of at most 29 bits", word);
  }

  bool read_compact(std::string_view id, std::string_view data) {
    if (data.size() > 2 && data[2] == ':') {
      event_.kind = LoggedFrame::Kind::kCanXl;
      return true;
    }
    if (!read_id(id)) return false;
    if (event_.kind == LoggedFrame::Kind::kError) return true;
    if (data.starts_with('#')) {
      if (data.size() < 2 || digit_value(data[1]) > 15)
        return refuse("one digit with the flags of CAN FD", data);
      event_.frame.flags = fd_flags(true, (digit_value(data[1]) & 1U) != 0);
      data.remove_prefix(2);
    }
    if (!data.starts_with('R') && !data.starts_with('r')) return read_bytes(data);
    event_.kind = LoggedFrame::Kind::kRemote;
    return true;
  }

  /// Dots may separate the bytes. A data length code above 8 follows an underscore.
  bool read_bytes(std::string_view data) {
    const bool is_fd = event_.frame.has(CanFrame::kFd);
    const std::size_t most = is_fd ? kFdPayloadBytes : kClassicPayloadBytes;
    std::size_t count = 0;
    for (std::size_t at = 0; at < data.size() && (data[at] != '_' || count != kClassicPayloadBytes); ++at) {
      if (data[at] == '.') continue;
      const unsigned high = digit_value(data[at]);
      const unsigned low = ++at < data.size() ? digit_value(data[at]) : 16;
      if (high > 15 || low > 15) return refuse("two hexadecimal digits for each byte", data);
      if (count == most)
        return refuse(is_fd ? "at most 64 bytes" : "at most 8 bytes, or ## for CAN FD", data);
      event_.frame.data[count++] = static_cast<std::uint8_t>((high << 4U) | low);
    }
    event_.frame.length = padded_length(count);
    return true;
  }

  /// The words are: [DIRECTION BRS ESI] ID [LENGTH] DATA. The length of CAN FD has two digits.
  bool read_columns(std::string_view id, LogWords words) {
    bool switches = true;
    if (id == "RX" || id == "TX") {
      switches = words.next() == "B";
      words.next();
      id = words.next();
    }
    if (!read_id(id)) return false;
    const std::string_view word = words.next();
    const bool is_code = word.size() == 3 && word.starts_with('{') && word.ends_with('}');
    const bool is_length = word.size() >= 3 && word.starts_with('[') && word.ends_with(']');
    const std::string_view digits = is_code || is_length ? word.substr(1, word.size() - 2) : "";
    std::optional<std::uint64_t> length = parse_digits(digits, is_code ? 16 : 10);
    if (length && is_code) length = std::min<std::uint64_t>(*length, kClassicPayloadBytes);
    const bool is_fd = digits.size() == 2;
    if (!length || *length > (is_fd ? kFdPayloadBytes : kClassicPayloadBytes))
      return refuse("the data after #, or a length such as [8]", word);
    if (words.peek() == "remote") event_.kind = LoggedFrame::Kind::kRemote;
    if (event_.kind != LoggedFrame::Kind::kData) return true;
    for (std::size_t index = 0; index < *length; ++index) {
      const std::string_view byte = words.next();
      const std::optional<std::uint64_t> value = parse_digits(byte, 16);
      if (!value || byte.size() != 2) return refuse("two hexadecimal digits for each byte", byte);
      event_.frame.data[index] = static_cast<std::uint8_t>(*value);
    }
    event_.frame.length = padded_length(*length);
    event_.frame.flags = fd_flags(is_fd, switches);
    return true;
  }

  LogLines lines_;
  const LogVisitor* visit_;
  LoggedFrame event_;
};

}  // namespace

LogEnd read_candump_log(LogInput& input, const LogVisitor& visit) {
  return CandumpReader(input, visit).read();
}

}  // namespace sils::can
