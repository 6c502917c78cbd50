#pragma once

#include "harness/run/case_runner.hpp"

namespace sils {

struct Divergence {
  Tick tick = 0;
  /// The earliest first. A CAN message is named if its frames differ.
  std::vector<std::string> signals;
};

/// Runs both, and says where their traces part.
Divergence find_divergence(CaseRunner& runner, const TestCase& one, const TestCase& other,
                           double wall_limit_seconds);

}  // namespace sils
