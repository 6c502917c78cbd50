#include "harness/strength/mutation/mutation.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "bus/os/files.hpp"
#include "bus/os/scratch_folder.hpp"
#include "bus/output/log.hpp"
#include "harness/ledger/store/ledger.hpp"
#include "harness/review/canonical.hpp"
#include "harness/run/stopwatch.hpp"
#include "harness/run/suite.hpp"
#include "harness/strength/mutation/planting.hpp"
#include "harness/strength/mutation/trials.hpp"

namespace sils {
namespace {

struct Candidate {
  std::size_t position = 0;
  std::size_t component = 0;
  const Mutant* mutant = nullptr;
};

class Mutation {
 public:
  Mutation(Workspace& workspace, const MutationOptions& options)
      : workspace_(&workspace),
        options_(&options),
        ledger_(target().ledger_folder),
        recipes_(recipes_to_measure(target())),
        planted_(target().file) {}

  MutationResult run() {
    const Stopwatch stopwatch;
    const SourceFilter filter(target(), options_->sources);
    const std::vector<CaseFile> cases = cases_to_run(target(), options_->selection);
    const SuiteResult plain = run_cases(*workspace_, cases, {.jobs = options_->jobs});
    result_.target = target().name;
    result_.case_count = plain.verdicts.size();
    std::ranges::copy_if(plain.verdicts, std::back_inserter(result_.failures),
                         [](const CaseResult& verdict) { return verdict.outcome != Outcome::kPass; });
    if (result_.failures.empty()) {
      plant(filter);
      try_all(options_->shard.share_of(choose()), cases, plain);
      apply_acceptances();
    }
    result_.wall_seconds = stopwatch.seconds();
    return std::move(result_);
  }

 private:
  [[nodiscard]] const Target& target() const { return workspace_->target(); }

  void plant(const SourceFilter& filter) {
    const std::filesystem::path products = folder_.path() / "build";
    for (auto& [component, recipe] : recipes_) {
      // Its errors say more than those of a copy would.
      workspace_->ecu(component);
      const std::filesystem::path folder = folder_.path() / std::to_string(component);
      MutantList& list = lists_[component] = find_mutants(target(), recipe, filter, folder / "scans");
      const std::vector<Mutant> unplanted = plant_mutants(list, recipe, folder, products);
      result_.unplanted_count += unplanted.size();
      std::set<std::string> owners;
      for (const Mutant& mutant : unplanted) owners.insert(mutant.change.owner);
      if (owners.empty()) continue;
      log_warning(fmt::format(
          "{}: {} mutants are left out, being in a large table or not fitting behind a switch: {}",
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
    if (chosen.empty()) throw InputError("the C sources hold nothing to mutate");
    for (const Acceptance& record : ledger_.all<Acceptance>()) ids += record.id;
    result_.list_hash = sha256(ids);
    return chosen;
  }

  void try_all(const std::vector<Candidate>& candidates, const std::vector<CaseFile>& cases,
               const SuiteResult& plain) {
    RunnerPool pool(target(), options_->jobs, std::max(candidates.size(), cases.size()));
    const Trials trials = [&] {
      const SilencedLog said_for_the_plain_build;
      return Trials(planted_, cases, plain, pool);
    }();
    result_.mutants.resize(candidates.size());
    std::mutex mutex;
    std::size_t done = 0;
    pool.for_each(candidates.size(), [&](CaseRunner& runner, std::size_t index) {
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
    std::map<std::string, Signature> accepted;
    for (const Acceptance& record : ledger_.all<Acceptance>()) {
      if (!record.reason.empty()) accepted[record.mutant] = {record.by, record.reason};
    }
    for (MutantResult& mutant : result_.mutants) {
      if (!mutant.is_detected() && accepted.contains(mutant.id)) mutant.acceptance = accepted[mutant.id];
    }
    for (const auto& [id, signature] : accepted) {
      if (options_->sources.empty() && !known_ids_.contains(id)) result_.stale_acceptances.push_back(id);
    }
  }

  Workspace* workspace_;
  const MutationOptions* options_;
  Ledger ledger_;
  os::ScratchFolder folder_;
  std::map<std::size_t, BuildRecipe> recipes_;
  std::map<std::size_t, MutantList> lists_;
  std::set<std::string> known_ids_;
  Workspace planted_;
  MutationResult result_;
};

}  // namespace

MutationResult run_mutants(Workspace& workspace, const MutationOptions& options) {
  return Mutation(workspace, options).run();
}

MutationResult accept_survivors(Workspace& workspace, const MutationOptions& options,
                                const Signature& signature) {
  signature.require_complete();
  MutationResult result = run_mutants(workspace, options);
  for (const MutantResult& mutant : result.mutants) {
    if (mutant.is_detected())
      throw InputError(fmt::format("{} needs no accepting: {} notices it", mutant.id, mutant.case_id));
  }
  const os::Descriptor lock = os::lock_folder(workspace.target().folder());
  Ledger ledger(workspace.target().ledger_folder);
  for (MutantResult& mutant : result.mutants) {
    ledger.add(Acceptance{
        {.by = signature.by, .reason = signature.reason}, mutant.id, mutant.file + ": " + mutant.change()});
    mutant.acceptance = signature;
  }
  return result;
}

}  // namespace sils
