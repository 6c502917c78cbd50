#include "harness/run/plot/overview.hpp"

namespace sils::run {

Overview::Overview(const trace::TraceHeader& header, const std::vector<SignalId>& signals) {
  for (const SignalId id : signals) lanes_[id].type = header.signals[id].type;
}

void Overview::add_marker(const Marker& marker) {
  if (marker.kind == Marker::Kind::kLabel) labels_[marker.subject] = marker.tick;
}

void Overview::add_samples(const SampleBlock& samples) {
  while (size_ < samples.end()) {
    if (size_ == kMostColumns * column_width_) double_column_width();
    const Tick until = std::min(samples.end(), ((size_ / column_width_) + 1) * column_width_);
    // The first and the last sample stand for all samples of a held block.
    const Tick stride = samples.changed ? std::max<Tick>(until - 1 - size_, 1) : 1;
    for (auto& [id, lane] : lanes_) {
      Outline::Column& column =
          size_ % column_width_ == 0 ? lane.columns.emplace_back() : lane.columns.back();
      for (Tick tick = size_; tick < until; tick += stride)
        column.add(tick, to_double(samples.row(tick)[id], lane.type));
    }
    size_ = until;
  }
}

Outline Overview::outline(SignalId id) const {
  const std::vector<Outline::Column>& columns = lanes_.at(id).columns;
  Outline outline;
  for (const Outline::Column& column : columns) outline.add(column, &column == &columns.back());
  return outline;
}

void Overview::double_column_width() {
  column_width_ *= 2;
  for (auto& [id, lane] : lanes_) {
    for (std::size_t index = 0; index < lane.columns.size() / 2; ++index) {
      lane.columns[index] = lane.columns[2 * index];
      lane.columns[index].add(lane.columns[(2 * index) + 1]);
    }
    lane.columns.resize(lane.columns.size() / 2);
  }
}

}  // namespace sils::run
