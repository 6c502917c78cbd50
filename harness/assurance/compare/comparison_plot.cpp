#include "harness/assurance/compare/comparison_plot.hpp"

#include <algorithm>
#include <cmath>

#include "harness/run/plot/overview.hpp"

namespace sils::assurance {
namespace {

/// A signal keeps this value up to the tick `last`. The value is empty where the signal is not recorded.
struct HeldValue {
  std::optional<TraceChanges::Change> change;
  Tick last = kNever;
};

HeldValue held_value_at(const TraceChanges::Series& series, Tick tick) {
  if (tick > series.last_tick) return {};
  const auto next = std::ranges::upper_bound(series.changes, tick, {}, &TraceChanges::Change::tick);
  return {next != series.changes.begin() ? std::optional(*std::prev(next)) : std::nullopt,
          next != series.changes.end() ? next->tick - 1 : series.last_tick};
}

class LaneBuilder {
 public:
  LaneBuilder(const RecordingComparison& found, std::size_t index, Tick time_tolerance)
      : index_(index),
        signal_(&found.signals[index]),
        width_((std::max<Tick>(found.to_ns - found.from_ns, 0) / run::Overview::kMostColumns) + 1),
        lane_{.signal = signal_->declared[0]} {
    lane_.overlays.emplace_back(time_tolerance, 2 * run::Overview::kMostColumns, width_);
    if (!found.difference) return;
    if (found.difference->compared == index) lane_.departures = {found.difference->time_ns};
    if (time_tolerance == 0) departs_from_ = found.difference->time_ns;
  }

  /// Both files must have been read up to the tick `last`.
  void add(const std::array<TraceChanges, 2>& files, Tick first, Tick last) {
    for (Tick tick = first, until = 0; tick <= last; tick = until + 1) {
      const HeldValue a = held_value_at(files[0].signals[index_], tick);
      const HeldValue b = held_value_at(files[1].signals[index_], tick);
      until = std::min({a.last, b.last, last, tick - (tick % width_) + width_ - 1});
      for (const Tick end : {tick, until}) {
        if (b.change) add_to_outline(end, static_cast<double>(b.change->value));
        if (a.change && a.change->uncertainty == 0) add_to_overlay(end, a.change->value, b.change);
      }
    }
  }

  run::Lane finish() {
    lane_.outline.add(column_, true);
    return std::move(lane_);
  }

 private:
  void add_to_outline(Tick tick, double value) {
    if (column_.first.tick >= 0 && column_.first.tick / width_ != tick / width_)
      lane_.outline.add(std::exchange(column_, {}), false);
    column_.add(tick, value);
  }

  /// Between the samples of a file that is compared only at its samples, there is no difference to show.
  void add_to_overlay(Tick tick, Number reference, const std::optional<TraceChanges::Change>& run) {
    const auto allowed =
        static_cast<double>(signal_->tolerance + (signal_->relative_tolerance * std::fabs(reference)));
    const double difference =
        run && run->uncertainty == 0 ? static_cast<double>(run->value - reference) : std::nan("");
    lane_.overlays.front().add({tick, static_cast<double>(reference), allowed, difference,
                                tick >= departs_from_ && std::fabs(difference) > allowed});
  }

  std::size_t index_;
  const ComparedSignal* signal_;
  Tick width_;
  /// The comparison itself decides where the first departure is, so nothing before that is marked.
  Tick departs_from_ = kNever;
  run::Lane lane_;
  run::Outline::Column column_;
};

}  // namespace

std::vector<run::Lane> plot_comparison(std::array<TraceChanges, 2> files, const RecordingComparison& found,
                                       std::int64_t time_tolerance_ns) {
  const std::size_t first = found.difference ? found.difference->compared.value_or(0) : 0;
  std::vector<LaneBuilder> builders;
  builders.emplace_back(found, first, time_tolerance_ns);
  for (std::size_t index = 0; index < found.signals.size() && builders.size() < run::kMostLanes; ++index) {
    if (index != first) builders.emplace_back(found, index, time_tolerance_ns);
  }
  for (Tick tick = found.from_ns, last = 0; tick <= found.to_ns; tick = last + 1) {
    last = found.to_ns;
    for (TraceChanges& file : files) {
      while (file.source && file.last_tick < tick) {
        file.forget_before(file.last_tick);
        file.read_more();
      }
      if (file.source) last = std::min(last, file.last_tick);
    }
    for (LaneBuilder& builder : builders) builder.add(files, tick, last);
  }
  std::vector<run::Lane> lanes(builders.size());
  std::ranges::transform(builders, lanes.begin(), &LaneBuilder::finish);
  return lanes;
}

}  // namespace sils::assurance
