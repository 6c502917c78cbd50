#pragma once

#include "harness/engine/kernel/kernel.hpp"
#include "harness/engine/worker/protocol.hpp"

namespace sils::engine {

/// After this call, a fatal signal or the watchdog signal writes the ECU's stack frames to the report and
/// then ends the process. `report` and `kernel` must live as long as the process.
void install_crash_handler(protocol::Report& report, const std::unique_ptr<Kernel>& kernel);

/// The watchdog signals the whole process group. This process then continues, to report how its child ended.
void leave_watchdog_signal_to_children();

/// Adds to the report where the threads of firmware wait.
void report_threads(Kernel& kernel, protocol::Report& report);

}  // namespace sils::engine
