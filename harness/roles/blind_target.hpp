#pragma once

#include "harness/target/workspace.hpp"

namespace sils::roles {

/// The target as the author and the adjudicator get it: it builds nothing, so no message can hold source.
inline Workspace open_blindly(const std::filesystem::path& target) {
  try {
    return Workspace::without_code(read_target(target));
  } catch (const InputError&) {
    // The cause may quote the ECU's symbols.
    throw InputError("the target is unusable; a person can see why with sils check");
  }
}

}  // namespace sils::roles
