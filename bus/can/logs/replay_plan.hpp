#pragma once

#include <filesystem>
#include <optional>

#include "bus/can/bus_catalog.hpp"
#include "bus/can/runtime/replay.hpp"

namespace sils::can {

struct ReplayRequest {
  std::filesystem::path file;
  /// Without a channel, the log must have only one.
  std::optional<std::string> channel;
  /// This is the place for errors about the step as a whole.
  Origin origin;
  std::uint32_t bus = 0;
  /// Says for each message whether a component owns it.
  std::vector<bool> is_owned;
  TimeBase time;
  /// The frames may take this much memory.
  std::size_t most_bytes = 0;
};

inline constexpr std::size_t kMostReplayBytes = std::size_t{256} << 20U;

struct PlannedReplay {
  Replay replay;
  /// These say why the bus will not show what the log has.
  std::vector<std::string> warnings;
};

/// Takes from a log the data frames that no component owns. Throws `InputError` if there are none.
PlannedReplay plan_replay(const ReplayRequest& request, const BusSpec& bus);

}  // namespace sils::can
