#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "bus/signal/signal.hpp"
#include "bus/signal/time.hpp"

namespace sils::inline signal {

/// A view of consecutive samples, each a row of `width` values.
struct SampleBlock {
  const Value* values = nullptr;
  std::size_t width = 0;
  Tick first = 0;
  Tick count = 0;
  /// If this is set, the block is held: `values` is one row, which all samples share. The list is sorted, and
  /// has at least the signals that differ from the sample before. Before sample 0, all bits are zero.
  std::optional<std::span<const SignalId>> changed;

  [[nodiscard]] Tick end() const { return first + count; }
  [[nodiscard]] bool contains(Tick tick) const { return tick >= first && tick < end(); }
  /// Returns the distance between two rows.
  [[nodiscard]] std::size_t stride() const { return changed ? 0 : width; }
  [[nodiscard]] const Value* row(Tick tick) const {
    return values + (static_cast<std::size_t>(tick - first) * stride());
  }
  /// Returns the samples in [`from`, `until`).
  [[nodiscard]] SampleBlock slice(Tick from, Tick until) const {
    return {row(from), width, from, until - from,
            changed && from > first ? std::span<const SignalId>() : changed};
  }
};

/// Finds the changes in the samples of a run. A held block costs only as much as its changes.
class ChangeFinder {
 public:
  explicit ChangeFinder(std::size_t width) : latest_(width) {}

  /// Calls `visit` with the tick, the signal and the new value of each change, in that order.
  void follow(const SampleBlock& samples, const auto& visit) {
    const auto compare = [&, latest = latest_.data()](Tick tick, SignalId id, Value value) {
      if (value == latest[id]) return;
      latest[id] = value;
      visit(tick, id, value);
    };
    if (samples.changed) {
      for (const SignalId id : *samples.changed) compare(samples.first, id, samples.values[id]);
      return;
    }
    for (Tick tick = samples.first; tick < samples.end(); ++tick) {
      const Value* row = samples.row(tick);
      for (SignalId id = 0; id < samples.width; ++id) compare(tick, id, row[id]);
    }
  }

 private:
  std::vector<Value> latest_;
};

/// Something that happened at a sample of a run.
struct Marker {
  /// Between `kStale` and `kLive`, a CAN signal does not show what its sender sends: the case has injected a
  /// fault into its message, or no frame has arrived yet.
  enum class Kind : std::uint8_t { kStart, kLabel, kForce, kRelease, kEnd, kStale, kLive };

  Kind kind = Kind::kStart;
  /// This is the id of the label or of the signal.
  std::uint32_t subject = 0;
  Tick tick = 0;

  [[nodiscard]] bool names_signal() const { return kind > Kind::kLabel && kind != Kind::kEnd; }
  bool operator==(const Marker&) const = default;
};

/// The tick of each label that the run has reached so far.
class LabelTicks {
 public:
  explicit LabelTicks(std::size_t label_count) : ticks_(label_count, kNever) {}

  void reach(LabelId label, Tick tick) { ticks_[label] = tick; }

  /// Returns `kNever` until the label is reached.
  [[nodiscard]] Tick resolve(const TimeRef& time) const {
    if (!time.label) return time.plus_ticks;
    const Tick base = ticks_[*time.label];
    return base == kNever ? kNever : base + time.plus_ticks;
  }

 private:
  std::vector<Tick> ticks_;
};

}  // namespace sils::inline signal
