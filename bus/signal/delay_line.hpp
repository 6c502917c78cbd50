#pragma once

#include <utility>

#include "bus/signal/condition.hpp"

namespace sils::inline signal {

/// Gives a signal's value of a fixed number of samples ago. Only the constructor allocates.
class DelayLine {
 public:
  /// `initial` stands before the first value. Without it, the first value does.
  DelayLine(Tick ticks, std::optional<Value> initial)
      : ring_(static_cast<std::size_t>(ticks)), initial_(initial) {}

  /// Takes the value of the next sample, and returns the delayed value for that sample.
  Value pass(Value value) {
    if (!initial_) initial_ = value;
    const Value stored = std::exchange(ring_[next_], value);
    const Value delayed = is_full_ ? stored : *initial_;
    if (++next_ == ring_.size()) {
      next_ = 0;
      is_full_ = true;
    }
    return delayed;
  }

 private:
  std::vector<Value> ring_;
  std::optional<Value> initial_;
  std::size_t next_ = 0;
  bool is_full_ = false;
};

/// Keeps the values that `prev` gives, for conditions that are evaluated one sample at a time.
class PreviousValues {
 public:
  explicit PreviousValues(std::span<const Recall> recalls) {
    for (std::size_t index = 0; index < recalls.size(); ++index) {
      const Recall& recall = recalls[index];
      if (recall.delay_ticks != 0)
        entries_.push_back({index, recall.signal, {recall.delay_ticks, recall.initial}});
    }
  }

  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  /// Takes each sample in turn, and updates the delayed values in `recalled`.
  void observe(const Value* sample, std::span<Value> recalled) {
    for (Entry& entry : entries_) recalled[entry.recall] = entry.line.pass(sample[entry.signal]);
  }

 private:
  struct Entry {
    std::size_t recall;
    SignalId signal;
    DelayLine line;
  };

  std::vector<Entry> entries_;
};

}  // namespace sils::inline signal
