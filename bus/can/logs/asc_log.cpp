// A line of a Vector ASC file is an event if it starts with a time. The header's language does not matter.
#include <algorithm>

#include <fmt/format.h>

#include "bus/base/text.hpp"
#include "bus/can/logs/log_text.hpp"

namespace sils::can {
namespace {

/// Ignores the case of the letters. This runs several times for each line, so it uses no locale.
bool is_keyword(std::string_view word, std::string_view keyword) {
  return std::ranges::equal(word, keyword, [](std::uint8_t left, std::uint8_t right) {
    constexpr unsigned kLowerCase = 0x20;
    return (left | kLowerCase) == (right | kLowerCase);
  });
}

/// "TxRq" is no direction. It is the request to send, and the frame follows in a line of its own.
bool is_direction(std::string_view word) { return is_keyword(word, "Rx") || is_keyword(word, "Tx"); }

bool has_direction(LogWords words) {
  constexpr int kWordsToSearch = 4;
  for (int count = 0; count < kWordsToSearch; ++count) {
    if (is_direction(words.next())) return true;
  }
  return false;
}

bool is_frame_kind(std::string_view word) { return is_keyword(word, "d") || is_keyword(word, "r"); }

/// Is true if a direction and the kind of a classic frame come soon. Other buses have no such kind.
bool has_classic_frame(LogWords words) {
  constexpr int kWordsToSearch = 4;
  for (int count = 0; count < kWordsToSearch; ++count) {
    if (is_direction(words.next()) && is_frame_kind(words.peek())) return true;
  }
  return false;
}

/// Is true if the format of a CANXL line, or the two switches of a CANFD line, come soon.
bool has_fd_fields(LogWords words) {
  const auto is_switch = [](std::string_view word) { return word == "0" || word == "1"; };
  constexpr int kWordsToSearch = 3;
  for (int count = 0; count < kWordsToSearch; ++count) {
    const std::string_view word = words.next();
    if ((is_switch(word) && is_switch(words.peek())) || is_in_list(word, " CBFF CEFF FBFF FEFF XLFF "))
      return true;
  }
  return false;
}

/// `first` is the word in the place of the time.
bool is_frame_with_bad_time(std::string_view first, LogWords rest) {
  if (first.find_first_of("/;#") == 0) return false;
  const bool has_keyword = is_in_list(first, " CANFD CANXL ") || is_in_list(rest.peek(), " CANFD CANXL ");
  return has_classic_frame(rest) ||
         ((has_keyword || first.find_first_of("-0123456789") == 0) && has_direction(rest));
}

class AscReader {
 public:
  AscReader(LogInput& input, const LogVisitor& visit) : input_(&input), lines_(input), visit_(&visit) {}

  LogEnd read() {
    while (const std::optional<std::string_view> line = lines_.next()) {
      words_ = LogWords(*line);
      const std::string_view first = words_.next();
      if (const std::optional<std::int64_t> time_ns = parse_log_time(first)) {
        // Tables of other tools have no header of ASC, and start each row with a counter.
        if (!has_base_ && first.find_first_of(".,") == std::string_view::npos) continue;
        if (advance(*time_ns) && read_event()) (*visit_)(event_);
      } else if (is_keyword(first, "base")) {
        read_base();
      } else if (is_frame_with_bad_time(first, words_)) {
        refuse("a time in seconds", first);
      }
    }
    refuse_false_header();
    return lines_.end();
  }

 private:
  bool refuse(std::string_view expected, std::string_view found) {
    lines_.refuse(expected, found);
    return false;
  }

  void read_base() {
    const std::string_view base = words_.next();
    base_ = is_keyword(base, "dec") ? 10 : 16;
    if (base_ == 16 && !is_keyword(base, "hex")) refuse(R"("hex" or "dec")", base);
    has_base_ = true;
    words_.next();
    is_relative_ = is_keyword(words_.next().substr(0, 7), "relativ");
  }

  /// A relative time counts from the event before, whatever its kind and channel.
  bool advance(std::int64_t stamp_ns) {
    if (is_relative_) {
      rises_ += stamp_ns > last_stamp_ns_ ? 1 : 0;
      falls_ += stamp_ns < last_stamp_ns_ ? 1 : 0;
      last_stamp_ns_ = stamp_ns;
      if (stamp_ns > (kLatestLogSecond * kNanosecondsPerSecond) - event_.time_ns)
        return refuse("a time since the event before", format_number(seconds_from_ns(stamp_ns)));
    }
    event_ = {.time_ns = is_relative_ ? event_.time_ns + stamp_ns : stamp_ns, .line = lines_.number()};
    return true;
  }

  /// Some tools write "relative" for times that count from the start of the measurement.
  void refuse_false_header() const {
    constexpr std::size_t kRisesThatAreNoChance = 16;
    if (falls_ != 0 || rises_ < kRisesThatAreNoChance) return;
    input_->fail(
        R"(the header says "timestamps relative", but the times only rise; if they count from the start, write "timestamps absolute")");
  }

  /// Returns false for an event that is not a CAN frame.
  bool read_event() {
    const std::string_view first = words_.next();
    if (parse_digits(first, 10)) {
      event_.channel = first;
      return read_classic();
    }
    const bool is_fd = is_keyword(first, "CANFD");
    if (!is_fd && first != "CANXL") {
      LogWords rest = words_;
      rest.next();
      return first.find_first_of("/;#") != 0 && is_direction(rest.next()) && is_keyword(rest.next(), "d") &&
             parse_digits(rest.next(), 16) && refuse("the number of a channel", first);
    }
    event_.channel = words_.next();
    const std::string_view direction = words_.next();
    if (is_keyword(direction, "TxRq")) return false;
    if (is_error_frame(direction) || is_error_frame(words_.peek())) return true;
    // Other lines with these keywords have the state of a channel.
    if (!is_direction(direction))
      return (has_direction(words_) || has_fd_fields(words_)) && refuse(R"("Rx" or "Tx")", direction);
    if (!parse_digits(event_.channel, 10)) return refuse("the number of a channel", event_.channel);
    return is_fd ? read_fd() : read_xl();
  }

  bool is_error_frame(std::string_view word) {
    if (!is_keyword(word, "ErrorFrame")) return false;
    event_.kind = LoggedFrame::Kind::kError;
    return true;
  }

  /// The words are: ID DIRECTION d DLC DATA, or ID DIRECTION r. More may follow.
  bool read_classic() {
    const std::string_view id = words_.next();
    const std::string_view direction = words_.next();
    if (!is_direction(direction)) {
      if (is_error_frame(id)) return true;
      // A tool can log what it has put together from several frames.
      if (id.starts_with("J1939") || id == "Statistic:") return false;
      if (is_direction(id) || has_direction(words_)) return refuse(R"(an identifier, then "Rx" or "Tx")", id);
      const bool has_kind = is_frame_kind(words_.peek()) || (is_frame_kind(direction) && !id.ends_with(':'));
      if (has_kind && !is_keyword(direction, "TxRq")) return refuse(R"("Rx" or "Tx")", direction);
      return !lines_.has_line_end() && words_.peek().empty() && refuse("a frame", id);
    }
    const std::string_view kind = words_.next();
    if (kind == "r" || kind == "R") {
      event_.kind = LoggedFrame::Kind::kRemote;
      return true;
    }
    if (kind != "d" && kind != "D") return refuse(R"("d" for a data frame or "r" for a remote frame)", kind);
    const std::string_view code = words_.next();
    const std::optional<std::uint64_t> number = parse_digits(code, code.size() == 1 ? 16 : 10);
    if (!number || *number > kFdPayloadBytes) return refuse("a data length code", code);
    const std::size_t length = *number <= kClassicPayloadBytes ? *number : length_of_long_frame(*number);
    event_.frame.flags = fd_flags(length > kClassicPayloadBytes, true);
    return read_data(length) && read_id(id);
  }

  /// A classic frame has 8 bytes for each code above 8. But some tools write CAN FD in this kind of line.
  [[nodiscard]] std::size_t length_of_long_frame(std::uint64_t code) const {
    std::size_t count = 0;
    for (LogWords rest = words_; parse_digits(rest.next(), base_).value_or(256) < 256;) ++count;
    const bool is_fd = count == code || (count <= kFdPayloadBytes && length_code(count) == code);
    return is_fd ? count : kClassicPayloadBytes;
  }

  /// The words are: ID [NAME] BRS ESI DLC LENGTH DATA DURATION BITS FLAGS. The frame can be a classic one.
  bool read_fd() {
    const std::string_view id = words_.next();
    std::string_view switches = words_.next();
    if (switches != "0" && switches != "1") switches = words_.next();
    if (switches != "0" && switches != "1") return refuse("0 or 1 for the bit rate switch", switches);
    words_.next();
    if (!read_length_and_data()) return false;
    words_.next();
    words_.next();
    const std::optional<std::uint64_t> flags = parse_digits(words_.next(), 16);
    if (!lines_.has_line_end() && words_.peek().empty() && has_flags_) return refuse("the flags", "");
    has_flags_ = flags.has_value();
    // A tool that knows no flags leaves them out, or writes 0 also for a frame that can only be CAN FD.
    const bool is_fd =
        (flags.value_or(kIsFd) & kIsFd) != 0 || switches == "1" || event_.frame.length > kClassicPayloadBytes;
    if (!is_fd && (flags.value_or(0) & kIsRemote) != 0) event_.kind = LoggedFrame::Kind::kRemote;
    event_.frame.flags = fd_flags(is_fd, switches == "1");
    return read_id(id);
  }

  /// The words are: FORMAT DURATION BITS ID [NAME] DLC LENGTH DATA [STUFF_COUNT] CRC FLAGS.
  bool read_xl() {
    const std::string_view format = words_.next();
    if (format == "XLFF") {
      event_.kind = LoggedFrame::Kind::kCanXl;
      return true;
    }
    const bool is_fd = format == "FBFF" || format == "FEFF";
    if (!is_fd && format != "CBFF" && format != "CEFF") return refuse("a frame format", format);
    words_.next();
    words_.next();
    const std::string_view id = words_.next();
    if (parse_digits(words_.peek(), 16).value_or(16) > 15) words_.next();
    if (!read_length_and_data()) return false;
    if (is_fd) words_.next();
    words_.next();
    const std::string_view word = words_.next();
    const std::optional<std::uint64_t> flags = parse_digits(word, 16);
    if (!flags || (!is_fd && event_.frame.length > kClassicPayloadBytes)) return refuse("the flags", word);
    if (!is_fd && (*flags & kIsRemote) != 0) event_.kind = LoggedFrame::Kind::kRemote;
    event_.frame.flags = fd_flags(is_fd, (*flags & kSwitchesBitRate) != 0);
    const bool has_id = read_id(id);
    if (format[1] == 'E') event_.frame.key |= kExtendedIdFlag;
    return has_id;
  }

  /// The length is decimal in both bases.
  bool read_length_and_data() {
    words_.next();
    const std::string_view word = words_.next();
    const std::optional<std::uint64_t> length = parse_digits(word, 10);
    return length && *length <= kFdPayloadBytes ? read_data(*length) : refuse("a length of 0 to 64", word);
  }

  bool read_data(std::size_t length) {
    std::string_view word;
    LogWords words = words_;
    for (std::size_t index = 0; index < length; ++index) {
      word = words.next();
      const std::uint64_t byte = parse_digits(word, base_).value_or(256);
      if (byte > 255) {
        return refuse(
            fmt::format("byte {} of {}, {}", index + 1, length, base_ == 16 ? "hexadecimal" : "decimal"),
            word);
      }
      event_.frame.data[index] = static_cast<std::uint8_t>(byte);
    }
    words_ = words;
    event_.frame.length = padded_length(length);
    const bool lacks_a_digit =
        !lines_.has_line_end() && base_ == 16 && word.size() == 1 && words.rest().empty();
    return !lacks_a_digit || refuse("two digits", word);
  }

  bool read_id(std::string_view word) {
    const bool is_name = digit_value(word.front()) >= 10;
    // A line with a name ends with the decimal identifier, unless the file is from an old version.
    const std::size_t place = is_name ? words_.rest().rfind("ID =") : std::string_view::npos;
    if (place != std::string_view::npos && take_id(LogWords(words_.rest().substr(place + 4)).next(), 10))
      return true;
    // A name such as ACC is also a hexadecimal number, but is too long for a standard identifier.
    const bool may_be_number = !is_name || word.size() <= 2 || word.size() >= 7 || word.back() == 'x';
    if (may_be_number && take_id(word, base_)) return true;
    event_.name = word;
    return is_name || refuse("an identifier of at most 29 bits", word);
  }

  bool take_id(std::string_view word, unsigned base) {
    const bool is_extended = word.ends_with('x') || word.ends_with('X');
    const std::optional<std::uint64_t> id =
        parse_digits(word.substr(0, word.size() - (is_extended ? 1 : 0)), base);
    const std::optional<std::uint32_t> key = id ? key_in_log(*id, is_extended) : std::nullopt;
    event_.frame.key = key.value_or(0);
    return key.has_value();
  }

  static constexpr std::uint64_t kIsRemote = 0x10;
  static constexpr std::uint64_t kIsFd = 0x1000;
  static constexpr std::uint64_t kSwitchesBitRate = 0x2000;

  LogInput* input_;
  LogLines lines_;
  const LogVisitor* visit_;
  LogWords words_{""};
  LoggedFrame event_;
  unsigned base_ = 16;
  bool has_base_ = false;
  bool is_relative_ = false;
  /// The latest line of CAN FD had flags.
  bool has_flags_ = false;
  /// These follow the relative times.
  std::int64_t last_stamp_ns_ = 0;
  std::size_t rises_ = 0;
  std::size_t falls_ = 0;
};

}  // namespace

LogEnd read_asc_log(LogInput& input, const LogVisitor& visit) { return AscReader(input, visit).read(); }

}  // namespace sils::can
