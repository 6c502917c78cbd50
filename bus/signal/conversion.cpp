#include "bus/signal/conversion.hpp"

#include <algorithm>

namespace sils::inline signal {
namespace {

bool is_negative(Value integer, Type type) {
  return is_signed(type) && static_cast<std::int64_t>(integer) < 0;
}

Value saturate_integer(Value integer, Type type, IntegerRange range) {
  if (!is_negative(integer, type)) return std::min(integer, range.highest);
  return static_cast<Value>(std::max(static_cast<std::int64_t>(integer), range.lowest));
}

Value round_and_saturate(double number, IntegerRange range) {
  if (number <= static_cast<double>(range.lowest)) return static_cast<Value>(range.lowest);
  if (number >= static_cast<double>(range.highest)) return range.highest;
  if (number >= 0x1p63) return static_cast<Value>(number);
  // Truncating and looking at the exact remainder avoids a call to libm in every tick.
  const auto whole = static_cast<std::int64_t>(number);
  const double remainder = number - static_cast<double>(whole);
  return static_cast<Value>(whole + (remainder >= 0.5 ? 1 : 0) - (remainder <= -0.5 ? 1 : 0));
}

/// A tie in decimal, such as 39.995 in steps of 0.01, may be slightly off one half after the division.
double settle_tie(double counts, double physical, const Scaling& scaling) {
  constexpr double kLargestCount = 0x1p40;
  constexpr double kNearHalf = 1e-3;
  if (std::fabs(counts) >= kLargestCount) return counts;
  const double half = static_cast<double>(static_cast<std::int64_t>(counts)) + std::copysign(0.5, counts);
  if (std::fabs(counts - half) > kNearHalf) return counts;
  const double beyond_half =
      (physical - scaling.physical_of_counts(half)) * std::copysign(1.0, scaling.factor());
  return beyond_half == 0 ? half : half + std::copysign(0.25, beyond_half);
}

}  // namespace

Scaling::Scaling(double factor, double offset)
    : factor_(factor), offset_(offset), factor_numerator_(factor), offset_numerator_(offset) {
  // With this limit, the product with any 32-bit count is exact.
  constexpr double kLargestNumerator = 0x1p20;
  constexpr int kMostDigits = 15;
  double denominator = 1;
  for (int digits = 0; digits <= kMostDigits && std::fabs(factor * denominator) < kLargestNumerator;
       ++digits) {
    const double factor_numerator = std::round(factor * denominator);
    const double offset_numerator = std::round(offset * denominator);
    if (factor_numerator / denominator == factor && offset_numerator / denominator == offset) {
      factor_numerator_ = factor_numerator;
      offset_numerator_ = offset_numerator;
      denominator_ = denominator;
      return;
    }
    denominator *= 10;
  }
}

bool Conversion::make_raw(Value& value) const {
  if (!is_float(signal_type) && !is_float(raw_type) && scaling.is_identity()) {
    value = saturate_integer(value, signal_type, integer_range(raw_type, raw_bits));
    return true;
  }
  const double physical = to_double(value, signal_type);
  const double number = scaling.is_identity() ? physical : scaling.raw(physical);
  if (is_float(raw_type)) {
    value = from_double(raw_type == Type::kF32 ? static_cast<float>(number) : number);
    return true;
  }
  if (std::isnan(number)) return false;
  value = round_and_saturate(scaling.is_identity() ? number : settle_tie(number, physical, scaling),
                             integer_range(raw_type, raw_bits));
  return true;
}

bool Conversion::make_other_than_double(Value& value) const {
  if (!is_float(signal_type) && !is_float(raw_type) && scaling.is_identity())
    return saturate_integer(value, raw_type, integer_range(signal_type)) == value;
  const double number = scaled(value);
  if (signal_type == Type::kF32) {
    const auto rounded = static_cast<float>(number);
    value = from_double(rounded);
    return !std::isinf(rounded) || std::isinf(number);
  }
  // A factor such as a third has no exact form, but three counts of it are still a whole number.
  constexpr double kScalingNoise = 1e-9;
  const double nearest = std::round(number);
  const bool is_whole = !scaling.is_identity() && std::fabs(number - nearest) <= kScalingNoise;
  const std::optional<Value> integer = to_value(is_whole ? nearest : number, signal_type);
  value = integer.value_or(0);
  return integer.has_value();
}

std::string Conversion::describe_misfit(Value raw) const {
  const Number physical = scaling.is_identity() ? to_number(raw, raw_type) : scaled(raw);
  return "is " + format_number(physical) + ", which does not fit in " + std::string(type_name(signal_type));
}

}  // namespace sils::inline signal
