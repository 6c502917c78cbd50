#pragma once

#include <algorithm>

#include "harness/project/cases/expression/syntax.hpp"
#include "harness/project/target/workspace.hpp"

namespace sils::assurance::roles {

/// Opens the target for the author and the adjudicator. Nothing is built, so no message can quote source
/// code.
inline project::Workspace open_without_code(const std::filesystem::path& target) {
  try {
    return project::Workspace::without_code(project::read_target(target));
  } catch (const InputError&) {
    // The cause may quote the ECU's symbols.
    throw InputError("the target is unusable; a person can see why with sils check");
  }
}

/// Returns whether the text may name a variable of compiled code, which the author must not learn of.
inline bool mentions_code(std::string_view text, const project::Target& target) {
  return std::ranges::any_of(target.components, [&](const project::ComponentSpec& component) {
    return component.c_code() != nullptr && project::mentions_member(text, component.name);
  });
}

}  // namespace sils::assurance::roles
