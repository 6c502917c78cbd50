#pragma once

#include "verdict/check.hpp"

namespace sils::verdict {

/// Numbers the signals that a case's checks read from 0, so that the other signals cost the judge nothing.
class WatchedSignals {
 public:
  explicit WatchedSignals(const Expectations& all);

  /// These are the same expectations, with columns in place of the signals' ids.
  [[nodiscard]] const Expectations& expectations() const { return expectations_; }
  [[nodiscard]] std::size_t width() const { return signals_.size(); }
  [[nodiscard]] SignalId signal_in(SignalId column) const { return signals_[column]; }
  /// Returns nothing if no check reads the signal.
  [[nodiscard]] std::optional<SignalId> column_of(SignalId signal) const;

  /// Copies the watched values of the samples to `rows`.
  void gather(const SampleBlock& samples, Value* rows) const;

 private:
  void renumber(Condition& condition) const;

  /// The list is sorted.
  std::vector<SignalId> signals_;
  Expectations expectations_;
};

}  // namespace sils::verdict
