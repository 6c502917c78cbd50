#pragma once

#include "bus/trace/trace.hpp"

namespace sils::run {

/// Keeps the changes of all signals in a run, with its forces and its frames.
class SignalHistory final : public trace::TraceSink {
 public:
  struct Change {
    Tick tick = 0;
    Value value = 0;
    bool operator==(const Change&) const = default;
  };
  struct Difference {
    Tick tick = 0;
    /// If there is no signal, the frames or the lengths of the runs differ.
    std::optional<SignalId> signal;
  };

  SignalHistory(std::size_t width, TimeBase time)
      : time_(time), finder_(width), changes_(width, {Change()}) {}

  void add_marker(const Marker& marker) override;
  void add_samples(const SampleBlock& samples) override;
  void add_frames(std::span<const can::CanFrame> frames) override;
  void add_change(SignalId signal, Change change) {
    if (changes_.at(signal).back().value != change.value) changes_[signal].push_back(change);
  }

  [[nodiscard]] Tick size() const { return size_; }
  /// Returns the value at that tick, and the tick since which the signal has had it.
  [[nodiscard]] Change at(SignalId signal, Tick tick) const;
  /// Returns the tick at which the signal was forced, if it still is.
  [[nodiscard]] std::optional<Tick> forced_since(SignalId signal, Tick tick) const;
  /// Returns the frames that were delivered up to that tick.
  [[nodiscard]] std::span<const can::CanFrame> frames_until(Tick tick) const;
  [[nodiscard]] std::optional<Difference> first_difference(const SignalHistory& other) const;

 private:
  TimeBase time_;
  ChangeFinder finder_;
  Tick size_ = 0;
  std::vector<std::vector<Change>> changes_;
  std::vector<Marker> forces_;
  std::vector<can::CanFrame> frames_;
};

}  // namespace sils::run
