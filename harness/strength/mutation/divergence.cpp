#include "harness/strength/mutation/divergence.hpp"

#include <algorithm>

namespace sils {
namespace {

/// Each signal's changes, and each bus's frames.
class ChangeLog final : public TraceSink {
 public:
  using Changes = std::vector<std::pair<Tick, Value>>;

  ChangeLog(CaseRunner& runner, const TestCase& test, double wall_limit_seconds)
      : header_(&test.header), columns_(test.header.signals.size() + test.header.buses.size()) {
    CaseResult result;
    runner.judge(test, wall_limit_seconds, result, nullptr, this);
  }

  void add_marker(const Marker& /*marker*/) override {}

  void add_samples(const SampleBlock& samples) override {
    for (std::size_t id = 0; id < samples.width; ++id) {
      Changes& changes = columns_[id];
      for (Tick tick = samples.first; tick < samples.end(); ++tick) {
        const Value value = samples.row(tick)[id];
        if (changes.empty() || changes.back().second != value) changes.emplace_back(tick, value);
      }
    }
  }

  void add_frames(std::span<const CanFrame> frames) override {
    for (const CanFrame& frame : frames) {
      const Value content =
          std::hash<std::string_view>()({reinterpret_cast<const char*>(&frame), sizeof frame});
      columns_[header_->signals.size() + frame.bus].emplace_back(frame.delivery_tick(header_->time), content);
    }
  }

  [[nodiscard]] const std::vector<Changes>& columns() const { return columns_; }

 private:
  const TraceHeader* header_;
  std::vector<Changes> columns_;
};

}  // namespace

Divergence find_divergence(CaseRunner& runner, const TestCase& one, const TestCase& other,
                           double wall_limit_seconds) {
  const ChangeLog first(runner, one, wall_limit_seconds);
  const ChangeLog second(runner, other, wall_limit_seconds);
  std::vector<std::string> names = names_of(one.header.signals);
  for (const TraceBus& bus : one.header.buses) names.push_back(bus.name);
  std::multimap<Tick, std::string> differing;
  for (std::size_t column = 0; column < names.size(); ++column) {
    const ChangeLog::Changes& left = first.columns()[column];
    const ChangeLog::Changes& right = second.columns()[column];
    const auto [in_left, in_right] = std::ranges::mismatch(left, right);
    const Tick tick = std::min(in_left != left.end() ? in_left->first : kNever,
                               in_right != right.end() ? in_right->first : kNever);
    if (tick != kNever) differing.emplace(tick, names[column]);
  }
  Divergence divergence{differing.empty() ? 0 : differing.begin()->first, {}};
  for (auto& [tick, name] : differing) divergence.signals.push_back(std::move(name));
  return divergence;
}

}  // namespace sils
