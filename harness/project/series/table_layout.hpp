#pragma once

#include <set>

#include "bus/base/number_style.hpp"
#include "harness/project/series/series_file.hpp"
#include "harness/project/series/table_rows.hpp"

namespace sils::project {

/// The table is not damaged, but it has no header above rows of numbers.
class NoHeaderAndData : public InputError {
 public:
  using InputError::InputError;
};

/// Where the points of one column are.
struct TableColumn {
  std::size_t time = 0;
  std::size_t value = 1;
  /// The times are written as hh:mm:ss.
  bool is_clock = false;
};

/// Finds the titles, the header, the times and the data of a table. Only the header stays in memory.
class TableLayout {
 public:
  TableLayout(TableRows rows, SeriesOptions options);

  [[nodiscard]] const std::string& shown_name() const { return rows_.shown_name; }
  [[nodiscard]] const SeriesOptions& options() const { return options_; }
  [[nodiscard]] const NumberStyle& style() const { return style_; }
  [[nodiscard]] std::size_t column_count() const { return column_count_; }
  [[nodiscard]] bool names_a_time() const;
  [[nodiscard]] std::optional<TimeAxis> suggest_time_axis() const;
  /// Starts at the first row below the header.
  [[nodiscard]] NextRow data() const;

  /// Returns the columns that are not times, each with its position in a row.
  [[nodiscard]] std::vector<std::pair<std::size_t, SeriesColumn>> value_columns() const;
  [[nodiscard]] std::set<std::size_t> columns_named(const std::string& name) const;
  [[nodiscard]] std::vector<TableColumn> locate(const std::vector<ColumnChoice>& choices) const;

  [[noreturn]] void fail(const CsvRow& row, std::string_view cause) const;
  [[noreturn]] void fail_cell(const CsvRow& row, std::size_t column, std::string_view what) const;
  [[noreturn]] void fail_value(const CsvRow& row, std::size_t column) const;

 private:
  [[nodiscard]] std::string describe_bad_cell(const CsvRow& row, std::size_t column,
                                              std::string_view what) const;
  [[nodiscard]] NextRow all_rows() const;
  [[nodiscard]] std::size_t count_empty_columns() const;
  [[nodiscard]] std::size_t find_first_number_column() const;
  void read_header();
  [[nodiscard]] TableColumn place_of(const ColumnChoice& choice, std::optional<std::size_t> position) const;
  void reject_data_in_header() const;
  [[nodiscard]] const CsvRow* row_naming_time(std::size_t column) const;
  [[nodiscard]] const CsvRow& row_of_names(std::size_t time_column) const;
  [[nodiscard]] std::size_t find_time_column() const;
  void reject_nearer_time_column(const TableColumn& place) const;
  [[nodiscard]] bool only_rises(std::size_t column) const;
  [[nodiscard]] bool starts_with_text(std::size_t column) const;
  void reject_other_clock(std::size_t time_column) const;
  void require_seconds(std::size_t time_column) const;
  [[nodiscard]] std::string encoding_hint() const;
  [[nodiscard]] std::size_t find_column(const Given<std::string>& name, std::size_t before = 0) const;

  TableRows rows_;
  SeriesOptions options_;
  /// Empty first columns occur when a sheet starts in column B.
  std::size_t empty_columns_ = 0;
  std::size_t first_number_column_ = 0;
  std::vector<CsvRow> header_;
  /// These are the first rows of the data.
  std::vector<CsvRow> sample_;
  NumberStyle style_;
  std::size_t column_count_ = 0;
};

}  // namespace sils::project
