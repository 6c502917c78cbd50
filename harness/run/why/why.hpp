#pragma once

#include "harness/run/session/session.hpp"
#include "harness/run/why/explanation.hpp"

namespace sils::run {

/// What is left out is taken from the first violation of the session's case.
struct WhyQuestion {
  /// This names a signal, or a number in an ECU.
  std::string name;
  std::optional<Tick> tick;
};

/// Finds what a sample of the session's run depended on. The session stays where it is. Throws `InputError`.
Explanation explain(Session& session, const WhyQuestion& question);

}  // namespace sils::run
