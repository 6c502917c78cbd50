#include "harness/adequacy/coverage/gaps.hpp"

#include <algorithm>
#include <cctype>
#include <set>
#include <sstream>

#include <fmt/format.h>

#include "harness/adequacy/stable_ids.hpp"

namespace sils::adequacy {
namespace {

std::string without_blanks(std::string text) {
  std::erase_if(text, [](unsigned char letter) { return std::isspace(letter) != 0; });
  return text;
}

/// Describes each place that could be a gap, covered or not, so that no id depends on the cases.
class GapFinder {
 public:
  GapFinder(const FileCounts& counts, std::string name, const std::string& source)
      : counts_(&counts), name_(std::move(name)) {
    std::istringstream lines(source);
    for (std::string line; std::getline(lines, line);) code_.push_back(without_blanks(line));
    for (const auto& [function_name, function] : counts.functions) functions_[function.line] = function_name;
    for (const auto& [place, branch] : counts.branches) branch_lines_.insert(place.front());
  }

  std::vector<FileCounts::Gap> find() {
    for (const auto& [line, count] : counts_->lines) {
      if (count == 0) unrun_lines_[line] = gaps_.size();
      add({.line = line, .text = "never run", .size = {1, 0, 0}}, count == 0, guard_of(line));
    }
    for (const auto& [place, branch] : counts_->branches) add_branch(place.front(), branch);
    for (const auto& [place, conditions] : counts_->decisions) {
      for (const FileCounts::Condition& condition : conditions) {
        const char* words =
            condition.is_measured ? "MC/DC independence not shown: " : "clang cannot measure MC/DC here: ";
        add({.line = place.front(), .text = words + condition.text, .size = {0, 0, 1}},
            !condition.is_independence_shown);
      }
    }
    const std::vector<std::string> ids = stable_ids(std::move(descriptions_));
    for (std::size_t index = 0; index < gaps_.size(); ++index) gaps_[index].id = ids[positions_[index]];
    std::ranges::stable_sort(gaps_, {}, &FileCounts::Gap::line);
    return std::move(gaps_);
  }

 private:
  void add_branch(std::size_t line, const FileCounts::Branch& branch) {
    const bool was_true = branch.times_true != 0;
    const bool was_false = branch.times_false != 0;
    add({.line = line, .text = "never tested: " + branch.text, .size = {0, 2, 0}}, !was_true && !was_false);
    add({.line = line, .text = "never true: " + branch.text, .size = {0, 1, 0}}, !was_true && was_false);
    add({.line = line, .text = "never false: " + branch.text, .size = {0, 1, 0}}, was_true && !was_false);
  }

  void add(FileCounts::Gap gap, bool is_gap, const std::string& context = "") {
    const auto function = functions_.upper_bound(gap.line);
    descriptions_.push_back(fmt::format("{}\n{}\n{}\n{}\n{}\n", name_,
                                        function != functions_.begin() ? std::prev(function)->second : "",
                                        context, code_of(gap.line), without_blanks(gap.text)));
    if (!is_gap) return;
    if (const auto unrun = unrun_lines_.find(gap.line); unrun != unrun_lines_.end() && gap.size[0] == 0) {
      auto& size = gaps_[unrun->second].size;
      std::ranges::transform(size, gap.size, size.begin(), std::plus());
      return;
    }
    positions_.push_back(descriptions_.size() - 1);
    gaps_.push_back(std::move(gap));
  }

  [[nodiscard]] std::string code_of(std::size_t line) const {
    return line - 1 < code_.size() ? code_[line - 1] : "";
  }

  /// Returns the last condition or `case` before the line in its function. That is usually why the line does
  /// not run, and it distinguishes one `break;` from another.
  [[nodiscard]] std::string guard_of(std::size_t line) const {
    const auto after = branch_lines_.lower_bound(line);
    if (after == branch_lines_.begin()) return "";
    const std::size_t guard = *std::prev(after);
    return functions_.upper_bound(guard) == functions_.upper_bound(line) ? code_of(guard) : "";
  }

  const FileCounts* counts_;
  std::string name_;
  std::vector<std::string> code_;
  /// The key is the first line.
  std::map<std::size_t, std::string> functions_;
  std::set<std::size_t> branch_lines_;
  std::vector<std::string> descriptions_;
  /// For each gap, `positions_` has the index of its description.
  std::vector<FileCounts::Gap> gaps_;
  std::vector<std::size_t> positions_;
  /// This maps a line that never ran to the index of its gap.
  std::map<std::size_t, std::size_t> unrun_lines_;
};

}  // namespace

std::vector<FileCounts::Gap> find_gaps(const FileCounts& counts, const std::string& name,
                                       const std::string& source) {
  return GapFinder(counts, name, source).find();
}

}  // namespace sils::adequacy
