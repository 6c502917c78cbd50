#include "harness/project/series/time_heading.hpp"

#include <algorithm>
#include <vector>

#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/split.hpp>

#include "bus/base/csv_table.hpp"
#include "bus/base/text.hpp"

namespace sils::project {
namespace {

constexpr std::size_t kLongestHeading = 80;
constexpr std::string_view kTimeWords =
    " t time times timestamp timestamps timestep simtime runtime elapsed zeit zeitstempel zeitpunkt messzeit "
    "temps tiempo tempo 時間 時刻 タイムスタンプ タイム 时间 ";
constexpr std::string_view kSecondWords = " s sec secs second seconds sek sekunde sekunden 秒 ";
constexpr std::string_view kOtherUnitWords =
    " ms msec msecs msek milli millis millisecond milliseconds millisekunden us usec µs μs micro micros "
    "microsecond microseconds ns nsec nano nanos nanosecond nanoseconds min mins minute minutes minuten h hr "
    "hrs hour hours stunden tick ticks ミリ マイクロ ナノ 毫 分 ";
constexpr std::string_view kNeutralWords =
    " in of stamp step test sim simulation rel relative abs absolute cyc cycle total run log hh mm ss 経過 ";

/// Splits "TimeMs", "time_ms" and "時間(ミリ秒)" into words in lower case.
std::vector<std::string> words_of_heading(std::string heading) {
  for (const char* mark : {"（", "）", "［", "］", "【", "】", "\u3000"})
    boost::replace_all(heading, mark, " ");
  // Japanese has no spaces between its words.
  for (const std::string word : {"時間", "時刻", "时间", "秒", "ミリ", "マイクロ", "ナノ", "毫", "経過"})
    boost::replace_all(heading, word, " " + word + " ");
  std::vector<std::string> words(1);
  unsigned char before = 0;
  for (const char character : heading) {
    const auto letter = static_cast<unsigned char>(character);
    const bool is_part = letter > 127 || std::isalnum(letter) != 0;
    const bool starts_word = (std::isupper(letter) != 0 && std::islower(before) != 0) ||
                             (std::isdigit(letter) != 0) != (std::isdigit(before) != 0);
    if (!is_part || starts_word) words.emplace_back();
    if (is_part) words.back() += static_cast<char>(std::tolower(letter));
    before = letter;
  }
  std::erase(words, "");
  for (const std::string& word : std::vector(words)) {
    for (const std::string unit : {"ms", "us", "ns", "msec", "min"}) {
      if (!word.ends_with(unit) || word == unit) continue;
      const std::string stem = word.substr(0, word.size() - unit.size());
      if (is_in_list(stem, kTimeWords)) words.insert(words.end(), {stem, unit});
    }
  }
  return words;
}

}  // namespace

TimeHeading read_time_heading(const std::string& heading) {
  const std::vector<std::string> words = words_of_heading(heading.substr(0, kLongestHeading));
  const auto count_among = [&](std::string_view list) {
    return std::ranges::count_if(words, [&](const std::string& word) { return is_in_list(word, list); });
  };
  const auto times = count_among(kTimeWords);
  const auto seconds = count_among(kSecondWords);
  const auto other_units = count_among(kOtherUnitWords);
  const bool has_unknown = times + seconds + other_units + count_among(kNeutralWords) < std::ssize(words);
  // A number may be a factor, and a single letter may be a prefix, as in "10 s" and "mS".
  const bool may_scale = std::ranges::any_of(words, [](const std::string& word) {
    return std::isdigit(static_cast<unsigned char>(word.front())) != 0 ||
           (word.size() == 1 && word != "t" && word != "s");
  });
  return {.names_time = times != 0 || (seconds + other_units != 0 && !has_unknown),
          .is_only_a_letter = times == 1 && std::ranges::count(words, "t") == 1 && seconds + other_units == 0,
          .is_only_a_unit = times == 0 && seconds + other_units != 0 && !has_unknown,
          .names_other_unit = other_units != 0,
          .has_unknown_word = may_scale || (has_unknown && seconds == 0)};
}

std::optional<Number> scale_in_time_heading(const std::string& heading) {
  std::vector<std::string> words = words_of_heading(heading.substr(0, kLongestHeading));
  std::erase_if(words, [](const std::string& word) {
    return is_in_list(word, kTimeWords) || is_in_list(word, kNeutralWords) ||
           is_in_list(word, " unit units 秒 ");
  });
  if (words.size() != 1) return std::nullopt;
  if (is_in_list(words.front(), " ms msec milliseconds millisekunden ミリ ")) return 0.001;
  if (is_in_list(words.front(), " us usec µs μs microseconds マイクロ ")) return 0.000001;
  return std::nullopt;
}

std::optional<Number> parse_clock_time(const std::string& cell) {
  if (!contains(cell, ":") || cell.find_first_not_of("0123456789:.,") != std::string::npos) return {};
  std::vector<std::string> parts;
  boost::split(parts, boost::replace_all_copy(cell, ",", "."), [](char letter) { return letter == ':'; });
  // Without a fraction, 12:30 could be hours and minutes, or minutes and seconds.
  if (parts.size() > 3 || (parts.size() == 2 && !contains(parts.back(), "."))) return {};
  Number seconds = 0;
  for (const std::string& part : parts) {
    const std::optional<Number> number = parse_decimal(part, '.');
    if (!number || (&part != &parts.back() && contains(part, ".")) ||
        (&part != parts.data() && *number >= 60))
      return {};
    seconds = (seconds * 60) + *number;
  }
  return seconds;
}

}  // namespace sils::project
