#pragma once

#include <map>

#include "harness/assurance/gate/changes.hpp"

namespace sils::assurance {

struct Tolerances {
  Tick ticks = 0;
  /// The keys are signal names. All other signals have the tolerance 0.
  std::map<std::string, double> values;
  /// Such a share of the baseline's value is added to the signal's tolerance.
  std::map<std::string, double> shares;
  /// Only the ticks from `from` to `to` are compared.
  Tick from = 0;
  Tick to = kNever;
};

/// Reads "SIGNAL=AMOUNT". Throws `InputError`.
std::pair<std::string, Number> read_tolerance(const std::string& text);

struct Deviation {
  Tick tick = 0;
  /// The name is empty if only the lengths of the runs differ.
  std::string signal;
  /// These are the values at that tick. A value is empty if its trace has ended or does not have the signal.
  std::optional<Number> in_baseline;
  std::optional<Number> in_run;
};

/// Finds the first sample of either trace for which the other trace has no sample within the tolerances of
/// time and value. It reads both only as far as necessary.
std::optional<Deviation> first_deviation(TraceChanges& baseline, TraceChanges& run,
                                         const Tolerances& tolerances);

}  // namespace sils::assurance
