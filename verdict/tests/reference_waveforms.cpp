// The reference evaluator of the checks that look at the shape of a signal.
#include <algorithm>
#include <set>

#include "verdict/tests/reference_run.hpp"

namespace sils::test::reference {
namespace {

/// A pulse, a gap or a period, from its first sample to the one after its last.
struct Stretch {
  std::size_t phase = 0;
  Tick first = 0;
  Tick end = 0;
  bool is_whole = false;
};

/// Cuts the window at each of the ticks.
void add_stretches(const std::vector<Tick>& cuts, const Span& span, const auto& phase_at,
                   std::vector<Stretch>& stretches) {
  for (std::size_t index = 0; index <= cuts.size(); ++index) {
    const Tick first = index == 0 ? span.first : cuts[index - 1];
    const Tick end = index == cuts.size() ? span.last + 1 : cuts[index];
    if (first < end) stretches.push_back({phase_at(first), first, end, index != 0 && index != cuts.size()});
  }
}

struct Pulses {
  std::vector<Tick> edges;
  std::vector<Tick> rises;
  std::vector<Stretch> stretches;
};

Pulses find_pulses(const verdict::PulseCheck& check, const Span& span, const Run& run) {
  Pulses found;
  for (Tick tick = span.first; tick <= span.last; ++tick) {
    const Truth before = run.truth(check.when, tick - 1, tick);
    const Truth now = run.truth(check.when, tick);
    if (before.is_nan() || before.holds == now.holds) continue;
    found.edges.push_back(tick);
    if (now.holds) found.rises.push_back(tick);
  }
  add_stretches(
      found.edges, span, [&](Tick tick) { return run.truth(check.when, tick).holds ? 0U : 1U; },
      found.stretches);
  add_stretches(found.rises, span, [](Tick) { return 2U; }, found.stretches);
  const bool has_all = check.count && check.count->max == static_cast<Number>(found.rises.size());
  std::erase_if(found.stretches, [&](const Stretch& stretch) {
    return !check.lengths_ns.at(stretch.phase) || (has_all && stretch.phase != 0 && stretch.end > span.last);
  });
  return found;
}

bool has_evidence(const verdict::PulseCheck& check, const Pulses& pulses, const Span& span, const Run& run) {
  const Outputs outputs = run.outputs_of(check.when);
  const auto is_by_code = [&](Tick tick) { return run.is_edge_by_code(outputs, tick); };
  const bool starts_at_edge = !pulses.edges.empty() && pulses.edges.front() == span.first;
  if (!run.shows_code(check.when, span) || (starts_at_edge && run.is_overridden(outputs, span.first - 1)))
    return false;
  std::set<std::size_t> measured;
  std::set<std::size_t> measured_by_code;
  for (const Stretch& stretch : pulses.stretches) {
    if (stretch.is_whole) measured.insert(stretch.phase);
    if (stretch.is_whole && is_by_code(stretch.first) && is_by_code(stretch.end))
      measured_by_code.insert(stretch.phase);
  }
  if (measured != measured_by_code) return false;
  if (!check.count) return !measured.empty();
  return static_cast<Number>(std::ranges::count_if(pulses.rises, is_by_code)) >= check.count->min.value_or(0);
}

std::vector<Point> all_points(const verdict::MatchesCheck& check) {
  std::vector<Point> points;
  const std::unique_ptr<PointReader> reader = check.reference();
  while (const std::optional<Point> point = reader->next()) points.push_back(*point);
  return points;
}

/// How one point of a reference is met.
struct Match {
  Tick nearest = 0;
  Truth truth;
  bool is_from_code = false;
  /// The run has every sample that may match the point.
  bool is_complete = false;
};

Match match_point(const verdict::MatchesCheck& check, const Point& point, bool is_before_step,
                  const Span& span, const Run& run) {
  const std::int64_t step = run.expectations().time.step_ns;
  const Outputs outputs = run.outputs_of(check.subject);
  const auto truth_at = [&](Tick tick) {
    return at_most(std::fabs(run.value(check.subject.actual, tick, tick) - point.value),
                   check.subject.tolerance + (check.relative * std::fabs(point.value)));
  };
  Match match{span.first + std::llround(static_cast<double>(point.time_ns) / static_cast<double>(step))};
  const auto is_near = [&](Tick tick) {
    return tick == match.nearest ||
           std::abs(((tick - span.first) * step) - point.time_ns) <= check.time_tolerance_ns;
  };
  if (match.nearest > run.last()) return match;
  match.truth = truth_at(match.nearest);
  match.is_from_code = run.is_from_code(outputs, match.nearest);
  match.is_complete = !is_near(run.last() + 1);
  const Tick reach = (check.time_tolerance_ns / step) + 3;
  for (Tick tick = std::max(span.first, match.nearest - reach);
       tick <= std::min(run.last(), match.nearest + reach); ++tick) {
    const bool may_match = is_near(tick) || (is_before_step && is_near(tick + 1));
    if (may_match && run.is_from_code(outputs, tick) && truth_at(tick).margin() > match.truth.margin()) {
      match.truth = truth_at(tick);
      match.is_from_code = true;
    }
  }
  return match;
}

}  // namespace

verdict::EvalResult result_for(const verdict::PulseCheck& check, const Span& span, const Run& run) {
  if (!run.is_known(check.when, span.first)) return {};
  for (Tick tick = std::max<Tick>(span.first - 1, 0); tick <= span.last; ++tick) {
    if (run.truth(check.when, tick, std::max(tick, span.first)).is_nan()) return nan_failure(tick);
  }
  const Pulses pulses = find_pulses(check, span, run);
  const std::int64_t step = run.expectations().time.step_ns;
  Tick violation = kNever;
  std::optional<double> margin;
  for (const Stretch& stretch : pulses.stretches) {
    const verdict::Bounds bounds = check.lengths_ns.at(stretch.phase).value_or(verdict::Bounds());
    for (Tick tick = stretch.first; tick < stretch.end; ++tick) {
      if (bounds.max && static_cast<Number>((tick + 1 - stretch.first) * step) > *bounds.max)
        violation = std::min(violation, tick);
    }
    if (!stretch.is_whole) continue;
    const double own =
        bounded(static_cast<Number>((stretch.end - stretch.first) * step), bounds).margin.value_or(0) / 1e9;
    if (own < 0) violation = std::min(violation, stretch.end);
    margin = std::min(margin.value_or(own), own);
  }
  const verdict::Bounds count = check.count.value_or(verdict::Bounds());
  const auto rises = static_cast<Number>(pulses.rises.size());
  if (rises > count.max.value_or(rises))
    violation = std::min(violation, pulses.rises[static_cast<std::size_t>(count.max.value_or(0))]);
  if (violation != kNever) return {.status = verdict::Status::kFail, .tick = violation};
  if (span.covered && rises < count.min) return {.status = verdict::Status::kFail, .actual = rises};
  if (!span.covered || !has_evidence(check, pulses, span, run)) return {};
  return {.status = verdict::Status::kSuccess, .margin = margin};
}

verdict::EvalResult result_for(const verdict::MatchesCheck& check, const Span& span, const Run& run) {
  if (span.start < 0) return {};
  const Tick window_end = check.window.to ? run.tick_of(*check.window.to).value_or(kNever) : kNever;
  const std::vector<Point> points = all_points(check);
  const Outputs outputs = run.outputs_of(check.subject);
  Truth whole{true, kInfinity};
  std::optional<Tick> departure;
  bool is_proven = false;
  bool is_doubted = !span.covered;
  for (std::size_t index = 0; index < points.size(); ++index) {
    const bool is_before_step =
        index + 1 < points.size() && points[index + 1].time_ns == points[index].time_ns;
    if (is_before_step && points[index].time_ns == 0) continue;
    const Match match = match_point(check, points[index], is_before_step, span, run);
    if (match.nearest > window_end) break;
    if (match.nearest > run.last() || (!match.is_complete && !span.covered)) {
      is_doubted = true;
      break;
    }
    whole = both(whole, match.truth);
    if (!match.truth.is_true() && !departure) departure = match.nearest;
    is_proven = is_proven || match.is_from_code;
    is_doubted = is_doubted || run.is_overridden(outputs, match.nearest);
  }
  return departure || (is_proven && !is_doubted) ? result_of(whole, departure) : verdict::EvalResult{};
}

}  // namespace sils::test::reference
