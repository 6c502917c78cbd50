#include "harness/adequacy/mutation/insertion.hpp"

#include <algorithm>
#include <set>
#include <span>

#include "bus/os/files.hpp"
#include "harness/adequacy/mutation/switched_source.hpp"

namespace sils::adequacy {
namespace {

namespace fs = std::filesystem;

bool can_be_copied_over(const Mutant& mutant, const scan::Variable& variable) {
  const scan::Span& whole = variable.initializer;
  const scan::Span& part = mutant.change.span;
  return !variable.is_copied && part.file == whole.file && part.begin >= whole.begin && part.end <= whole.end;
}

/// A group is a line of code or a variable, and is inserted or left out as a whole. Each mutant of a variable
/// needs a copy of the initial value, so only an even sample of a large table's mutants is used.
std::vector<Selection> group_for_insertion(const MutantList& list) {
  constexpr std::size_t kMostCopiedBytes = std::size_t{1} << 24U;
  constexpr std::size_t kMostCopiedNumbers = 1'000'000;
  std::map<std::pair<std::uint32_t, std::size_t>, Selection> lines;
  std::map<std::uint32_t, Selection> variables;
  for (const scan::Span& lap : list.laps)
    lines[{lap.file, list.files[lap.file].line_of(lap.begin)}].laps.push_back(lap);
  // A variable without mutants is included too, because it may point to a variable with mutants.
  for (std::uint32_t variable = 0; variable < list.variables.size(); ++variable)
    variables[variable].uses = list.variables[variable].uses;
  for (const Mutant& mutant : list.mutants) {
    const auto variable = mutant.change.variable;
    if (variable && !can_be_copied_over(mutant, list.variables[*variable])) continue;
    (variable ? variables[*variable] : lines[{mutant.change.span.file, mutant.line}])
        .mutants.push_back(&mutant);
  }
  std::vector<Selection> groups;
  groups.reserve(lines.size() + variables.size());
  for (auto& [place, group] : lines) groups.push_back(std::move(group));
  for (const auto& [variable, all] : variables) {
    const scan::Span& value = list.variables[variable].initializer;
    const std::size_t count = all.mutants.size();
    const std::size_t stride = 1 + std::max(count * (value.end - value.begin) / kMostCopiedBytes,
                                            count * count / kMostCopiedNumbers);
    Selection& group = groups.emplace_back(Selection{.uses = all.uses});
    for (std::size_t index = 0; index < all.mutants.size(); index += stride)
      group.mutants.push_back(all.mutants[index]);
  }
  return groups;
}

class MutantInserter {
 public:
  MutantInserter(const MutantList& list, const build::BuildRecipe& recipe, build::Instrumentation added,
                 fs::path products)
      : list_(&list), recipe_(&recipe), added_(std::move(added)), products_(std::move(products)) {
    for (const MutantList::File& file : list.files)
      names_.push_back(file.path.lexically_relative(recipe.folder));
  }

  /// If a macro stops a group from compiling, bisection finds that group.
  void insert(std::span<const Selection> groups) {
    Selection tried = inserted_;
    for (const Selection& group : groups) tried.add(group);
    try {
      build(tried);
      inserted_ = std::move(tried);
    } catch (const InputError&) {
      if (!std::exchange(has_failed_, true)) build({});
      if (groups.size() < 2) return;
      insert(groups.first(groups.size() / 2));
      insert(groups.subspan(groups.size() / 2));
    }
  }

  const Selection& finish() {
    if (has_failed_) build(inserted_);
    return inserted_;
  }

 private:
  void build(const Selection& selection) {
    std::vector<std::string> texts = switched_sources(*list_, selection, names_);
    for (std::size_t file = 0; file < texts.size(); ++file) {
      if (written_.empty() || written_[file] != texts[file])
        os::write_file(added_.copy_of(list_->files[file].path), texts[file]);
    }
    written_ = std::move(texts);
    build::build_library(*recipe_, products_);
  }

  const MutantList* list_;
  const build::BuildRecipe* recipe_;
  build::Instrumentation added_;
  fs::path products_;
  std::vector<std::string> names_;
  std::vector<std::string> written_;
  Selection inserted_;
  bool has_failed_ = false;
};

}  // namespace

std::vector<Mutant> insert_mutants(MutantList& list, build::BuildRecipe& recipe, const bind::BoundEcu& plain,
                                   const fs::path& folder, const fs::path& products) {
  const build::Instrumentation added{folder / "sils_probe.c", {"-w"}, folder / "mirror"};
  recipe.instrumentation = added;
  if (const auto& firmware = plain.plan().firmware) recipe.instrumentation->main_loops = firmware->main_loops;
  // An endless loop does not hang firmware, and a count of laps would make each waiting loop a busy one.
  if (recipe.rewriting.is_firmware) list.laps.clear();
  os::write_file(added.probe, switch_probe_source(list));
  MutantInserter inserter(list, recipe, added, products);
  inserter.insert(group_for_insertion(list));
  std::set<std::uint32_t> numbers;
  for (const Mutant* mutant : inserter.finish().mutants) numbers.insert(mutant->number);
  const auto left = std::ranges::stable_partition(
      list.mutants, [&](const Mutant& mutant) { return numbers.contains(mutant.number); });
  std::vector<Mutant> left_out(left.begin(), left.end());
  list.mutants.erase(left.begin(), left.end());
  return left_out;
}

}  // namespace sils::adequacy
