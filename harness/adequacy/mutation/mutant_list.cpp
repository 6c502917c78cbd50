#include "harness/adequacy/mutation/mutant_list.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "bus/base/text.hpp"
#include "bus/os/files.hpp"
#include "harness/adequacy/mutation/scanning.hpp"
#include "harness/adequacy/stable_ids.hpp"

namespace sils::adequacy {
namespace {

using scan::Span;

void remove_duplicates(std::vector<Span>& spans) {
  std::ranges::sort(spans);
  spans.erase(std::ranges::unique(spans).begin(), spans.end());
}

/// Joins the scans, each of which has seen the headers that its source includes.
class ScanMerger {
 public:
  ScanMerger(const std::vector<scan::Scan>& scans, const SourceFilter& filter) {
    for (const scan::Scan& found : scans) {
      for (const std::string& file : found.files) file_numbers_.emplace(file, 0);
      compared_names_.insert(found.compared_names.begin(), found.compared_names.end());
    }
    for (auto& [file, number] : file_numbers_) {
      number = static_cast<std::uint32_t>(list_.files.size());
      MutantList::File& added = list_.files.emplace_back(MutantList::File{file, os::read_file(file), {0}});
      for (std::size_t at = 0; (at = added.text.find('\n', at)) != std::string::npos;)
        added.line_starts.push_back(++at);
      is_wanted_.push_back(filter.holds(file));
    }
    for (const scan::Scan& found : scans) add(found);
  }

  MutantList take() {
    remove_duplicates(list_.laps);
    for (scan::Variable& variable : list_.variables) remove_duplicates(variable.uses);
    for (auto& [key, change] : changes_) list_.mutants.push_back({std::move(change)});
    return std::move(list_);
  }

 private:
  void add(const scan::Scan& found) {
    const auto renumbered = [&](Span span) {
      span.file = file_numbers_.at(found.files.at(span.file));
      return span;
    };
    for (const Span& lap : found.laps) list_.laps.push_back(renumbered(lap));
    std::vector<std::uint32_t> positions;
    for (const scan::Variable& variable : found.variables) {
      const auto [entry, is_new] =
          variable_numbers_.emplace(renumbered(variable.initializer), list_.variables.size());
      if (is_new) list_.variables.push_back({variable.name, entry->first, variable.after, {}});
      for (const Span& use : variable.uses) list_.variables[entry->second].uses.push_back(renumbered(use));
      list_.variables[entry->second].is_copied |= variable.is_copied;
      positions.push_back(entry->second);
    }
    for (scan::Change change : found.changes) {
      change.span = renumbered(change.span);
      if (change.variable) change.variable = positions.at(*change.variable);
      if (is_wanted_[change.span.file] &&
          (change.threshold.empty() || compared_names_.contains(change.threshold)))
        changes_.emplace(std::pair(change.span, change.replacement), change);
    }
  }

  MutantList list_;
  std::map<std::string, std::uint32_t> file_numbers_;
  std::vector<bool> is_wanted_;
  std::set<std::string> compared_names_;
  std::map<Span, std::uint32_t> variable_numbers_;
  std::map<std::pair<Span, std::string>, scan::Change> changes_;
};

}  // namespace

std::size_t MutantList::File::line_of(std::size_t offset) const {
  return static_cast<std::size_t>(std::ranges::upper_bound(line_starts, offset) - line_starts.begin());
}

MutantList find_mutants(const project::Target& target, const build::BuildRecipe& recipe,
                        const SourceFilter& filter, const std::filesystem::path& folder, Scanned scanned) {
  constexpr std::size_t kLongestContext = 200;
  const SourceFilter sources = scanned == Scanned::kAll ? SourceFilter(target, {}) : filter;
  MutantList list = ScanMerger(scan_sources(recipe, sources, folder), filter).take();
  std::vector<std::string> descriptions;
  std::uint32_t number = 0;
  for (Mutant& mutant : list.mutants) {
    const scan::Change& change = mutant.change;
    const MutantList::File& file = list.files[change.span.file];
    mutant.number = ++number;
    mutant.line = file.line_of(change.span.begin);
    const std::string_view rest =
        std::string_view(file.text).substr(file.line_starts[mutant.line - 1], kLongestContext);
    mutant.column = change.span.begin - file.line_starts[mutant.line - 1] + 1;
    descriptions.push_back(
        fmt::format("{}\n{}\n{}\n{}\n{}\n{}\n", recipe.name, source_name(target, file.path), change.owner,
                    trim(rest.substr(0, rest.find('\n'))), change.original, change.replacement));
  }
  const std::vector<std::string> ids = stable_ids(std::move(descriptions));
  for (Mutant& mutant : list.mutants) mutant.id = ids[mutant.number - 1];
  return list;
}

}  // namespace sils::adequacy
