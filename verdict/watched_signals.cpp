#include "verdict/watched_signals.hpp"

#include <algorithm>

namespace sils::verdict {

WatchedSignals::WatchedSignals(const Expectations& all)
    : expectations_{all.checks, all.recalls, all.label_count, {}, {}, all.time} {
  for (const Recall& recall : all.recalls) signals_.push_back(recall.signal);
  for (const Check& check : all.checks) {
    for_each_condition(check, [this](const Condition& condition) {
      condition.for_each_signal([this](const Operand& operand) { signals_.push_back(operand.signal); });
    });
  }
  std::ranges::sort(signals_);
  signals_.erase(std::ranges::unique(signals_).begin(), signals_.end());
  for (const SignalId signal : signals_) {
    expectations_.component_written.push_back(all.component_written[signal]);
    expectations_.initial.push_back(all.initial[signal]);
  }
  for (Recall& recall : expectations_.recalls) recall.signal = column_of(recall.signal).value_or(0);
  for (Check& check : expectations_.checks)
    for_each_condition(check, [this](Condition& condition) { renumber(condition); });
}

std::optional<SignalId> WatchedSignals::column_of(SignalId signal) const {
  const auto found = std::ranges::lower_bound(signals_, signal);
  if (found == signals_.end() || *found != signal) return std::nullopt;
  return static_cast<SignalId>(found - signals_.begin());
}

void WatchedSignals::gather(const SampleBlock& samples, Value* rows) const {
  const std::size_t stride = samples.stride();
  const std::size_t columns = width();
  const auto count = static_cast<std::size_t>(samples.count);
  for (std::size_t column = 0; column < columns; ++column) {
    const Value* source = samples.values + signals_[column];
#pragma GCC unroll 8
    for (std::size_t row = 0; row < count; ++row) rows[(row * columns) + column] = source[row * stride];
  }
}

void WatchedSignals::renumber(Condition& condition) const {
  for (Operand* operand : {&condition.actual, &condition.expected})
    operand->signal = column_of(operand->signal).value_or(0);
  for (Condition& part : condition.of) renumber(part);
}

}  // namespace sils::verdict
