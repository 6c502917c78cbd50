#pragma once

#include "harness/run/why/signal_sources.hpp"

namespace sils::run {

/// Follows the dependences back from the roots, nearest first, and fills in the `causes` and the `gaps`. For
/// a value that did not change, the decisions from tick `since` on matter most.
void find_causes(const ObservedRun& run, const std::vector<Sources>& roots, Tick since,
                 Explanation& explanation);

}  // namespace sils::run
