#pragma once

#include "harness/assurance/ledger/meaning/rig_meaning.hpp"
#include "harness/assurance/ledger/store/ledger.hpp"

namespace sils::assurance {

/// Returns the parts of a rig as sils 0.1.0 hashed them. Its list of a plant's files could be too short or
/// too long, so the list comes from a stored record, if there is one that still holds.
Parts rig_in_scheme_1(const RigDescription& rig, const std::filesystem::path& target_folder,
                      const std::deque<RigRecord>& records);

}  // namespace sils::assurance
