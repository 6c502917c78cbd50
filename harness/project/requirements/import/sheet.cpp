#include "harness/project/requirements/import/sheet.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "bus/base/text.hpp"
#include "harness/project/requirements/import/fields.hpp"
#include "harness/project/requirements/import/made_ids.hpp"
#include "harness/project/requirements/markdown/markdown_text.hpp"

namespace sils::project {
namespace {

struct Header {
  std::size_t row = 0;
  /// The score is 1 for an id column plus 1 for a text column.
  int score = -1;
  bool has_text = false;

  [[nodiscard]] bool is_complete() const { return score == 2; }
};

std::vector<std::string> names_in(const SheetRow& row) {
  std::vector<std::string> names(row.rbegin()->first + 1);
  for (const auto& [column, cell] : row) names[column] = as_one_line(cell.text);
  return names;
}

/// Returns the first row that names both columns. If there is none, returns the best row for the message.
Header find_header(const Sheet& sheet, const ImportOptions& options) {
  constexpr std::size_t kMostTitleRows = 200;
  Header best;
  std::size_t most_cells = 0;
  std::size_t tried = 0;
  for (const auto& [number, row] : sheet.rows) {
    const std::vector<std::string> names = names_in(row);
    const bool has_text = !find_fields(names, Role::kText, options).empty();
    const int score = (find_fields(names, Role::kId, options).empty() ? 0 : 1) + (has_text ? 1 : 0);
    if (std::pair(score, row.size()) > std::pair(best.score, most_cells)) {
      best = {number, score, has_text};
      most_cells = row.size();
    }
    if (best.is_complete() || ++tried == kMostTitleRows) break;
  }
  return best;
}

RecordTable table_below(const Sheet& sheet, std::size_t header, SkippedRecords& skipped) {
  RecordTable table{{sheet.shown_name, header, ""}, "column", names_in(sheet.rows.at(header)), {}};
  const std::size_t named = table.names.size();
  for (const auto& [number, row] : sheet.rows) {
    ImportedRecord record{{sheet.shown_name, number, ""}, {}};
    if (number < header) skipped.add("above the header", record.origin);
    if (number <= header) continue;
    for (const auto& [column, cell] : row) {
      if (column >= named && sheet.name.empty()) {
        record.origin.fail(
            "this row has more cells than the header; put quotes around a cell that contains the separator, "
            "or give the column a name");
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

  [[nodiscard]] Fields all() const { return joined(joined(id, title), text); }
};

Columns choose_columns(const RecordTable& table, const ImportOptions& options) {
  Columns columns;
  if (options.id_prefix.empty()) columns.id = table.choose(Role::kId, options);
  // A template can have a column for ids that nobody has filled in.
  const auto is_unfilled = [&](std::size_t field) {
    return std::ranges::none_of(table.records, [&](const ImportedRecord& record) {
      return record.values.contains(field) && as_one_line(record.values.at(field)) != table.names[field];
    });
  };
  if (options.id.empty() && !table.records.empty()) std::erase_if(columns.id, is_unfilled);
  if (columns.id.empty() && options.id_prefix.empty()) {
    const Fields text = find_fields(table.names, Role::kText, options);
    if (!text.empty() && std::ranges::any_of(table.unused(text),
                                             [&](std::size_t field) { return looks_like_ids(table, field); }))
      table.fail_asking_for(Role::kId);
  }
  columns.text = table.choose_text(options, columns.id);
  if (columns.text.empty()) table.fail_asking_for(Role::kText);
  columns.title = table.choose(Role::kTitle, options, joined(columns.id, columns.text));
  return columns;
}

/// Adds the columns that have content below a merged header cell.
Columns add_merged_columns(const Columns& named, const SheetRow& header, const RecordTable& table) {
  const Fields rest = table.unused(named.all());
  const auto below = [&](const Fields& columns) {
    Fields wide;
    for (const std::size_t first : columns) {
      const std::size_t end = first + (header.contains(first) ? header.at(first).width : 1);
      wide.push_back(first);
      wide.insert(wide.end(), std::ranges::upper_bound(rest, first), std::ranges::lower_bound(rest, end));
    }
    return wide;
  };
  return {below(named.id), below(named.title), below(named.text)};
}

/// If a repeated header has moved its columns, the rows below it would be read from the wrong columns.
void reject_moved_header(const SheetRow& row, const SheetRow& header, const Columns& named,
                         const Origin& origin) {
  const auto find_in = [](const SheetRow& cells, const std::string& text) {
    return std::ranges::find_if(cells, [&](const auto& cell) { return cell.second.text == text; });
  };
  const auto repeats = [&](std::size_t column) {
    return header.contains(column) && find_in(row, header.at(column).text) != row.end();
  };
  const Fields& key = named.id.empty() ? named.text : named.id;
  const auto id = row.find(key.front());
  if (!repeats(key.front()) || !repeats(named.text.front()) || continues_above(row, key) ||
      (id != row.end() && find_in(header, id->second.text) == header.end()))
    return;
  for (const std::size_t column : named.all()) {
    const auto cell = row.find(column);
    if (!repeats(column) || (cell != row.end() && cell->second.text == header.at(column).text &&
                             cell->second.width == header.at(column).width))
      continue;
    origin.fail(
        fmt::format(R"(this row repeats the header with "{}" in other columns; give every table the same )"
                    "columns, or a sheet of its own",
                    as_one_line(header.at(column).text)));
  }
}

/// Appends one line for each cell. A continuation row does not repeat the cells that are merged from above.
void append_cells(std::string& text, const SheetRow& row, const Fields& columns, bool is_continuation,
                  const RecordTable* labels = nullptr) {
  for (const std::size_t column : columns) {
    const auto cell = row.find(column);
    if (cell != row.end() && !(is_continuation && cell->second.continues_above))
      append_line(text, labels != nullptr ? labels->labelled(column, cell->second.text) : cell->second.text);
  }
}

/// Joins the rows over which an id is merged, or the first text if there are no ids.
std::vector<Requirement> read_rows(const Sheet& sheet, const RecordTable& table, const Columns& columns,
                                   const ImportOptions& options) {
  const Fields key = columns.id.empty() ? Fields{columns.text.front()} : columns.id;
  std::vector<Requirement> rows;
  for (const ImportedRecord& record : table.records) {
    const SheetRow& row = sheet.rows.at(record.origin.line);
    std::string id;
    append_cells(id, row, columns.id, false);
    id = as_one_line(id);
    const bool is_continuation = !rows.empty() && continues_above(row, key) && id == rows.back().id;
    if (!is_continuation) rows.push_back({id, "", "", record.origin});
    append_cells(rows.back().title, row, columns.title, is_continuation);
    append_cells(rows.back().text, row, columns.text, is_continuation,
                 options.text.size() > 1 ? &table : nullptr);
  }
  return rows;
}

void warn_of_defective_cells(const Sheet& sheet, std::size_t header_row, const Columns& named,
                             Import& result) {
  const SheetRow& header = sheet.rows.at(header_row);
  for (const DefectiveCell& defect : sheet.defects) {
    const auto after = header.upper_bound(defect.column);
    if (defect.row <= header_row || after == header.begin()) continue;
    const auto& [first, name] = *std::prev(after);
    if (defect.column >= first + name.width || std::ranges::count(named.all(), first) == 0) continue;
    result.notes.push_back({Origin{sheet.shown_name, defect.row, ""}.message(fmt::format(
                                R"(the cell under "{}" {})", as_one_line(name.text), defect.cause)),
                            true});
  }
}

/// Returns true if nothing but white space is outside the marks of `TextStyle`.
bool is_struck_out(std::string_view text) {
  if (!contains(text, "~~")) return false;
  for (std::size_t open = text.find("~~"); open != std::string_view::npos; open = text.find("~~")) {
    const std::size_t close = text.find("~~", open + 2);
    if (close == std::string_view::npos || !trim(text.substr(0, open)).empty()) return false;
    text.remove_prefix(close + 2);
  }
  return trim(text).empty();
}

bool accept_row(const Requirement& row, const Sheet& sheet, const std::string& id_heading,
                SkippedRecords& skipped) {
  if (row.id == id_heading) {
    skipped.add("repeating the header", row.origin);
  } else if (!sheet.name.empty() && is_struck_out(row.id) && (row.text.empty() || is_struck_out(row.text))) {
    skipped.add("with a struck-out id and text", row.origin, true);
  } else if (!sheet.name.empty() && is_struck_out(row.id)) {
    row.origin.fail("the id is struck out, but the text is not; strike out both, or neither");
  } else if (row.id.empty()) {
    skipped.add(row.text.empty() ? "with no id and no text" : "with text but no id", row.origin,
                !row.text.empty());
  } else if (row.title.empty() && row.text.empty()) {
    skipped.add("with an id but no title or text", row.origin, true);
  } else {
    return true;
  }
  return false;
}

bool accept_row_without_id(const Requirement& row, const Sheet& sheet, const RecordTable& table,
                           const Columns& columns, SkippedRecords& skipped) {
  std::string first_text;
  append_cells(first_text, sheet.rows.at(row.origin.line), {columns.text.front()}, false);
  if (as_one_line(first_text) == table.names[columns.text.front()]) {
    skipped.add("repeating the header", row.origin);
  } else if (!sheet.name.empty() && is_struck_out(first_text)) {
    skipped.add("with a struck-out text", row.origin, true);
  } else if (row.text.empty()) {
    skipped.add(row.title.empty() ? "with no text" : "with a title but no text", row.origin,
                !row.title.empty());
  } else {
    return true;
  }
  return false;
}

/// A list can have no header. The options then name its columns by their letters.
Sheet with_letters_as_header(Sheet sheet) {
  for (char letter = 'A'; letter <= 'Z'; ++letter)
    sheet.rows[0][static_cast<std::size_t>(letter - 'A')].text = letter;
  return sheet;
}

bool names_a_letter(const ImportOptions& options) {
  return !options.text.empty() && options.text.front().size() == 1 &&
         std::isupper(static_cast<unsigned char>(options.text.front().front())) != 0;
}

void import_sheet(const Sheet& sheet, const ImportOptions& options, Import& result) {
  if (sheet.rows.empty()) Origin{sheet.shown_name, 0, ""}.fail("the table is empty");
  SkippedRecords skipped;
  const RecordTable table = table_below(sheet, find_header(sheet, options).row, skipped);
  const SheetRow& header = sheet.rows.at(table.origin.line);
  const Columns named = choose_columns(table, options);
  for (const ImportedRecord& record : table.records)
    reject_moved_header(sheet.rows.at(record.origin.line), header, named, record.origin);
  const Columns columns = add_merged_columns(named, header, table);
  for (Requirement& row : read_rows(sheet, table, columns, options)) {
    row.title = as_one_line(row.title);
    if (columns.id.empty() ? accept_row_without_id(row, sheet, table, columns, skipped)
                           : accept_row(row, sheet, table.names[columns.id.front()], skipped))
      result.requirements.push_back(std::move(row));
  }
  result.notes.push_back(table.describe_choice(columns.id, columns.title, columns.text));
  skipped.report("row", result.notes);
  warn_of_defective_cells(sheet, table.origin.line, named, result);
}

std::vector<const Sheet*> choose_sheets(const std::vector<Sheet>& sheets, const Origin& file,
                                        const ImportOptions& options) {
  const bool is_named = !options.sheet.empty() && options.sheet != "*";
  std::vector<const Sheet*> chosen;
  std::vector<std::string> names;
  // A sheet with ids goes before sheets without ids, such as a history of changes.
  const bool needs_ids = options.id_prefix.empty() && std::ranges::any_of(sheets, [&](const Sheet& sheet) {
                           return find_header(sheet, options).is_complete();
                         });
  for (const Sheet& sheet : sheets) {
    const Header header = find_header(sheet, options);
    if (is_named ? sheet.name != options.sheet : !header.has_text || (needs_ids && !header.is_complete()))
      continue;
    chosen.push_back(&sheet);
    names.push_back(sheet.name);
  }
  if (chosen.size() > 1 && options.sheet.empty()) {
    file.fail(fmt::format(R"(the sheets {} could each contain requirements; choose a sheet (* for all) with )"
                          R"(--sheet NAME, or with "sheet" in the target file)",
                          quoted_list(names)));
  }
  if (!chosen.empty()) return chosen;
  if (is_named) {
    file.fail(
        fmt::format(R"(no sheet "{}"; the workbook has {})", options.sheet, quoted_list(names_of(sheets))));
  }
  if (sheets.size() == 1) return {sheets.data()};
  file.fail(
      fmt::format("no sheet has a column for the text; specify the columns with --id and --text, "
                  "or list the columns of a sheet with --sheet NAME. The sheets are {}",
                  quoted_list(names_of(sheets))));
}

}  // namespace

std::pair<int, std::size_t> rate_header(const Sheet& sheet, const ImportOptions& options) {
  const Header header = find_header(sheet, options);
  return {header.score, sheet.rows.empty() ? 0 : sheet.rows.at(header.row).size()};
}

Import import_sheets(const std::vector<Sheet>& sheets, const Origin& file, const ImportOptions& options) {
  Import result;
  const std::vector<const Sheet*> chosen = choose_sheets(sheets, file, options);
  for (const Sheet* sheet : chosen) {
    const bool has_no_header =
        names_a_letter(options) && !sheet->rows.empty() && !find_header(*sheet, options).has_text;
    import_sheet(has_no_header ? with_letters_as_header(*sheet) : *sheet, options, result);
  }
  make_ids(result, file, options);
  const bool is_named = !options.sheet.empty() && options.sheet != "*";
  for (const Sheet& sheet : sheets) {
    if (sheet.rows.empty() || std::ranges::count(chosen, &sheet) != 0) continue;
    result.notes.push_back(
        {fmt::format("{}: skipped this sheet of {} row{}, which {}", sheet.shown_name, sheet.rows.size(),
                     sheet.rows.size() == 1 ? "" : "s",
                     is_named ? "was not selected" : "has no columns for the id and the text"),
         !is_named});
  }
  return result;
}

}  // namespace sils::project
