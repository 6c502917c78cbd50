#pragma once

#include <optional>
#include <string>

#include "harness/project/cases/test_case.hpp"

/// These functions describe the PLAY step with the given index.
namespace sils::project {

/// Gives every change of a short profile, and the shape and the extremes of a long one.
std::string describe_profile(const TestCase& test, std::uint32_t step_index);

/// Gives the points of any profile in the same way.
std::string describe_points(const engine::Profile& profile, const Signal& signal);

/// These messages start with the step's place.
std::string describe_unplayed_profile(const TestCase& test, std::uint32_t step_index);
/// Returns nothing if the profile ends in `played_ticks`, or if the step says that it may be missed.
std::optional<std::string> describe_cut_profile(const TestCase& test, std::uint32_t step_index,
                                                Tick played_ticks);

}  // namespace sils::project
