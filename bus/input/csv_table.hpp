#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "bus/input/text_file.hpp"
#include "bus/value.hpp"

namespace sils {

struct CsvRow {
  std::size_t line = 0;
  std::vector<std::string> cells;
};

/// A CSV file as spreadsheets save it: commas, semicolons or tabs, quoted or not.
struct CsvTable {
  std::string shown_name;
  char separator = ',';
  /// Without the rows that are empty. Cells are trimmed.
  std::vector<CsvRow> rows;
};

/// Without a separator, it is judged by the lines of numbers.
CsvTable read_csv_file(const std::filesystem::path& file, const std::string& shown_name,
                       std::optional<char> separator = std::nullopt,
                       LegacyEncoding legacy = LegacyEncoding::kShiftJis);

/// A finite number written with that decimal mark, or nothing.
std::optional<Number> parse_decimal(std::string text, char decimal_mark);

}  // namespace sils
