#pragma once

#include <string>

#include "harness/assurance/review/schedule.hpp"

namespace sils::assurance {

/// Says whether a check can fail. Each text is a reason, and at most one of them is not empty.
struct Vacuity {
  std::string cannot_fail;
  /// The check cannot fail if its scaled outputs are integers, which only the code shows.
  std::string cannot_fail_for_integers;
  std::string not_analysed;
};

Vacuity find_vacuity(const verdict::Check& check, const project::TestCase& test, const Schedule& schedule);

}  // namespace sils::assurance
