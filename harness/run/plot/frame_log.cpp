#include "harness/run/plot/frame_log.hpp"

#include <algorithm>

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/format.h>

#include "bus/can/message_frames.hpp"

namespace sils::run {
namespace {

/// All frames with the same identifier share this data.
struct FrameKind {
  const can::DbcMessage* message = nullptr;
  std::string name;
  bool is_wanted = false;
};

FrameKind kind_of_frame(const can::CanFrame& frame, const can::BusSpec& bus, const std::string& filter) {
  FrameKind kind{nullptr, bus.plan.name};
  if (const std::uint32_t found = can::index_messages(*bus.dbc).find(frame.key); found != can::kNoMessage)
    kind = {&bus.dbc->messages[found], bus.plan.name + "." + bus.dbc->messages[found].name};
  kind.is_wanted = boost::algorithm::icontains(kind.name + " " + can::format_id(frame.id()), filter);
  return kind;
}

std::string decode(const can::CanFrame& frame, const can::DbcMessage& message) {
  std::vector<std::string> parts;
  for (std::uint32_t index = 0; index < message.signals.size(); ++index) {
    if (!message.signals[index].flaw.empty() ||
        !can::is_in_frame(message.layouts, index, frame.data, frame.length))
      continue;
    const Signal& signal = message.signals[index].declaration;
    const can::SignalLayout& layout = message.layouts[index];
    parts.push_back(signal.name + " " +
                    signal.describe(to_number(layout.decode(layout.field.read(frame.data)), signal.type)));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace

std::vector<LoggedFrame> latest_frames(const Recording& run, const project::Target& target, Tick tick,
                                       const std::string& filter) {
  constexpr std::size_t kMostFrames = 100;
  const auto is_delivered = [&](const can::CanFrame& frame) {
    return frame.delivery_tick(target.time) <= tick;
  };
  std::map<std::pair<std::uint16_t, std::uint32_t>, FrameKind> kinds;
  std::vector<LoggedFrame> log;
  for (auto frame = std::make_reverse_iterator(std::ranges::partition_point(run.frames(), is_delivered));
       frame != run.frames().rend() && log.size() < kMostFrames; ++frame) {
    const auto [entry, is_new] = kinds.try_emplace({frame->bus, frame->key});
    FrameKind& kind = entry->second;
    if (is_new) kind = kind_of_frame(*frame, (*target.buses)[frame->bus], filter);
    if (!kind.is_wanted) continue;
    log.push_back({seconds_from_ns(frame->end_ns), can::format_id(frame->id()), kind.name,
                   fmt::format("{:02X}", fmt::join(std::span(frame->data).first(frame->length), " ")),
                   kind.message != nullptr ? decode(*frame, *kind.message) : "",
                   frame->has(can::CanFrame::kDisturbed)});
  }
  return log;
}

}  // namespace sils::run
