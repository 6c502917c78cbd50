#include <algorithm>

#include "harness/project/requirements/import/fields.hpp"
#include "harness/project/requirements/import/sheet.hpp"

namespace sils::project {
namespace {

class SheetCollector {
 public:
  explicit SheetCollector(std::string shown_name) : shown_name_(std::move(shown_name)) {}

  void read(SheetReader& reader, Sheet& sheet) {
    for (WorkbookRow row; reader.next(row);) {
      for (WorkbookCell& cell : row.cells) {
        const std::string text = tidy_text(cell.text);
        if (!text.empty()) sheet.rows[row.number][cell.column].text = count_against_limit(text);
        if (!cell.defect.empty())
          sheet.defects.push_back({row.number, cell.column, count_against_limit(std::move(cell.defect))});
      }
    }
    for (const MergedCells& range : reader.read_merged_cells()) merge_cells(range.first, range.last, sheet);
  }

 private:
  void merge_cells(CellPlace first, CellPlace last, Sheet& sheet) {
    const auto top = sheet.rows.find(first.row);
    if (top == sheet.rows.end() || !top->second.contains(first.column)) return;
    top->second[first.column].width = std::max(last.column, first.column) - first.column + 1;
    for (auto row = std::next(top); row != sheet.rows.end() && row->first <= last.row; ++row) {
      row->second[first.column] = {count_against_limit(top->second[first.column].text), true};
    }
  }

  /// With shared strings and merged cells, a small file can expand to any amount of text.
  std::string count_against_limit(std::string text) {
    constexpr std::size_t kMostBytes = std::size_t{256} << 20U;
    constexpr std::size_t kCellBytes = 96;
    used_bytes_ += text.size() + kCellBytes;
    if (used_bytes_ > kMostBytes)
      Origin{shown_name_, 0, ""}.fail("the cells of the workbook take more than the limit of 256 MiB");
    return text;
  }

  std::string shown_name_;
  std::size_t used_bytes_ = 0;
};

}  // namespace

std::vector<Sheet> read_sheets(const Workbook& book, const std::filesystem::path& file) {
  SheetCollector collector(display_path(file));
  std::vector<Sheet> sheets;
  for (const std::string& name : book.sheet_names()) {
    const std::unique_ptr<SheetReader> reader = book.read(sheets.size(), CellView::kShown);
    collector.read(*reader, sheets.emplace_back(Sheet{name, shown_sheet_name(file, name), {}, {}}));
  }
  return sheets;
}

}  // namespace sils::project
