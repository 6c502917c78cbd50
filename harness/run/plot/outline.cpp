#include "harness/run/plot/outline.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace sils::run {

void Outline::Column::add(Tick tick, double value) {
  last = {tick, value};
  if (first.tick < 0) first = last;
  if (!std::isfinite(value)) {
    if (not_finite < 0) not_finite = tick;
    return;
  }
  if (low.tick < 0 || value < low.value) low = last;
  if (high.tick < 0 || value > high.value) high = last;
}

void Outline::Column::add(const Column& later) {
  if (not_finite < 0) not_finite = later.not_finite;
  for (const Point& point : {later.first, later.low, later.high, later.last}) {
    if (point.tick >= 0) add(point.tick, point.value);
  }
}

void Outline::add(const Column& column, bool is_last) {
  if (column.not_finite >= 0) not_finite.push_back(column.not_finite);
  std::array kept = {column.first, column.low, column.high, column.last};
  std::ranges::sort(kept, {}, &Point::tick);
  for (const Point& point : kept) {
    if (point.tick < 0 || !std::isfinite(point.value)) continue;
    const bool is_new = points.empty() || points.back().value != point.value;
    if (is_new || (is_last && point == column.last && points.back() != point)) points.push_back(point);
  }
}

}  // namespace sils::run
