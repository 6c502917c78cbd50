#include "harness/run/plot/overlay.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace sils::run {
namespace {

/// The columns are on a fixed grid, so that a scrolling plot does not flicker.
void append_on_grid(const Overlay::Column& later, Tick width, std::vector<Overlay::Column>& columns) {
  if (columns.empty() || columns.back().first / width != later.first / width) {
    columns.push_back(later);
    return;
  }
  Overlay::Column& column = columns.back();
  column.last = later.last;
  column.reference.add(later.reference);
  column.band.add(later.band);
  column.difference.add(later.difference);
  column.allowed = std::max(column.allowed, later.allowed);
  column.departs = column.departs || later.departs;
}

std::vector<Overlay::Column> on_grid(std::span<const Overlay::Column> narrow, Tick width) {
  std::vector<Overlay::Column> columns;
  for (const Overlay::Column& column : narrow) append_on_grid(column, width, columns);
  return columns;
}

}  // namespace

void Overlay::Range::add(double value) {
  if (std::isfinite(value)) add({value, value});
}

void Overlay::Range::add(const Range& other) {
  low = std::min(low, other.low);
  high = std::max(high, other.high);
}

void Overlay::add(const Comparison& point) {
  Column column{.first = point.tick, .last = point.tick, .allowed = point.allowed, .departs = point.departs};
  column.reference.add(point.reference);
  column.band.add(point.reference - point.allowed);
  column.band.add(point.reference + point.allowed);
  column.difference.add(point.difference);
  append_on_grid(column, column_width_, columns_);
  while (columns_.size() > most_columns_) columns_ = on_grid(columns_, column_width_ *= 2);
}

std::vector<Overlay::Column> Overlay::decimate(Tick from, Tick to, Tick count) const {
  const auto first = std::ranges::lower_bound(columns_, from - time_tolerance_, {}, &Column::last);
  const auto end = std::ranges::upper_bound(first, columns_.end(), to + time_tolerance_, {}, &Column::first);
  if (first == end) return {};
  const Tick span = std::max(to - from, std::prev(end)->first - first->first);
  return on_grid({first, end}, (span + count) / count);
}

const Overlay::Column* Overlay::at(Tick tick) const {
  if (columns_.empty() || tick < columns_.front().first || tick > columns_.back().last) return nullptr;
  return &*std::prev(std::ranges::upper_bound(columns_, tick, {}, &Column::first));
}

}  // namespace sils::run
