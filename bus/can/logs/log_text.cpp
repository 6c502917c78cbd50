#include "bus/can/logs/log_text.hpp"

#include <fmt/format.h>

#include "bus/base/text.hpp"

namespace sils::can {

std::optional<std::int64_t> parse_log_time(std::string_view word) {
  constexpr std::array<std::int64_t, 10> kNanosecondsOfDigit = {
      1'000'000'000, 100'000'000, 10'000'000, 1'000'000, 100'000, 10'000, 1'000, 100, 10, 1};
  std::int64_t seconds = 0;
  std::size_t position = 0;
  for (; position < word.size() && digit_value(word[position]) < 10; ++position) {
    seconds = (seconds * 10) + digit_value(word[position]);
    if (seconds > kLatestLogSecond) return std::nullopt;
  }
  if (position == 0 || (position < word.size() && word[position] != '.' && word[position] != ','))
    return std::nullopt;
  std::int64_t time_ns = seconds * kNanosecondsPerSecond;
  for (std::size_t place = 1; position + place < word.size(); ++place) {
    const unsigned digit = digit_value(word[position + place]);
    if (digit >= 10) return std::nullopt;
    if (place < kNanosecondsOfDigit.size()) time_ns += digit * kNanosecondsOfDigit[place];
  }
  return time_ns;
}

LogLines::LogLines(LogInput& input) : input_(&input) {
  const std::string_view start = input.peek(1);
  if (!contains(start, "\n") && contains(start, "\r")) line_end_ = '\r';
}

std::optional<std::string_view> LogLines::next() {
  // A line of another kind of bus can have a whole Ethernet frame.
  constexpr std::size_t kLongestLine = std::size_t{1} << 20U;
  std::string_view bytes = input_->peek(1);
  if (bytes.empty()) return std::nullopt;
  ++number_;
  std::size_t length = bytes.find(line_end_);
  while (length == std::string_view::npos) {
    const std::size_t searched = bytes.size();
    if (searched > kLongestLine)
      input_->fail("this line has more than 1 MiB, so this is not an ASC, BLF or candump log", number_);
    bytes = input_->peek(searched + 1);
    if (bytes.size() == searched) break;
    length = bytes.find(line_end_, searched);
  }
  has_line_end_ = length != std::string_view::npos;
  input_->skip(has_line_end_ ? length + 1 : bytes.size());
  return bytes.substr(0, length);
}

void LogLines::refuse(std::string_view expected, std::string_view found) {
  if (has_line_end_) {
    input_->fail(fmt::format("expected {}, found {}", expected,
                             found.empty() ? "the end of the line"
                                           : fmt::format("\"{}\"", printable(found.substr(0, 80)))),
                 number_);
  }
  end_.is_cut_off = true;
}

}  // namespace sils::can
