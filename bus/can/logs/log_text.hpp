#pragma once

#include "bus/can/logs/log_input.hpp"

/// What the logs in text have in common. They are read as bytes, because all that counts in them is ASCII.
namespace sils::can {

/// Returns 0 to 15 for a hexadecimal digit, and 16 for any other letter.
inline unsigned digit_value(char letter) {
  static constexpr auto kValues = [] {
    std::array<std::uint8_t, 256> values{};
    values.fill(16);
    for (std::uint8_t value = 0; value < 16; ++value) {
      values.at(static_cast<std::uint8_t>(std::string_view("0123456789abcdef")[value])) = value;
      values.at(static_cast<std::uint8_t>(std::string_view("0123456789ABCDEF")[value])) = value;
    }
    return values;
  }();
  return kValues[static_cast<std::uint8_t>(letter)];
}

/// Reads a word of 1 to 15 digits.
inline std::optional<std::uint64_t> parse_digits(std::string_view word, unsigned base) {
  if (word.empty() || word.size() > 15) return std::nullopt;
  std::uint64_t number = 0;
  for (const char letter : word) {
    const unsigned digit = digit_value(letter);
    if (digit >= base) return std::nullopt;
    number = (number * base) + digit;
  }
  return number;
}

/// Reads seconds with a decimal point or comma, and returns nanoseconds.
std::optional<std::int64_t> parse_log_time(std::string_view word);

/// Splits a line at blanks and control characters.
class LogWords {
 public:
  explicit LogWords(std::string_view line) : next_(line.data()), end_(line.data() + line.size()) {}

  /// Returns an empty word at the end of the line.
  std::string_view next() {
    const char* start = next_;
    while (start != end_ && is_blank(*start)) ++start;
    const char* stop = start;
    while (stop != end_ && !is_blank(*stop)) ++stop;
    next_ = stop;
    return {start, stop};
  }
  [[nodiscard]] std::string_view peek() const { return LogWords(*this).next(); }
  [[nodiscard]] std::string_view rest() const { return {next_, end_}; }

 private:
  static bool is_blank(char letter) { return static_cast<std::uint8_t>(letter) <= ' '; }

  const char* next_;
  const char* end_;
};

class LogLines {
 public:
  /// `input` must outlive this object.
  explicit LogLines(LogInput& input);

  /// Returns the next line, which is valid until the next call.
  std::optional<std::string_view> next();
  [[nodiscard]] std::size_t number() const { return number_; }
  [[nodiscard]] bool has_line_end() const { return has_line_end_; }

  /// Throws `InputError`, except for a last line without its end: a logger can stop anywhere.
  void refuse(std::string_view expected, std::string_view found);
  [[nodiscard]] LogEnd end() const { return end_; }

 private:
  LogInput* input_;
  char line_end_ = '\n';
  std::size_t number_ = 0;
  bool has_line_end_ = true;
  LogEnd end_;
};

}  // namespace sils::can
