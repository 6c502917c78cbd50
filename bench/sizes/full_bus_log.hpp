#pragma once

#include "bench/scoreboard.hpp"

namespace sils::bench {

/// Times the REPLAY of one minute of a full bus, from a log in each format.
void register_replay_benchmarks(Scoreboard& scoreboard);
[[nodiscard]] bool report_replay(const Scoreboard& scoreboard);

}  // namespace sils::bench
