#pragma once

#include "bench/scoreboard.hpp"

namespace sils::bench {

/// Benchmarks of commands on a project of the usual size, and on one of ten times that. `scoreboard` must
/// outlive them.
void register_growth_benchmarks(Scoreboard& scoreboard);

/// Prints how much longer each took on the larger project. False if one grew faster than its job.
[[nodiscard]] bool report_growth(const Scoreboard& scoreboard);

}  // namespace sils::bench
