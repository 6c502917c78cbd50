#include "harness/project/cases/bus_evidence.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "harness/project/cases/steps/replay_reader.hpp"

namespace sils::project {
namespace {

using AddressKind = can::BusAddress::Kind;

bool is_about(const can::BusAction& action, const std::optional<can::BusAddress>& address) {
  return address && address->kind != AddressKind::kLoad && address->bus == action.bus &&
         std::ranges::count(action.messages, address->message) != 0;
}

bool is_read(const can::BusAction& action, std::span<const SignalId> read_by_evals, const RigScope& rig) {
  const auto has_receiver = [&](std::uint32_t message) {
    return rig.rig().messages[action.bus][message].has_frame_receiver;
  };
  if (std::ranges::any_of(action.messages, has_receiver)) return true;
  for (SignalId id = rig.target().declared_count(); id < rig.size(); ++id) {
    const std::optional<can::BusAddress> address = rig.bus_address(id);
    const bool is_its_load = address && address->kind == AddressKind::kLoad && address->bus == action.bus;
    if (!is_its_load && !is_about(action, address)) continue;
    if (rig.is_read_by_component(id) || std::ranges::count(read_by_evals, id) != 0) return true;
  }
  return false;
}

}  // namespace

bool is_received(std::uint32_t bus, std::uint32_t message, const RigScope& rig) {
  // A component can also get a message of the DBC at signal level.
  if (message != can::kNoMessage) return is_read({.bus = bus, .messages = {message}}, {}, rig);
  const auto takes_it = [&](const can::FramePort& port) { return port.bus == bus && port.receives(message); };
  return std::ranges::any_of(rig.rig().components, [&](std::size_t component) {
    return std::ranges::any_of(rig.target().components[component].frame_ports, takes_it);
  });
}

void refuse_counting_own_frames(const JsonNode& eval, std::span<const SignalId> signals,
                                const engine::Stimulus& stimulus, const RigScope& rig) {
  for (const SignalId id : signals) {
    const std::optional<can::BusAddress> address = rig.bus_address(id);
    if (!address || address->kind != AddressKind::kFrameCount || !rig.is_written_by_component(id)) continue;
    const auto changes_count = [&](const can::BusAction& action) {
      using Action = can::BusAction::Kind;
      return is_about(action, address) && (action.kind == Action::kSend || action.kind == Action::kDrop ||
                                           action.kind == Action::kNodeOff);
    };
    const auto step_changes_count = [&](const engine::Step& step) {
      const auto* on_bus = std::get_if<engine::BusStep>(&step.action);
      return on_bus != nullptr && std::ranges::any_of(on_bus->actions, changes_count);
    };
    if (std::ranges::none_of(stimulus.steps, step_changes_count)) continue;
    eval.fail(fmt::format(
        R"(this case adds or removes frames of {}, so their count is no evidence; use "period" or "absent")",
        rig.signal(id).name));
  }
}

void refuse_unread_messages(const CaseSteps& steps, std::span<const SignalId> read_by_evals,
                            const RigScope& rig) {
  for (std::size_t index = 0; index < steps.nodes.size(); ++index) {
    const auto* step = std::get_if<engine::BusStep>(&steps.stimulus.steps[index].action);
    const JsonNode* name = steps.nodes[index]->find("message");
    if (step == nullptr || name == nullptr || is_read(step->actions.front(), read_by_evals, rig)) continue;
    const auto waits_for_it = [&](const engine::Step& other) {
      const auto* request = std::get_if<engine::UdsStep>(&other.action);
      return request != nullptr && request->channel.bus == step->actions.front().bus &&
             request->channel.response.message == step->actions.front().messages.front();
    };
    if (std::ranges::any_of(steps.stimulus.steps, waits_for_it)) continue;
    name->fail(fmt::format(R"(no component of rig "{}" and no eval reads {}, so this step has no effect)",
                           rig.rig().name, name->string()));
  }
}

void connect_replays(CaseSteps& steps, std::span<const SignalId> read_by_evals, const RigScope& rig) {
  for (std::size_t index = 0; index < steps.nodes.size(); ++index) {
    engine::Step& step = steps.stimulus.steps[index];
    auto* log = std::get_if<engine::ReplayStep>(&step.action);
    if (log == nullptr) continue;
    const can::Replay& replay = log->replay;
    log->signals = replayed_signals(replay, rig);
    if (step.may_be_missed || is_read({.bus = replay.bus, .messages = replay.messages}, read_by_evals, rig) ||
        is_received(replay.bus, can::kNoMessage, rig))
      continue;
    steps.nodes[index]->fail(fmt::format(
        R"(no component of rig "{}" and no eval reads a frame that the log sends; check the "bus" and the "channel", or set "may_be_missed": true if the log only loads the bus)",
        rig.rig().name));
  }
}

std::vector<WatchedMessage> watch_messages(const RigScope& rig) {
  std::map<std::pair<std::uint32_t, std::uint32_t>, WatchedMessage> found;
  for (SignalId id = rig.target().declared_count(); id < rig.size(); ++id) {
    const std::optional<can::BusAddress> address = rig.bus_address(id);
    if (!address || address->kind == AddressKind::kLoad || !rig.is_written_by_component(id)) continue;
    const auto [kind, bus, message, signal] = *address;
    const can::MessagePlan& plan = (*rig.target().buses)[bus].plan.messages[message];
    WatchedMessage::Column column{id, std::nullopt, false};
    if (kind == AddressKind::kSignal) {
      // A message that is sent on change keeps its start value until a frame arrives.
      const bool is_sent_on_change = plan.period_ns == 0 && !plan.layouts[signal].multiplexor &&
                                     !rig.rig().messages[bus][message].is_packed_by_owner;
      column = {id, signal, !is_sent_on_change};
    }
    found.try_emplace({bus, message}, WatchedMessage{bus, message, &plan, {}})
        .first->second.columns.push_back(column);
  }
  std::vector<WatchedMessage> messages;
  messages.reserve(found.size());
  for (auto& entry : found) messages.push_back(std::move(entry.second));
  return messages;
}

}  // namespace sils::project
