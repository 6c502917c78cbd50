#pragma once

#include "bus/os/confine/file_rules.hpp"
#include "harness/project/target/workspace.hpp"

namespace sils::run {

/// Returns the files that a rig's worker may use.
os::FileRules worker_file_rules(const project::RigPlan& rig, const std::filesystem::path& scratch);

}  // namespace sils::run
