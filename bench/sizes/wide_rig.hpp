#pragma once

#include "bench/scoreboard.hpp"

namespace sils::bench {

/// The wide rig has 1,000 inputs and 1,000 outputs, which are scaled 16-bit integers. A fifth of the outputs
/// move.
void register_wide_benchmarks(Scoreboard& scoreboard);
/// Returns false if a goal was missed.
bool report_wide_rig(const Scoreboard& scoreboard);

}  // namespace sils::bench
