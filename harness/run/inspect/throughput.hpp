#pragma once

#include "harness/project/target/workspace.hpp"
#include "harness/run/suite/case_result.hpp"

namespace sils::run {

struct ThroughputOptions {
  std::vector<std::string> selection;
  unsigned repeats = 1;
  bool may_restore = true;
};

/// Says how fast a target's cases run, one after another, with recording and checks.
struct Throughput {
  struct Spread {
    double median = 0;
    double min = 0;
    double max = 0;
  };
  /// A share is a part of the processor time, from 0 to 1.
  struct Task {
    std::string name;
    double share = 0;
  };
  struct Component {
    std::string name;
    /// This is for the component's own code, which includes the tasks.
    double share = 0;
    /// `sils` spends this further share on the component's inputs and outputs.
    double ports_share = 0;
    std::vector<Task> tasks;
  };

  std::string target;
  /// These cases did not run to their end, and are not measured.
  std::vector<CaseResult> left_out;
  /// These figures are for one pass through the measured cases.
  std::size_t cases = 0;
  /// These cases ran in a shared process, and the others in forks.
  std::size_t restored_cases = 0;
  Tick ticks = 0;
  double simulated_seconds = 0;
  /// This is the time for one pass in each repeat.
  std::vector<double> wall_seconds;
  std::vector<Component> components;
  /// The worker spends this share on steps, buses and recording.
  double recording_share = 0;
  /// This share is for the checks, the digest, and the start of each case.
  double judging_share = 0;
  std::uint64_t profile_samples = 0;

  [[nodiscard]] double ports_share() const;
  /// Returns the spread of `amount` for each second of wall time. There must be a measured case.
  [[nodiscard]] Spread rate_of(double amount) const;
};

/// Throws `InputError` for an invalid selection.
Throughput measure_throughput(project::Workspace& workspace, const ThroughputOptions& options);

}  // namespace sils::run
