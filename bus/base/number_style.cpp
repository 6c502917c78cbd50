#include "bus/base/number_style.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace sils::inline base {
namespace {

char other_mark(char mark) { return mark == ',' ? '.' : ','; }

/// Spreadsheets and Japanese input methods write the minus sign as U+2212.
std::string with_plain_minus(std::string cell) {
  constexpr std::string_view kMinus = "\u2212";
  return cell.starts_with(kMinus) ? cell.replace(0, kMinus.size(), "-") : cell;
}

std::optional<Number> read_with(std::string cell, char mark) {
  const char grouping = other_mark(mark);
  const std::size_t first = cell.find(grouping);
  if (first == std::string::npos) return parse_decimal(std::move(cell), mark);
  const std::size_t start = cell.find_first_not_of("+-");
  const std::size_t end =
      std::min(cell.find_first_not_of(std::string("0123456789") + grouping, start), cell.size());
  if (first == start || first > start + 3 || cell[start] == '0' || first > end || (end - first) % 4 != 0)
    return {};
  for (std::size_t at = first; at < cell.size(); ++at) {
    if ((cell[at] == grouping) != (at < end && (at - first) % 4 == 0)) return {};
  }
  std::erase(cell, grouping);
  return parse_decimal(std::move(cell), mark);
}

}  // namespace

NumberStyle::NumberStyle(char separator) {
  if (separator != '\t') mark_ = separator == ';' ? ',' : '.';
}

void NumberStyle::learn(const CsvRow& row) {
  for (const std::string& written : row.cells) {
    if (is_certain_ || written.find_first_of(".,") == std::string::npos) continue;
    const std::string cell = with_plain_minus(written);
    const bool takes_comma = read_with(cell, ',').has_value();
    if (takes_comma == read_with(cell, '.').has_value()) continue;
    mark_ = takes_comma ? ',' : '.';
    is_certain_ = true;
  }
}

std::optional<Number> NumberStyle::read(std::string cell) const {
  return read_with(with_plain_minus(std::move(cell)), mark_ != 0 ? mark_ : '.');
}

std::optional<std::string> NumberStyle::find_ambiguity(const std::string& cell) const {
  const std::size_t at = is_certain_ ? std::string::npos : cell.find_first_of(".,");
  if (at == std::string::npos || cell[at] == mark_) return {};
  const auto as_fraction = read_with(with_plain_minus(cell), cell[at]);
  const auto as_thousands = read_with(with_plain_minus(cell), other_mark(cell[at]));
  if (!as_fraction || !as_thousands) return {};
  return fmt::format(
      R"("{}" could be {} or {}; write it without a thousands separator, or with a fourth decimal)", cell,
      format_number(*as_fraction), format_number(*as_thousands));
}

std::string_view NumberStyle::hint() const {
  if (!is_certain_) return "";
  return mark_ == ',' ? " with a decimal comma, as in other rows" : " with a decimal point, as in other rows";
}

}  // namespace sils::inline base
