#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "bus/base/input_error.hpp"
#include "bus/base/number.hpp"
#include "bus/base/text.hpp"

namespace sils::inline base {

struct CsvRow {
  std::size_t line = 0;
  std::vector<std::string> cells;
};

/// A CSV file as spreadsheets save it: commas, semicolons or tabs, quoted or not.
struct CsvTable {
  std::string shown_name;
  char separator = ',';
  /// Empty rows are left out. Cells are trimmed.
  std::vector<CsvRow> rows;
};

/// Uses the first lines that start like a number, because titles, notes and footers may contain anything. The
/// comma is the last choice, because it may be a decimal mark.
char find_csv_separator(std::string_view text);

/// Gives the rows that `for_each_csv_row` gives, for a text that is too long to be in memory.
class CsvReader {
 public:
  /// `next_piece` returns whole lines, and an empty text at the end.
  CsvReader(std::function<std::string()> next_piece, std::string shown_name, char separator)
      : next_piece_(std::move(next_piece)), origin_{std::move(shown_name), 1, ""}, separator_(separator) {}

  /// Returns false at the end. Throws `InputError`.
  bool next(CsvRow& row);

 private:
  std::function<std::string()> next_piece_;
  Origin origin_;
  char separator_;
  std::string text_;
  std::size_t position_ = 0;
};

/// Calls `visit` for each row that is not empty, and keeps no row, so the text may have any size. Cells are
/// trimmed, and empty cells at the end of a row are left out. Throws `InputError`.
void for_each_csv_row(std::string_view content, const std::string& shown_name, char separator,
                      const std::function<void(CsvRow&)>& visit, std::size_t most_columns = SIZE_MAX);

/// Keeps all rows, so the size of the table is limited. If no separator is specified, it is detected from the
/// lines of numbers. Throws `InputError`.
CsvTable parse_csv(std::string content, const std::string& shown_name, std::optional<char> separator);

/// Returns nothing unless the text is a finite number with that decimal mark.
std::optional<Number> parse_decimal(std::string text, char decimal_mark);

}  // namespace sils::inline base
