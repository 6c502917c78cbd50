#pragma once

#include <span>

#include "harness/strength/mutation/mutant_list.hpp"

/// C text that holds many mutants, of which a switch picks one at run time.
namespace sils {

/// What the probe of such code reports: the laps, then one of these for each mutant's number.
enum class Sighting : std::uint8_t { kNotReached = 0, kMadeNoDifference = 1, kMayDiffer = 3 };

/// The status with which it ends when its loops pass their bound.
inline constexpr int kHangStatus = 86;

/// One text for each file, with its lines where they were. `names` are what __FILE__ is to be.
std::vector<std::string> switched_sources(const MutantList& list, std::span<const Mutant* const> mutants,
                                          std::span<const scan::Span> laps,
                                          const std::vector<std::string>& names);

std::string switch_probe_source(const MutantList& list);

}  // namespace sils
