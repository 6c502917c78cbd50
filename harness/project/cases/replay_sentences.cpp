#include "harness/project/cases/replay_sentences.hpp"

#include <algorithm>

#include "bus/base/first_names.hpp"
#include "harness/project/cases/profile_sentences.hpp"

namespace sils::project {
namespace {

/// The values that one signal has in the frames of a log.
struct LoggedSignal {
  SignalId id = 0;
  std::uint32_t layout = 0;
  engine::Profile profile;
};

struct LoggedMessage {
  std::size_t frames = 0;
  std::int64_t last_ns = 0;
  std::int64_t longest_gap_ns = 0;
  std::vector<LoggedSignal> signals;
};

void add_logged_values(const can::ReplayedFrame& next, const can::MessagePlan& plan, LoggedMessage& message) {
  for (LoggedSignal& signal : message.signals) {
    if (!can::is_in_frame(plan.layouts, signal.layout, next.frame.data, next.frame.length)) continue;
    const can::SignalLayout& layout = plan.layouts[signal.layout];
    const Value value = layout.decode(layout.field.read(next.frame.data));
    if (!signal.profile.values.empty() && signal.profile.values.back() == value) continue;
    signal.profile.times_ns.push_back(next.time_ns);
    signal.profile.values.push_back(value);
  }
}

/// The key is the message. Frames without a message are counted under `kNoMessage`.
std::map<std::uint32_t, LoggedMessage> summarise_log(const engine::ReplayStep& step, const TestCase& test,
                                                     const Target& target) {
  std::map<std::uint32_t, LoggedMessage> messages;
  for (const SignalId id : step.signals) {
    const Signal& signal = test.header.signals[id];
    const std::optional<can::BusAddress> address = target.buses->find(signal.name);
    if (address && address->kind == can::BusAddress::Kind::kSignal)
      messages[address->message].signals.push_back({id, address->signal, {signal.type, true, {}, {}}});
  }
  const can::Replay& replay = step.replay;
  for (std::size_t position = 0; position != replay.frames.end();) {
    const can::ReplayedFrame next = replay.frames.read(position);
    const std::uint32_t index = next.frame.has(can::CanFrame::kOtherSender) ? can::kNoMessage : next.message;
    LoggedMessage& message = messages[index];
    ++message.frames;
    message.longest_gap_ns = std::max(message.longest_gap_ns, next.time_ns - message.last_ns);
    message.last_ns = next.time_ns;
    if (index != can::kNoMessage)
      add_logged_values(next, (*target.buses)[replay.bus].plan.messages[index], message);
  }
  return messages;
}

std::string describe_logged_message(const std::string& name, const LoggedMessage& message,
                                    const TestCase& test, verdict::Speaker say) {
  if (message.frames == 0) {
    return say({". {0} comes in parts of the J1939 transport protocol",
                "。{0}は J1939 のトランスポートプロトコルで分割して送られる"},
               name);
  }
  std::string text = say({". {0} has {1} frames, at most {2} s apart, the last after {3} s",
                          "。{0}は{1}フレームあり、間隔は{2} s 以下、最後のフレームは{3} s 後"},
                         name, message.frames, format_number(seconds_from_ns(message.longest_gap_ns)),
                         format_number(seconds_from_ns(message.last_ns)));
  for (const LoggedSignal& logged : message.signals) {
    const Signal& signal = test.header.signals[logged.id];
    text += logged.profile.values.empty()
                ? say({". No frame carries {0}", "。{0}を含むフレームはない"}, signal.name)
                : say({". {0} steps through {1}", "。{0}は階段状に変化する：{1}"}, signal.name,
                      describe_points(logged.profile, signal, say));
  }
  return text;
}

}  // namespace

std::string describe_replay(const TestCase& test, const Target& target, std::uint32_t step_index,
                            verdict::Speaker say) {
  constexpr std::size_t kMostNamed = 24;
  const auto& step = std::get<engine::ReplayStep>(test.request.stimulus.steps[step_index].action);
  const JsonNode& node = *test.step_nodes[step_index];
  const can::BusPlan& bus = (*target.buses)[step.replay.bus].plan;
  std::vector<std::string> names;
  names.reserve(step.replay.messages.size());
  for (const std::uint32_t message : step.replay.messages) names.push_back(bus.messages[message].name);
  names = first_names(std::move(names), kMostNamed, say({"more messages", "件のその他のメッセージ"}));
  std::string text = mention_no_wait(
      say({"start sending on {0} the frames of the log {1} that no component owns{2}",
           "ログ{1}のフレームのうち、どのコンポーネントも送信元でないものを、{2}バス{0}へ送信し始める"},
          bus.name, node.at("file").string(),
          names.empty()
              ? ""
              : say({", in place of the rest-bus frames of {0}", "{0}のレストバスのフレームに代えて、"},
                    say.join(names))),
      node, say);
  for (const auto& [index, message] : summarise_log(step, test, target)) {
    if (index == can::kNoMessage) {
      text += say({". {0} frames belong to no message of the DBC",
                   "。{0}フレームは DBC のどのメッセージにも該当しない"},
                  message.frames);
    } else if (!message.signals.empty() || names.size() == step.replay.messages.size()) {
      text += describe_logged_message(bus.messages[index].name, message, test, say);
    }
  }
  return text;
}

}  // namespace sils::project
