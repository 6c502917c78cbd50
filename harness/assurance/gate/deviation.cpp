#include "harness/assurance/gate/deviation.hpp"

#include <algorithm>
#include <cmath>

namespace sils::assurance {
namespace {

using Change = TraceChanges::Change;

bool is_close(Number one, Number other, double tolerance) {
  if (one == other || (std::isnan(one) && std::isnan(other))) return true;
  // A difference that equals the tolerance in decimal notation is allowed, despite binary rounding.
  const Number slack = std::min(std::fabs(one), std::fabs(other)) * 1e-15L;
  return tolerance > 0 && std::fabs(one - other) <= tolerance + slack;
}

/// This is one signal of a trace, as far as the trace has been read.
struct Course {
  const std::vector<Change>* changes = nullptr;
  Tick end = 0;

  [[nodiscard]] Tick last_tick_of(std::size_t index) const {
    return index + 1 < changes->size() ? (*changes)[index + 1].tick - 1 : end;
  }
  [[nodiscard]] std::optional<Number> value_at(Tick tick) const {
    const auto next = std::ranges::upper_bound(*changes, tick, {}, &Change::tick);
    return tick > end || next == changes->begin() ? std::nullopt : std::optional(std::prev(next)->value);
  }
};

class Comparison {
 public:
  Comparison(TraceChanges& baseline, TraceChanges& run, const Tolerances& tolerances)
      : baseline_(&baseline), run_(&run), tolerances_(&tolerances), leeway_(tolerances.ticks) {}

  std::optional<Deviation> find() {
    if (std::optional<Deviation> missing = pair_signals()) return missing;
    for (;; from_ = to_ + 1) {
      to_ = std::min(read_past(*baseline_), read_past(*run_));
      if (std::optional<Deviation> deviation = compare_part()) return deviation;
      if (to_ == kNever) return std::nullopt;
      for (TraceChanges* trace : {baseline_, run_}) trace->forget_before(to_ + 1 - leeway_);
    }
  }

 private:
  struct Pair {
    const TraceChanges::Series* old = nullptr;
    const TraceChanges::Series* now = nullptr;
    double tolerance = 0;
  };

  /// Returns a deviation if the run lacks a signal of the baseline.
  std::optional<Deviation> pair_signals() {
    std::map<std::string_view, const TraceChanges::Series*> in_run;
    for (const TraceChanges::Series& series : run_->signals) in_run.emplace(series.name, &series);
    read_past(*baseline_);
    for (const TraceChanges::Series& old : baseline_->signals) {
      const auto found = in_run.find(old.name);
      if (found == in_run.end()) return Deviation{0, old.name, Course{&old.changes, 0}.value_at(0), {}};
      const auto given = tolerances_->values.find(old.name);
      pairs_.push_back({&old, found->second, given != tolerances_->values.end() ? given->second : 0});
    }
    return std::nullopt;
  }

  /// Returns the last tick for which the trace has all samples within the leeway. A part is at least as long
  /// as the leeway, so that the same changes are not compared again and again.
  Tick read_past(TraceChanges& trace) const {
    while (trace.source && trace.last_tick - leeway_ < from_ + leeway_) trace.read_more();
    return trace.source ? trace.last_tick - leeway_ : kNever;
  }

  [[nodiscard]] std::optional<Deviation> compare_part() const {
    Deviation first{kNever, "", {}, {}};
    const auto [shorter, longer] = std::minmax(baseline_->last_tick, run_->last_tick);
    if (longer - shorter > leeway_ && shorter + leeway_ < to_) first.tick = shorter + leeway_ + 1;
    for (const Pair& pair : pairs_) {
      const Course old{&pair.old->changes, baseline_->last_tick};
      const Course now{&pair.now->changes, run_->last_tick};
      const Tick tick =
          std::min(first_unmatched(old, now, pair.tolerance), first_unmatched(now, old, pair.tolerance));
      if (tick < first.tick) first = {tick, pair.old->name, old.value_at(tick), now.value_at(tick)};
    }
    return first.tick != kNever ? std::optional(first) : std::nullopt;
  }

  /// Returns the first tick of this part of `one` for which `other` has no value within the tolerances.
  [[nodiscard]] Tick first_unmatched(Course one, Course other, double tolerance) const {
    const std::vector<Change>& mine = *one.changes;
    const std::vector<Change>& theirs = *other.changes;
    std::size_t first = 0;
    for (std::size_t index = 0; index < mine.size() && mine[index].tick <= to_; ++index) {
      const Tick last = std::min(one.last_tick_of(index), to_);
      Tick open = std::max(mine[index].tick, from_);
      while (first < theirs.size() && other.last_tick_of(first) + leeway_ < open) ++first;
      for (std::size_t next = first;
           open <= last && next < theirs.size() && theirs[next].tick - leeway_ <= open; ++next) {
        if (is_close(mine[index].value, theirs[next].value, tolerance))
          open = std::max(open, other.last_tick_of(next) + leeway_ + 1);
      }
      if (open <= last) return open;
    }
    return kNever;
  }

  TraceChanges* baseline_;
  TraceChanges* run_;
  const Tolerances* tolerances_;
  Tick leeway_;
  std::vector<Pair> pairs_;
  /// The present part has these ticks, both included.
  Tick from_ = 0;
  Tick to_ = 0;
};

}  // namespace

std::optional<Deviation> first_deviation(TraceChanges& baseline, TraceChanges& run,
                                         const Tolerances& tolerances) {
  return Comparison(baseline, run, tolerances).find();
}

}  // namespace sils::assurance
