#include "harness/adequacy/suspects/suspects.hpp"

#include <ranges>
#include <set>

#include <fmt/format.h>

#include "bus/base/log.hpp"
#include "bus/base/text.hpp"
#include "bus/os/activity.hpp"
#include "bus/os/files.hpp"
#include "bus/os/scratch_folder.hpp"
#include "harness/adequacy/mutation/insertion.hpp"
#include "harness/adequacy/mutation/switched_case.hpp"
#include "harness/run/plot/case_view.hpp"
#include "harness/run/suite/runner_pool.hpp"
#include "vecu/build/source_encoding.hpp"

namespace sils::adequacy {
namespace {

/// The work is limited by counts and not by time, so that the result is the same on each machine.
constexpr std::size_t kMostTried = 600;
constexpr std::uint64_t kMostAccesses = 2'000'000'000;
constexpr std::size_t kMostOtherCases = 24;
constexpr std::size_t kMostLines = 8;

struct Trial {
  std::size_t component = 0;
  const Mutant* mutant = nullptr;
  std::filesystem::path file;
  /// This is the nearest cause in the mutant's line.
  std::optional<std::size_t> cause;
  /// The position of that cause, or of the nearest one in the function, says how near the mutant is.
  std::size_t nearness = 0;
  bool passes = false;
};

class SuspectSearch {
 public:
  SuspectSearch(run::Session& session, run::Explanation& explanation)
      : session_(&session),
        explanation_(&explanation),
        folder_(session.target().products_folder() / "suspects"),
        planted_(session.target()),
        pool_(session.target(), 0, kMostTried) {}

  void search() {
    plant();
    if (trials_.empty()) return;
    SwitchedCase failing(*session_->case_file(), planted_);
    run_clean(failing);
    const run::CaseResult& plain = session_->verdict();
    if (failing.clean_result().outcome != plain.outcome ||
        run::first_violation(failing.clean_result()) != run::first_violation(plain))
      throw InputError("the case does not fail in the same way after the changes are inserted");
    std::erase_if(trials_, [&](const Trial& trial) {
      return failing.activation_of(trial.component, *trial.mutant) != Activation::kMayDiffer;
    });
    const std::size_t reached = trials_.size();
    trials_.resize(
        std::min({trials_.size(), kMostTried, static_cast<std::size_t>(kMostAccesses / cost_of(failing))}));
    const auto distant = std::ranges::find(trials_, explanation_->causes.size(), &Trial::nearness);
    try_with(failing, {trials_.begin(), distant});
    if (std::ranges::none_of(trials_, &Trial::passes)) try_with(failing, {distant, trials_.end()});
    if (trials_.size() < reached && std::ranges::none_of(trials_, &Trial::passes)) {
      explanation_->gaps.push_back(
          fmt::format("Only the nearest {} of {} changes were tried, and none makes the case pass.",
                      trials_.size(), reached));
    }
    std::erase_if(trials_, [](const Trial& trial) { return !trial.passes; });
    // Deleting a statement often only hides a value from the check.
    std::ranges::stable_partition(
        trials_, [](const Trial& trial) { return trial.mutant->change.kind != scan::Kind::kStatement; });
    compare_on_other_cases();
    add_suspects();
  }

 private:
  [[nodiscard]] const project::Target& target() const { return session_->target(); }

  void plant() {
    os::make_folders(folder_);
    lock_ = os::lock_folder(folder_);
    std::map<std::size_t, build::BuildRecipe> recipes = recipes_to_measure(target());
    std::erase_if(recipes, [this](const auto& entry) { return files_of_causes(entry.first).empty(); });
    for (auto& [component, recipe] : recipes) {
      const std::filesystem::path folder = copies_.path() / std::to_string(component);
      const SourceFilter filter(target(), files_of_causes(component));
      MutantList& list = lists_[component] =
          find_mutants(target(), recipe, filter, folder / "scans", Scanned::kSelected);
      // There are too few runs for the optimiser to pay.
      recipe.flags.emplace_back("-O0");
      insert_mutants(list, recipe, session_->workspace().ecu(component), folder, folder_);
      for (const Mutant& mutant : list.mutants) trials_.push_back(trial_of(component, mutant));
    }
    planted_.build_to_measure(folder_, recipes);
    std::ranges::stable_sort(trials_, {},
                             [](const Trial& trial) { return std::pair(!trial.cause, trial.nearness); });
  }

  [[nodiscard]] std::vector<std::string> files_of_causes(std::size_t component) const {
    std::set<std::string> files;
    for (const run::Cause& cause : explanation_->causes) {
      if (cause.component == target().components[component].name && std::filesystem::exists(cause.line.file))
        files.insert(cause.line.file);
    }
    return {files.begin(), files.end()};
  }

  [[nodiscard]] Trial trial_of(std::size_t component, const Mutant& mutant) const {
    const std::filesystem::path file =
        lists_.at(component).files[mutant.change.span.file].path.lexically_normal();
    Trial trial{component, &mutant, file, std::nullopt, explanation_->causes.size()};
    for (std::size_t position = 0; position < explanation_->causes.size(); ++position) {
      const run::Cause& cause = explanation_->causes[position];
      if (cause.line.file.native() != file.native() || cause.component != target().components[component].name)
        continue;
      if (cause.line.number == mutant.line) return Trial{component, &mutant, file, position, position};
      const std::string owner = cause.is_statement()
                                    ? cause.line.function
                                    : cause.value.name.substr(0, cause.value.name.find_first_of(".["));
      if (owner == mutant.change.owner) trial.nearness = std::min(trial.nearness, position);
    }
    return trial;
  }

  [[nodiscard]] std::uint64_t cost_of(const SwitchedCase& test) const {
    constexpr std::uint64_t kOfSample = 100;
    return (explanation_->accesses_in_tick + kOfSample) *
           static_cast<std::uint64_t>(test.clean_result().samples + 1);
  }

  void run_clean(SwitchedCase& test) {
    pool_.for_each(1, [&](run::CaseRunner& runner, std::size_t /*index*/) { test.run_clean(runner); });
  }

  void try_with(const SwitchedCase& test, std::span<Trial> trials) {
    os::throw_if_stopped();
    pool_.for_each(trials.size(), [&](run::CaseRunner& runner, std::size_t index) {
      Trial& trial = trials[index];
      run::CaseResult result{.outcome = test.clean_result().outcome};
      if (test.activation_of(trial.component, *trial.mutant) == Activation::kMayDiffer)
        runner.judge(test.with(trial.component, *trial.mutant), test.seconds_allowed(), result);
      trial.passes = result.outcome == verdict::Outcome::kPass;
    });
  }

  /// The cases of the same requirements come first. The others are spread over the suite.
  [[nodiscard]] std::vector<project::CaseFile> other_cases() const {
    const std::vector<std::string> requirements = project::requirement_ids_of(*session_->case_file());
    std::vector<project::CaseFile> all = project::select_cases(target(), {});
    std::erase_if(all, [&](const project::CaseFile& found) {
      return found.skip_reason || found.error || found.id == explanation_->case_id;
    });
    const auto others = std::ranges::stable_partition(all, [&](const project::CaseFile& found) {
      const std::vector<std::string> own = project::requirement_ids_of(found);
      return std::ranges::find_first_of(own, requirements) != own.end();
    });
    std::vector<project::CaseFile> chosen;
    for (const std::span part : {std::span(all.begin(), others.begin()), std::span(others)}) {
      const std::size_t count = std::min(part.size(), kMostOtherCases / 2);
      for (std::size_t index = 0; index < count; ++index) chosen.push_back(part[index * part.size() / count]);
    }
    return chosen;
  }

  /// Many changes make one case pass, but few of them also suit the other cases.
  void compare_on_other_cases() {
    std::span best(trials_);
    std::uint64_t spent = 0;
    const auto is_one_line = [&] {
      return std::ranges::all_of(best, [&](const Trial& trial) {
        return trial.file == best.front().file && trial.mutant->line == best.front().mutant->line;
      });
    };
    if (is_one_line()) return;
    for (const project::CaseFile& found : other_cases()) {
      std::optional<SwitchedCase> other;
      try {
        other.emplace(found, planted_);
      } catch (const InputError&) {
        continue;
      }
      run_clean(*other);
      spent += cost_of(*other) * (best.size() + 1);
      if (spent > kMostAccesses) return;
      try_with(*other, best);
      const auto failed = std::ranges::stable_partition(best, &Trial::passes);
      if (failed.size() != best.size()) best = best.first(best.size() - failed.size());
      if (is_one_line()) break;
    }
  }

  void add_suspects() {
    constexpr std::size_t kMostChangesInLine = 2;
    std::vector<run::Cause> suspects;
    std::map<std::size_t, std::size_t> changes;
    for (const Trial& trial : trials_) {
      const scan::Change& change = trial.mutant->change;
      const std::string text = change.kind == scan::Kind::kStatement
                                   ? fmt::format("without `{}`", change.original)
                                   : fmt::format("with `{}` for `{}`", change.replacement, change.original);
      const auto same = std::ranges::find_if(suspects, [&](const run::Cause& known) {
        return known.line.file == trial.file && known.line.number == trial.mutant->line;
      });
      if (same == suspects.end() && suspects.size() < kMostLines) {
        suspects.push_back({.kind = run::Cause::Kind::kSuspect,
                            .component = target().components[trial.component].name,
                            .tick = explanation_->tick,
                            .line = line_of(trial),
                            .note = text,
                            .effect = trial.cause});
      } else if (same != suspects.end() &&
                 ++changes[static_cast<std::size_t>(same - suspects.begin())] < kMostChangesInLine) {
        same->note += ", or " + text;
      }
    }
    std::ranges::move(suspects, std::back_inserter(explanation_->causes));
  }

  [[nodiscard]] run::SourceLine line_of(const Trial& trial) const {
    const std::vector<std::string> lines =
        build::read_source_lines(trial.file, target().components[trial.component].c_code()->recipe.encoding);
    const std::size_t number = trial.mutant->line;
    return {trial.file, static_cast<std::uint32_t>(number), trial.mutant->change.owner,
            number <= lines.size() ? std::string(trim(lines[number - 1])) : ""};
  }

  run::Session* session_;
  run::Explanation* explanation_;
  /// The folder is kept, so that the next search compiles less.
  std::filesystem::path folder_;
  os::Descriptor lock_;
  /// A compiler cannot read the copies of the sources among the build products.
  os::ScratchFolder copies_;
  project::Workspace planted_;
  std::map<std::size_t, MutantList> lists_;
  std::vector<Trial> trials_;
  run::RunnerPool pool_;
};

}  // namespace

run::Explanation explain_with_suspects(run::Session& session, const run::WhyQuestion& question) {
  run::Explanation explanation = run::explain(session, question);
  if (explanation.outcome.empty() || std::ranges::none_of(explanation.causes, &run::Cause::is_statement))
    return explanation;
  os::report_progress("trying small changes of the code");
  try {
    const SilencedLog said_for_the_plain_build;
    SuspectSearch(session, explanation).search();
  } catch (const InputError& error) {
    const std::string_view cause = error.what();
    explanation.gaps.push_back(fmt::format("No changes were tried, so there are no suspect lines: {}",
                                           cause.substr(0, cause.find('\n'))));
  }
  return explanation;
}

}  // namespace sils::adequacy
