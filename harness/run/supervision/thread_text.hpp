#pragma once

#include <optional>
#include <string>

#include "harness/run/supervision/worker_process.hpp"

namespace sils::run {

/// Says where each thread of firmware was waiting when the run ended. Each line starts with a line feed.
std::string describe_threads(const WorkerEnding& ending, const engine::Plan& plan);

/// Says what is suspicious about firmware whose case has passed.
std::vector<std::string> find_thread_warnings(const WorkerEnding& ending, const engine::Plan& plan);

/// Returns nothing if all firmware got past its start-up.
std::optional<std::string> describe_unfinished_start_up(const WorkerEnding& ending, const engine::Plan& plan);

/// Returns the warnings of the firmware's packs. The calls that are not modelled share one for each ECU.
std::vector<std::string> describe_warnings(const WorkerEnding& ending, const engine::Plan& plan);

}  // namespace sils::run
