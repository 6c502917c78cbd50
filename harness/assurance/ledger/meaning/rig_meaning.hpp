#pragma once

#include "harness/assurance/ledger/meaning/parts.hpp"
#include "harness/project/target/target.hpp"
#include "harness/project/target/workspace.hpp"

namespace sils::assurance {

/// Describes everything in a rig that can affect any of its cases, except the ECUs' code and C names.
struct RigDescription {
  /// Both hash schemes cover these parts.
  Parts common;
  /// Scheme 1 did not cover these parts.
  Parts added;
  /// The build of a plant reported these files. The key is the name of the part.
  std::map<std::string, kind::InputFile> files_read;

  [[nodiscard]] Parts parts() const;
};

/// `rig` and `target` must not have been wired to the code. `workspace` builds the components.
RigDescription describe_rig(const project::Rig& rig, const project::Target& target,
                            project::Workspace& workspace);

/// Describes the properties that matter only to a case that names the signal.
std::string describe_named_signal(SignalId id, const project::Rig& rig, const project::Target& target);
std::string describe_enum(const Signal& signal);

}  // namespace sils::assurance
