#pragma once

#include <atomic>
#include <optional>

#include "bus/xml/xml_file.hpp"
#include "harness/project/workbook/number_format.hpp"
#include "harness/project/workbook/text_style.hpp"
#include "harness/project/workbook/workbook.hpp"

namespace sils::project {

/// Turns the XML of a workbook's rows into text.
class XlsxCells {
 public:
  void read_book(pugi::xml_node root);
  void read_styles(pugi::xml_node root);
  void read_strings(std::unique_ptr<const XmlFile> file);

  /// `origin` has the number of the row before, and gets the number of this row.
  void read_row(pugi::xml_node element, CellView view, Origin& origin, WorkbookRow& row) const;

 private:
  struct CellStyle {
    TextStyle text;
    std::string number_format;
    NumberMeaning meaning = NumberMeaning::kNumber;
  };

  [[nodiscard]] std::string cell_text(pugi::xml_node cell, CellView view, const Origin& origin,
                                      std::string& defect) const;
  void doubt_formula(pugi::xml_node cell, CellView view, const Origin& origin, WorkbookCell& read) const;
  [[nodiscard]] std::string stored_number(const std::string& value, const CellStyle& style) const;

  std::unique_ptr<const XmlFile> strings_file_;
  std::vector<pugi::xml_node> strings_;
  std::vector<CellStyle> styles_;
  bool counts_from_1904_ = false;
  /// The program that wrote the workbook asks Excel to calculate all formulas.
  bool is_uncalculated_ = false;
  mutable std::atomic_flag has_warned_;
};

/// Replaces the escapes of a workbook's strings, such as _x000D_.
std::string unescape_xlsx(const std::string& text);
/// Reads a cell name such as "B7".
CellPlace read_cell_place(std::string_view name, const Origin& origin);

}  // namespace sils::project
