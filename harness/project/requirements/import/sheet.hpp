#pragma once

#include <map>

#include "harness/project/requirements/import/import.hpp"
#include "harness/project/workbook/workbook.hpp"

namespace sils::project {

struct SheetCell {
  std::string text;
  /// The text of a merged cell is repeated in each of its rows.
  bool continues_above = false;
  /// The cell is merged over this many columns. Only the first column has the text.
  std::size_t width = 1;
};

/// The key is the column. Empty cells are left out.
using SheetRow = std::map<std::size_t, SheetCell>;

/// The saved content of such a cell is not the text that its author intended.
struct DefectiveCell {
  std::size_t row = 0;
  std::size_t column = 0;
  std::string cause;
};

struct Sheet {
  /// The name is empty for a CSV file.
  std::string name;
  /// Messages show this name before the row number.
  std::string shown_name;
  /// The key is the row number. Empty rows are left out.
  std::map<std::size_t, SheetRow> rows;
  std::vector<DefectiveCell> defects;
};

/// Rates the most likely header: how many of the id and text columns it names, and how many cells it has.
std::pair<int, std::size_t> rate_header(const Sheet& sheet, const ImportOptions& options);

/// Sentences are full of commas and semicolons, so the separator is the one that gives a header.
Sheet read_csv_sheet(const std::filesystem::path& file, const ImportOptions& options);
std::vector<Sheet> read_sheets(const Workbook& book, const std::filesystem::path& file);

Import import_sheets(const std::vector<Sheet>& sheets, const Origin& file, const ImportOptions& options);

}  // namespace sils::project
