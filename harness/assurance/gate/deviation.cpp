#include "harness/assurance/gate/deviation.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "bus/base/csv_table.hpp"
#include "bus/base/input_error.hpp"

namespace sils::assurance {
namespace {

using Change = TraceChanges::Change;

bool is_close(const Change& old, const Change& now, double amount, double share) {
  const Number one = old.value;
  const Number other = now.value;
  const double uncertainty = std::fabs(old.uncertainty) + std::fabs(now.uncertainty);
  if (one == other || (std::isnan(one) && std::isnan(other)) || std::isinf(uncertainty)) return true;
  if (!std::isfinite(one) || !std::isfinite(other)) return false;
  const Number tolerance = amount + (share * std::fabs(one)) + uncertainty;
  // A difference that equals the tolerance in decimal notation is allowed, despite binary rounding.
  const Number slack = std::min(std::fabs(one), std::fabs(other)) * 1e-15L;
  return tolerance > 0 && std::fabs(one - other) <= tolerance + slack;
}

/// This is one signal of a trace, as far as the trace has been read.
struct Course {
  Course(const TraceChanges::Series& series, Tick last_tick)
      : changes(&series.changes), end(std::min(series.last_tick, last_tick)) {}

  const std::vector<Change>* changes;
  Tick end;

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
      : baseline_(&baseline),
        run_(&run),
        tolerances_(&tolerances),
        leeway_(tolerances.ticks),
        from_(tolerances.from) {}

  std::optional<Deviation> find() {
    if (std::optional<Deviation> missing = pair_signals()) return missing;
    for (;; from_ = to_ + 1) {
      to_ = std::min({read_past(*baseline_), read_past(*run_), tolerances_->to});
      if (std::optional<Deviation> deviation = compare_part()) return deviation;
      if (to_ == tolerances_->to) return std::nullopt;
      for (TraceChanges* trace : {baseline_, run_}) trace->forget_before(to_ - leeway_);
    }
  }

 private:
  struct Pair {
    const TraceChanges::Series* old = nullptr;
    const TraceChanges::Series* now = nullptr;
    double amount = 0;
    double share = 0;
  };

  /// Returns a deviation if the run lacks a signal of the baseline.
  std::optional<Deviation> pair_signals() {
    std::map<std::string_view, const TraceChanges::Series*> in_run;
    for (const TraceChanges::Series& series : run_->signals) in_run.emplace(series.name, &series);
    read_past(*baseline_);
    for (const TraceChanges::Series& old : baseline_->signals) {
      const auto found = in_run.find(old.name);
      if (found == in_run.end()) return Deviation{0, old.name, Course(old, 0).value_at(0), {}};
      const auto given = [&](const std::map<std::string, double>& all) {
        return all.contains(old.name) ? all.at(old.name) : 0;
      };
      pairs_.push_back({&old, found->second, given(tolerances_->values), given(tolerances_->shares)});
    }
    return std::nullopt;
  }

  /// Returns the last tick for which the trace has all samples within the leeway. A part is at least as long
  /// as the leeway, so that the same changes are not compared again and again.
  Tick read_past(TraceChanges& trace) const {
    while (trace.source && trace.last_tick - leeway_ < from_ + leeway_) {
      if (trace.last_tick < from_ - leeway_) trace.forget_before(trace.last_tick);
      trace.read_more();
    }
    return trace.source ? trace.last_tick - leeway_ : kNever;
  }

  [[nodiscard]] std::optional<Deviation> compare_part() const {
    Deviation first{kNever, "", {}, {}};
    const auto [shorter, longer] = std::minmax(baseline_->last_tick, run_->last_tick);
    if (longer - shorter > leeway_ && shorter + leeway_ < to_) first.tick = shorter + leeway_ + 1;
    for (const Pair& pair : pairs_) {
      const Course old(*pair.old, baseline_->last_tick);
      const Course now(*pair.now, run_->last_tick);
      const auto matches = [&](const Change& one, const Change& other) {
        return is_close(one, other, pair.amount, pair.share);
      };
      const auto is_matched_by = [&](const Change& mine, const Change& theirs) {
        return matches(theirs, mine);
      };
      const Tick tick =
          std::min({first_unmatched(old, now, matches), first_unmatched(now, old, is_matched_by),
                    pair.old->is_stepped ? first_turn(old, now, pair) : kNever,
                    pair.now->is_stepped ? first_turn(now, old, pair) : kNever});
      if (tick < first.tick) first = {tick, pair.old->name, old.value_at(tick), now.value_at(tick)};
    }
    return first.tick != kNever ? std::optional(first) : std::nullopt;
  }

  /// Returns the first tick of this part of `one` for which `other` has no value within the tolerances.
  [[nodiscard]] Tick first_unmatched(Course one, Course other, const auto& matches) const {
    const std::vector<Change>& mine = *one.changes;
    const std::vector<Change>& theirs = *other.changes;
    std::size_t first = 0;
    for (std::size_t index = 0; index < mine.size() && mine[index].tick <= to_; ++index) {
      const Tick last = std::min(one.last_tick_of(index), to_);
      Tick open = std::max(mine[index].tick, from_);
      while (first < theirs.size() && other.last_tick_of(first) + leeway_ < open) ++first;
      for (std::size_t next = first;
           open <= last && next < theirs.size() && theirs[next].tick - leeway_ <= open; ++next) {
        if (matches(mine[index], theirs[next])) open = std::max(open, other.last_tick_of(next) + leeway_ + 1);
      }
      if (open <= last) return open;
    }
    return kNever;
  }

  /// Returns the first tick of this part at which `fast` moves away from the next sample of `slow`.
  [[nodiscard]] Tick first_turn(Course slow, Course fast, const Pair& pair) const {
    for (std::size_t index = 0; index < slow.changes->size(); ++index) {
      const Change& gap = (*slow.changes)[index];
      if (gap.uncertainty == 0 || std::isinf(gap.uncertainty)) continue;
      const Tick first = std::max(gap.tick + leeway_, from_);
      // The step onto the next sample counts too.
      const Tick last = std::min(slow.last_tick_of(index) + 1 - leeway_, to_);
      auto next = std::ranges::lower_bound(*fast.changes, first, {}, &Change::tick);
      if (next == fast.changes->begin() && next != fast.changes->end()) ++next;
      if (next == fast.changes->end()) break;
      for (Change furthest = *std::prev(next); next != fast.changes->end() && next->tick <= last; ++next) {
        if ((next->value - furthest.value) * gap.uncertainty > 0) furthest = *next;
        // Each of the two values may be off by the tolerance.
        if (!is_close(furthest, *next, 2 * pair.amount, 2 * pair.share)) return next->tick;
      }
    }
    return kNever;
  }

  TraceChanges* baseline_;
  TraceChanges* run_;
  const Tolerances* tolerances_;
  Tick leeway_;
  std::vector<Pair> pairs_;
  /// The present part has these ticks, both included.
  Tick from_;
  Tick to_ = 0;
};

}  // namespace

std::pair<std::string, Number> read_tolerance(const std::string& text) {
  const std::size_t mark = text.rfind('=');
  const auto amount = mark != std::string::npos ? parse_decimal(text.substr(mark + 1), '.') : std::nullopt;
  if (!amount || *amount < 0) {
    throw InputError(
        fmt::format(R"(write a tolerance as SIGNAL=AMOUNT, with an amount of 0 or more; found "{}")", text));
  }
  return {text.substr(0, mark), *amount};
}

std::optional<Deviation> first_deviation(TraceChanges& baseline, TraceChanges& run,
                                         const Tolerances& tolerances) {
  return Comparison(baseline, run, tolerances).find();
}

}  // namespace sils::assurance
