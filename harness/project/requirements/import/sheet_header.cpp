#include "harness/project/requirements/import/sheet_header.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "harness/project/requirements/import/fields.hpp"

namespace sils::project {

std::vector<std::string> names_in(const SheetRow& row) {
  std::vector<std::string> names(row.rbegin()->first + 1);
  for (const auto& [column, cell] : row) names[column] = as_one_line(cell.text);
  return names;
}

SheetHeader find_header(const Sheet& sheet, const ImportOptions& options) {
  constexpr std::size_t kMostTitleRows = 200;
  SheetHeader best;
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

std::pair<int, std::size_t> rate_header(const Sheet& sheet, const ImportOptions& options) {
  const SheetHeader header = find_header(sheet, options);
  return {header.score, sheet.rows.empty() ? 0 : sheet.rows.at(header.row).size()};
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
    const SheetHeader header = find_header(sheet, options);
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

}  // namespace sils::project
