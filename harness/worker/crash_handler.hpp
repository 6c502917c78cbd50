#pragma once

#include "harness/kernel/kernel.hpp"
#include "harness/worker/protocol.hpp"

namespace sils {

/// From now on a fatal signal, or the watchdog's, leaves the ECU's frames in the report before it ends the
/// process. Both must live as long as the process.
void install_crash_handler(protocol::Report& report, const Kernel& kernel);

}  // namespace sils
