#pragma once

#include <string>

namespace sils::os {

/// What this kernel offers for confining users' code.
struct ConfinementSupport {
  /// 0 without Landlock.
  int landlock_abi = 0;
  bool has_seccomp = false;
  /// Why confinement is not complete on this kernel. Empty if it is.
  std::string shortfall;
  /// Whether a seccomp filter can put a call to `sils` for a decision.
  bool has_call_gate = false;
};

/// Found once, by confining a thread.
const ConfinementSupport& confinement_support();

}  // namespace sils::os
