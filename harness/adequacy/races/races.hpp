#pragma once

#include <functional>

#include "harness/project/target/workspace.hpp"
#include "harness/run/suite/case_result.hpp"

namespace sils::adequacy {

struct RaceOptions {
  std::vector<std::string> selection;
  std::uint64_t seed = 1;
  std::uint64_t budget = 2000;
  /// The first counterexample is written to this file. All others are in the target's `.sils` folder.
  std::string output;
  bool overwrites = false;
  unsigned jobs = 0;
  std::function<void(std::size_t done, std::size_t total)> on_progress;
};

struct SharedAccess {
  std::string function;
  std::string file;
  int line = 0;
  std::string statement;
  /// This is a C path or the address of a register. It is empty for the stack and the heap.
  std::string variable;
  bool is_write = false;
};

/// The handler or task `by` made the access `other` between two accesses of the code that it interrupted.
struct Interleaving {
  std::string component;
  std::string by;
  std::string interrupted;
  SharedAccess first;
  SharedAccess other;
  SharedAccess second;
};

struct RaceResult {
  struct Preemption {
    Interleaving accesses;
    double seconds = 0;
    /// This is the "timing" of the draft, with the seconds by which it moves the other side or the code.
    std::string timing;
    double shift_seconds = 0;
  };
  struct Counterexample {
    std::string case_id;
    std::vector<Preemption> preemptions;
    /// This is the verdict on the written file.
    run::CaseResult verdict;
  };
  struct Omission {
    /// This names a case or a component.
    std::string name;
    std::string reason;
  };

  std::uint64_t seed = 0;
  std::size_t case_count = 0;
  /// A place is a gap between two shared accesses, with one other side.
  std::size_t place_count = 0;
  std::size_t untried_places = 0;
  /// The budget limits the first count. The second has the undisturbed runs, the controls and the shrinking.
  std::uint64_t runs = 0;
  std::uint64_t other_runs = 0;
  /// These runs did not pass, but the shift in time explains that.
  std::uint64_t delayed_runs = 0;
  std::vector<Counterexample> counterexamples;
  /// These were seen in a run, and broke no case.
  std::vector<Interleaving> unprotected;
  /// These cases do not pass even without a pre-emption.
  std::vector<Omission> failing_cases;
  std::vector<Omission> not_analysed;
  double wall_seconds = 0;

  [[nodiscard]] bool has_no_problem() const { return counterexamples.empty() && failing_cases.empty(); }
};

/// Throws `InputError`, also if no selected case runs firmware.
RaceResult find_races(project::Workspace& workspace, const RaceOptions& options);

}  // namespace sils::adequacy
