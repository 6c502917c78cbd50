#include "harness/run/plot/series.hpp"

#include <algorithm>

namespace sils::run {

void Series::append(double value) {
  if (size_ % kBlock == 0) blocks_.emplace_back().values.reserve(kBlock);
  Block& block = blocks_.back();
  block.values.push_back(value);
  block.summary.add(size_++, value);
  if (size_ % kBlock != 0 || block.summary.not_finite >= 0 || block.summary.low != block.summary.high) return;
  block.values = std::vector{value};
  ++constant_blocks_;
}

void Series::truncate(Tick size) {
  if (size >= size_) return;
  const Tick start = size - (size % kBlock);
  std::vector<double> rest;
  for (Tick tick = start; tick < size; ++tick) rest.push_back(at(tick));
  blocks_.resize(static_cast<std::size_t>(start / kBlock));
  constant_blocks_ = static_cast<std::size_t>(
      std::ranges::count_if(blocks_, [](const Block& block) { return block.values.size() == 1; }));
  size_ = start;
  for (const double value : rest) append(value);
}

double Series::at(Tick tick) const {
  const std::vector<double>& values = blocks_[static_cast<std::size_t>(tick / kBlock)].values;
  return values[values.size() == 1 ? 0 : static_cast<std::size_t>(tick % kBlock)];
}

std::size_t Series::bytes() const {
  return (blocks_.size() * sizeof(Block)) + ((blocks_.size() - constant_blocks_) * kBlock * sizeof(double));
}

Outline Series::decimate(Tick from, Tick to, Tick columns) const {
  Outline outline;
  const Tick end = std::min(to, size_ - 1) + 1;
  const Tick width = std::max<Tick>((to - from + columns) / std::max<Tick>(columns, 1), 1);
  // The columns are on a fixed grid, so that a scrolling plot does not flicker.
  for (Tick first = std::max<Tick>(from, 0), until = 0; first < end; first = until) {
    until = std::min(first - (first % width) + width, end);
    outline.add(summary_of(first, until), until == end);
  }
  return outline;
}

Outline::Column Series::summary_of(Tick from, Tick until) const {
  Outline::Column summary;
  for (Tick tick = from; tick < until;) {
    if (tick % kBlock == 0 && tick + kBlock <= until) {
      summary.add(blocks_[static_cast<std::size_t>(tick / kBlock)].summary);
      tick += kBlock;
    } else {
      summary.add(tick, at(tick));
      ++tick;
    }
  }
  return summary;
}

}  // namespace sils::run
