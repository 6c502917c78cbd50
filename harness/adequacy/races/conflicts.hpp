#pragma once

#include "harness/adequacy/races/arrivals.hpp"

namespace sils::adequacy {

/// In a run, another side made an access between two accesses of one job, and no order of the two whole jobs
/// is the same as that.
struct Conflict {
  /// The narrowest comes first.
  enum class Extent : std::uint8_t { kSameBytes, kOneVariable, kSeveralVariables };

  Extent extent = Extent::kSameBytes;
  /// The other side came as soon as the pre-emption began, so nothing kept it waiting.
  bool came_at_once = false;
  /// It also came right after the first access or right before the second.
  bool is_unprotected = false;
  /// This is the position of the pre-emption in the run's plan.
  std::size_t preemption = 0;
  std::string by;
  std::string interrupted;
  LoggedAccess first;
  LoggedAccess other;
  LoggedAccess second;
  /// This many accesses of the log lie between the first and the second.
  std::ptrdiff_t distance = 0;
};

/// Finds the conflicts that the arrivals caused in their run. The log has only shared accesses. The conflict
/// that best explains a race comes first.
std::vector<Conflict> find_conflicts(const AccessLog& log, std::span<const Arrival> arrivals,
                                     FirmwareCode& code);

}  // namespace sils::adequacy
