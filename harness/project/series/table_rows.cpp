#include "harness/project/series/table_rows.hpp"

#include "bus/os/text_files.hpp"

namespace sils::project {
namespace {

void fill_row(const WorkbookRow& stored, CsvRow& row) {
  row.line = stored.number;
  row.cells.clear();
  for (const WorkbookCell& cell : stored.cells) {
    // A formula without a saved value must not count as an empty cell.
    const std::string_view text = cell.text.empty()
                                      ? "a formula with no saved value; open the workbook and save it again"
                                      : trim(cell.text);
    if (text.empty()) continue;
    if (row.cells.size() <= cell.column) row.cells.resize(cell.column + 1);
    row.cells[cell.column] = text;
  }
}

}  // namespace

TableRows open_csv_rows(const std::filesystem::path& file, const Encoding& encoding) {
  const std::string name = display_path(file);
  const auto open = [=] { return os::open_text_in_pieces(file, name, encoding, TextKind::kTable); };
  const char separator = find_csv_separator(open()());
  return {name, separator, [=]() -> NextRow {
            return [reader = CsvReader(open(), name, separator)](CsvRow& row) mutable {
              return reader.next(row);
            };
          }};
}

TableRows open_sheet_rows(const std::shared_ptr<const Workbook>& book, std::size_t sheet,
                          std::string shown_name) {
  return {std::move(shown_name), std::nullopt, [book, sheet]() -> NextRow {
            return [book, reader = std::shared_ptr(book->read(sheet, CellView::kStored)),
                    stored = WorkbookRow()](CsvRow& row) mutable {
              while (reader->next(stored)) {
                fill_row(stored, row);
                if (!row.cells.empty()) return true;
              }
              return false;
            };
          }};
}

}  // namespace sils::project
