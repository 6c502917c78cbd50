#pragma once

#include "bus/os/process.hpp"
#include "harness/project/target/workspace.hpp"

namespace sils::run {

/// Returns the command that starts the worker of that profile. Throws `InputError` if that worker is not
/// installed.
os::Command worker_command(const project::WorkerProfile& profile);

/// Adds LD_LIBRARY_PATH and the variables that the components need. Lists of libraries are joined.
void add_environment(const engine::Plan& plan, os::Command& command);

}  // namespace sils::run
