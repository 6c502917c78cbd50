#include "harness/project/series/column_heading.hpp"

#include <boost/algorithm/string/predicate.hpp>

#include "bus/base/text.hpp"

namespace sils::project {

SeriesColumn split_column_heading(const std::string& heading) {
  using Brackets = std::pair<std::string_view, std::string_view>;
  for (const auto& [opening, closing] : {Brackets{"[", "]"}, {"(", ")"}, {"［", "］"}, {"（", "）"}}) {
    const std::size_t open = heading.find(opening, heading.ends_with(']') ? heading.rfind('[') : 0);
    if (open == std::string::npos || !heading.ends_with(closing)) continue;
    const std::size_t start = open + opening.size();
    const std::string unit = heading.substr(start, heading.size() - closing.size() - start);
    const bool is_index = open != 0 && heading[open - 1] != ' ' && !unit.empty() &&
                          unit.find_first_not_of("0123456789,") == std::string::npos;
    if (!is_index) return {std::string(trim(heading.substr(0, open))), std::string(trim(unit))};
  }
  return {heading, ""};
}

bool names_column(const std::string& name, const SeriesColumn& column) {
  const SeriesColumn parts = split_column_heading(name);
  return boost::algorithm::iequals(name, column.name) ||
         (boost::algorithm::iequals(parts.name, column.name) && parts.unit == column.unit);
}

std::optional<std::pair<std::string, std::string>> read_column_property(const std::string& cell) {
  constexpr std::string_view kLabels =
      " Type Enum Alias Fixdt Bus Unit Units Interp Sync Name Source BlockPath PortIndex AbsTol RelTol "
      "TimeTol LeadingTol LaggingTol ";
  const std::size_t colon = cell.find(':');
  const std::string label = cell.substr(0, colon);
  if (colon == std::string::npos || contains(label, " ") || !is_in_list(label, kLabels)) return std::nullopt;
  return std::pair(label == "Units" ? "Unit" : label, std::string(trim(cell.substr(colon + 1))));
}

}  // namespace sils::project
