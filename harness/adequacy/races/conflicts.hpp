#pragma once

#include "harness/adequacy/races/firmware_code.hpp"

namespace sils::adequacy {

/// In a run, another side made an access between two accesses of one job, and no order of the two whole jobs
/// is the same as that.
struct Conflict {
  /// The narrowest comes first.
  enum class Extent : std::uint8_t { kSameBytes, kOneVariable, kSeveralVariables };

  Extent extent = Extent::kSameBytes;
  /// The other side came at the place itself, and no mask or resource made it wait.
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

/// Finds the conflicts that the pre-emptions of a run caused, each kind once. The log has only shared accesses.
std::vector<Conflict> find_conflicts(const AccessLog& log, FirmwareCode& code);

}  // namespace sils::adequacy
