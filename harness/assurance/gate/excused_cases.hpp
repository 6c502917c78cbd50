#pragma once

#include "harness/assurance/gate/verification.hpp"

namespace sils::assurance {

/// Adds a problem if every case is an excused failure. Adds a warning for each known failure that passes, or
/// a problem if `is_strict`, because the decision would hide the next failure of that case.
void judge_known_failures(Verification& found, bool is_strict);

}  // namespace sils::assurance
