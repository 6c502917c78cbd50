#pragma once

#include "bus/os/process.hpp"
#include "harness/target/workspace.hpp"

namespace sils {

/// How to start the worker of that profile. Throws `InputError` if it is not installed.
os::Command worker_command(const WorkerProfile& profile);

}  // namespace sils
