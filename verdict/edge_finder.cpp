#include "verdict/edge_finder.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace sils::verdict {

void EdgeFinder::follow(const SampleBlock& samples, const Value* initial, LabelTicks& labels) {
  // An edge can count only from an edge before it in the list.
  for (std::size_t index = 0; index < searches_.size(); ++index) {
    const Edge& edge = expectations_->edges[index];
    Search& search = searches_[index];
    if (samples.first == 0) search.before = margin_at(edge.when, initial);
    for (Tick first = samples.first; first < samples.end() && !search.has_ended; first += kMarginBatch) {
      const SampleBlock batch = samples.slice(first, std::min(first + kMarginBatch, samples.end()));
      if (const std::optional<Tick> tick = find_in(batch, edge, labels.resolve(edge.after), search))
        labels.reach(static_cast<LabelId>(expectations_->label_count + index), *tick);
    }
  }
}

std::optional<Tick> EdgeFinder::find_in(const SampleBlock& batch, const Edge& edge, Tick first,
                                        Search& search) {
  std::array<double, kMarginBatch> margins{};
  compute_margins(edge.when, batch, {}, margins.data());
  for (Tick tick = batch.first; tick < batch.end() && !search.has_ended; ++tick) {
    const double now = margins.at(static_cast<std::size_t>(tick - batch.first));
    const double before = std::exchange(search.before, now);
    if (tick < first) continue;
    // A NaN may hide an edge, so later edges can no longer be counted.
    search.has_ended = std::isnan(now) || std::isnan(before);
    const bool is_edge = (now >= 0) == edge.is_rise && (before >= 0) != edge.is_rise;
    if (search.has_ended || !is_edge || ++search.seen != edge.nth) continue;
    search.has_ended = true;
    return tick;
  }
  return std::nullopt;
}

}  // namespace sils::verdict
