#pragma once

#include "bus/can/logs/replay_plan.hpp"
#include "harness/project/target/rig_scope.hpp"

namespace sils::project {

/// Reads the log of a REPLAY step. The case's earlier logs have taken `used_bytes` of memory.
can::PlannedReplay read_replay(const JsonNode& step, const RigScope& rig,
                               const std::filesystem::path& case_folder, std::size_t used_bytes);

/// Returns the signals and frame counts of the replayed messages, as far as the samples have them.
std::vector<SignalId> replayed_signals(const can::Replay& replay, const RigScope& rig);

}  // namespace sils::project
