#include "harness/project/series/table_layout.hpp"

#include <algorithm>

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/format.h>

#include "bus/base/assumed_encodings.hpp"
#include "bus/base/text.hpp"
#include "bus/signal/unreadable_signal.hpp"
#include "bus/signal/value_text.hpp"
#include "harness/project/series/column_heading.hpp"
#include "harness/project/series/point_rules.hpp"
#include "harness/project/series/time_heading.hpp"

namespace sils::project {
namespace {

constexpr std::size_t kMostHeaderRows = 10'000;
constexpr std::size_t kSampleRows = 20;

bool is_time_cell(const std::string& cell) {
  return parse_decimal(cell, '.') || parse_decimal(cell, ',') ||
         (contains(cell, ":") && cell.find_first_not_of("0123456789:.,") == std::string::npos);
}

/// This is true for a mistyped number, also in full-width digits. It is false for the unit "1/min".
bool starts_like_number(const std::string& cell) {
  const bool is_full_width = cell >= "０" && cell < "：";
  return is_full_width || (cell.find_first_of("0123456789") <= 1 &&
                           cell.find_first_of("0123456789+-.") == 0 && !cell.starts_with("1/"));
}

}  // namespace

TableLayout::TableLayout(TableRows rows, SeriesOptions options)
    : rows_(std::move(rows)), options_(std::move(options)), style_(rows_.separator.value_or(',')) {
  empty_columns_ = count_empty_columns();
  first_number_column_ = find_first_number_column();
  read_header();
  CsvRow row;
  for (const NextRow next = data(); rows_.separator && !style_.is_certain() && next(row);) style_.learn(row);
  for (const CsvRow& above : header_) column_count_ = std::max(column_count_, above.cells.size());
  reject_data_in_header();
}

NextRow TableLayout::all_rows() const {
  return [next = rows_.start(), skipped = static_cast<std::ptrdiff_t>(empty_columns_)](CsvRow& row) {
    if (!next(row)) return false;
    row.cells.erase(row.cells.begin(), row.cells.begin() + std::min(skipped, std::ssize(row.cells) - 1));
    return true;
  };
}

NextRow TableLayout::data() const {
  NextRow next = all_rows();
  CsvRow row;
  for (std::size_t skipped = 0; skipped < header_.size(); ++skipped) next(row);
  return next;
}

std::vector<std::pair<std::size_t, SeriesColumn>> TableLayout::value_columns() const {
  const std::size_t time =
      options_.time_column ? find_column(*options_.time_column, SIZE_MAX) : find_time_column();
  const CsvRow& names = row_of_names(time);
  const auto units = std::ranges::find_if(header_, [&](const CsvRow& row) {
    return row.line > names.line && read_time_heading(cell_at(row, time)).is_only_a_unit;
  });
  std::vector<std::pair<std::size_t, SeriesColumn>> columns;
  for (std::size_t column = 0; column < column_count_; ++column) {
    const std::string& heading = cell_at(names, column);
    if (column == time || heading.empty() || heading == cell_at(names, time)) continue;
    SeriesColumn found = split_column_heading(heading);
    if (found.name.empty()) found = {heading, ""};
    if (found.unit.empty() && units != header_.end()) {
      const SeriesColumn below = split_column_heading(cell_at(*units, column));
      found.unit = below.name.empty() ? below.unit : cell_at(*units, column);
    }
    for (const CsvRow& row : header_) {
      if (auto property = read_column_property(cell_at(row, column)))
        found.properties.insert(std::move(*property));
    }
    if (found.properties.contains("Unit")) found.unit = found.properties["Unit"];
    found.is_text = starts_with_text(column);
    columns.emplace_back(column, std::move(found));
  }
  return columns;
}

/// Searches all rows above the data, because a row of units may follow the header. A whole heading goes
/// before a heading without its unit.
std::set<std::size_t> TableLayout::columns_named(const std::string& name) const {
  std::set<std::size_t> whole;
  std::set<std::size_t> without_unit;
  for (const CsvRow& row : header_) {
    // A row with one cell is a title, and contains no column name.
    for (std::size_t column = 0; row.cells.size() > 1 && column < row.cells.size(); ++column) {
      if (!boost::algorithm::istarts_with(row.cells[column], name)) continue;
      if (row.cells[column].size() == name.size()) whole.insert(column);
      if (split_column_heading(row.cells[column]).name.size() == name.size()) without_unit.insert(column);
    }
  }
  return whole.empty() ? without_unit : whole;
}

std::vector<TableColumn> TableLayout::locate(const std::vector<ColumnChoice>& choices) const {
  const bool has_index =
      std::ranges::any_of(choices, [](const ColumnChoice& choice) { return choice.index.has_value(); });
  const auto listed = has_index ? value_columns() : std::vector<std::pair<std::size_t, SeriesColumn>>();
  std::vector<TableColumn> places;
  places.reserve(choices.size());
  for (const ColumnChoice& choice : choices) {
    places.push_back(
        place_of(choice, choice.index ? std::optional(listed.at(*choice.index).first) : std::nullopt));
  }
  if (!options_.time_column && !places.empty())
    reject_nearer_time_column(std::ranges::max(places, {}, &TableColumn::value));
  return places;
}

TableColumn TableLayout::place_of(const ColumnChoice& choice, std::optional<std::size_t> position) const {
  if (!position && choice.name) position = find_column(*choice.name);
  TableColumn place;
  place.time =
      options_.time_column ? find_column(*options_.time_column, position.value_or(0)) : find_time_column();
  place.value = position.value_or(place.time + 1);
  if (choice.name && place.value == place.time) choice.name->origin.fail("that is the time column");
  place.is_clock = contains(cell_at(sample_.front(), place.time), ":");
  if (place.is_clock && options_.time_scale)
    options_.time_scale->origin.fail("times of the form hh:mm:ss need no scale");
  if (place.is_clock) reject_other_clock(place.time);
  if (!place.is_clock && !options_.time_scale) require_seconds(place.time);
  for (const CsvRow& row : header_) {
    const std::string& cell = cell_at(row, place.value);
    const auto property = read_column_property(cell);
    if (property ? property->first != "Unit" : !cell.ends_with(']')) continue;
    warn_of_other_unit(property ? property->second : split_column_heading(cell).unit, choice, options_.source,
                       {shown_name(), row.line, ""});
  }
  return place;
}

void TableLayout::fail(const CsvRow& row, std::string_view cause) const {
  Origin{shown_name(), row.line, ""}.fail(cause);
}

std::string TableLayout::describe_bad_cell(const CsvRow& row, std::size_t column,
                                           std::string_view what) const {
  const std::string& cell = cell_at(row, column);
  return fmt::format("column {}: expected {}{}, found \"{:.80}\"", column + 1, what,
                     cell.find_first_of(".,") != std::string::npos ? style_.hint() : "", cell);
}

void TableLayout::fail_cell(const CsvRow& row, std::size_t column, std::string_view what) const {
  fail(row, describe_bad_cell(row, column, what));
}

void TableLayout::fail_value(const CsvRow& row, std::size_t column) const {
  throw UnreadableSignal({shown_name(), row.line, ""}, describe_bad_cell(row, column, "a number"));
}

std::size_t TableLayout::count_empty_columns() const {
  std::size_t fewest = SIZE_MAX;
  CsvRow row;
  for (const NextRow next = rows_.start(); fewest != 0 && next(row);) {
    const auto filled = std::ranges::find_if_not(row.cells, &std::string::empty);
    fewest = std::min(fewest, static_cast<std::size_t>(filled - row.cells.begin()));
  }
  return fewest == SIZE_MAX ? 0 : fewest;
}

/// Skips the columns with text, such as the name of a test step or a date.
std::size_t TableLayout::find_first_number_column() const {
  std::size_t first = 0;
  const NextRow next = all_rows();
  CsvRow row;
  for (bool is_top = true; next(row); is_top = false) {
    if (row.cells.size() > 1 && is_time_cell(row.cells.front()) && !is_top) return 0;
    const auto number = std::ranges::find_if(row.cells, is_time_cell);
    if (row.cells.end() - number > 1) first = static_cast<std::size_t>(number - row.cells.begin());
  }
  return first;
}

/// The data starts at the first row that starts with a number. Titles and the header are above that row.
void TableLayout::read_header() {
  const auto is_data = [this](const CsvRow& row) {
    return row.cells.size() > first_number_column_ + 1 && is_time_cell(row.cells[first_number_column_]);
  };
  const auto refuse = [this](const CsvRow& row, std::string_view cause) {
    throw NoHeaderAndData(Origin{shown_name(), row.line, ""}.message(cause));
  };
  std::vector<CsvRow> rows;
  const NextRow next = all_rows();
  std::size_t data_rows = 0;
  for (CsvRow row; data_rows <= kSampleRows && next(row);) {
    if (rows.size() > kMostHeaderRows + data_rows)
      refuse(row, fmt::format("none of the first {} rows contains a time and a value", kMostHeaderRows));
    if (data_rows != 0 || (is_data(row) && !rows.empty())) ++data_rows;
    rows.push_back(row);
  }
  // The first row can be a title that starts with a year.
  const bool has_header_next = first_number_column_ == 0 && rows.size() > 2 &&
                               !starts_like_number(rows[1].cells[0]) &&
                               !starts_like_number(rows[0].cells.back());
  const auto first = std::find_if(rows.begin() + (has_header_next ? 1 : 0), rows.end(), is_data);
  if (first == rows.end()) {
    refuse(rows.empty() ? CsvRow{1, {}} : rows.back(),
           "no row contains a time and a value; a time is a number without a unit, or hh:mm:ss");
  }
  if (first == rows.begin()) refuse(*first, "the first row must be a header, such as: time,value");
  header_.assign(rows.begin(), first);
  sample_.assign(first, rows.end());
}

/// A mistyped first point must not be treated as a second header row.
void TableLayout::reject_data_in_header() const {
  const std::vector<std::string>& cells = header_.back().cells;
  if (header_.size() == 1 ||
      std::ranges::none_of(std::span(cells).first(std::min<std::size_t>(cells.size(), 2)),
                           starts_like_number))
    return;
  if (cells.size() == 1) fail(header_.back(), "expected a value in column 2");
  fail_cell(header_.back(), 0, "a time in seconds");
}

/// The names are beside the name of the time. Without such a name, they are in the first of the fullest rows.
const CsvRow& TableLayout::row_of_names(std::size_t time_column) const {
  return *std::ranges::max_element(header_, {}, [&](const CsvRow& row) {
    const std::string& cell = cell_at(row, time_column);
    const TimeHeading heading = read_time_heading(cell);
    const bool is_named = options_.time_column
                              ? boost::algorithm::istarts_with(cell, options_.time_column->value)
                              : heading.names_time && !heading.is_only_a_unit;
    const auto filled = std::ssize(row.cells) - std::ranges::count(row.cells, "");
    return std::pair(is_named && filled > 1, filled);
  });
}

bool TableLayout::starts_with_text(std::size_t column) const {
  const auto filled =
      std::ranges::find_if(sample_, [&](const CsvRow& row) { return !is_empty_cell(cell_at(row, column)); });
  return filled != sample_.end() && !style_.read(filled->cells[column]) &&
         !value_of_text(filled->cells[column], {});
}

std::string TableLayout::encoding_hint() const {
  const Encoding& encoding = options_.encoding;
  const auto assumption = encoding.assumed ? encoding.assumed->find(shown_name()) : std::nullopt;
  return assumption ? fmt::format("\nThe file's encoding is assumed to be {}; if that is wrong, {}",
                                  assumption->encoding, encoding.advice)
                    : "";
}

/// Of several columns with the name, the last one before the column `before` is taken.
std::size_t TableLayout::find_column(const Given<std::string>& name, std::size_t before) const {
  const std::set<std::size_t> found = columns_named(name.value);
  if (found.size() == 1) return *found.begin();
  if (const auto next = found.lower_bound(before); next != found.begin()) return *std::prev(next);
  if (!found.empty()) name.origin.fail(fmt::format("{} has several columns of this name", shown_name()));
  std::vector<std::string> names;
  for (const CsvRow& row : header_) {
    if (row.cells.size() > 1) names.insert(names.end(), row.cells.begin(), row.cells.end());
  }
  name.origin.fail(fmt::format("{} has no column \"{}\"{}{}", shown_name(), name.value,
                               suggestion_or_list(name.value, names), encoding_hint()));
}

}  // namespace sils::project
