#pragma once

#include "harness/run/why/why.hpp"

namespace sils::adequacy {

/// Works like `run::explain`. For the failure of a case, it then tries the mutants of the code that had a
/// part in it. A line with a mutant that makes the case pass becomes a suspect.
run::Explanation explain_with_suspects(run::Session& session, const run::WhyQuestion& question);

}  // namespace sils::adequacy
