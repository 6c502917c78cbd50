#include "harness/project/cases/steps/replay_reader.hpp"

#include <algorithm>

#include "harness/project/series/series_file.hpp"

namespace sils::project {

can::PlannedReplay read_replay(const JsonNode& step, const RigScope& rig,
                               const std::filesystem::path& case_folder, std::size_t used_bytes) {
  const can::BusCatalog& buses = *rig.target().buses;
  can::ReplayRequest request{.origin = step.origin(),
                             .bus = buses.require_bus(step.at("bus").string(), step.at("bus").origin()),
                             .time = rig.target().time,
                             .most_bytes = can::kMostReplayBytes - used_bytes};
  request.file = series_path(step, case_folder);
  if (const JsonNode* channel = step.find("channel")) {
    request.channel = channel->is(JsonNode::Kind::kString) ? channel->nonempty_string()
                                                           : std::to_string(channel->integer(0, UINT16_MAX));
  }
  for (const MessageWiring& message : rig.rig().messages[request.bus])
    request.is_owned.push_back(message.owner.has_value());
  return can::plan_replay(request, buses[request.bus]);
}

std::vector<SignalId> replayed_signals(const can::Replay& replay, const RigScope& rig) {
  std::vector<SignalId> signals;
  for (SignalId id = rig.target().declared_count(); id < rig.size(); ++id) {
    const std::optional<can::BusAddress> address = rig.bus_address(id);
    if (address && address->kind != can::BusAddress::Kind::kLoad && address->bus == replay.bus &&
        std::ranges::binary_search(replay.messages, address->message))
      signals.push_back(id);
  }
  return signals;
}

}  // namespace sils::project
