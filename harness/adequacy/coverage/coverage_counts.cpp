#include "harness/adequacy/coverage/coverage_counts.hpp"

#include <fmt/format.h>

namespace sils::adequacy {

std::string Ratio::percent() const {
  if (total == 0) return "-";
  const std::size_t tenths = 1000 * covered / total;
  return fmt::format("{}.{}%", tenths / 10, tenths % 10);
}

CoverageTotals FileCounts::totals() const {
  CoverageTotals all;
  auto& [of_lines, of_branches, of_conditions] = all;
  for (const auto& [line, count] : lines) of_lines.add(count != 0);
  for (const auto& [place, branch] : branches) {
    of_branches.add(branch.times_true != 0);
    of_branches.add(branch.times_false != 0);
  }
  for (const auto& [place, conditions] : decisions) {
    for (const Condition& condition : conditions) of_conditions.add(condition.is_independence_shown);
  }
  for (const Gap& gap : gaps) {
    for (std::size_t kind = 0; gap.justification && kind < all.size(); ++kind)
      all.at(kind).justified += gap.size.at(kind);
  }
  return all;
}

CoverageTotals totals_of(const CoverageCounts& counts) {
  CoverageTotals sum;
  for (const auto& [file, in_file] : counts) {
    const CoverageTotals totals = in_file.totals();
    for (std::size_t kind = 0; kind < sum.size(); ++kind) {
      sum.at(kind).covered += totals.at(kind).covered;
      sum.at(kind).total += totals.at(kind).total;
      sum.at(kind).justified += totals.at(kind).justified;
    }
  }
  return sum;
}

}  // namespace sils::adequacy
