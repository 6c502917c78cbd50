#include "harness/run/why/signal_history.hpp"

#include <algorithm>
#include <cstring>
#include <ranges>

namespace sils::run {

void SignalHistory::add_marker(const Marker& marker) {
  if (marker.kind == Marker::Kind::kForce || marker.kind == Marker::Kind::kRelease) forces_.push_back(marker);
}

void SignalHistory::add_samples(const SampleBlock& samples) {
  if (samples.count == 0) return;
  finder_.follow(samples,
                 [this](Tick tick, SignalId id, Value value) { changes_[id].push_back({tick, value}); });
  size_ = samples.end();
}

void SignalHistory::add_frames(std::span<const can::CanFrame> frames) {
  frames_.insert(frames_.end(), frames.begin(), frames.end());
}

SignalHistory::Change SignalHistory::at(SignalId signal, Tick tick) const {
  return *std::prev(
      std::ranges::upper_bound(changes_.at(signal), std::max<Tick>(tick, 0), {}, &Change::tick));
}

std::optional<Tick> SignalHistory::forced_since(SignalId signal, Tick tick) const {
  for (const Marker& marker : forces_ | std::views::reverse) {
    if (marker.subject == signal && marker.tick <= tick)
      return marker.kind == Marker::Kind::kForce ? std::optional(marker.tick) : std::nullopt;
  }
  return std::nullopt;
}

std::span<const can::CanFrame> SignalHistory::frames_until(Tick tick) const {
  const auto delivery = [this](const can::CanFrame& frame) { return frame.delivery_tick(time_); };
  return {frames_.begin(), std::ranges::upper_bound(frames_, tick, {}, delivery)};
}

std::optional<SignalHistory::Difference> SignalHistory::first_difference(const SignalHistory& other) const {
  Difference first{size_ != other.size_ ? std::min(size_, other.size_) : kNever};
  const auto compare = [&](const auto& own, const auto& others, const auto& is_same, const auto& tick_of,
                           std::optional<SignalId> signal) {
    const auto [left, right] = std::ranges::mismatch(own, others, is_same);
    const Tick tick = std::min(left != own.end() ? tick_of(*left) : kNever,
                               right != others.end() ? tick_of(*right) : kNever);
    if (tick < first.tick) first = {tick, signal};
  };
  for (SignalId id = 0; id < changes_.size(); ++id)
    compare(changes_[id], other.changes_.at(id), std::equal_to(), std::mem_fn(&Change::tick), id);
  const auto is_same = [](const can::CanFrame& left, const can::CanFrame& right) {
    return std::memcmp(&left, &right, sizeof left) == 0;
  };
  compare(
      frames_, other.frames_, is_same,
      [this](const can::CanFrame& frame) { return frame.delivery_tick(time_); }, std::nullopt);
  return first.tick != kNever ? std::optional(first) : std::nullopt;
}

}  // namespace sils::run
