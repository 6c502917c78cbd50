#pragma once

#include "bench/scoreboard.hpp"

namespace sils::bench {

/// The project has 1,000 sources, and each includes the same 1,000 headers through `Rte.h`.
void register_header_benchmarks(Scoreboard& scoreboard);
/// Returns false if a goal was missed.
bool report_headers(const Scoreboard& scoreboard);

}  // namespace sils::bench
