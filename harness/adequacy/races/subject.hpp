#pragma once

#include "harness/adequacy/races/arrivals.hpp"
#include "harness/adequacy/races/conflicts.hpp"
#include "harness/project/target/preemptions.hpp"
#include "harness/run/suite/case_runner.hpp"

namespace sils::adequacy {

/// One case, with one firmware of its rig to disturb.
class Subject {
 public:
  struct Run {
    run::CaseResult result;
    /// The log has only shared accesses. A run that did not reach its end has no log.
    std::optional<AccessLog> log;
  };
  struct Judgement {
    /// With `kDelay`, the case does not pass, but the shift in time explains that.
    enum class Kind : std::uint8_t { kPass, kDelay, kCounterexample };

    Kind kind = Kind::kPass;
    std::vector<Conflict> conflicts;
    std::vector<Arrival> further_arrivals;
    std::size_t control_runs = 0;
  };

  /// The case's plan must have room for probes. `position` is the firmware's place in the rig.
  Subject(project::CaseFile file, project::TestCase test, std::size_t position, FirmwareCode& code);

  [[nodiscard]] const project::CaseFile& file() const { return file_; }
  [[nodiscard]] const project::TestCase& test() const { return test_; }
  [[nodiscard]] FirmwareCode& code() const { return *code_; }

  [[nodiscard]] Run run_undisturbed(run::CaseRunner& runner) const { return run(runner, {}, {0, kNever}); }
  /// Runs the case with the arrivals and, if it does not pass, with their controls.
  [[nodiscard]] Judgement judge(run::CaseRunner& runner, std::span<const Arrival> arrivals) const;
  /// Gives names to the place of the last arrival. The others come before it in the run.
  [[nodiscard]] project::NamedPreemption name_last(run::CaseRunner& runner,
                                                   std::span<const Arrival> arrivals) const;

 private:
  /// The log covers the ticks of `logged`.
  [[nodiscard]] Run run(run::CaseRunner& runner, std::span<const Arrival> arrivals,
                        std::pair<Tick, Tick> logged,
                        Arrival::Variant variant = Arrival::Variant::kItself) const;

  /// Runs the controls of a run that did not pass, and counts them in the judgement.
  bool is_explained_by_shift(run::CaseRunner& runner, std::span<const Arrival> arrivals, const Run& tried,
                             Judgement& judgement) const;

  project::CaseFile file_;
  project::TestCase test_;
  std::size_t position_;
  FirmwareCode* code_;
  /// These have what the case itself asks for.
  runtime::EcuSetup setup_;
  runtime::PreemptionPlan plan_;
};

}  // namespace sils::adequacy
