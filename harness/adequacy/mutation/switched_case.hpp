#pragma once

#include "harness/adequacy/mutation/switched_source.hpp"
#include "harness/run/suite/case_runner.hpp"

namespace sils::adequacy {

/// A case on code in which mutants are inserted.
class SwitchedCase {
 public:
  /// The workspace must outlive this object. Throws `InputError`.
  SwitchedCase(const project::CaseFile& found, project::Workspace& planted);

  /// Runs the case with no mutant switched on. Call this before the following functions.
  run::WorkerEnding run_clean(run::CaseRunner& runner);

  [[nodiscard]] const project::TestCase& test() const { return test_; }
  [[nodiscard]] const run::CaseResult& clean_result() const { return result_; }
  /// `component` is a position in the target.
  [[nodiscard]] Activation activation_of(std::size_t component, const Mutant& mutant) const;
  /// Returns the case with that mutant switched on. The case must reach the mutant.
  [[nodiscard]] project::TestCase with(std::size_t component, const Mutant& mutant) const;
  /// This limit catches a hang that the loop counters miss, for example in a macro's loop.
  [[nodiscard]] double seconds_allowed() const { return 2 + (20 * result_.wall_seconds); }

 private:
  [[nodiscard]] std::size_t position_of(std::size_t component) const {
    return static_cast<std::size_t>(std::ranges::find(components_, component) - components_.begin());
  }

  project::TestCase test_;
  run::CaseResult result_;
  /// These are the components in the case's rig, and the probe reading of each component.
  std::vector<std::size_t> components_;
  std::vector<std::string> probes_;
};

}  // namespace sils::adequacy
