// These members of TableLayout find the column with the time, and its unit.
#include <boost/algorithm/string/predicate.hpp>
#include <fmt/format.h>

#include "bus/base/text.hpp"
#include "harness/project/series/column_heading.hpp"
#include "harness/project/series/point_rules.hpp"
#include "harness/project/series/table_layout.hpp"
#include "harness/project/series/time_heading.hpp"

namespace sils::project {

bool TableLayout::names_a_time() const {
  if (options_.time_column) return !columns_named(options_.time_column->value).empty();
  for (std::size_t column = 0; column < column_count_; ++column) {
    if (row_naming_time(column) != nullptr) return true;
  }
  return false;
}

std::optional<TimeAxis> TableLayout::suggest_time_axis() const {
  std::optional<TimeAxis> found;
  for (std::size_t column = 0; column < column_count_; ++column) {
    if (row_naming_time(column) == nullptr) continue;
    TimeAxis axis{cell_at(row_of_names(column), column), std::nullopt};
    if (!read_time_heading(axis.heading).names_time || !only_rises(column)) continue;
    for (const CsvRow& row : header_) {
      if (const auto scale = scale_in_time_heading(cell_at(row, column))) axis.scale = scale;
    }
    if (found && (found->heading != axis.heading || found->scale != axis.scale)) return std::nullopt;
    found = std::move(axis);
  }
  return found;
}

/// Returns the lowest row of the header that has a word for time in that column, or null.
const CsvRow* TableLayout::row_naming_time(std::size_t column) const {
  const CsvRow* found = nullptr;
  for (const CsvRow& row : header_) {
    if (row.cells.size() > std::max<std::size_t>(column, 1) &&
        read_time_heading(row.cells[column]).names_time && !read_column_property(row.cells[column]))
      found = &row;
  }
  return found;
}

/// The time is the first column with numbers, but only if the header says so.
std::size_t TableLayout::find_time_column() const {
  const std::string advice = advise_to_name("time_column", options_.source);
  const std::size_t first = first_number_column_;
  const CsvRow* own = row_naming_time(first);
  if (own != nullptr && !read_time_heading(own->cells[first]).is_only_a_letter) return first;
  for (std::size_t column = first + 1; column < column_count_; ++column) {
    const CsvRow* other = row_naming_time(column);
    if (other == nullptr) continue;
    // Beside "t", a heading such as "T" or "on time [ms]" is more likely a value.
    const TimeHeading heading = read_time_heading(other->cells[column]);
    if (own != nullptr && (heading.is_only_a_letter || heading.has_unknown_word || heading.names_other_unit))
      continue;
    fail(*other,
         fmt::format(R"(the time could be the first column or "{}"; {})", other->cells[column], advice));
  }
  if (own != nullptr || parse_clock_time(sample_.front().cells[first])) return first;
  fail(header_.back(),
       fmt::format("no heading says which column is the time; {}{}", advice, encoding_hint()));
}

/// A measurement tool can give each channel a time column of its own.
void TableLayout::reject_nearer_time_column(const TableColumn& place) const {
  for (std::size_t column = place.value; column-- > place.time + 1;) {
    const CsvRow* row = row_naming_time(column);
    if (row == nullptr || !only_rises(column)) continue;
    fail(*row, fmt::format(R"(the time could be column {} or column {}, "{}"; {})", place.time + 1,
                           column + 1, row->cells[column], advise_to_name("time_column", options_.source)));
  }
}

bool TableLayout::only_rises(std::size_t column) const {
  std::optional<Number> last;
  bool has_risen = false;
  CsvRow row;
  for (const NextRow next = data(); next(row);) {
    const std::string& cell = cell_at(row, column);
    const auto time = contains(cell, ":") ? parse_clock_time(cell) : style_.read(cell);
    if (!time) continue;
    if (last && *time < *last) return false;
    has_risen = has_risen || (last && *time > *last);
    last = time;
  }
  return has_risen;
}

void TableLayout::reject_other_clock(std::size_t time_column) const {
  for (const CsvRow& row : header_) {
    if (boost::icontains(cell_at(row, time_column), ":ms") ||
        boost::icontains(cell_at(row, time_column), ":f"))
      fail(row, "a time must be hh:mm:ss, with a point or a comma before a fraction");
  }
}

/// A row of units may follow the row of names, and titles may come before it.
void TableLayout::require_seconds(std::size_t time_column) const {
  bool is_below_name = false;
  for (const CsvRow& row : header_) {
    const bool is_title = row.cells.size() == 1;
    if (!is_title && row.cells.size() <= time_column) continue;
    const std::string& cell = row.cells[is_title ? 0 : time_column];
    if (const auto property = read_column_property(cell); property && property->first != "Unit") continue;
    const TimeHeading heading = read_time_heading(cell);
    if (is_title && !heading.names_time) continue;
    const bool is_uncertain = !is_title && heading.has_unknown_word &&
                              (is_below_name || (heading.names_time && !options_.time_column));
    is_below_name = is_below_name || (heading.names_time && !is_title);
    if (!heading.names_other_unit && !is_uncertain) continue;
    fail(row,
         fmt::format(R"(the times could be seconds, or as "{}" says; {}: 1 for seconds, or 0.001 for ms)",
                     cell, advise_to_give("time_scale", options_.source)));
  }
}

}  // namespace sils::project
