#pragma once

#include "bus/signal/delay_line.hpp"
#include "verdict/check.hpp"

namespace sils::verdict {

/// Gives each signal that a case's checks read a column, so that the other signals cost the judge nothing.
/// Each `prev` has a column too, so that a monitor needs no memory of its own for it.
class WatchedSignals {
 public:
  struct Column {
    SignalId signal = 0;
    Tick delay_ticks = 0;

    auto operator<=>(const Column&) const = default;
  };

  explicit WatchedSignals(const Expectations& all);

  /// These are the same expectations, with columns in place of the signals' ids.
  [[nodiscard]] const Expectations& expectations() const { return expectations_; }
  [[nodiscard]] std::size_t width() const { return columns_.size(); }
  [[nodiscard]] const Column& column(SignalId index) const { return columns_[index]; }
  /// Returns the first column of the signal and the one after its last. The first has no delay.
  [[nodiscard]] std::pair<SignalId, SignalId> columns_of(SignalId signal) const;

  /// Copies the watched values of the next samples to `rows`. `initial` has a value for each column.
  void gather(const SampleBlock& samples, std::span<const Value> initial, Value* rows);

 private:
  [[nodiscard]] SignalId index_of(Column column) const;

  /// The list is sorted.
  std::vector<Column> columns_;
  std::vector<std::optional<DelayLine>> delay_lines_;
  Expectations expectations_;
};

}  // namespace sils::verdict
