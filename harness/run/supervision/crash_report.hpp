#pragma once

#include <string>

#include "harness/run/supervision/worker_process.hpp"
#include "vecu/debug/source_map.hpp"

namespace sils::run {

/// Returns the places in the sources, the innermost first. Code without debug info has none.
std::vector<debug::SourceFrame> source_frames(std::span<const engine::protocol::Frame> stack,
                                              const engine::Plan& plan);

/// Lists the ECU's stack frames, innermost first. Each line has the form "  at function (file:line)".
std::string describe_backtrace(std::span<const engine::protocol::Frame> stack, const engine::Plan& plan);

/// Describes the fatal signal and its cause, as far as the worker and the runtime libraries reported them.
/// The text has no addresses but those of registers, so that identical runs give identical texts.
std::string describe_crash(const WorkerEnding& ending);

/// Returns the way to map the address that the code crashed on, as a line of its own, or "".
std::string advice_for_crash(const WorkerEnding& ending);

/// Returns a text such as "the process exited with status 0".
std::string describe_exit(const WorkerEnding& ending);

bool ended_by_signal(const WorkerEnding& ending);

}  // namespace sils::run
