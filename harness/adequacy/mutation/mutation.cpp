#include "harness/adequacy/mutation/mutation.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "bus/base/log.hpp"
#include "bus/os/files.hpp"
#include "bus/os/scratch_folder.hpp"
#include "harness/adequacy/mutation/insertion.hpp"
#include "harness/adequacy/mutation/mutant_runner.hpp"
#include "harness/adequacy/stable_ids.hpp"
#include "harness/assurance/ledger/known_failures.hpp"
#include "harness/project/cases/canonical.hpp"
#include "harness/run/suite/stopwatch.hpp"
#include "harness/run/suite/suite.hpp"

namespace sils::adequacy {
namespace {

struct Candidate {
  std::size_t position = 0;
  std::size_t component = 0;
  const Mutant* mutant = nullptr;
};

class Mutation {
 public:
  Mutation(project::Workspace& workspace, const MutationOptions& options)
      : workspace_(&workspace),
        options_(&options),
        ledger_(target().ledger_folder),
        recipes_(recipes_to_measure(target())),
        planted_(project::read_target(target().file, target().overrides)) {}

  MutationResult run() {
    const run::Stopwatch stopwatch;
    const SourceFilter filter(target(), options_->sources);
    std::vector<project::CaseFile> cases = run::cases_to_run(target(), options_->selection);
    run::SuiteResult plain = run::run_cases(*workspace_, cases, {.jobs = options_->jobs});
    result_.target = target().name;
    leave_out_failures(cases, plain);
    if (result_.case_count != 0) {
      plant(filter);
      try_all(options_->shard.share_of(choose()), cases, plain);
      apply_acceptances();
    }
    result_.wall_seconds = stopwatch.seconds();
    return std::move(result_);
  }

 private:
  [[nodiscard]] const project::Target& target() const { return workspace_->target(); }

  /// A case that does not pass on the unchanged code would seem to kill every mutant.
  void leave_out_failures(std::vector<project::CaseFile>& cases, run::SuiteResult& plain) {
    const auto fails = [](const run::CaseResult& verdict) {
      return verdict.outcome != verdict::Outcome::kPass;
    };
    std::ranges::copy_if(plain.verdicts, std::back_inserter(result_.failures), fails);
    std::erase_if(plain.verdicts, fails);
    const std::vector<std::string> ids = result_.left_out();
    std::erase_if(cases,
                  [&](const project::CaseFile& found) { return std::ranges::count(ids, found.id) != 0; });
    result_.case_count = plain.verdicts.size();
    result_.known_failures = assurance::find_excused(target(), result_.failures);
  }

  void plant(const SourceFilter& filter) {
    const std::filesystem::path products = folder_.path() / "build";
    for (auto& [component, recipe] : recipes_) {
      const std::filesystem::path folder = folder_.path() / std::to_string(component);
      // The original code is built first, because its errors are clearer than those of a copy.
      const bind::BoundEcu& plain = workspace_->ecu(component);
      MutantList& list = lists_[component] = find_mutants(target(), recipe, filter, folder / "scans");
      const std::vector<Mutant> unplanted = insert_mutants(list, recipe, plain, folder, products);
      result_.unplanted_count += unplanted.size();
      std::set<std::string> owners;
      for (const Mutant& mutant : unplanted) owners.insert(mutant.change.owner);
      if (owners.empty()) continue;
      log_warning(
          fmt::format("{}: {} mutants are left out, because they are in a large table or do not compile "
                      "behind a switch: {}",
                      recipe.name, unplanted.size(), fmt::join(owners, ", ")));
    }
    planted_.build_to_measure(products, recipes_);
  }

  std::vector<Candidate> choose() {
    const std::set<std::string> wanted(options_->ids.begin(), options_->ids.end());
    std::vector<Candidate> chosen;
    std::string ids;
    for (const auto& [component, list] : lists_) {
      for (const Mutant& mutant : list.mutants) {
        known_ids_.insert(mutant.id);
        if (!wanted.empty() && !wanted.contains(mutant.id)) continue;
        chosen.push_back({chosen.size(), component, &mutant});
        ids += mutant.id;
      }
    }
    for (const std::string& id : wanted) {
      if (!known_ids_.contains(id)) throw InputError(fmt::format(R"(the code has no mutant "{}")", id));
    }
    if (chosen.empty()) throw InputError("the C sources contain nothing to mutate");
    for (const assurance::Acceptance& record : ledger_.all<assurance::Acceptance>()) ids += record.id;
    result_.list_hash = project::sha256(ids);
    return chosen;
  }

  void try_all(const std::vector<Candidate>& candidates, const std::vector<project::CaseFile>& cases,
               const run::SuiteResult& plain) {
    run::RunnerPool pool(target(), options_->jobs, std::max(candidates.size(), cases.size()));
    const MutantRunner trials = [&] {
      const SilencedLog said_for_the_plain_build;
      return MutantRunner(planted_, cases, plain, pool);
    }();
    result_.mutants.resize(candidates.size());
    std::mutex mutex;
    std::size_t done = 0;
    pool.for_each(candidates.size(), [&](run::CaseRunner& runner, std::size_t index) {
      const Candidate& candidate = candidates[index];
      trials.judge(runner, candidate.component, *candidate.mutant,
                   result_.mutants[index] = describe(candidate));
      const std::scoped_lock lock(mutex);
      if (options_->on_progress) options_->on_progress(++done, candidates.size());
    });
  }

  [[nodiscard]] MutantResult describe(const Candidate& candidate) const {
    const Mutant& mutant = *candidate.mutant;
    const scan::Change& change = mutant.change;
    return {.position = candidate.position,
            .id = mutant.id,
            .component = target().components[candidate.component].name,
            .file = source_name(target(), lists_.at(candidate.component).files[change.span.file].path),
            .line = mutant.line,
            .column = mutant.column,
            .offset = change.span.begin,
            .length = change.span.end - change.span.begin,
            .owner = change.owner,
            .kind = std::string(scan::kKindNames.at(static_cast<std::size_t>(change.kind))),
            .original = change.original,
            .replacement = change.replacement};
  }

  void apply_acceptances() {
    const auto accepted = records_by_id<assurance::Acceptance>(ledger_);
    for (MutantResult& mutant : result_.mutants) {
      const auto record = accepted.find(mutant.id);
      if (!mutant.is_detected() && record != accepted.end())
        mutant.acceptance = {record->second.by, record->second.reason};
    }
    for (const auto& [id, record] : accepted) {
      if (options_->sources.empty() && !known_ids_.contains(id)) result_.stale_acceptances.push_back(id);
    }
  }

  project::Workspace* workspace_;
  const MutationOptions* options_;
  assurance::Ledger ledger_;
  os::ScratchFolder folder_;
  std::map<std::size_t, build::BuildRecipe> recipes_;
  std::map<std::size_t, MutantList> lists_;
  std::set<std::string> known_ids_;
  project::Workspace planted_;
  MutationResult result_;
};

}  // namespace

MutationResult run_mutants(project::Workspace& workspace, const MutationOptions& options) {
  return Mutation(workspace, options).run();
}

MutationResult accept_survivors(project::Workspace& workspace, const MutationOptions& options,
                                const assurance::Signature& signature) {
  signature.require_complete();
  MutationResult result = run_mutants(workspace, options);
  for (const MutantResult& mutant : result.mutants) {
    if (mutant.is_detected()) {
      throw InputError(
          fmt::format("{} does not need to be accepted: {} detects it", mutant.id, mutant.case_id));
    }
  }
  if (!result.suite_is_sound()) {
    log_warning("nothing is accepted, because a case that does not pass might detect the mutant");
    return result;
  }
  const os::Descriptor lock = os::lock_folder(workspace.target().folder());
  assurance::Ledger ledger(workspace.target().ledger_folder);
  for (MutantResult& mutant : result.mutants) {
    ledger.add(assurance::Acceptance{
        {.by = signature.by, .reason = signature.reason}, mutant.id, mutant.file + ": " + mutant.change()});
    mutant.acceptance = signature;
  }
  return result;
}

}  // namespace sils::adequacy
