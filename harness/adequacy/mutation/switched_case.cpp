#include "harness/adequacy/mutation/switched_case.hpp"

#include "harness/run/suite/stopwatch.hpp"

namespace sils::adequacy {

SwitchedCase::SwitchedCase(const project::CaseFile& found, project::Workspace& planted)
    : test_(project::prepare_case(found, planted)),
      components_(planted.target().rig(test_.header.rig, {}).components) {}

run::WorkerEnding SwitchedCase::run_clean(run::CaseRunner& runner) {
  constexpr double kAllowanceForSwitches = 10;
  project::TestCase probing = test_;
  probing.request.reads_probes = true;
  trace::TraceDigest digest(probing.header);
  const run::Stopwatch stopwatch;
  run::WorkerEnding ending =
      runner.judge(probing, probing.wall_limit_seconds * kAllowanceForSwitches, result_, &digest);
  probes_ = std::move(ending.probes);
  // A run that has crashed gives no readings.
  probes_.resize(components_.size());
  result_.wall_seconds = stopwatch.seconds();
  return ending;
}

Activation SwitchedCase::activation_of(std::size_t component, const Mutant& mutant) const {
  const std::size_t position = position_of(component);
  if (position == components_.size()) return Activation::kNotReached;
  const std::size_t offset = sizeof(std::uint64_t) + mutant.number;
  // A run cannot detect whether the code read a calibration parameter.
  if (mutant.change.variable || offset >= probes_[position].size()) return Activation::kMayDiffer;
  return static_cast<Activation>(probes_[position][offset]);
}

project::TestCase SwitchedCase::with(std::size_t component, const Mutant& mutant) const {
  const std::size_t position = position_of(component);
  std::uint64_t laps = 0;
  probes_[position].copy(reinterpret_cast<char*>(&laps), sizeof laps);
  // The limit is far above what a terminating mutant needs, even in a loop that the clean run never entered.
  const std::uint64_t most_laps =
      (100 * laps) + (1000 * static_cast<std::uint64_t>(result_.samples)) + 1'000'000;
  project::TestCase test = test_;
  std::string& encoded = test.request.setup.components[position];
  runtime::EcuSetup setup = encoded.empty() ? runtime::EcuSetup() : wire::decode<runtime::EcuSetup>(encoded);
  setup.mutant = {mutant.number, most_laps};
  encoded = wire::encode(setup);
  return test;
}

}  // namespace sils::adequacy
