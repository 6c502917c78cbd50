#pragma once

#include "harness/project/draft/draft.hpp"
#include "vecu/init/proposal.hpp"

namespace sils::project {

/// Maps the memory that the code accesses, and fixes the register bits that its start-up waits for. `run`
/// writes the proposal as it is, and runs its smoke test. Returns the last run.
DraftTrial search_registers(init::Proposal& proposal, const std::function<DraftTrial()>& run);

}  // namespace sils::project
