#include "harness/adequacy/mutation/mutant_runner.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "bus/os/process.hpp"
#include "harness/adequacy/mutation/divergence.hpp"
#include "harness/adequacy/mutation/switched_source.hpp"
#include "harness/run/suite/stopwatch.hpp"

namespace sils::adequacy {
namespace {

std::uint64_t laps_in(const std::string& probe) {
  std::uint64_t laps = 0;
  probe.copy(reinterpret_cast<char*>(&laps), sizeof laps);
  return laps;
}

/// A run cannot detect whether the code read a calibration parameter.
Activation sighting_in(const std::string& probe, const Mutant& mutant) {
  const std::size_t offset = sizeof(std::uint64_t) + mutant.number;
  if (mutant.change.variable || offset >= probe.size()) return Activation::kMayDiffer;
  return static_cast<Activation>(probe[offset]);
}

/// This limit catches a hang that the loop counters miss, for example in a macro's loop.
double seconds_allowed(const run::CaseResult& clean) { return 2 + (20 * clean.wall_seconds); }

bool has_hung(const run::WorkerEnding& ending) {
  return ending.timed_out || os::exited_with(ending.wait_status, kHangStatus);
}

}  // namespace

MutantRunner::MutantRunner(project::Workspace& planted, const std::vector<project::CaseFile>& cases,
                           const run::SuiteResult& plain, run::RunnerPool& pool) {
  for (const project::CaseFile& found : cases) {
    if (found.skip_reason) continue;
    CleanRun& clean = runs_.emplace_back(CleanRun{.test = project::prepare_case(found, planted)});
    clean.components = planted.target().rig(clean.test.header.rig, {}).components;
  }
  pool.for_each(runs_.size(), [&](run::CaseRunner& runner, std::size_t index) {
    run_clean(runner, runs_[index], plain.verdicts[index]);
  });
  std::ranges::stable_sort(runs_, {}, [](const CleanRun& clean) { return clean.result.samples; });
}

void MutantRunner::run_clean(run::CaseRunner& runner, CleanRun& clean, const run::CaseResult& plain) {
  constexpr double kAllowanceForSwitches = 10;
  project::TestCase probing = clean.test;
  probing.request.reads_probes = true;
  trace::TraceDigest digest(probing.header);
  const run::Stopwatch stopwatch;
  run::WorkerEnding ending =
      runner.judge(probing, probing.wall_limit_seconds * kAllowanceForSwitches, clean.result, &digest);
  clean.probes = std::move(ending.probes);
  clean.result.wall_seconds = stopwatch.seconds();
  // The switches can change how many laps a busy loop of firmware makes in a tick.
  const bool may_differ = !ending.threads.empty();
  if (clean.result.outcome == verdict::Outcome::kPass &&
      (may_differ || clean.result.trace_digest == plain.trace_digest))
    return;
  throw InputError(
      fmt::format("{} gives a different trace after mutants are inserted, although none is switched on{}\n"
                  "The code may have undefined behaviour, which sils run --sanitize can find, or may not be "
                  "deterministic. --source leaves files out.",
                  plain.case_id, clean.result.reason.empty() ? "." : ": " + clean.result.reason));
}

project::TestCase MutantRunner::switched(const CleanRun& clean, std::size_t position, const Mutant& mutant) {
  // The limit is far above what a terminating mutant needs, even in a loop that the clean run never entered.
  const std::uint64_t most_laps = (100 * laps_in(clean.probes[position])) +
                                  (1000 * static_cast<std::uint64_t>(clean.result.samples)) + 1'000'000;
  project::TestCase test = clean.test;
  std::string& encoded = test.request.setup.components[position];
  runtime::EcuSetup setup = encoded.empty() ? runtime::EcuSetup() : wire::decode<runtime::EcuSetup>(encoded);
  setup.mutant = {mutant.number, most_laps};
  encoded = wire::encode(setup);
  return test;
}

void MutantRunner::judge(run::CaseRunner& runner, std::size_t component, const Mutant& mutant,
                         MutantResult& result) const {
  const CleanRun* first_altered = nullptr;
  std::size_t position_there = 0;
  for (const CleanRun& clean : runs_) {
    const auto position =
        static_cast<std::size_t>(std::ranges::find(clean.components, component) - clean.components.begin());
    const Activation activation = position < clean.probes.size() ? sighting_in(clean.probes[position], mutant)
                                                                 : Activation::kNotReached;
    if (activation != Activation::kNotReached) result.status = MutantStatus::kNoEffect;
    if (activation != Activation::kMayDiffer) continue;
    const project::TestCase test = switched(clean, position, mutant);
    std::optional<trace::TraceDigest> digest;
    if (first_altered == nullptr) digest.emplace(test.header);
    run::CaseResult run;
    const run::WorkerEnding ending =
        runner.judge(test, seconds_allowed(clean.result), run, digest ? &*digest : nullptr);
    // The switch is set only after loading, so this is the machine's fault and must not count as a kill.
    if (ending.failed_to_load) throw InputError(run.reason);
    if (run.outcome != verdict::Outcome::kPass) {
      result.status = has_hung(ending) ? MutantStatus::kHung : MutantStatus::kKilled;
      result.case_id = test.header.case_id;
      result.outcome = verdict::outcome_name(has_hung(ending) ? verdict::Outcome::kTimeout : run.outcome);
      return;
    }
    if (digest && run.trace_digest != clean.result.trace_digest) {
      first_altered = &clean;
      position_there = position;
    }
  }
  if (first_altered == nullptr) return;
  Divergence divergence =
      find_divergence(runner, first_altered->test, switched(*first_altered, position_there, mutant),
                      seconds_allowed(first_altered->result));
  result.status = MutantStatus::kUnchecked;
  result.case_id = first_altered->test.header.case_id;
  result.seconds = first_altered->test.header.time.seconds(divergence.tick);
  result.signals = std::move(divergence.signals);
}

}  // namespace sils::adequacy
