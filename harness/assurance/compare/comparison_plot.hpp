#pragma once

#include "harness/assurance/compare/compare.hpp"

namespace sils::assurance {

/// Reads both recordings to the end of the compared time, in bounded memory. Returns a lane for each of the
/// first signals, starting with the signal that differs.
std::vector<run::Lane> plot_comparison(std::array<TraceChanges, 2> files, const RecordingComparison& found,
                                       std::int64_t time_tolerance_ns);

}  // namespace sils::assurance
