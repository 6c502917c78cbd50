#include "harness/assurance/compare/alignment.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace sils::assurance {
namespace {

using Gap = Continuation::Gap;

constexpr double kAnyValue = std::numeric_limits<double>::infinity();

Gap gap_of(const Sampling& own, const Sampling& other, SampleTimes times, bool is_a) {
  if (times == (is_a ? SampleTimes::kOfA : SampleTimes::kOfB)) return Gap::kUnknown;
  const bool is_slower = own.is_cyclic() && other.mean_gap_ns() <= own.mean_gap_ns() * 2 / 3;
  return times == SampleTimes::kAutomatic && is_slower ? Gap::kNear : Gap::kHeld;
}

/// A list of changes holds to the end of its file, but cyclic samples that stop are missing.
std::int64_t recorded_end(const Recording::Timing& timing, std::size_t signal) {
  return timing.samplings[signal].is_cyclic() ? timing.samplings[signal].last_ns : timing.end_ns;
}

std::vector<Continuation> continuations(const Recording::Timing& own, const Recording::Timing& other,
                                        SampleTimes times, bool is_a) {
  std::vector<Continuation> all;
  std::int64_t file_end_ns = own.end_ns;
  for (std::size_t signal = 0; signal < own.samplings.size(); ++signal) {
    const Sampling& mine = own.samplings[signal];
    const Sampling& theirs = other.samplings[signal];
    Continuation& made = all.emplace_back(
        Continuation{gap_of(mine, theirs, times, is_a), mine, mine.first_ns, recorded_end(own, signal)});
    made.is_stepped = made.gap == Gap::kNear && (mine.is_whole || theirs.is_whole);
    // No sample is missing if the other file is longer by less than one cycle.
    const bool has_cycle = mine.is_cyclic() || (made.gap == Gap::kUnknown && mine.count > 1);
    const std::int64_t cycle_ns = has_cycle ? mine.shortest_gap_ns : 0;
    if (made.begin_ns - theirs.first_ns < cycle_ns) made.begin_ns = std::min(made.begin_ns, theirs.first_ns);
    const std::int64_t other_end_ns = recorded_end(other, signal);
    if (other_end_ns - made.end_ns < cycle_ns) made.end_ns = std::max(made.end_ns, other_end_ns);
    file_end_ns = std::max(file_end_ns, made.end_ns);
  }
  for (Continuation& made : all) {
    if (!made.sampling.is_cyclic()) made.end_ns = file_end_ns;
  }
  return all;
}

/// Turns the samples of one signal into changes.
class SampleJoiner {
 public:
  using Changes = std::vector<TraceChanges::Change>;

  explicit SampleJoiner(const AlignedSignal& signal)
      : how_(signal.continuation), is_rounded_to_f32_(signal.is_rounded_to_f32) {}

  void add(Point point, Changes& changes) {
    if (is_rounded_to_f32_ && std::fabs(point.value) <= std::numeric_limits<float>::max())
      point.value = static_cast<float>(point.value);
    if (point.time_ns == how_.sampling.first_ns && how_.begin_ns < point.time_ns)
      append({how_.begin_ns, how_.gap == Gap::kHeld ? 0 : kAnyValue, point.value}, changes);
    if (how_.gap != Gap::kNear) {
      append_sample(point, how_.gap == Gap::kHeld ? 0 : kAnyValue, changes);
      return;
    }
    if (!waiting_.empty() && waiting_.back().time_ns == point.time_ns) waiting_.pop_back();
    if (waiting_.size() == 3) append_oldest(changes);
    waiting_.push_back(point);
  }

  /// Gets the time up to which all samples have been added. Returns the time up to which the changes are
  /// final.
  std::int64_t settle(std::int64_t added_ns, Changes& changes) {
    while (added_ns >= how_.sampling.last_ns && !waiting_.empty()) append_oldest(changes);
    // The first sample also gives the value before it.
    if (added_ns < how_.sampling.first_ns && how_.begin_ns < how_.sampling.first_ns)
      return std::min(added_ns, how_.begin_ns - 1);
    return waiting_.empty() ? added_ns : std::min(added_ns, waiting_.front().time_ns - 1);
  }

 private:
  /// A later change replaces the changes that are not before it.
  static void append(const TraceChanges::Change& change, Changes& changes) {
    while (!changes.empty() && changes.back().tick >= change.tick) changes.pop_back();
    if (changes.empty() || changes.back().value != change.value ||
        changes.back().uncertainty != change.uncertainty)
      changes.push_back(change);
  }

  void append_sample(Point point, double uncertainty_after, Changes& changes) const {
    append({.tick = point.time_ns, .value = point.value}, changes);
    if (uncertainty_after != 0 && point.time_ns < how_.end_ns)
      append({point.time_ns + 1, uncertainty_after, point.value}, changes);
  }

  [[nodiscard]] double step_to(std::size_t index) const {
    if (index >= waiting_.size()) return 0;
    const Number from = waiting_[index - 1].value;
    const Number to = waiting_[index].value;
    if (from == to || (std::isnan(from) && std::isnan(to))) return 0;
    const Number size = std::fabs(to - from);
    // Rounding must not put the next sample's value out of reach.
    return size < std::numeric_limits<double>::max() ? std::nextafter(static_cast<double>(size), kAnyValue)
                                                     : kAnyValue;
  }

  /// A smooth signal can turn between two samples, but by less than it moves between the samples around them.
  void append_oldest(Changes& changes) {
    const double step = step_to(1);
    const double turn = std::max(std::exchange(step_before_, step), step_to(2));
    // Two equal samples are the sign of a signal that moves in steps.
    const double reach = step + (how_.is_stepped || step == 0 ? 0 : turn);
    if (waiting_.size() == 1) {
      append_sample(waiting_.front(), kAnyValue, changes);
    } else {
      append_sample(waiting_.front(), waiting_[1].value < waiting_[0].value ? -reach : reach, changes);
    }
    waiting_.erase(waiting_.begin());
  }

  Continuation how_;
  bool is_rounded_to_f32_;
  std::vector<Point> waiting_;
  double step_before_ = 0;
};

}  // namespace

std::array<std::vector<Continuation>, 2> align(const std::array<Recording::Timing, 2>& timings,
                                               SampleTimes times) {
  return {continuations(timings[0], timings[1], times, true),
          continuations(timings[1], timings[0], times, false)};
}

TraceChanges aligned_changes(const Recording& recording, const std::vector<AlignedSignal>& signals) {
  TraceChanges aligned;
  std::vector<SampleJoiner> joiners;
  std::vector<bool> needs_each_sample;
  std::int64_t end_ns = 0;
  for (const AlignedSignal& signal : signals) {
    aligned.signals.push_back({signal.name, {}, signal.continuation.end_ns, signal.continuation.is_stepped});
    joiners.emplace_back(signal);
    needs_each_sample.push_back(signal.continuation.gap != Gap::kHeld);
    end_ns = std::max(end_ns, signal.continuation.end_ns);
  }
  aligned.source = [feed = recording.read(needs_each_sample), joiners,
                    end_ns](TraceChanges& changes) mutable {
    const std::int64_t added_ns = feed([&](std::size_t signal, Point point) {
      joiners[signal].add(point, changes.signals[signal].changes);
    });
    changes.last_tick = end_ns;
    for (std::size_t signal = 0; signal < joiners.size(); ++signal) {
      changes.last_tick =
          std::min(changes.last_tick, joiners[signal].settle(added_ns, changes.signals[signal].changes));
    }
    return added_ns != kNever;
  };
  return aligned;
}

}  // namespace sils::assurance
