#include "verdict/tests/reference_judge.hpp"

#include <cmath>
#include <numeric>

#include "verdict/tests/recording.hpp"

namespace sils::test {
namespace {

using Op = Condition::Op;
using Metric = verdict::MeasureCheck::Metric;

/// Whether a condition holds, and how far it is from the opposite. The distance is NaN if an operand is.
struct Truth {
  bool holds = false;
  double distance = 0;

  [[nodiscard]] bool is_nan() const { return std::isnan(distance); }
  [[nodiscard]] bool is_true() const { return holds && !is_nan(); }
  [[nodiscard]] bool is_false() const { return !holds && !is_nan(); }
  [[nodiscard]] Truth opposite() const { return {!holds, distance}; }
  [[nodiscard]] double margin() const {
    if (holds) return distance;
    return distance == 0 ? kFailsAtTheLimit : -distance;
  }
};

Truth both(Truth left, Truth right) {
  if (left.is_nan() || right.is_nan()) return {false, kNan};
  if (left.holds != right.holds) return left.holds ? right : left;
  const auto [nearer, further] = std::minmax(left.distance, right.distance);
  return {left.holds, left.holds ? nearer : further};
}

Truth either(Truth left, Truth right) { return both(left.opposite(), right.opposite()).opposite(); }

Truth at_most(Number left, Number right) {
  return {left <= right, static_cast<double>(std::fabs(left - right))};
}

verdict::EvalResult result_of(Truth truth, std::optional<Tick> tick, std::optional<Number> actual = {}) {
  return {.status = truth.is_true() ? verdict::Status::kSuccess : verdict::Status::kFail,
          .tick = tick,
          .actual = actual,
          .margin = truth.margin()};
}

verdict::EvalResult nan_failure(Tick tick) { return result_of({false, kNan}, tick); }

verdict::EvalResult bounded(Number figure, const verdict::Bounds& bounds) {
  Truth truth{true, kInfinity};
  if (bounds.min) truth = both(truth, at_most(*bounds.min, figure));
  if (bounds.max) truth = both(truth, at_most(figure, *bounds.max));
  return result_of(truth, {}, figure);
}

/// The samples of a window that the run has.
struct Span {
  Tick start = 0;
  Tick first = 0;
  Tick last = -1;
  bool covered = false;
  bool inverted = false;
};

/// The life of one obligation, followed without regard to any other.
struct Obligation {
  enum class Fate : std::uint8_t { kOpen, kMet, kDropped, kBroken };

  Fate fate = Fate::kOpen;
  Tick trigger = 0;
  Tick end = 0;
  std::optional<Tick> answered;
  bool fresh = false;
  double tightest_margin = kInfinity;
};

/// A stretch of `when`, from its onset for as long as a trigger may come of it.
struct Arming {
  Tick onset = 0;
  Tick end = 0;
  bool triggers = false;
};

using Outputs = std::vector<Operand>;

bool at_any(Tick first, Tick last, const auto& test) {
  for (Tick tick = first; tick <= last; ++tick) {
    if (test(tick)) return true;
  }
  return false;
}

class Reference {
 public:
  Reference(const verdict::Expectations& expectations, const Recording& run)
      : expectations_(&expectations), run_(&run), last_(run.samples().end() - 1) {}

  verdict::EvalResult operator()(const verdict::PointCheck& check) const {
    if (!check.at && !run_->has_end_marker) return {};
    const TimeRef at = check.at.value_or(TimeRef{{}, last_});
    return (*this)(verdict::InvariantCheck{check.condition, false, {at, at}});
  }

  verdict::EvalResult operator()(const auto& check) const {
    const Span span = span_of(check.window);
    if (span.inverted) return {.window_is_inverted = true};
    if (span.first > span.last) return {};
    const verdict::EvalResult result = judge(check, span);
    const bool proven =
        result.status == verdict::Status::kSuccess && span.covered && has_evidence(check, span);
    return proven || result.status == verdict::Status::kFail ? result : verdict::EvalResult{};
  }

 private:
  [[nodiscard]] std::optional<Tick> tick_of(const TimeRef& time) const {
    if (!time.label) return time.plus_ticks;
    for (const Marker& marker : run_->markers) {
      if (marker.kind == Marker::Kind::kLabel && marker.subject == *time.label) {
        return marker.tick + time.plus_ticks;
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] Span span_of(const verdict::Window& window) const {
    const std::optional<Tick> from = tick_of(window.from);
    const std::optional<Tick> to = window.to ? tick_of(*window.to) : std::nullopt;
    if (!from) return {};
    const bool reaches_end = window.to ? to && *to <= last_ : run_->has_end_marker;
    return {.start = *from,
            .first = std::max<Tick>(*from, 0),
            .last = std::min(to.value_or(last_), last_),
            .covered = *from >= 0 && reaches_end,
            .inverted = to && *from > *to};
  }

  /// The sample that an operand reads when looked at from `now`, unless that has not been seen by then.
  [[nodiscard]] std::optional<Tick> source_tick(const Operand& operand, Tick now) const {
    if (operand.source != Operand::Source::kRecall) return now;
    const std::optional<Tick> tick = tick_of(expectations_->recalls[operand.recall].at);
    return tick && *tick >= 0 && *tick <= now ? tick : std::nullopt;
  }

  [[nodiscard]] bool is_known(const Condition& condition, Tick now) const {
    bool known = true;
    condition.for_each_signal([&](const Operand& operand) { known = known && source_tick(operand, now); });
    return known;
  }

  /// An earlier value that is not known yet reads as 0. It then matters only that it is no NaN.
  [[nodiscard]] Number value(const Operand& operand, Tick tick, Tick now) const {
    if (operand.source == Operand::Source::kLiteral) return operand.constant;
    const auto source = operand.source == Operand::Source::kRecall ? source_tick(operand, now) : tick;
    if (!source) return 0;
    const Value* sample = *source < 0 ? expectations_->initial.data() : run_->samples().row(*source);
    return to_number(sample[operand.signal], operand.type) + operand.constant;
  }

  [[nodiscard]] Truth truth(const Condition& condition, Tick tick, Tick now) const {
    if (condition.op == Op::kNot) return truth(condition.of[0], tick, now).opposite();
    if (condition.op == Op::kAll || condition.op == Op::kAny) {
      Truth whole{condition.op == Op::kAll, kInfinity};
      for (const Condition& part : condition.of) {
        whole = (condition.op == Op::kAll ? both : either)(whole, truth(part, tick, now));
      }
      return whole;
    }
    const Number actual = value(condition.actual, tick, now);
    const Number expected = value(condition.expected, tick, now);
    switch (condition.op) {
      case Op::kEq: return at_most(std::fabs(actual - expected), condition.tolerance);
      case Op::kNe: return at_most(std::fabs(actual - expected), condition.tolerance).opposite();
      case Op::kLe: return at_most(actual, expected);
      case Op::kGt: return at_most(actual, expected).opposite();
      case Op::kGe: return at_most(expected, actual);
      case Op::kLt: return at_most(expected, actual).opposite();
      default: return both(at_most(expected, actual), at_most(actual, condition.upper));
    }
  }
  [[nodiscard]] Truth truth(const Condition& condition, Tick tick) const {
    return truth(condition, tick, tick);
  }

  [[nodiscard]] bool has_doubt(SignalId signal, Tick tick, verdict::Doubt doubt) const {
    bool applies = false;
    for (const Marker& marker : run_->markers) {
      if (doubt == verdict::kForced && marker.kind != Marker::Kind::kLabel && marker.subject == signal &&
          marker.tick <= tick)
        applies = marker.kind == Marker::Kind::kForce;
    }
    for (const verdict::DoubtChange& change : run_->doubts) {
      if (change.signal == signal && change.doubt == doubt && change.tick <= tick) applies = change.applies;
    }
    return applies;
  }

  [[nodiscard]] Outputs outputs_of(const Condition& condition) const {
    Outputs outputs;
    condition.for_each_signal([&](const Operand& operand) {
      if (expectations_->component_written[operand.signal]) outputs.push_back(operand);
    });
    return outputs;
  }

  [[nodiscard]] Outputs outputs_of(const verdict::ResponseCheck& check) const {
    Outputs outputs = outputs_of(check.then);
    if (!outputs.empty()) return outputs;
    for (const std::optional<Condition>& other : {check.when, check.unless}) {
      if (other) std::ranges::copy(outputs_of(*other), std::back_inserter(outputs));
    }
    return outputs;
  }

  /// An earlier value has the doubts of its own time, and those of the present.
  [[nodiscard]] bool has_any(const Operand& output, Tick tick,
                             std::initializer_list<verdict::Doubt> doubts) const {
    const Tick source = source_tick(output, tick).value_or(tick);
    return std::ranges::any_of(doubts, [&](verdict::Doubt doubt) {
      return has_doubt(output.signal, tick, doubt) || has_doubt(output.signal, source, doubt);
    });
  }

  [[nodiscard]] bool is_overridden(const Outputs& outputs, Tick tick) const {
    return !outputs.empty() && std::ranges::all_of(outputs, [&](const Operand& output) {
      return has_any(output, tick, {verdict::kForced, verdict::kInjected});
    });
  }

  [[nodiscard]] bool is_from_code(const Outputs& outputs, Tick tick) const {
    using enum verdict::Doubt;
    return std::ranges::any_of(outputs, [&](const Operand& output) {
      return !has_any(output, tick, {kForced, kInjected, kDisturbed, kSilent, kTruncated, kNotRunning});
    });
  }

  [[nodiscard]] bool is_made_by_code(const Outputs& outputs, Tick tick) const {
    return std::ranges::any_of(outputs, [&](const Operand& output) {
      return is_from_code({output}, tick) && !has_any(output, tick, {verdict::kWritten});
    });
  }

  /// Says whether code, or else something other than code, changed one of the outputs at that sample.
  [[nodiscard]] bool has_change(const Outputs& outputs, Tick tick, bool by_code) const {
    using enum verdict::Doubt;
    return std::ranges::any_of(outputs, [&](const Operand& output) {
      const Value* before = tick == 0 ? expectations_->initial.data() : run_->samples().row(tick - 1);
      return output.source == Operand::Source::kSignal &&
             before[output.signal] != run_->samples().row(tick)[output.signal] &&
             has_any(output, tick, {kForced, kInjected, kSilent, kTruncated, kNotRunning, kWritten}) !=
                 by_code;
    });
  }

  [[nodiscard]] bool shows_code(const Condition& condition, const Span& span) const {
    const Outputs outputs = outputs_of(condition);
    return !at_any(span.first, span.last, [&](Tick tick) { return is_overridden(outputs, tick); }) &&
           at_any(span.first, span.last, [&](Tick tick) { return is_from_code(outputs, tick); });
  }

  [[nodiscard]] bool has_evidence(const verdict::InvariantCheck& check, const Span& span) const {
    return shows_code(check.that, span);
  }
  [[nodiscard]] bool has_evidence(const verdict::CountCheck& check, const Span& span) const {
    const Tick before = span.first - 1;
    const bool rises_from_override = before >= 0 && is_overridden(outputs_of(check.when), before) &&
                                     truth(check.when, before, span.first).is_false() &&
                                     truth(check.when, span.first).is_true();
    const Outputs outputs = outputs_of(check.when);
    Number by_code = 0;
    for (Tick tick = std::max<Tick>(span.first, 1); tick <= span.last; ++tick) {
      const bool rises = truth(check.when, tick - 1, tick).is_false() && truth(check.when, tick).is_true();
      if (rises && !has_change(outputs, tick, false) &&
          (has_change(outputs, tick, true) || is_from_code(outputs, tick)))
        ++by_code;
    }
    return !rises_from_override && shows_code(check.when, span) && by_code >= check.bounds.min.value_or(0);
  }
  [[nodiscard]] bool has_evidence(const verdict::MeasureCheck& check, const Span& span) const {
    const auto is_reached = [&](Tick tick) {
      if (!is_made_by_code(outputs_of(check.subject), tick)) return false;
      if (check.metric == Metric::kSettlingTime)
        return !at_any(tick, span.last, [&](Tick later) { return !truth(check.subject, later).holds; });
      const Number level = value(check.subject.actual, tick, tick);
      return check.metric == Metric::kMin ? level <= check.bounds.max : level >= check.bounds.min;
    };
    const bool must_reach = check.metric == Metric::kSettlingTime ||
                            (check.metric == Metric::kMin && check.bounds.max) ||
                            (check.metric == Metric::kMax && check.bounds.min);
    return shows_code(check.subject, span) && (!must_reach || at_any(span.first, span.last, is_reached));
  }
  [[nodiscard]] bool has_evidence(const verdict::MessageCheck& check, const Span& span) const {
    const auto is_disturbed = [&](Tick tick) {
      return has_doubt(check.frame_count.actual.signal, tick, verdict::kDisturbed);
    };
    return shows_code(check.frame_count, span) && !at_any(span.first, span.last, is_disturbed);
  }
  [[nodiscard]] bool has_evidence(const verdict::ResponseCheck& check, const Span& span) const {
    const Outputs outputs = outputs_of(check);
    const auto from_code = [&](Tick tick) { return is_from_code(outputs, tick); };
    bool is_proven = false;
    for (const Arming& arming : armings(check, span)) {
      if (!arming.triggers) continue;
      const Obligation obligation = follow(check, arming);
      const Tick last_looked_at = obligation.end - (obligation.fate == Obligation::Fate::kDropped ? 1 : 0);
      if (at_any(obligation.trigger, last_looked_at, [&](Tick tick) { return is_overridden(outputs, tick); }))
        return false;
      if (obligation.fate != Obligation::Fate::kMet || !obligation.answered) continue;
      const bool has_changed = outputs_of(check.then).empty() ||
                               at_any(arming.onset, *obligation.answered,
                                      [&](Tick tick) { return has_change(outputs, tick, true); });
      is_proven =
          is_proven || (check.already ? at_any(*obligation.answered, obligation.end, from_code)
                                      : obligation.fresh && has_changed && from_code(*obligation.answered));
    }
    return is_proven;
  }

  [[nodiscard]] verdict::EvalResult judge(const verdict::MessageCheck& check, const Span& span) const {
    const std::int64_t step_ns = expectations_->time.step_ns;
    std::vector<std::int64_t> times_ns = {span.start * step_ns};
    for (const can::CanFrame& frame : run_->frames) {
      const bool is_in_window =
          frame.end_ns > (span.first - 1) * step_ns && frame.end_ns <= span.last * step_ns;
      if (frame.key == check.key && frame.bus == check.bus && is_in_window) times_ns.push_back(frame.end_ns);
    }
    const std::size_t frames = times_ns.size() - 1;
    if (!check.gap_ns) return {.status = frames == 0 ? verdict::Status::kSuccess : verdict::Status::kFail};
    times_ns.push_back(span.last * step_ns);
    for (std::size_t index = 1; index < times_ns.size(); ++index) {
      const auto gap = static_cast<Number>(times_ns[index] - times_ns[index - 1]);
      // A gap at either end of the window may be longer than what is seen of it.
      const bool is_whole = index > 1 && index <= frames;
      if (gap > check.gap_ns->max.value_or(gap) || (is_whole && gap < check.gap_ns->min.value_or(gap)))
        return {.status = verdict::Status::kFail};
    }
    return {.status = frames > 1 ? verdict::Status::kSuccess : verdict::Status::kUndecided};
  }

  [[nodiscard]] verdict::EvalResult judge(const verdict::InvariantCheck& check, const Span& span) const {
    if (!is_known(check.that, span.first)) return {};
    std::vector<Truth> truths;
    for (Tick tick = span.first; tick <= span.last; ++tick) {
      truths.push_back(check.never ? truth(check.that, tick).opposite() : truth(check.that, tick));
    }
    const Truth whole = std::accumulate(truths.begin(), truths.end(), Truth{true, kInfinity}, both);
    const auto reported = whole.is_true() ? std::ranges::min_element(truths, {}, &Truth::distance)
                                          : std::ranges::find_if_not(truths, &Truth::is_true);
    const Tick tick = span.first + (reported - truths.begin());
    if (!check.that.is_comparison()) return result_of(whole, tick);
    return result_of(whole, tick, value(check.that.actual, tick, tick));
  }

  [[nodiscard]] verdict::EvalResult judge(const verdict::CountCheck& check, const Span& span) const {
    if (!is_known(check.when, span.first)) return {};
    Number count = 0;
    for (Tick tick = span.first; tick <= span.last; ++tick) {
      const Truth now = truth(check.when, tick);
      if (now.is_nan()) return nan_failure(tick);
      if (tick == 0 || !now.holds) continue;
      const Truth before = truth(check.when, tick - 1, tick);
      if (before.is_nan()) return nan_failure(tick - 1);
      if (!before.holds) ++count;
    }
    const bool too_many = check.bounds.max && count > *check.bounds.max;
    return span.covered || too_many ? bounded(count, check.bounds) : verdict::EvalResult{};
  }

  [[nodiscard]] verdict::EvalResult judge(const verdict::MeasureCheck& check, const Span& span) const {
    if (!is_known(check.subject, span.first)) return {};
    std::vector<Number> values;
    for (Tick tick = span.first; tick <= span.last; ++tick) {
      if (truth(check.subject, tick).is_nan()) return nan_failure(tick);
      values.push_back(value(check.subject.actual, tick, tick));
    }
    const verdict::Bounds& bounds = check.bounds;
    if (check.metric == Metric::kSettlingTime) return judge_settling(check, span);
    if (check.metric == Metric::kMin) {
      const Number lowest = std::ranges::min(values);
      return span.covered || (bounds.min && lowest < *bounds.min) ? bounded(lowest, bounds)
                                                                  : verdict::EvalResult{};
    }
    if (check.metric == Metric::kMax) {
      const Number highest = std::ranges::max(values);
      return span.covered || (bounds.max && highest > *bounds.max) ? bounded(highest, bounds)
                                                                   : verdict::EvalResult{};
    }
    const Number mean = std::reduce(values.begin(), values.end()) / static_cast<Number>(values.size());
    if (!span.covered) return {};
    return bounded(is_wide(check.subject.actual.type) ? mean : static_cast<double>(mean), bounds);
  }

  [[nodiscard]] verdict::EvalResult judge_settling(const verdict::MeasureCheck& check,
                                                   const Span& span) const {
    Tick settled = span.last + 1;
    while (settled > span.first && truth(check.subject, settled - 1).holds) --settled;
    if (span.covered && settled > span.last) return {.status = verdict::Status::kFail};
    const Number seconds = settled == span.first ? 0 : expectations_->time.seconds(settled - span.start);
    const bool too_slow = check.bounds.max && seconds > *check.bounds.max;
    return span.covered || too_slow ? bounded(seconds, check.bounds) : verdict::EvalResult{};
  }

  [[nodiscard]] std::vector<Arming> armings(const verdict::ResponseCheck& check, const Span& span) const {
    if (!check.when) return {{span.first, span.first, true}};
    const Condition& when = *check.when;
    std::vector<Arming> found;
    for (Tick onset = span.first; onset <= span.last; ++onset) {
      if (!truth(when, onset).is_true() || (onset > span.first && truth(when, onset - 1).is_true())) continue;
      Tick end = onset;
      while (end < std::min(onset + check.for_ticks, last_) && truth(when, end).is_true()) ++end;
      found.push_back({onset, end, end == onset + check.for_ticks && truth(when, end).is_true()});
    }
    return found;
  }

  [[nodiscard]] Obligation follow(const verdict::ResponseCheck& check, const Arming& arming) const {
    using Fate = Obligation::Fate;
    const Tick onset = arming.onset;
    Obligation obligation{.trigger = arming.end};
    std::optional<Tick>& answered = obligation.answered;
    for (Tick tick = obligation.trigger; tick <= last_ && obligation.fate == Fate::kOpen; ++tick) {
      obligation.end = tick;
      const Truth then = truth(check.then, tick);
      const Tick waited = tick - obligation.trigger;
      if (check.unless && truth(*check.unless, tick).is_true()) {
        obligation.fate = Fate::kDropped;
      } else if (!then.is_true()) {
        if (answered || waited == check.latest_ticks) obligation.fate = Fate::kBroken;
      } else if (waited < check.earliest_ticks) {
        obligation.fate = Fate::kBroken;
      } else {
        answered = answered.value_or(tick);
        obligation.tightest_margin = std::min(obligation.tightest_margin, then.margin());
        if (tick + 1 >= *answered + check.hold_ticks) obligation.fate = Fate::kMet;
      }
    }
    obligation.fresh = at_any(onset - 1, answered.value_or(obligation.end), [&](Tick tick) {
      const Tick now = std::max(tick, onset);
      return is_known(check.then, now) && truth(check.then, tick, now).is_false() &&
             !is_overridden(outputs_of(check), tick);
    });
    return obligation;
  }

  [[nodiscard]] Tick first_nan(const verdict::ResponseCheck& check, Tick first, Tick last) const {
    for (Tick tick = first; tick <= last; ++tick) {
      if (truth(check.then, tick).is_nan() || (check.when && truth(*check.when, tick).is_nan()) ||
          (check.unless && truth(*check.unless, tick).is_nan())) {
        return tick;
      }
    }
    return kNever;
  }

  [[nodiscard]] verdict::EvalResult judge(const verdict::ResponseCheck& check, const Span& span) const {
    using Fate = Obligation::Fate;
    if (check.when && !is_known(*check.when, span.first)) return {};
    Tick nan_at = first_nan(check, span.first, span.last);
    Tick unknown_at = kNever;
    Tick broken_at = kNever;
    bool open = false;

    double margin = kInfinity;
    for (const Arming& arming : armings(check, span)) {
      nan_at = std::min(nan_at, first_nan(check, arming.onset, arming.end));
      if (!arming.triggers) continue;
      const Obligation obligation = follow(check, arming);
      nan_at = std::min(nan_at, first_nan(check, obligation.trigger, obligation.end));
      if (!is_known(check.then, arming.end) || (check.unless && !is_known(*check.unless, arming.end))) {
        unknown_at = std::min(unknown_at, arming.end);
      }
      if (obligation.fate == Fate::kBroken) broken_at = std::min(broken_at, obligation.end);
      open = open || obligation.fate == Fate::kOpen;

      margin = std::min(margin, obligation.tightest_margin);
    }
    if (nan_at != kNever && nan_at <= std::min(unknown_at, broken_at)) return nan_failure(nan_at);
    if (broken_at < unknown_at) return {.status = verdict::Status::kFail, .tick = broken_at};
    if (unknown_at != kNever || open) return {};
    // Whether a dropped obligation counts toward the margin is not defined.
    return {.status = verdict::Status::kSuccess,
            .margin = check.unless ? std::nullopt : std::optional(margin)};
  }

  const verdict::Expectations* expectations_;
  const Recording* run_;
  Tick last_;
};

}  // namespace

verdict::EvalResult reference_result(const verdict::Check& check, const verdict::Expectations& expectations,
                                     const Recording& run) {
  return std::visit(Reference(expectations, run), check);
}

}  // namespace sils::test
