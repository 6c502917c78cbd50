#include "harness/project/workbook/number_format.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <map>
#include <optional>
#include <ranges>
#include <span>
#include <vector>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <fmt/chrono.h>
#include <fmt/format.h>

#include "bus/base/csv_table.hpp"
#include "bus/base/text.hpp"

namespace sils::project {
namespace {

/// A code is in lower case, such as "0", "%", "yyyy", "[h]" or "general". Literal text has no code.
struct FormatPart {
  std::string code;
  std::string text;
};

struct FormatSection {
  std::vector<FormatPart> parts;
  /// The condition is written like ">=100".
  std::string condition;

  [[nodiscard]] bool has_code_with(std::string_view letters) const {
    return std::ranges::any_of(parts, [&](const FormatPart& part) {
      return part.code != "general" && part.code.find_first_of(letters) != std::string::npos;
    });
  }
};

std::string_view take_front(std::string_view& text, std::size_t count) {
  const std::string_view front = text.substr(0, count);
  text.remove_prefix(front.size());
  return front;
}

std::string_view take_letter(std::string_view& text) {
  std::size_t count = 1;
  while (count < text.size() && (static_cast<unsigned char>(text[count]) >> 6U) == 2) ++count;
  return take_front(text, count);
}

std::string take_until(std::string_view& text, char end) {
  std::string inside(take_front(text, text.find(end)));
  take_front(text, 1);
  return inside;
}

std::string lower_case(std::string_view text) {
  return boost::to_lower_copy(std::string(text), std::locale::classic());
}

/// Colours and language codes do not change the text.
void add_bracket(const std::string& inside, FormatSection& section) {
  if (inside.starts_with('$')) {
    section.parts.push_back({"", inside.substr(1, inside.find('-') - 1)});
  } else if (inside.find_first_of("<>=") == 0) {
    section.condition = inside;
  } else if (inside.find_first_not_of("hmsHMS") == std::string::npos) {
    section.parts.push_back({"[" + lower_case(inside) + "]", ""});
  }
}

void take_part(std::string_view& format, FormatSection& section) {
  std::vector<FormatPart>& parts = section.parts;
  for (const std::string_view word : {"general", "am/pm", "e+", "e-"}) {
    if (!boost::istarts_with(format, word)) continue;
    parts.push_back({std::string(word), std::string(take_front(format, word.size()))});
    return;
  }
  const std::string letter(take_letter(format));
  const std::string code = lower_case(letter);
  if (letter == "\"") {
    parts.push_back({"", take_until(format, '"')});
  } else if (letter == "[") {
    add_bracket(take_until(format, ']'), section);
  } else if (letter == "\\") {
    parts.push_back({"", std::string(take_letter(format))});
  } else if (letter == "_" || letter == "*") {
    take_letter(format);
    parts.push_back({"", letter == "_" ? " " : ""});
  } else if (contains("ymdhs", code) && !parts.empty() && parts.back().code.starts_with(code)) {
    parts.back().code += code;
  } else {
    parts.push_back({contains("0#?.,%@/ymdhsgeb", code) ? code : "", letter});
  }
}

std::vector<FormatSection> read_sections(std::string_view format) {
  std::vector<FormatSection> sections(1);
  while (!format.empty()) {
    if (format.starts_with(';')) {
      take_front(format, 1);
      sections.emplace_back();
    } else {
      take_part(format, sections.back());
    }
  }
  return sections;
}

std::string general_number(double value) { return fmt::format("{:.15G}", value); }

/// Returns the digits before and after the point. Excel rounds a half of the 15 decimal digits away from
/// zero.
std::pair<std::string, std::string> rounded_digits(double magnitude, std::size_t decimals) {
  const std::string scientific = fmt::format("{:.14e}", magnitude);
  const std::ptrdiff_t kept = std::stoi(scientific.substr(17)) + 1 + static_cast<std::ptrdiff_t>(decimals);
  std::string digits = "0" + scientific.substr(0, 1) + scientific.substr(2, 14);
  if (kept < 0) digits = "0";
  digits.resize(static_cast<std::size_t>(std::max<std::ptrdiff_t>(kept, 0)) + 2, '0');
  bool carries = digits.back() >= '5';
  digits.pop_back();
  for (auto digit = digits.rbegin(); carries; ++digit) {
    carries = *digit == '9';
    *digit = carries ? '0' : static_cast<char>(*digit + 1);
  }
  digits.insert(0, decimals, '0');
  const std::string whole = digits.substr(0, digits.size() - decimals);
  return {whole.substr(std::min(whole.find_first_not_of('0'), whole.size())), digits.substr(whole.size())};
}

bool is_digit_place(const FormatPart& part) {
  return part.code == "0" || part.code == "#" || part.code == "?";
}

std::size_t count_digit_places(std::span<const FormatPart> parts) {
  return static_cast<std::size_t>(std::ranges::count_if(parts, is_digit_place));
}

/// Fills the places from the right. The first place takes all digits that are left.
std::string show_whole(std::span<const FormatPart> parts, std::string digits, bool is_grouped) {
  std::string text;
  std::size_t written = 0;
  const auto write = [&](char digit) {
    text.insert(
        0, is_grouped && written != 0 && written % 3 == 0 ? std::string{digit, ','} : std::string{digit});
    ++written;
  };
  std::size_t places = count_digit_places(parts);
  const auto write_digits = [&](std::size_t most) {
    for (; most != 0 && !digits.empty(); --most, digits.pop_back()) write(digits.back());
  };
  if (places == 0) write_digits(digits.size());
  for (const auto& part : std::views::reverse(parts)) {
    if (!is_digit_place(part)) {
      if (part.code != ",") text.insert(0, part.text);
      continue;
    }
    if (digits.empty() && part.code == "0") write('0');
    write_digits(--places == 0 ? digits.size() : 1);
  }
  return text;
}

std::string show_decimals(std::span<const FormatPart> parts, const std::string& digits) {
  const std::size_t significant = digits.find_last_not_of('0') + 1;
  std::string text;
  std::size_t next = 0;
  for (const FormatPart& part : parts) {
    if (is_digit_place(part) && (next < significant || part.code == "0")) text += digits[next];
    if (is_digit_place(part)) ++next;
    if (!is_digit_place(part) && part.code != ",") text += part.text;
  }
  return text;
}

std::string show_fixed(double magnitude, std::span<const FormatPart> parts) {
  const auto point = std::ranges::find(parts, ".", &FormatPart::code);
  bool is_grouped = false;
  for (auto part = parts.begin(); part != parts.end(); ++part) {
    if (part->code == "%") magnitude *= 100;
    if (part->code != "," || count_digit_places({parts.begin(), part}) == 0) continue;
    // A comma after the last digit divides by a thousand.
    const bool separates = part < point && count_digit_places({part, point}) != 0;
    is_grouped = is_grouped || separates;
    if (!separates) magnitude /= 1000;
  }
  if (!std::isfinite(magnitude)) return general_number(magnitude);
  const auto [whole, decimals] = rounded_digits(magnitude, count_digit_places({point, parts.end()}));
  return show_whole({parts.begin(), point}, whole, is_grouped) +
         show_decimals({point, parts.end()}, decimals);
}

std::string show_scientific(double magnitude, std::span<const FormatPart> parts, std::size_t mark) {
  const std::span<const FormatPart> mantissa = parts.first(mark);
  const auto point = std::ranges::find(mantissa, ".", &FormatPart::code);
  const int group = std::max(static_cast<int>(count_digit_places({mantissa.begin(), point})), 1);
  int exponent = magnitude == 0 ? 0 : static_cast<int>(std::floor(std::log10(magnitude) / group)) * group;
  const auto scaled = [&] { return static_cast<double>(magnitude / std::pow(10.0L, exponent)); };
  if (std::ssize(rounded_digits(scaled(), count_digit_places({point, mantissa.end()})).first) > group)
    exponent += group;
  const char* plus = parts[mark].code == "e+" ? "+" : "";
  return show_fixed(scaled(), mantissa) + parts[mark].text.front() + (exponent < 0 ? "-" : plus) +
         show_whole(parts.subspan(mark + 1), std::to_string(std::abs(exponent)), false);
}

/// "m" means minutes if it follows hours or comes before seconds.
bool means_minutes(const std::vector<FormatPart>& parts, std::size_t index) {
  const auto is_field = [](const FormatPart& part) {
    return part.code.find_first_of("ymdhs") != std::string::npos;
  };
  const auto position = parts.begin() + static_cast<std::ptrdiff_t>(index);
  const auto before = std::find_if(std::make_reverse_iterator(position), parts.rend(), is_field);
  const auto after = std::find_if(position + 1, parts.end(), is_field);
  return (before != parts.rend() && contains(before->code, "h")) ||
         (after != parts.end() && contains(after->code, "s"));
}

std::string show_date_and_time(double days, const FormatSection& section, bool counts_from_1904) {
  namespace chrono = std::chrono;
  const std::size_t decimals = std::min<std::size_t>(count_digit_places(section.parts), 3);
  const auto [whole, fraction] = rounded_digits(days * 86400, decimals);
  const std::int64_t seconds = std::stoll("0" + whole);
  // Excel counts a 29 February in 1900.
  const chrono::sys_days origin =
      counts_from_1904 ? chrono::year{1904} / 1 / 1 : chrono::year{1899} / 12 / (days < 60 ? 31 : 30);
  const std::tm time = fmt::gmtime(chrono::system_clock::to_time_t(origin) + seconds);
  const bool has_twelve_hours = section.has_code_with("p");
  std::string text;
  std::size_t next_decimal = 0;
  for (std::size_t index = 0; index < section.parts.size(); ++index) {
    const std::string& code = section.parts[index].code;
    const std::map<std::string, std::int64_t> numbers = {
        {"d", time.tm_mday},
        {"m", means_minutes(section.parts, index) ? time.tm_min : time.tm_mon + 1},
        {"h", has_twelve_hours ? ((time.tm_hour + 11) % 12) + 1 : time.tm_hour},
        {"s", time.tm_sec},
        {"[h", seconds / 3600},
        {"[m", seconds / 60},
        {"[s", seconds}};
    static const std::map<std::string, std::string> names = {
        {"y", "{:%y}"},    {"yy", "{:%y}"},  {"yyy", "{:%Y}"},  {"yyyy", "{:%Y}"}, {"mmm", "{:%b}"},
        {"mmmm", "{:%B}"}, {"ddd", "{:%a}"}, {"dddd", "{:%A}"}, {"am/pm", "{:%p}"}};
    const bool is_elapsed = code.starts_with('[');
    if (const auto name = names.find(code); name != names.end()) {
      text += fmt::format(fmt::runtime(name->second), time);
    } else if (const auto number = numbers.find(code.substr(0, is_elapsed ? 2 : 1));
               number != numbers.end()) {
      text +=
          fmt::format("{:0{}}", number->second, std::min<std::size_t>(code.size() - (is_elapsed ? 2 : 0), 2));
    } else {
      text += code == "0" && next_decimal < decimals ? fraction.substr(next_decimal++, 1)
                                                     : section.parts[index].text;
    }
  }
  return text;
}

std::optional<std::string> show_magnitude(double magnitude, const FormatSection& section,
                                          bool counts_from_1904) {
  constexpr double kLastDay = 2'958'465;
  const std::vector<FormatPart>& parts = section.parts;
  const auto has = [&](const char* code) { return std::ranges::count(parts, code, &FormatPart::code) != 0; };
  // These codes are for the eras of the Japanese and Buddhist calendars.
  if (has("g") || has("e") || has("b")) return std::nullopt;
  if (section.has_code_with("ymdhs")) {
    return magnitude <= kLastDay ? std::optional(show_date_and_time(magnitude, section, counts_from_1904))
                                 : std::nullopt;
  }
  if (count_digit_places(parts) == 0) {
    std::string text;
    for (const FormatPart& part : parts)
      text += part.code == "general" || part.code == "@" ? general_number(magnitude) : part.text;
    return text;
  }
  if (const auto slash = std::ranges::find(parts, "/", &FormatPart::code); slash != parts.end())
    return std::nullopt;
  const auto mark =
      std::ranges::find_if(parts, [](const FormatPart& part) { return part.code.starts_with('e'); });
  return mark == parts.end()
             ? show_fixed(magnitude, parts)
             : show_scientific(magnitude, parts, static_cast<std::size_t>(mark - parts.begin()));
}

bool satisfies(double value, const std::string& condition) {
  const std::string relation = condition.substr(0, condition.find_first_not_of("<>="));
  const Number limit = parse_decimal(condition.substr(relation.size()), '.').value_or(0);
  return (value < limit && contains(relation, "<")) || (value > limit && contains(relation, ">")) ||
         (value == limit && contains(relation, "="));
}

}  // namespace

std::string builtin_number_format(unsigned id) {
  // Excel shows format 14 in the reader's language. ISO 8601 cannot be misread.
  static const std::map<unsigned, const char*> formats = {{1, "0"},
                                                          {2, "0.00"},
                                                          {3, "#,##0"},
                                                          {4, "#,##0.00"},
                                                          {9, "0%"},
                                                          {10, "0.00%"},
                                                          {11, "0.00E+00"},
                                                          {12, "# ?/?"},
                                                          {13, R"(# ??)"
                                                               R"(/??)"},
                                                          {14, "yyyy-mm-dd"},
                                                          {15, "d-mmm-yy"},
                                                          {16, "d-mmm"},
                                                          {17, "mmm-yy"},
                                                          {18, "h:mm AM/PM"},
                                                          {19, "h:mm:ss AM/PM"},
                                                          {20, "h:mm"},
                                                          {21, "h:mm:ss"},
                                                          {22, "yyyy-mm-dd h:mm"},
                                                          {37, "#,##0 ;(#,##0)"},
                                                          {38, "#,##0 ;(#,##0)"},
                                                          {39, "#,##0.00;(#,##0.00)"},
                                                          {40, "#,##0.00;(#,##0.00)"},
                                                          {45, "mm:ss"},
                                                          {46, "[h]:mm:ss"},
                                                          {47, "mm:ss.0"},
                                                          {48, "##0.0E+0"},
                                                          {49, "@"},
                                                          {0, "General"}};
  const auto found = formats.find(id);
  // The other formats depend on the language of the reader's Excel.
  return found != formats.end() ? found->second : "g";
}

NumberMeaning meaning_of_format(unsigned id, const std::string& format) {
  // In East Asian languages, these formats are times and dates.
  if (id == 32 || id == 33) return NumberMeaning::kTime;
  if ((id >= 27 && id <= 36) || (id >= 50 && id <= 58)) return NumberMeaning::kDate;
  const FormatSection section = read_sections(format).front();
  if (section.has_code_with("hs[")) return NumberMeaning::kTime;
  return section.has_code_with("ymd") ? NumberMeaning::kDate : NumberMeaning::kNumber;
}

ShownNumber show_number(double value, const std::string& format, bool counts_from_1904) {
  std::vector<FormatSection> sections = read_sections(format.empty() ? "General" : format);
  if (sections.size() > 1 && sections.back().has_code_with("@")) sections.pop_back();
  sections.resize(std::min<std::size_t>(sections.size(), 3));
  const bool has_conditions = !sections[0].condition.empty();
  if (!has_conditions && sections.size() > 1) sections[0].condition = sections.size() == 2 ? ">=0" : ">0";
  if (sections.size() == 3 && sections[1].condition.empty()) sections[1].condition = "<0";
  const auto chosen = std::ranges::find_if(sections, [&](const FormatSection& section) {
    return section.condition.empty() || satisfies(value, section.condition);
  });
  const bool is_negative_date = chosen != sections.end() && value < 0 && chosen->has_code_with("ymdhs");
  const auto text = chosen == sections.end() || is_negative_date
                        ? std::nullopt
                        : show_magnitude(std::fabs(value), *chosen, counts_from_1904);
  if (!text) return {general_number(value), false};
  // A section that is only for negative numbers has its own sign.
  const bool has_own_sign = chosen->condition == "<0" || (!has_conditions && chosen != sections.begin());
  const bool is_shown_as_zero = text == show_magnitude(0, *chosen, counts_from_1904);
  return {(value < 0 && !has_own_sign && !is_shown_as_zero ? "-" : "") + *text};
}

std::string show_text(const std::string& text, const std::string& format) {
  if (!contains(format, "@") || text.empty()) return text;
  const FormatSection section = read_sections(format).back();
  if (!section.has_code_with("@")) return text;
  std::string shown;
  for (const FormatPart& part : section.parts) shown += part.code == "@" ? text : part.text;
  return shown;
}

}  // namespace sils::project
