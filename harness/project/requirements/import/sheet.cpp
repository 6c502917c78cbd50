#include "harness/project/requirements/import/sheet.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "bus/base/text.hpp"
#include "harness/project/requirements/import/fields.hpp"
#include "harness/project/requirements/import/made_ids.hpp"
#include "harness/project/requirements/import/sheet_header.hpp"
#include "harness/project/requirements/markdown/markdown_text.hpp"

namespace sils::project {
namespace {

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
  // A template can have a column for ids that nobody has filled in. Among all sheets, that is a mistake to
  // report.
  const auto is_unfilled = [&](std::size_t field) {
    return std::ranges::none_of(table.records, [&](const ImportedRecord& record) {
      return record.values.contains(field) && as_one_line(record.values.at(field)) != table.names[field];
    });
  };
  if (options.id.empty() && options.sheet != "*" && !table.records.empty())
    std::erase_if(columns.id, is_unfilled);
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

}  // namespace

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
