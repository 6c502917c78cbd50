#include "bus/base/csv_table.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <utility>

#include <fmt/format.h>

namespace sils::inline base {
namespace {

constexpr std::size_t kMostRows = 5'000'000;
constexpr std::size_t kMostCells = 20'000'000;
constexpr std::size_t kMostColumns = 16'384;
constexpr std::string_view kOpenQuote = "a quote opens here and is never closed";

/// Removes a quoted cell from the start of `text`, and returns the text between its quotes. Returns nothing
/// if the quote is not closed.
std::optional<std::string> take_quoted(std::string_view& text) {
  std::string cell;
  while (true) {
    const std::size_t close = text.find('"', 1);
    if (close == std::string_view::npos) return std::nullopt;
    cell += text.substr(1, close - 1);
    text.remove_prefix(close + 1);
    if (!text.starts_with('"')) return cell;
    cell += '"';
  }
}

/// Without this check, an unclosed quote would pair with the next quote, and the rows between them would be
/// lost.
void require_cell_end(std::string_view after_quote, std::size_t line_ends, const Origin& opening) {
  if (trim(after_quote).empty()) return;
  opening.fail(fmt::format(
      "a quote opens here, and text follows the closing quote{}; add the missing quote, or double "
      "each quote inside the cell",
      line_ends == 0 ? "" : fmt::format(" on line {}", opening.line + line_ends)));
}

/// Reuses the memory of `row`, and makes no text for an empty cell, since baselines are long and sparse.
/// Returns false if the text ends inside a quoted cell.
bool take_row(std::string_view& text, char separator, std::size_t most_columns, Origin& origin, CsvRow& row) {
  row.line = origin.line;
  row.cells.clear();
  const auto is_cell_end = [separator](char letter) { return letter == separator || letter == '\n'; };
  std::size_t column = 0;
  for (char end = separator; end == separator; ++column) {
    if (column == most_columns) origin.fail(fmt::format("a row can have at most {} cells", most_columns));
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    const bool is_quoted = text.starts_with('"');
    const std::optional<std::string> quoted = is_quoted ? take_quoted(text) : std::nullopt;
    if (is_quoted && !quoted) return false;
    const std::string_view rest(text.begin(), std::ranges::find_if(text, is_cell_end));
    if (quoted) {
      const auto line_ends = static_cast<std::size_t>(std::ranges::count(*quoted, '\n'));
      require_cell_end(rest, line_ends, origin);
      origin.line += line_ends;
    }
    if (const std::string_view cell = trim(quoted ? *quoted : rest); !cell.empty()) {
      row.cells.resize(column);
      row.cells.emplace_back(cell);
    }
    end = rest.size() < text.size() ? text[rest.size()] : '\n';
    text.remove_prefix(std::min(rest.size() + 1, text.size()));
  }
  ++origin.line;
  return true;
}

template <class T>
std::optional<T> parse_whole_text(std::string_view text) {
  T value{};
  const auto result = std::from_chars(text.begin(), text.end(), value);
  return result.ec == std::errc() && result.ptr == text.end() ? std::optional(value) : std::nullopt;
}

}  // namespace

char find_csv_separator(std::string_view text) {
  constexpr std::size_t kEnoughLines = 100;
  std::vector<std::string> lines;
  std::string line;
  for (std::size_t at = 0, quotes = 0; at <= text.size() && lines.size() < kEnoughLines; ++at) {
    if (at < text.size() && text[at] != '\n') {
      if (text[at] == '"') ++quotes;
      if (quotes % 2 == 0 || std::isdigit(static_cast<unsigned char>(text[at])) != 0) line += text[at];
      continue;
    }
    const std::size_t start = line.find_first_not_of(" \t\",;+-.");
    if (start != std::string::npos && std::isdigit(static_cast<unsigned char>(line[start])) != 0)
      lines.push_back(line);
    line.clear();
    quotes = 0;
  }
  if (lines.empty()) lines.emplace_back(text.substr(0, text.find('\n')));
  for (const char separator : {';', '\t'}) {
    const auto has_it = [separator](const std::string& one) {
      return one.find(separator) != std::string::npos;
    };
    if (2 * std::ranges::count_if(lines, has_it) > std::ssize(lines)) return separator;
  }
  return ',';
}

bool CsvReader::next(CsvRow& row) {
  constexpr std::size_t kLongestRow = std::size_t{16} << 20U;
  for (row.cells.clear(); row.cells.empty();) {
    if (position_ == text_.size()) {
      text_ = next_piece_();
      position_ = 0;
      if (text_.empty()) return false;
    }
    std::string_view rest = std::string_view(text_).substr(position_);
    if (take_row(rest, separator_, kMostColumns, origin_, row)) {
      position_ = text_.size() - rest.size();
      continue;
    }
    const std::string more = text_.size() - position_ < kLongestRow ? next_piece_() : "";
    if (more.empty()) origin_.fail(kOpenQuote);
    text_.erase(0, std::exchange(position_, 0)).append(more);
    origin_.line = row.line;
    row.cells.clear();
  }
  return true;
}

void for_each_csv_row(std::string_view content, const std::string& shown_name, char separator,
                      const std::function<void(CsvRow&)>& visit, std::size_t most_columns) {
  Origin origin{shown_name, 1, ""};
  for (CsvRow row; !content.empty();) {
    if (!take_row(content, separator, most_columns, origin, row)) origin.fail(kOpenQuote);
    if (!row.cells.empty()) visit(row);
  }
}

CsvTable parse_csv(std::string content, const std::string& shown_name, std::optional<char> separator) {
  // DOS programs mark the end of a file with this character.
  if (content.ends_with('\x1A')) content.pop_back();
  std::size_t cell_count = 0;
  CsvTable table{shown_name, separator.value_or(find_csv_separator(content)), {}};
  const auto keep = [&](CsvRow& row) {
    cell_count += row.cells.size();
    if (table.rows.size() == kMostRows || cell_count > kMostCells) {
      Origin{shown_name, row.line, ""}.fail(
          fmt::format("a table can have at most {} rows and {} cells", kMostRows, kMostCells));
    }
    table.rows.push_back(std::move(row));
  };
  for_each_csv_row(content, shown_name, table.separator, keep, kMostColumns);
  return table;
}

std::optional<Number> parse_decimal(std::string text, char decimal_mark) {
  if (decimal_mark != '.' && text.find('.') != std::string::npos) return std::nullopt;
  std::ranges::replace(text, decimal_mark, '.');
  if (text.starts_with('+') && !text.starts_with("+-")) text.erase(0, 1);
  if (const auto whole = parse_whole_text<std::uint64_t>(text)) return static_cast<Number>(*whole);
  if (const auto whole = parse_whole_text<std::int64_t>(text)) return static_cast<Number>(*whole);
  const auto real = parse_whole_text<double>(text);
  return real && std::isfinite(*real) ? std::optional<Number>(*real) : std::nullopt;
}

}  // namespace sils::inline base
