#pragma once

#include <array>
#include <span>

#include "harness/assurance/review/schedule.hpp"

namespace sils::assurance {

/// Two cases conflict if they apply the same stimulus up to a sample, but expect contradictory values there.
struct Conflict {
  /// These are the indices of the two cases, and of one check in each case.
  std::array<std::size_t, 2> cases{};
  std::array<std::size_t, 2> evals{};
  /// This text is for messages, such as "at 1.3 s".
  std::string when;
};

/// Finds at most one conflict for each pair of cases, and a few for each case. It needs no ECU code, and
/// reports only conflicts that are certain.
std::vector<Conflict> find_conflicts(std::span<const project::TestCase* const> cases,
                                     const project::Target& target);

/// Looks at one pair without an index. `find_conflicts` is tested against this function.
bool contradict_each_other(const project::TestCase& one, const project::TestCase& other,
                           const project::Target& target);

}  // namespace sils::assurance
