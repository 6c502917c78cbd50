#pragma once

#include <string>
#include <vector>

namespace sils::bench {

struct Conditions {
  /// The process and all that it starts then share one core.
  bool one_core = true;
  /// With one busy thread for each core beside it.
  bool under_load = false;
  bool watch_memory = false;
  /// For a command that may exit with 1.
  bool may_fail = false;
};

struct Measurement {
  /// From starting the process to its end.
  double seconds = 0;
  std::string output;
  /// The sum of the peak resident sizes of the process and its descendants. Shared pages count in each.
  double peak_megabytes = 0;
};

/// Throws unless the program exits with 0.
Measurement measure(const std::vector<std::string>& arguments, const Conditions& conditions);

}  // namespace sils::bench
