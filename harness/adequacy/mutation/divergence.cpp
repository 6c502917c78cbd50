#include "harness/adequacy/mutation/divergence.hpp"

#include <algorithm>

namespace sils::adequacy {
namespace {

/// Records the changes of each signal and the frames of each message.
class ChangeLog final : public trace::TraceSink {
 public:
  using Changes = std::vector<std::pair<Tick, Value>>;

  ChangeLog(run::CaseRunner& runner, const project::TestCase& test, double wall_limit_seconds)
      : header_(&test.header), finder_(test.header.signals.size()), signals_(test.header.signals.size()) {
    run::CaseResult result;
    runner.judge(test, wall_limit_seconds, result, nullptr, this);
  }

  void add_marker(const Marker& /*marker*/) override {}

  void add_samples(const SampleBlock& samples) override {
    finder_.follow(samples,
                   [this](Tick tick, SignalId id, Value value) { signals_[id].emplace_back(tick, value); });
  }

  void add_frames(std::span<const can::CanFrame> frames) override {
    for (const can::CanFrame& frame : frames) {
      const Value content =
          std::hash<std::string_view>()({reinterpret_cast<const char*>(frame.data.data()), frame.length});
      messages_[{frame.bus, frame.key}].emplace_back(frame.delivery_tick(header_->time), content);
    }
  }

  /// The key is the tick at which the signal or message first differs.
  std::multimap<Tick, std::string> differences_from(ChangeLog& other) {
    std::multimap<Tick, std::string> found;
    const auto compare = [&](const Changes& left, const Changes& right, const std::string& name) {
      const auto [in_left, in_right] = std::ranges::mismatch(left, right);
      const Tick tick = std::min(in_left != left.end() ? in_left->first : kNever,
                                 in_right != right.end() ? in_right->first : kNever);
      if (tick != kNever) found.emplace(tick, name);
    };
    for (std::size_t id = 0; id < signals_.size(); ++id)
      compare(signals_[id], other.signals_[id], header_->signals[id].name);
    for (const auto& [message, frames] : other.messages_) messages_.try_emplace(message);
    for (const auto& [message, frames] : messages_)
      compare(frames, other.messages_[message], name_of(message));
    return found;
  }

 private:
  /// A message is identified by its bus and its frame key.
  using Message = std::pair<std::uint16_t, std::uint32_t>;

  [[nodiscard]] std::string name_of(const Message& message) const {
    const trace::TraceBus& bus = header_->buses[message.first];
    for (const can::DbcMessage& known : bus.dbc->messages) {
      if (can::frame_key(known.id, known.is_extended) == message.second) return bus.name + "." + known.name;
    }
    return bus.name + "." + can::format_id(message.second & ~can::kExtendedIdFlag);
  }

  const trace::TraceHeader* header_;
  ChangeFinder finder_;
  std::vector<Changes> signals_;
  std::map<Message, Changes> messages_;
};

}  // namespace

Divergence find_divergence(run::CaseRunner& runner, const project::TestCase& one,
                           const project::TestCase& other, double wall_limit_seconds) {
  ChangeLog first(runner, one, wall_limit_seconds);
  ChangeLog second(runner, other, wall_limit_seconds);
  const std::multimap<Tick, std::string> differing = first.differences_from(second);
  Divergence divergence{differing.empty() ? 0 : differing.begin()->first, {}};
  for (const auto& [tick, name] : differing) divergence.signals.push_back(name);
  return divergence;
}

}  // namespace sils::adequacy
