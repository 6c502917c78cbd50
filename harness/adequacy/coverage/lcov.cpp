#include <algorithm>
#include <cctype>
#include <set>

#include <fmt/format.h>

#include "bus/base/text.hpp"
#include "harness/adequacy/coverage/coverage_counts.hpp"

namespace sils::adequacy {
namespace {

std::string function_records(const FileCounts& counts) {
  std::string places;
  std::string calls;
  Ratio called;
  for (const auto& [name, function] : counts.functions) {
    places += fmt::format("FN:{},{}\n", function.line, name);
    calls += fmt::format("FNDA:{},{}\n", function.calls, name);
    called.add(function.calls != 0);
  }
  return fmt::format("{}{}FNF:{}\nFNH:{}\n", places, calls, called.total, called.covered);
}

/// LCOV 2 requires that a line has run if and only if one of its branches was tested. That is not so for a
/// label that was never reached, so such a branch is listed at the nearest earlier line where it fits.
std::size_t line_for_lcov(std::size_t line, bool was_tested, const FileCounts& counts,
                          const std::set<std::size_t>& tested_lines) {
  const auto fits = [&](const auto& entry) {
    return was_tested ? entry.second != 0 : entry.second == 0 || tested_lines.contains(entry.first);
  };
  const auto found =
      std::find_if(std::make_reverse_iterator(counts.lines.upper_bound(line)), counts.lines.rend(), fits);
  if (found != counts.lines.rend()) return found->first;
  const auto later = std::ranges::find_if(counts.lines, fits);
  return later != counts.lines.end() ? later->first : line;
}

std::string branch_records(const FileCounts& counts) {
  std::set<std::size_t> tested_lines;
  for (const auto& [place, branch] : counts.branches) {
    if (branch.times_true + branch.times_false != 0)
      tested_lines.insert(line_for_lcov(place.front(), true, counts, {}));
  }
  std::string text;
  std::map<std::size_t, unsigned> blocks_in_line;
  for (const auto& [place, branch] : counts.branches) {
    const bool was_tested = branch.times_true + branch.times_false != 0;
    const auto taken = [&](std::uint64_t times) { return was_tested ? std::to_string(times) : "-"; };
    const std::size_t line = line_for_lcov(place.front(), was_tested, counts, tested_lines);
    text += fmt::format("BRDA:{0},{1},0,{2}\nBRDA:{0},{1},1,{3}\n", line, blocks_in_line[line]++,
                        taken(branch.times_true), taken(branch.times_false));
  }
  return text;
}

/// LCOV identifies a decision only by its line and size, so the decisions of one line are joined. LCOV counts
/// each condition once for true and once for false; a pair of runs from clang covers both.
std::string condition_records(const FileCounts& counts) {
  std::map<std::size_t, std::vector<FileCounts::Condition>> by_line;
  for (const auto& [place, conditions] : counts.decisions)
    std::ranges::copy(conditions, std::back_inserter(by_line[place.front()]));
  std::string text;
  for (const auto& [line, conditions] : by_line) {
    for (std::size_t index = 0; index < conditions.size(); ++index) {
      text +=
          fmt::format("MCDC:{0},{1},t,{2:d},{3},{4}\nMCDC:{0},{1},f,{2:d},{3},{4}\n", line, conditions.size(),
                      conditions[index].is_independence_shown, index, printable(conditions[index].text));
    }
  }
  return text;
}

}  // namespace

std::string lcov_text(const CoverageCounts& counts, const std::string& test_name, bool with_mcdc) {
  std::string name = test_name;
  std::ranges::replace_if(name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  std::string text;
  for (const auto& [file, in_file] : counts) {
    const auto [lines, branches, conditions] = in_file.totals();
    text += fmt::format("TN:{}\nSF:{}\n{}{}BRF:{}\nBRH:{}\n", name, file.string(), function_records(in_file),
                        branch_records(in_file), branches.total, branches.covered);
    if (with_mcdc && conditions.total != 0) {
      text += fmt::format("{}MCF:{}\nMCH:{}\n", condition_records(in_file), 2 * conditions.total,
                          2 * conditions.covered);
    }
    for (const auto& [line, count] : in_file.lines) text += fmt::format("DA:{},{}\n", line, count);
    text += fmt::format("LF:{}\nLH:{}\nend_of_record\n", lines.total, lines.covered);
  }
  return text;
}

}  // namespace sils::adequacy
