#include "verdict/watched_signals.hpp"

#include <algorithm>

namespace sils::verdict {

WatchedSignals::WatchedSignals(const Expectations& all)
    : expectations_{all.checks, all.recalls, all.label_count, {}, {}, all.time, all.edges} {
  for (const Recall& recall : all.recalls) columns_.push_back({recall.signal});
  for_each_expected_condition(all, [this](const Condition& condition) {
    condition.for_each_signal([this](const Operand& operand) {
      columns_.push_back({operand.signal});
      columns_.push_back({operand.signal, operand.delay_ticks});
    });
  });
  std::ranges::sort(columns_);
  columns_.erase(std::ranges::unique(columns_).begin(), columns_.end());
  delay_lines_.resize(columns_.size());
  for (const Column& column : columns_) {
    expectations_.component_written.push_back(all.component_written[column.signal]);
    expectations_.initial.push_back(all.initial[column.signal]);
  }
  for (Recall& recall : expectations_.recalls) recall.signal = index_of({recall.signal});
  for_each_expected_condition(expectations_, [this](Condition& condition) {
    visit_signals(condition, [this](Operand& operand) {
      operand.signal = index_of({operand.signal, operand.delay_ticks});
      if (operand.source == Operand::Source::kPrevious) operand.source = Operand::Source::kSignal;
    });
  });
}

SignalId WatchedSignals::index_of(Column column) const {
  return static_cast<SignalId>(std::ranges::lower_bound(columns_, column) - columns_.begin());
}

std::pair<SignalId, SignalId> WatchedSignals::columns_of(SignalId signal) const {
  return {index_of({signal}), index_of({signal, kNever})};
}

void WatchedSignals::gather(const SampleBlock& samples, std::span<const Value> initial, Value* rows) {
  const std::size_t stride = samples.stride();
  const std::size_t columns = width();
  const auto count = static_cast<std::size_t>(samples.count);
  for (std::size_t column = 0; column < columns; ++column) {
    const Value* source = samples.values + columns_[column].signal;
    if (const Tick delay = columns_[column].delay_ticks; delay != 0) {
      std::optional<DelayLine>& known = delay_lines_[column];
      DelayLine& line = known ? *known : known.emplace(delay, initial[column]);
      for (std::size_t row = 0; row < count; ++row)
        rows[(row * columns) + column] = line.pass(source[row * stride]);
      continue;
    }
#pragma GCC unroll 8
    for (std::size_t row = 0; row < count; ++row) rows[(row * columns) + column] = source[row * stride];
  }
}

}  // namespace sils::verdict
