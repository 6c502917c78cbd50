#pragma once

#include "bus/os/confine/restrictions.hpp"

/// The system calls that confined programs may make. Any other fails with an error code. A filter is empty on
/// a kernel without seccomp. Throws `InputError`.
namespace sils::os {

/// Where the kernel has a call gate, forks and signals wait for a `CallGate`.
const CallFilter& worker_call_filter(bool is_32_bit);

/// A compiler starts programs, which may be 32-bit ones.
const CallFilter& compiler_call_filter();

}  // namespace sils::os
