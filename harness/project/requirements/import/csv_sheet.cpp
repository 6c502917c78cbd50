#include <algorithm>
#include <charconv>
#include <optional>

#include "bus/base/csv_table.hpp"
#include "bus/os/text_files.hpp"
#include "harness/project/requirements/import/fields.hpp"
#include "harness/project/requirements/import/sheet.hpp"

namespace sils::project {
namespace {

Sheet sheet_of(const CsvTable& table) {
  Sheet sheet{"", table.shown_name, {}, {}};
  for (const CsvRow& row : table.rows) {
    for (std::size_t column = 0; column < row.cells.size(); ++column) {
      std::string text = tidy_text(row.cells[column]);
      if (!text.empty()) sheet.rows[row.line][column].text = std::move(text);
    }
  }
  return sheet;
}

bool has_columns(const Sheet& sheet) {
  const auto split = std::ranges::count_if(sheet.rows, [](const auto& row) { return row.second.size() > 1; });
  return split * 2 > std::ssize(sheet.rows);
}

/// The message has the form "FILE:LINE: cause".
std::size_t line_of(std::string_view message, const std::string& shown_name) {
  message.remove_prefix(std::min(shown_name.size() + 1, message.size()));
  std::size_t line = 0;
  std::from_chars(message.begin(), message.end(), line);
  return line;
}

}  // namespace

Sheet read_csv_sheet(const std::filesystem::path& file, const ImportOptions& options) {
  const std::string text = read_source_text(file, options.encoding);
  const std::string name = display_path(file);
  std::optional<Sheet> best;
  std::pair<int, std::size_t> best_fit;
  // A wrong separator fails at the first quoted cell, so the error on the latest line is the real error.
  std::string latest_error;
  for (const char separator : {',', ';', '\t'}) {
    try {
      Sheet sheet = sheet_of(parse_csv(text, name, separator));
      const auto fit = rate_header(sheet, options);
      if (fit.first == 2) return sheet;
      if (best && fit <= best_fit) continue;
      best = std::move(sheet);
      best_fit = fit;
    } catch (const InputError& error) {
      if (latest_error.empty() || line_of(error.what(), name) > line_of(latest_error, name))
        latest_error = error.what();
    }
  }
  if (!best || (!latest_error.empty() && !has_columns(*best))) throw InputError(latest_error);
  return *best;
}

}  // namespace sils::project
