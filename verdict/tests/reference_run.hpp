#pragma once

#include <cmath>

#include "verdict/tests/recording.hpp"

/// The reference evaluator looks at a whole run at once, and shares no code with the streaming judge.
namespace sils::test::reference {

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

inline Truth both(Truth left, Truth right) {
  if (left.is_nan() || right.is_nan()) return {false, kNan};
  if (left.holds != right.holds) return left.holds ? right : left;
  const auto [nearer, further] = std::minmax(left.distance, right.distance);
  return {left.holds, left.holds ? nearer : further};
}

inline Truth either(Truth left, Truth right) { return both(left.opposite(), right.opposite()).opposite(); }

inline Truth at_most(Number left, Number right) {
  return {left <= right, static_cast<double>(std::fabs(left - right))};
}

inline verdict::EvalResult result_of(Truth truth, std::optional<Tick> tick,
                                     std::optional<Number> actual = {}) {
  return {.status = truth.is_true() ? verdict::Status::kSuccess : verdict::Status::kFail,
          .tick = tick,
          .actual = actual,
          .margin = truth.margin()};
}

inline verdict::EvalResult nan_failure(Tick tick) { return result_of({false, kNan}, tick); }

inline verdict::EvalResult bounded(Number figure, const verdict::Bounds& bounds) {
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

using Outputs = std::vector<Operand>;

bool at_any(Tick first, Tick last, const auto& test) {
  for (Tick tick = first; tick <= last; ++tick) {
    if (test(tick)) return true;
  }
  return false;
}

/// Answers questions about any sample of a run.
class Run {
 public:
  Run(const verdict::Expectations& expectations, const Recording& run)
      : expectations_(&expectations), run_(&run), last_(run.samples().end() - 1) {}

  [[nodiscard]] const verdict::Expectations& expectations() const { return *expectations_; }
  [[nodiscard]] const Recording& recording() const { return *run_; }
  [[nodiscard]] Tick last() const { return last_; }

  [[nodiscard]] std::optional<Tick> tick_of(const TimeRef& time) const {
    if (!time.label) return time.plus_ticks;
    if (const verdict::Edge* edge = expectations_->edge_of(time)) {
      const std::optional<Tick> tick = tick_of(*edge);
      return tick ? std::optional(*tick + time.plus_ticks) : std::nullopt;
    }
    for (const Marker& marker : run_->markers) {
      if (marker.kind == Marker::Kind::kLabel && marker.subject == *time.label) {
        return marker.tick + time.plus_ticks;
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] std::optional<Tick> tick_of(const verdict::Edge& edge) const {
    std::int64_t seen = 0;
    for (Tick tick = tick_of(edge.after).value_or(kNever); tick <= last_; ++tick) {
      const Truth before = truth(edge.when, tick - 1, tick);
      const Truth now = truth(edge.when, tick);
      if (before.is_nan() || now.is_nan()) break;
      if (before.holds != now.holds && now.holds == edge.is_rise && ++seen == edge.nth) return tick;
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
    if (operand.source != Operand::Source::kRecall) return now - operand.delay_ticks;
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
    if (operand.source == Operand::Source::kComputed) return computed(operand, tick, now);
    const auto source = source_tick(operand, operand.source == Operand::Source::kRecall ? now : tick);
    if (!source) return 0;
    const Value* sample = *source < 0 ? expectations_->initial.data() : run_->samples().row(*source);
    return to_number(sample[operand.signal], operand.type) + operand.constant;
  }

  [[nodiscard]] Number computed(const Operand& operand, Tick tick, Tick now) const {
    using enum Operand::Op;
    const Number first = value(operand.of.front(), tick, now);
    const Number last = value(operand.of.back(), tick, now);
    if (operand.op == kChoose) {
      const Truth chooses_first = truth(operand.when.front(), tick, now);
      if (chooses_first.is_nan()) return kNan;
      return chooses_first.holds ? first : last;
    }
    if (std::isnan(first) || std::isnan(last)) return kNan;
    switch (operand.op) {
      case kAdd: return first + last;
      case kSubtract: return first - last;
      case kMultiply: return first * last;
      case kRemainder: return last == 0 ? kNan : first - (last * std::trunc(first / last));
      case kNegate: return -first;
      case kAbs: return std::max(first, -first);
      case kMin: return std::min(first, last);
      default: return std::max(first, last);
    }
  }

  [[nodiscard]] Truth truth(const Condition& condition, Tick tick, Tick now) const {
    if (condition.op == Op::kNot) return truth(condition.of[0], tick, now).opposite();
    if (condition.op == Op::kAll || condition.op == Op::kAny) {
      Truth whole{condition.op == Op::kAll, kInfinity};
      for (const Condition& part : condition.of) {
        const Truth next = truth(part, tick, now);
        const bool is_decided = condition.op == Op::kAll ? whole.is_false() : whole.is_true();
        if (!(part.is_guarded && is_decided && next.is_nan()))
          whole = (condition.op == Op::kAll ? both : either)(whole, next);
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
      return tick >= output.delay_ticks &&
             !has_any(output, tick, {kForced, kInjected, kDisturbed, kSilent, kTruncated, kNotRunning});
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
      const auto bits_at = [&](Tick at) {
        return (at < 0 ? expectations_->initial.data() : run_->samples().row(at))[output.signal];
      };
      return output.source != Operand::Source::kRecall &&
             bits_at(tick - output.delay_ticks) != bits_at(tick - output.delay_ticks - 1) &&
             has_any(output, tick, {kForced, kInjected, kSilent, kTruncated, kNotRunning, kWritten}) !=
                 by_code;
    });
  }

  [[nodiscard]] bool is_edge_by_code(const Outputs& outputs, Tick tick) const {
    return !has_change(outputs, tick, false) &&
           (has_change(outputs, tick, true) || is_from_code(outputs, tick));
  }

  [[nodiscard]] bool shows_code(const Condition& condition, const Span& span) const {
    const Outputs outputs = outputs_of(condition);
    return !at_any(span.first, span.last, [&](Tick tick) { return is_overridden(outputs, tick); }) &&
           at_any(span.first, span.last, [&](Tick tick) { return is_from_code(outputs, tick); });
  }

 private:
  const verdict::Expectations* expectations_;
  const Recording* run_;
  Tick last_;
};

/// These give a success only with evidence, and only if the run covers the window.
verdict::EvalResult result_for(const verdict::PulseCheck& check, const Span& span, const Run& run);
verdict::EvalResult result_for(const verdict::MatchesCheck& check, const Span& span, const Run& run);

}  // namespace sils::test::reference
