#include "harness/requirements/import/sheet.hpp"

#include <algorithm>
#include <optional>

#include <fmt/format.h>

#include "bus/input/csv_table.hpp"
#include "harness/requirements/import/fields.hpp"
#include "harness/requirements/markdown_text.hpp"

namespace sils {
namespace {

struct Header {
  std::size_t row = 0;
  /// How many of the id and the text it names.
  int score = -1;

  [[nodiscard]] bool is_complete() const { return score == 2; }
};

std::vector<std::string> names_in(const SheetRow& row) {
  std::vector<std::string> names(row.rbegin()->first + 1);
  for (const auto& [column, cell] : row) names[column] = as_one_line(cell.text);
  return names;
}

/// The first row that names both columns. Failing that, the likeliest one, for the message.
Header find_header(const Sheet& sheet, const ImportOptions& options) {
  constexpr std::size_t kMostTitleRows = 200;
  Header best;
  std::size_t most_cells = 0;
  std::size_t tried = 0;
  for (const auto& [number, row] : sheet.rows) {
    const std::vector<std::string> names = names_in(row);
    const int score = (find_fields(names, Role::kId, options).empty() ? 0 : 1) +
                      (find_fields(names, Role::kText, options).empty() ? 0 : 1);
    if (std::pair(score, row.size()) > std::pair(best.score, most_cells)) {
      best = {number, score};
      most_cells = row.size();
    }
    if (best.is_complete() || ++tried == kMostTitleRows) break;
  }
  return best;
}

RecordTable table_below(const Sheet& sheet, std::size_t header, PassedOver& passed) {
  RecordTable table{{sheet.shown_name, header, ""}, "column", names_in(sheet.rows.at(header)), {}};
  const std::size_t named = table.names.size();
  for (const auto& [number, row] : sheet.rows) {
    ImportedRecord record{{sheet.shown_name, number, ""}, {}};
    if (number < header) passed.add("above the header", record.origin);
    if (number <= header) continue;
    for (const auto& [column, cell] : row) {
      if (column >= named && sheet.name.empty()) {
        record.origin.fail(
            "it has more cells than the header; put quotes around a cell that holds the "
            "separator, or give the column a name");
      }
      if (column >= table.names.size()) table.names.resize(column + 1);
      if (table.names[column].empty()) table.names[column] = fmt::format("column {}", column + 1);
      record.values[column] = cell.text;
    }
    table.records.push_back(std::move(record));
  }
  return table;
}

bool continues_above(const SheetRow& row, const Fields& columns) {
  return std::ranges::any_of(
      columns, [&](std::size_t column) { return row.contains(column) && row.at(column).continues_above; });
}

struct Columns {
  Fields id;
  Fields title;
  Fields text;
};

Columns choose_columns(const RecordTable& table, const ImportOptions& options) {
  Columns columns;
  columns.id = table.choose(Role::kId, options);
  if (columns.id.empty()) table.ask_for(Role::kId);
  columns.text = table.choose(Role::kText, options, columns.id);
  if (columns.text.empty()) table.ask_for(Role::kText);
  columns.title = table.choose(Role::kTitle, options, joined(columns.id, columns.text));
  return columns;
}

/// Joins the rows over which an id is merged.
std::vector<Requirement> read_rows(const Sheet& sheet, const RecordTable& table, const Columns& columns) {
  std::vector<Requirement> rows;
  for (const ImportedRecord& record : table.records) {
    const SheetRow& row = sheet.rows.at(record.origin.line);
    Requirement next{as_one_line(value_of(record, columns.id)), value_of(record, columns.title),
                     value_of(record, columns.text), record.origin};
    if (rows.empty() || !continues_above(row, columns.id)) {
      rows.push_back(std::move(next));
      continue;
    }
    if (!continues_above(row, columns.title)) append_line(rows.back().title, next.title);
    if (!continues_above(row, columns.text)) append_line(rows.back().text, next.text);
  }
  return rows;
}

void import_sheet(const Sheet& sheet, const ImportOptions& options, Import& result) {
  if (sheet.rows.empty()) Origin{sheet.shown_name, 0, ""}.fail("it is empty");
  PassedOver passed;
  const RecordTable table = table_below(sheet, find_header(sheet, options).row, passed);
  const Columns columns = choose_columns(table, options);
  for (Requirement& row : read_rows(sheet, table, columns)) {
    row.title = as_one_line(row.title);
    if (row.id == table.names[columns.id.front()]) {
      passed.add("repeating the header", row.origin);
    } else if (row.id.empty()) {
      passed.add(row.text.empty() ? "with no id and no text" : "with text but no id", row.origin,
                 !row.text.empty());
    } else if (row.title.empty() && row.text.empty()) {
      passed.add("with an id but no title or text", row.origin, true);
    } else {
      result.requirements.push_back(std::move(row));
    }
  }
  result.notes.push_back(table.describe_choice(columns.id, columns.title, columns.text));
  passed.report("row", result.notes);
}

std::vector<const Sheet*> choose_sheets(const std::vector<Sheet>& sheets, const Origin& file,
                                        const ImportOptions& options) {
  const bool is_named = !options.sheet.empty() && options.sheet != "*";
  std::vector<const Sheet*> chosen;
  std::vector<std::string> names;
  for (const Sheet& sheet : sheets) {
    if (is_named ? sheet.name != options.sheet : !find_header(sheet, options).is_complete()) continue;
    chosen.push_back(&sheet);
    names.push_back(sheet.name);
  }
  if (chosen.size() > 1 && options.sheet.empty()) {
    file.fail(fmt::format(R"(the sheets {} could each hold requirements; name one, or * for all, with )"
                          R"(--sheet NAME, or "sheet" in a target)",
                          quoted_list(names)));
  }
  if (!chosen.empty()) return chosen;
  if (is_named)
    file.fail(fmt::format(R"(no sheet "{}"; it has {})", options.sheet, quoted_list(names_of(sheets))));
  if (sheets.size() == 1) return {sheets.data()};
  file.fail(
      fmt::format("no sheet has columns for the id and the text; name them with --id and --text, or "
                  "see one's columns with --sheet NAME. The sheets are {}",
                  quoted_list(names_of(sheets))));
}

Sheet sheet_of(const CsvTable& table) {
  Sheet sheet{"", table.shown_name, {}};
  for (const CsvRow& row : table.rows) {
    for (std::size_t column = 0; column < row.cells.size(); ++column) {
      std::string text = tidy_text(row.cells[column]);
      if (!text.empty()) sheet.rows[row.line][column].text = std::move(text);
    }
  }
  return sheet;
}

}  // namespace

Sheet read_csv_sheet(const std::filesystem::path& file, const ImportOptions& options) {
  std::optional<Sheet> best;
  std::pair<int, std::size_t> best_fit;
  std::optional<std::string> refusal;
  for (const char separator : {',', ';', '\t'}) {
    try {
      Sheet sheet = sheet_of(read_csv_file(file, display_path(file), separator));
      const Header header = find_header(sheet, options);
      if (header.is_complete()) return sheet;
      const std::pair fit(header.score, sheet.rows.empty() ? 0 : sheet.rows.at(header.row).size());
      if (best && fit <= best_fit) continue;
      best = std::move(sheet);
      best_fit = fit;
    } catch (const InputError& error) {
      if (!refusal) refusal = error.what();
    }
  }
  if (refusal || !best) throw InputError(refusal.value_or(""));
  return *best;
}

Import import_sheets(const std::vector<Sheet>& sheets, const Origin& file, const ImportOptions& options) {
  Import result;
  const std::vector<const Sheet*> chosen = choose_sheets(sheets, file, options);
  for (const Sheet* sheet : chosen) import_sheet(*sheet, options, result);
  const bool is_named = !options.sheet.empty() && options.sheet != "*";
  for (const Sheet& sheet : sheets) {
    if (sheet.rows.empty() || std::ranges::count(chosen, &sheet) != 0) continue;
    result.notes.push_back(
        {fmt::format("{}: passed over this sheet of {} row{}, which {}", sheet.shown_name, sheet.rows.size(),
                     sheet.rows.size() == 1 ? "" : "s",
                     is_named ? "was not named" : "has no columns for the id and the text"),
         !is_named});
  }
  return result;
}

}  // namespace sils
