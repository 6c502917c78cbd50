#pragma once

#include "harness/run/why/skipped_finder.hpp"

namespace sils::run {

/// Follows the dependences back from the roots, nearest first, and fills in the `causes` and the `gaps`.
void find_causes(const ObservedRun& run, const std::vector<Sources>& roots, Focus focus,
                 Explanation& explanation);

}  // namespace sils::run
