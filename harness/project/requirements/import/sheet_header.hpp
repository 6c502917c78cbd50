#pragma once

#include "harness/project/requirements/import/sheet.hpp"

/// These functions find the sheets and the rows in which requirements start.
namespace sils::project {

struct SheetHeader {
  std::size_t row = 0;
  /// The score is 1 for an id column plus 1 for a text column.
  int score = -1;
  bool has_text = false;

  [[nodiscard]] bool is_complete() const { return score == 2; }
};

std::vector<std::string> names_in(const SheetRow& row);

/// Returns the first row that names both columns. If there is none, returns the best row.
SheetHeader find_header(const Sheet& sheet, const ImportOptions& options);

std::vector<const Sheet*> choose_sheets(const std::vector<Sheet>& sheets, const Origin& file,
                                        const ImportOptions& options);

}  // namespace sils::project
