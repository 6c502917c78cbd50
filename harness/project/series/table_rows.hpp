#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "bus/base/csv_table.hpp"
#include "bus/base/encoding.hpp"
#include "harness/project/workbook/workbook.hpp"

namespace sils::project {

/// Returns an empty text beyond the end of the row.
inline const std::string& cell_at(const CsvRow& row, std::size_t column) {
  static const std::string empty;
  return column < row.cells.size() ? row.cells[column] : empty;
}

/// Fills in the next row that is not empty, and returns false at the end. Throws `InputError`.
using NextRow = std::function<bool(CsvRow&)>;

/// A CSV file or a sheet, which can be read from its start many times, also by several threads.
struct TableRows {
  std::string shown_name;
  /// A sheet has no separator, and its numbers always have a decimal point.
  std::optional<char> separator;
  std::function<NextRow()> start;
};

TableRows open_csv_rows(const std::filesystem::path& file, const Encoding& encoding);
TableRows open_sheet_rows(const std::shared_ptr<const Workbook>& book, std::size_t sheet,
                          std::string shown_name);

}  // namespace sils::project
