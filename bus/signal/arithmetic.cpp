#include "bus/signal/arithmetic.hpp"

#include <array>
#include <charconv>
#include <cmath>

namespace sils::inline signal {
namespace {

using Operation = Operand::Op;

constexpr Computed kUndefined{std::numeric_limits<Number>::quiet_NaN()};

/// A float holds a small whole number exactly, and any other number to half of its last digit.
Computed stored(Number value, Type type) {
  if (!is_float(type) || !std::isfinite(value)) return {value};
  const Number precision = type == Type::kF32 ? 0x1p-24L : 0x1p-53L;
  const Number error = std::fabs(value) * precision;
  const bool is_exact = error < 1 && static_cast<Number>(static_cast<std::int64_t>(value)) == value;
  return {value, is_exact ? 0 : error};
}

Computed literal(Number value) {
  return std::trunc(value) == value ? Computed{value} : stored(value, Type::kF64);
}

Computed divide(Operation op, Computed left, Computed right) {
  const Number divisor = std::fabs(right.value);
  if (divisor <= 2 * right.error) return kUndefined;
  const Number quotient = left.value / right.value;
  const Number error = left.error + (std::fabs(quotient) * right.error);
  if (op == Operation::kDivide)
    return {quotient, (error / (divisor - right.error)) + literal(quotient).error};
  const Number rest = std::fmod(left.value, right.value);
  return {divisor - std::fabs(rest) <= error ? 0 : rest, error};
}

Computed combine_bits(Operation op, Number left, Number right) {
  constexpr Number kWordSize = 0x1p64L;
  const auto word_of = [](Number value) {
    return exact_integer<std::uint64_t>(value < 0 ? value + kWordSize : value);
  };
  const std::optional<std::uint64_t> first = word_of(left);
  const std::optional<std::uint64_t> second = word_of(right);
  if (!first || !second) return kUndefined;
  if (op == Operation::kShiftLeft || op == Operation::kShiftRight) {
    if (*second >= 64) return kUndefined;
    const auto places = static_cast<int>(*second);
    return {std::floor(std::ldexp(left, op == Operation::kShiftLeft ? places : -places))};
  }
  const bool is_and = op == Operation::kBitAnd;
  const bool is_negative = is_and ? left < 0 && right < 0 : left < 0 || right < 0;
  return {static_cast<Number>(is_and ? *first & *second : *first | *second) - (is_negative ? kWordSize : 0)};
}

Computed apply(Operation op, Computed left, Computed right) {
  if (std::isnan(left.value) || std::isnan(right.value)) return kUndefined;
  switch (op) {
    case Operation::kAdd: return {left.value + right.value, left.error + right.error};
    case Operation::kSubtract: return {left.value - right.value, left.error + right.error};
    case Operation::kMultiply:
      return {left.value * right.value,
              (left.error * std::fabs(right.value)) + (right.error * (std::fabs(left.value) + left.error))};
    case Operation::kDivide:
    case Operation::kRemainder: return divide(op, left, right);
    case Operation::kMin: return right.value < left.value ? right : left;
    case Operation::kMax: return right.value > left.value ? right : left;
    default: return combine_bits(op, left.value, right.value);
  }
}

}  // namespace

Number Computed::as_written() const {
  if (std::fabs(value) <= error) return 0;
  std::array<char, 32> text{};
  for (int digits = 1; error > 0 && digits < std::numeric_limits<double>::max_digits10; ++digits) {
    const char* end = std::to_chars(text.data(), text.data() + text.size(), static_cast<double>(value),
                                    std::chars_format::general, digits)
                          .ptr;
    double rounded = 0;
    std::from_chars(text.data(), end, rounded);
    if (std::fabs(rounded - value) <= error + literal(rounded).error) return rounded;
  }
  return std::trunc(value) == value ? value : static_cast<double>(value);
}

Computed compute(const Operand& operand, const Value* sample, std::span<const Value> recalled) {
  if (operand.source == Operand::Source::kLiteral) return literal(operand.constant);
  if (operand.source != Operand::Source::kComputed) {
    const bool is_live = operand.source == Operand::Source::kSignal;
    return stored(to_number(is_live ? sample[operand.signal] : recalled[operand.recall], operand.type),
                  operand.type);
  }
  if (operand.op == Operation::kChoose) {
    const double margin = margin_at(operand.when.front(), sample, recalled);
    return std::isnan(margin) ? kUndefined : compute(operand.of[margin >= 0 ? 0 : 1], sample, recalled);
  }
  Computed result = compute(operand.of.front(), sample, recalled);
  if (operand.op == Operation::kNegate) result.value = -result.value;
  if (operand.op == Operation::kAbs) result.value = std::fabs(result.value);
  for (const Operand& next : std::span(operand.of).subspan(1))
    result = apply(operand.op, result, compute(next, sample, recalled));
  if (!std::isfinite(result.value)) result.error = 0;
  return result;
}

}  // namespace sils::inline signal
