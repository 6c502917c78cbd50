#include "harness/run/plot/frame_log.hpp"

#include <algorithm>

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/format.h>

#include "bus/can/diagnostics/uds_names.hpp"
#include "bus/can/message_frames.hpp"

namespace sils::run {
namespace {

/// All frames with the same identifier share this data.
struct FrameKind {
  const can::DbcMessage* message = nullptr;
  std::string name;
  bool is_wanted = false;
  /// These are indices into the message's signals.
  std::vector<std::uint32_t> shown_signals;
  bool is_diagnostic = false;
};

FrameKind kind_of_frame(const can::CanFrame& frame, const can::BusSpec& bus, const std::string& filter) {
  FrameKind kind{nullptr, bus.plan.name};
  if (const std::uint32_t found = can::index_messages(*bus.dbc).find(frame.key); found != can::kNoMessage)
    kind = {&bus.dbc->messages[found], bus.plan.name + "." + bus.dbc->messages[found].name};
  // A DBC file may use the usual identifiers for its own signals.
  kind.is_diagnostic =
      frame.id() == bus.tester.request_id || frame.id() == bus.tester.response_id ||
      (can::is_usual_diagnostic_key(frame.key) && (kind.message == nullptr || kind.message->period_ns == 0));
  kind.is_wanted = boost::algorithm::icontains(kind.name + " " + can::format_id(frame.id()), filter);
  for (std::uint32_t index = 0; kind.message != nullptr && index < kind.message->signals.size(); ++index) {
    const can::DbcSignal& signal = kind.message->signals[index];
    if (signal.flaw.empty() &&
        (kind.is_wanted || boost::algorithm::icontains(kind.name + "." + signal.declaration.name, filter)))
      kind.shown_signals.push_back(index);
  }
  kind.is_wanted = kind.is_wanted || !kind.shown_signals.empty();
  return kind;
}

std::string decode(const can::CanFrame& frame, const FrameKind& kind, const std::string& uds_meaning) {
  std::vector<std::string> parts;
  if (!uds_meaning.empty()) parts.push_back(uds_meaning);
  for (const std::uint32_t index : kind.shown_signals) {
    const can::DbcMessage& message = *kind.message;
    if (!can::is_in_frame(message.layouts, index, frame.data, frame.length)) continue;
    const Signal& signal = message.signals[index].declaration;
    const can::SignalLayout& layout = message.layouts[index];
    parts.push_back(signal.name + " " +
                    signal.describe(to_number(layout.decode(layout.field.read(frame.data)), signal.type)));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace

std::vector<LoggedFrame> latest_frames(const Recording& run, const project::Target& target,
                                       const FrameQuery& query) {
  const auto is_delivered = [&](const can::CanFrame& frame) {
    return frame.delivery_tick(target.time) <= query.tick;
  };
  std::map<std::pair<std::uint16_t, std::uint32_t>, FrameKind> kinds;
  std::vector<LoggedFrame> log;
  std::size_t matching = 0;
  for (auto frame = std::make_reverse_iterator(std::ranges::partition_point(run.frames(), is_delivered));
       frame != run.frames().rend() && log.size() < query.count; ++frame) {
    const auto [entry, is_new] = kinds.try_emplace({frame->bus, frame->key});
    FrameKind& kind = entry->second;
    if (is_new) kind = kind_of_frame(*frame, (*target.buses)[frame->bus], query.filter);
    const std::string meaning =
        kind.is_diagnostic || frame->has(can::CanFrame::kDiagnostic) ? can::describe_uds_frame(*frame) : "";
    if (!(kind.is_wanted || boost::algorithm::icontains(meaning, query.filter)) ||
        ++matching <= query.skipped)
      continue;
    log.push_back({seconds_from_ns(frame->end_ns), can::format_id(frame->id()), kind.name,
                   can::format_bytes(std::span(frame->data).first(frame->length)),
                   decode(*frame, kind, meaning), frame->has(can::CanFrame::kDisturbed)});
  }
  return log;
}

}  // namespace sils::run
