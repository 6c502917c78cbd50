#include "harness/adequacy/mutation/mutant_runner.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "bus/os/process.hpp"
#include "harness/adequacy/mutation/divergence.hpp"

namespace sils::adequacy {
namespace {

bool has_hung(const run::WorkerEnding& ending) {
  return ending.timed_out || os::exited_with(ending.wait_status, kHangStatus);
}

}  // namespace

MutantRunner::MutantRunner(project::Workspace& planted, const std::vector<project::CaseFile>& cases,
                           const run::SuiteResult& plain, run::RunnerPool& pool) {
  for (const project::CaseFile& found : cases) {
    if (!found.skip_reason) runs_.emplace_back(found, planted);
  }
  pool.for_each(runs_.size(), [&](run::CaseRunner& runner, std::size_t index) {
    run_clean(runner, runs_[index], plain.verdicts[index]);
  });
  std::ranges::stable_sort(runs_, {}, [](const SwitchedCase& clean) { return clean.clean_result().samples; });
}

void MutantRunner::run_clean(run::CaseRunner& runner, SwitchedCase& clean, const run::CaseResult& plain) {
  const run::WorkerEnding ending = clean.run_clean(runner);
  const run::CaseResult& result = clean.clean_result();
  // The switches can change how many laps a busy loop of firmware makes in a tick.
  const bool may_differ = !ending.threads.empty();
  if (result.outcome == verdict::Outcome::kPass && (may_differ || result.trace_digest == plain.trace_digest))
    return;
  throw InputError(
      fmt::format("{} gives a different trace after mutants are inserted, although none is switched on{}\n"
                  "The code may have undefined behaviour, which sils run --sanitize can find, or may not be "
                  "deterministic. --source leaves files out.",
                  plain.case_id, result.reason.empty() ? "." : ": " + result.reason));
}

void MutantRunner::judge(run::CaseRunner& runner, std::size_t component, const Mutant& mutant,
                         MutantResult& result) const {
  const SwitchedCase* first_altered = nullptr;
  for (const SwitchedCase& clean : runs_) {
    const Activation activation = clean.activation_of(component, mutant);
    if (activation != Activation::kNotReached) result.status = MutantStatus::kNoEffect;
    if (activation != Activation::kMayDiffer) continue;
    const project::TestCase test = clean.with(component, mutant);
    std::optional<trace::TraceDigest> digest;
    if (first_altered == nullptr) digest.emplace(test.header);
    run::CaseResult run;
    const run::WorkerEnding ending =
        runner.judge(test, clean.seconds_allowed(), run, digest ? &*digest : nullptr);
    // The switch is set only after loading, so this is the machine's fault and must not count as a kill.
    if (ending.failed_to_load) throw InputError(run.reason);
    if (run.outcome != verdict::Outcome::kPass) {
      result.status = has_hung(ending) ? MutantStatus::kHung : MutantStatus::kKilled;
      result.case_id = test.header.case_id;
      result.outcome = verdict::outcome_name(has_hung(ending) ? verdict::Outcome::kTimeout : run.outcome);
      return;
    }
    if (digest && run.trace_digest != clean.clean_result().trace_digest) first_altered = &clean;
  }
  if (first_altered == nullptr) return;
  Divergence divergence =
      find_divergence(runner, first_altered->test(), first_altered->with(component, mutant),
                      first_altered->seconds_allowed());
  result.status = MutantStatus::kUnchecked;
  result.case_id = first_altered->test().header.case_id;
  result.seconds = first_altered->test().header.time.seconds(divergence.tick);
  result.signals = std::move(divergence.signals);
}

}  // namespace sils::adequacy
