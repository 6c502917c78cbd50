#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

/// Excel workbooks, for requirements and for recorded signals. Every failure throws `InputError`.
namespace sils::project {

/// Columns count from 0, and rows from 1.
struct WorkbookCell {
  std::size_t column = 0;
  std::string text;
  /// Says why the saved content is not what its author intended, or is empty.
  std::string defect;
};

struct WorkbookRow {
  std::size_t number = 0;
  /// Cells without a text and without a defect are left out.
  std::vector<WorkbookCell> cells;
};

struct CellPlace {
  std::size_t row = 0;
  std::size_t column = 0;
};

struct MergedCells {
  CellPlace first;
  CellPlace last;
};

enum class CellView : std::uint8_t {
  /// Number formats and text styles are applied.
  kShown,
  /// A number has all its digits. A time is h:mm:ss with a fraction, and its hours include the date.
  kStored
};

class SheetReader {
 public:
  SheetReader() = default;
  SheetReader(const SheetReader&) = delete;
  SheetReader(SheetReader&&) = delete;
  SheetReader& operator=(const SheetReader&) = delete;
  SheetReader& operator=(SheetReader&&) = delete;
  virtual ~SheetReader() = default;

  /// Returns false at the end.
  virtual bool next(WorkbookRow& row) = 0;
  /// The file has these ranges after its last row.
  virtual std::vector<MergedCells> read_merged_cells() = 0;
};

/// A workbook must outlive its readers. Several threads may read at once.
class Workbook {
 public:
  Workbook() = default;
  Workbook(const Workbook&) = delete;
  Workbook(Workbook&&) = delete;
  Workbook& operator=(const Workbook&) = delete;
  Workbook& operator=(Workbook&&) = delete;
  virtual ~Workbook() = default;

  [[nodiscard]] virtual const std::vector<std::string>& sheet_names() const = 0;
  [[nodiscard]] virtual std::unique_ptr<SheetReader> read(std::size_t sheet, CellView view) const = 0;
};

/// Keeps the texts and the styles in memory, and streams the sheets.
std::shared_ptr<const Workbook> open_xlsx(const std::filesystem::path& file);
/// FreeXL gives no results of formulas, no merged cells and no formats, so both views are the same.
std::shared_ptr<const Workbook> open_xls(const std::filesystem::path& file);

/// Returns a name such as "spec.xlsx[Sheet1]".
std::string shown_sheet_name(const std::filesystem::path& file, const std::string& sheet);

}  // namespace sils::project
