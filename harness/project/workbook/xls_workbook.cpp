#include <fmt/format.h>
#include <freexl.h>

#include "bus/base/input_error.hpp"
#include "bus/base/text.hpp"
#include "bus/base/wire.hpp"
#include "bus/os/late_library.hpp"
#include "bus/os/text_files.hpp"
#include "harness/project/workbook/number_format.hpp"
#include "harness/project/workbook/workbook.hpp"

namespace sils::project {
namespace {

template <class Function>
Function* from_freexl(const char* name) {
  return reinterpret_cast<Function*>(os::find_in_library(SILS_FREEXL_NAME, name, "reads .xls files"));
}

/// The functions are found before the fork, so that a missing library has its own message.
struct FreeXl {
  decltype(freexl_open)* open = from_freexl<decltype(freexl_open)>("freexl_open");
  decltype(freexl_get_info)* info = from_freexl<decltype(freexl_get_info)>("freexl_get_info");
  decltype(freexl_get_worksheet_name)* name =
      from_freexl<decltype(freexl_get_worksheet_name)>("freexl_get_worksheet_name");
  decltype(freexl_select_active_worksheet)* select =
      from_freexl<decltype(freexl_select_active_worksheet)>("freexl_select_active_worksheet");
  decltype(freexl_worksheet_dimensions)* size =
      from_freexl<decltype(freexl_worksheet_dimensions)>("freexl_worksheet_dimensions");
  decltype(freexl_get_cell_value)* cell =
      from_freexl<decltype(freexl_get_cell_value)>("freexl_get_cell_value");
};

struct XlsSheet {
  std::string name;
  std::vector<WorkbookRow> rows;
};

void require_freexl_success(int status) {
  if (status != FREEXL_OK) throw InputError("FreeXL failed");
}

// NOLINTBEGIN(*-union-access): FreeXL returns a tagged union.
std::string text_of_xls_cell(const FreeXL_CellValue& cell) {
  if (cell.type == FREEXL_CELL_NULL) return {};
  if (cell.type == FREEXL_CELL_INT) return std::to_string(cell.value.int_value);
  if (cell.type == FREEXL_CELL_DOUBLE) return show_number(cell.value.double_value, "", false).text;
  return cell.value.text_value != nullptr ? cell.value.text_value : "";
}
// NOLINTEND(*-union-access)

std::vector<WorkbookRow> read_xls_rows(const FreeXl& library, const void* book, std::size_t& bytes_left) {
  unsigned row_count = 0;
  std::uint16_t column_count = 0;
  require_freexl_success(library.size(book, &row_count, &column_count));
  std::vector<WorkbookRow> rows;
  for (unsigned number = 0; number < row_count; ++number) {
    WorkbookRow row{number + std::size_t{1}, {}};
    for (std::uint16_t column = 0; column < column_count; ++column) {
      FreeXL_CellValue cell{};
      require_freexl_success(library.cell(book, number, column, &cell));
      std::string text = text_of_xls_cell(cell);
      if (text.size() > bytes_left) throw InputError("too much text");
      bytes_left -= text.size();
      if (!text.empty()) row.cells.push_back({column, std::move(text), ""});
    }
    if (!row.cells.empty()) rows.push_back(std::move(row));
  }
  return rows;
}

/// This runs in a fork, which also frees the workbook.
std::vector<XlsSheet> read_xls_sheets(const FreeXl& library, const std::filesystem::path& file) {
  std::size_t bytes_left = std::size_t{256} << 20U;
  const void* book = nullptr;
  require_freexl_success(library.open(file.c_str(), &book));
  unsigned protection = 0;
  unsigned count = 0;
  require_freexl_success(library.info(book, FREEXL_BIFF_PASSWORD, &protection));
  require_freexl_success(library.info(book, FREEXL_BIFF_SHEET_COUNT, &count));
  if (protection == FREEXL_BIFF_OBFUSCATED || count == 0 || count > UINT16_MAX)
    throw InputError("no readable sheet");
  std::vector<XlsSheet> sheets;
  for (unsigned index = 0; index < count; ++index) {
    const char* name = nullptr;
    require_freexl_success(library.name(book, static_cast<std::uint16_t>(index), &name));
    require_freexl_success(library.select(book, static_cast<std::uint16_t>(index)));
    sheets.push_back({name != nullptr ? printable(name) : "Sheet", read_xls_rows(library, book, bytes_left)});
  }
  return sheets;
}

class XlsSheetReader : public SheetReader {
 public:
  explicit XlsSheetReader(const XlsSheet& sheet) : sheet_(&sheet) {}

  bool next(WorkbookRow& row) override {
    if (next_row_ == sheet_->rows.size()) return false;
    row = sheet_->rows[next_row_++];
    return true;
  }

  std::vector<MergedCells> read_merged_cells() override { return {}; }

 private:
  const XlsSheet* sheet_;
  std::size_t next_row_ = 0;
};

class XlsWorkbook : public Workbook {
 public:
  explicit XlsWorkbook(std::vector<XlsSheet> sheets)
      : sheets_(std::move(sheets)), names_(names_of(sheets_)) {}

  [[nodiscard]] const std::vector<std::string>& sheet_names() const override { return names_; }

  [[nodiscard]] std::unique_ptr<SheetReader> read(std::size_t sheet, CellView /*view*/) const override {
    return std::make_unique<XlsSheetReader>(sheets_[sheet]);
  }

 private:
  std::vector<XlsSheet> sheets_;
  std::vector<std::string> names_;
};

}  // namespace

std::shared_ptr<const Workbook> open_xls(const std::filesystem::path& file) {
  constexpr unsigned kMostSeconds = 20;
  os::refuse_huge_file(file, display_path(file));
  const FreeXl library;
  const std::optional<std::string> bytes =
      os::run_in_fork([&] { return wire::encode(read_xls_sheets(library, file)); }, kMostSeconds);
  if (!bytes) {
    Origin{display_path(file), 0, ""}.fail(
        "the file cannot be read as an .xls workbook; it may be damaged or have a password. Save it as "
        ".xlsx, without a password");
  }
  return std::make_shared<const XlsWorkbook>(wire::decode<std::vector<XlsSheet>>(*bytes));
}

}  // namespace sils::project
