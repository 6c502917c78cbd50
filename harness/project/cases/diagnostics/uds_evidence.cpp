#include "harness/project/cases/diagnostics/uds_evidence.hpp"

#include <set>

#include <fmt/format.h>

#include "harness/project/cases/bus_evidence.hpp"
#include "harness/project/cases/diagnostics/uds_reader.hpp"

namespace sils::project {
namespace {

bool writes_into(const engine::Step& step, std::uint32_t bus, std::uint32_t message, const RigScope& rig) {
  const std::optional<SignalId> written = step.written_signal();
  const std::optional<can::BusAddress> address = written ? rig.bus_address(*written) : std::nullopt;
  return address && address->bus == bus && address->message == message;
}

bool has_fault(const engine::Step& step, const auto& matches) {
  const auto* on_bus = std::get_if<engine::BusStep>(&step.action);
  return on_bus != nullptr && std::ranges::any_of(on_bus->actions, [&](const can::BusAction& action) {
           return action.is_fault() && matches(action);
         });
}

/// A gateway usually keeps the identifiers, so they count on every bus.
bool can_silence(const can::BusAction& fault, const can::UdsChannel& channel, const RigScope& rig) {
  return !fault.nodes.empty() || std::ranges::any_of(fault.messages, [&](std::uint32_t message) {
    const std::uint32_t key = (*rig.target().buses)[fault.bus].plan.messages[message].key;
    return key == channel.request.key || key == channel.response.key;
  });
}

void refuse_unsound_silence(const JsonNode& eval, const engine::UdsStep& request,
                            const engine::Stimulus& stimulus, const RigScope& rig) {
  constexpr std::int64_t kShortestSilenceNs = 20'000'000;
  const can::UdsChannel& channel = request.channel;
  if (request.timeout_ticks * channel.time.step_ns < kShortestSilenceNs)
    eval.fail(R"(an ECU needs time to answer, so silence counts only with a "timeout" of at least 0.02 s)");
  bool has_earlier_request = false;
  bool is_earlier = true;
  for (const engine::Step& step : stimulus.steps) {
    const auto* other = std::get_if<engine::UdsStep>(&step.action);
    is_earlier = is_earlier && other != &request;
    if (is_earlier && other != nullptr && other->channel.ends() == channel.ends()) has_earlier_request = true;
    if (has_fault(step, [&](const can::BusAction& fault) { return can_silence(fault, channel, rig); }))
      eval.fail("a fault of this case can keep the response off the bus, so its absence is no evidence");
  }
  if (has_earlier_request) return;
  eval.fail(
      "a wrong identifier, or an ECU that has not started, would be as silent; first send a request with the "
      "same "
      "identifiers that the ECU answers, such as 3E 00");
}

}  // namespace

void refuse_unsound_answer(const JsonNode& eval, const verdict::AnswerCheck& check,
                           const engine::Stimulus& stimulus, const RigScope& rig) {
  for (const engine::UdsStep* request : requests_labelled(check.label, stimulus)) {
    if (check.expects_silence()) refuse_unsound_silence(eval, *request, stimulus, rig);
    for (const engine::Step& step : stimulus.steps) {
      if (!writes_into(step, request->channel.bus, request->channel.response.message, rig)) continue;
      eval.fail(
          fmt::format("this case writes {}, which is a part of the response, so the response is no evidence",
                      rig.signal(step.written_signal().value_or(0)).name));
    }
  }
}

void examine_requests(CaseSteps& steps, const RigScope& rig) {
  std::set<std::pair<std::uint32_t, std::uint32_t>> messages;
  std::set<std::pair<std::uint32_t, std::uint32_t>> identifiers;
  for (std::size_t index = 0; index < steps.nodes.size(); ++index) {
    const auto* request = std::get_if<engine::UdsStep>(&steps.stimulus.steps[index].action);
    if (request == nullptr) continue;
    const can::UdsChannel& channel = request->channel;
    if (identifiers.emplace(channel.bus, channel.request.key).second &&
        !is_received(channel.bus, channel.request.message, rig)) {
      steps.warnings.push_back(steps.nodes[index]->origin().message(fmt::format(
          R"(no ECU of rig "{}" receives {}; it needs a "can" key for this bus, whose "accepts" lets the frame pass)",
          rig.rig().name, can::format_id(channel.request.key & ~can::kExtendedIdFlag))));
    }
    messages.emplace(channel.bus, channel.request.message);
    messages.emplace(channel.bus, channel.flow_control.message);
  }
  for (const auto& ends : messages) {
    const auto is_on_it = [&](const can::BusAction& fault) {
      return fault.bus == ends.first && fault.kind != can::BusAction::Kind::kNodeOff &&
             std::ranges::count(fault.messages, ends.second) != 0;
    };
    for (std::size_t index = 0; index < steps.nodes.size(); ++index) {
      const engine::Step& step = steps.stimulus.steps[index];
      if (has_fault(step, is_on_it) ||
          (step.is<engine::ForceStep>() && writes_into(step, ends.first, ends.second, rig))) {
        steps.nodes[index]->fail(
            "a step cannot change the frames of a UDS request; send wrong frames with SEND");
      }
    }
  }
}

}  // namespace sils::project
