#include "bus/trace/decoded_trace.hpp"

#include <algorithm>
#include <set>

#include "bus/base/input_error.hpp"
#include "bus/can/message_frames.hpp"

namespace sils::trace {
namespace {

struct MessageCollector final : TraceSink {
  explicit MessageCollector(const TraceHeader& header) : messages(header.buses) {}

  void add_marker(const Marker& /*marker*/) override {}
  void add_samples(const SampleBlock& /*samples*/) override {}
  void add_frames(std::span<const can::CanFrame> frames) override {
    for (const can::CanFrame& frame : messages.read(frames)) seen.emplace(frame.bus, frame.key);
  }

  can::MessageFrames messages;
  std::set<std::pair<std::size_t, std::uint32_t>> seen;
};

}  // namespace

class DecodedTrace::FrameDecoder final : public TraceSink {
 public:
  FrameDecoder(const DecodedTrace& trace, TraceSink& sink)
      : trace_(&trace), sink_(&sink), messages_(trace.header_.buses) {
    for (const Signal& signal : trace.header_.signals) {
      changed_.push_back(static_cast<SignalId>(row_.size()));
      row_.push_back(row_.size() < trace.recorded_width_ ? 0 : signal.initial);
    }
  }

  void add_marker(const Marker& marker) override { sink_->add_marker(marker); }

  void add_frames(std::span<const can::CanFrame> frames) override {
    std::ranges::copy(messages_.read(frames), std::back_inserter(waiting_));
    sink_->add_frames(frames);
  }

  void add_samples(const SampleBlock& samples) override {
    for (const SignalId id : samples.changed.value_or(std::span<const SignalId>()))
      change(id, samples.values[id]);
    for (Tick tick = samples.first; tick < samples.end();) {
      for (; next_delivery() <= tick; waiting_.pop_front()) decode(waiting_.front());
      std::ranges::sort(changed_);
      const Tick until = std::min(next_delivery(), samples.end());
      sink_->add_samples({row_.data(), row_.size(), tick, until - tick, changed_});
      changed_.clear();
      tick = until;
    }
  }

 private:
  [[nodiscard]] Tick next_delivery() const {
    return waiting_.empty() ? kNever : waiting_.front().delivery_tick(trace_->header_.time);
  }

  void change(SignalId id, Value value) {
    if (std::exchange(row_[id], value) != value) changed_.push_back(id);
  }

  void decode(const can::CanFrame& frame) {
    const auto message = trace_->messages_.find({frame.bus, frame.key});
    if (message == trace_->messages_.end()) return;
    const std::vector<can::SignalLayout>& layouts = message->second.described->layouts;
    for (const Column& column : message->second.columns) {
      if (!can::is_in_frame(layouts, column.signal, frame.data, frame.length)) continue;
      change(column.id, layouts[column.signal].decode(layouts[column.signal].field.read(frame.data)));
    }
  }

  const DecodedTrace* trace_;
  TraceSink* sink_;
  can::MessageFrames messages_;
  std::vector<Value> row_;
  std::vector<SignalId> changed_;
  std::deque<can::CanFrame> waiting_;
};

DecodedTrace::DecodedTrace(std::filesystem::path file) : file_(std::move(file)) {
  TraceReader reader(file_);
  header_ = reader.header();
  recorded_width_ = header_.signals.size();
  if (header_.buses.empty()) return;
  MessageCollector collector(header_);
  reader.read_into(collector);
  std::set<std::string> names;
  for (const Signal& signal : header_.signals) names.insert(signal.name);
  for (std::size_t bus = 0; bus < header_.buses.size(); ++bus) {
    for (const can::DbcMessage& described : header_.buses[bus].dbc->messages) {
      const std::pair key(bus, can::frame_key(described.id, described.is_extended));
      if (!described.flaw.empty() || !collector.seen.contains(key)) continue;
      Message& message = messages_[key] = {&described, {}};
      for (std::uint32_t index = 0; index < described.signals.size(); ++index) {
        Signal signal = described.signals[index].declaration;
        signal.name = header_.buses[bus].name + "." + described.name + "." + signal.name;
        if (!described.signals[index].flaw.empty() || names.contains(signal.name)) continue;
        message.columns.push_back({static_cast<SignalId>(header_.signals.size()), index});
        header_.signals.push_back(std::move(signal));
      }
    }
  }
}

std::string DecodedTrace::read_into(TraceSink& sink) const {
  TraceReader reader(file_);
  require_unchanged(reader);
  FrameDecoder decoder(*this, sink);
  return reader.read_into(decoder);
}

std::function<bool()> DecodedTrace::start_reading(TraceSink& sink) const {
  const auto reader = std::make_shared<TraceReader>(file_);
  require_unchanged(*reader);
  return
      [reader, decoder = std::make_shared<FrameDecoder>(*this, sink)] { return reader->read_part(*decoder); };
}

void DecodedTrace::require_unchanged(const TraceReader& reader) const {
  if (reader.header().signals.size() != recorded_width_)
    Origin{display_path(file_), 0, ""}.fail("the file changed while it was being read");
}

}  // namespace sils::trace
