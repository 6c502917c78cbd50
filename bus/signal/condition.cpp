#include "bus/signal/condition.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <type_traits>

#include "bus/base/unaligned.hpp"
#include "bus/base/vectorised.hpp"
#include "bus/signal/arithmetic.hpp"

namespace sils::inline signal {
namespace {

using Op = Condition::Op;

template <class Real>
Real operand_value(const Operand& operand, const Value* sample, std::span<const Value> recalled) {
  const auto constant = static_cast<Real>(operand.constant);
  if (operand.source == Operand::Source::kLiteral) return constant;
  const bool live = operand.source == Operand::Source::kSignal;
  return to_real<Real>(live ? sample[operand.signal] : recalled[operand.recall], operand.type) + constant;
}

/// The difference of equal infinities is 0 here. Subtracting them would give NaN.
template <class Real>
double difference(Real left, Real right) {
  return left == right ? 0.0 : static_cast<double>(left - right);
}

/// The tolerance is inclusive as written in decimal: 0.4 is within 0.1 of 0.3, though not as doubles.
template <class Real>
double equality_margin(Real actual, Real expected, double tolerance) {
  const double margin = tolerance - std::fabs(difference(actual, expected));
  constexpr double kLargestShareOfTolerance = 1e-9;
  if (margin >= 0 || margin < -tolerance * kLargestShareOfTolerance) return margin;
  // A `Number` stores whole numbers exactly, so there is no rounding error to allow for.
  if (std::is_same_v<Real, Number> && std::trunc(actual) == actual && std::trunc(expected) == expected) {
    return margin;
  }
  const double size = static_cast<double>(std::fabs(actual) + std::fabs(expected)) + tolerance;
  return -margin <= size * std::numeric_limits<double>::epsilon() ? 0 : margin;
}

template <class Real>
void fill_comparison(const Condition& condition, const SampleBlock& samples, std::span<const Value> recalled,
                     double* margins, const auto& margin_of) {
  const SignalId signal = condition.actual.signal;
  const Type type = condition.actual.type;
  const Value* sample = samples.values;
  const std::size_t stride = samples.stride();
  if (condition.expected.source == Operand::Source::kSignal) {
    for (Tick i = 0; i < samples.count; ++i, sample += stride) {
      margins[i] = margin_of(to_real<Real>(sample[signal], type),
                             operand_value<Real>(condition.expected, sample, recalled));
    }
    return;
  }
  const Real expected = operand_value<Real>(condition.expected, sample, recalled);
  if (is_float(type) && samples.count > 1) {
    const auto count = static_cast<std::size_t>(samples.count);
    const auto* column = reinterpret_cast<const std::byte*>(sample + signal);
#pragma omp simd
    for (std::size_t i = 0; i < count; ++i) {
      margins[i] =
          margin_of(static_cast<Real>(load_as<double>(column + (i * stride * sizeof(Value)))), expected);
    }
    return;
  }
  for (Tick i = 0; i < samples.count; ++i, sample += stride) {
    margins[i] = margin_of(to_real<Real>(sample[signal], type), expected);
  }
}

/// Calls `fill` with the function that gives the comparison's margin for two values.
template <class Real>
void with_margin_of(const Condition& condition, const auto& fill) {
  const double tolerance = condition.tolerance;
  const auto upper = static_cast<Real>(condition.upper);
  switch (condition.op) {
    case Op::kEq: fill([=](Real a, Real e) { return equality_margin(a, e, tolerance); }); break;
    case Op::kNe:
      fill([=](Real a, Real e) { return negate_margin(equality_margin(a, e, tolerance)); });
      break;
    case Op::kLt: fill([](Real a, Real e) { return negate_margin(difference(a, e)); }); break;
    case Op::kLe: fill([](Real a, Real e) { return difference(e, a); }); break;
    case Op::kGt: fill([](Real a, Real e) { return negate_margin(difference(e, a)); }); break;
    case Op::kGe: fill([](Real a, Real e) { return difference(a, e); }); break;
    default: fill([=](Real a, Real e) { return std::min(difference(a, e), difference(upper, a)); }); break;
  }
}

template <class Real>
void compare(const Condition& condition, const SampleBlock& samples, std::span<const Value> recalled,
             double* margins) {
  with_margin_of<Real>(condition, [&](const auto& margin_of) {
    fill_comparison<Real>(condition, samples, recalled, margins, margin_of);
  });
}

/// A difference that only rounding keeps from the limit is at the limit: 0.4 - 0.3 is 0.1.
Number difference_as_written(const Condition& comparison, const Value* sample,
                             std::span<const Value> recalled) {
  const Computed actual = compute(comparison.actual, sample, recalled);
  const Computed expected = compute(comparison.expected, sample, recalled);
  const Number exact = actual.value == expected.value ? 0 : actual.value - expected.value;
  const bool has_arithmetic = comparison.actual.source == Operand::Source::kComputed ||
                              comparison.expected.source == Operand::Source::kComputed;
  const Number limit = std::copysign(Number{comparison.tolerance}, exact);
  return has_arithmetic && std::fabs(exact - limit) <= actual.error + expected.error ? limit : exact;
}

void compare_computed(const Condition& condition, const SampleBlock& samples, std::span<const Value> recalled,
                      double* margins) {
  with_margin_of<Number>(condition, [&](const auto& margin_of) {
    for (Tick i = 0; i < samples.count; ++i)
      margins[i] = margin_of(difference_as_written(condition, samples.row(samples.first + i), recalled), 0);
  });
}

SILS_VECTORISED void compare_as_doubles(const Condition& condition, const SampleBlock& samples,
                                        std::span<const Value> recalled, double* margins) {
  compare<double>(condition, samples, recalled, margins);
}

/// Returns whether the margin of `part`, and not `current`, decides an "all" or an "any".
bool outweighs(Op op, const Condition& part, double candidate, double current) {
  if (std::isnan(candidate)) {
    const bool is_decided = (current >= 0) == (op == Op::kAny);
    return !std::isnan(current) && !(part.is_guarded && is_decided);
  }
  return op == Op::kAll ? candidate < current : candidate > current;
}

void combine(const Condition& condition, const SampleBlock& samples, std::span<const Value> recalled,
             double* margins) {
  compute_margins(condition.of.front(), samples, recalled, margins);
  if (condition.op == Op::kNot) {
    std::transform(margins, margins + samples.count, margins, negate_margin);
    return;
  }
  std::array<double, kMarginBatch> buffer;  // NOLINT(*-member-init): filled before it is read
  double* others = buffer.data();
  for (const Condition& part : std::span(condition.of).subspan(1)) {
    compute_margins(part, samples, recalled, others);
    for (Tick i = 0; i < samples.count; ++i) {
      if (outweighs(condition.op, part, others[i], margins[i])) margins[i] = others[i];
    }
  }
}

bool needs_exact_integers(const Condition& condition) {
  return is_wide(condition.actual.type) || is_wide(condition.expected.type);
}

Reading computed_reading(const Condition& comparison, const Value* sample, std::span<const Value> recalled) {
  Reading reading{.actual = compute(comparison.actual, sample, recalled).as_written()};
  if (comparison.expected.source != Operand::Source::kLiteral)
    reading.expected = compute(comparison.expected, sample, recalled).as_written();
  comparison.for_each_signal([&](const Operand& operand) {
    const auto is_listed = [&](const Reading::Input& input) {
      return input.signal == operand.signal && input.delay_ticks == operand.delay_ticks;
    };
    if (std::ranges::none_of(reading.inputs, is_listed)) {
      reading.inputs.push_back(
          {operand.signal, operand.delay_ticks, compute(operand, sample, recalled).value});
    }
  });
  return reading;
}

}  // namespace

double margin_of_equality(Number actual, Number expected, double tolerance) {
  return equality_margin(actual, expected, tolerance);
}

void compute_margins(const Condition& condition, const SampleBlock& samples, std::span<const Value> recalled,
                     double* margins) {
  if (!condition.is_comparison()) {
    combine(condition, samples, recalled, margins);
  } else if (condition.is_computed()) {
    compare_computed(condition, samples, recalled, margins);
  } else if (needs_exact_integers(condition)) {
    compare<Number>(condition, samples, recalled, margins);
  } else {
    compare_as_doubles(condition, samples, recalled, margins);
  }
}

SILS_VECTORISED bool are_all_at_least(std::span<const double> margins, double least) {
  std::size_t count = 0;
  const std::size_t size = margins.size();
#pragma omp simd reduction(+ : count)
  for (std::size_t index = 0; index < size; ++index) count += margins[index] >= least ? 1U : 0U;
  return count == size;
}

double margin_at(const Condition& condition, const Value* sample, std::span<const Value> recalled) {
  double margin = 0;
  compute_margins(condition, {sample, 0, 0, 1}, recalled, &margin);
  return margin;
}

Reading decisive_reading(const Condition& condition, const Value* sample, std::span<const Value> recalled) {
  if (condition.is_computed()) return computed_reading(condition, sample, recalled);
  if (condition.is_comparison()) {
    Reading reading{condition.actual.signal, operand_value<Number>(condition.actual, sample, recalled)};
    if (condition.expected.source != Operand::Source::kLiteral) {
      reading.expected = operand_value<Number>(condition.expected, sample, recalled);
    }
    return reading;
  }
  const Condition* decisive = &condition.of.front();
  double decisive_margin = margin_at(*decisive, sample, recalled);
  for (const Condition& part : std::span(condition.of).subspan(1)) {
    const double margin = margin_at(part, sample, recalled);
    if (outweighs(condition.op, part, margin, decisive_margin)) {
      decisive = &part;
      decisive_margin = margin;
    }
  }
  return decisive_reading(*decisive, sample, recalled);
}

}  // namespace sils::inline signal
