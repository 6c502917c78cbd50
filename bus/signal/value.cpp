#include "bus/signal/value.hpp"

#include <array>
#include <cmath>

namespace sils::inline signal {
namespace {

constexpr std::array<std::string_view, 11> kTypeNames = {"bool", "i8",  "i16", "i32", "i64", "u8",
                                                         "u16",  "u32", "u64", "f32", "f64"};

}  // namespace

std::optional<Value> to_value(Number number, Type type) {
  if (is_float(type)) {
    const Number rounded = round_literal(number, type);
    if (std::isinf(rounded) && !std::isinf(number)) return std::nullopt;
    return from_double(static_cast<double>(rounded));
  }
  const IntegerRange range = integer_range(type);
  const bool in_range =
      number >= static_cast<Number>(range.lowest) && number <= static_cast<Number>(range.highest);
  if (!in_range) return std::nullopt;
  const Value value =
      number < 0 ? static_cast<Value>(static_cast<std::int64_t>(number)) : static_cast<Value>(number);
  if (to_number(value, type) != number) return std::nullopt;
  return value;
}

Number round_literal(Number number, Type type) {
  if (type == Type::kF32) return static_cast<float>(number);
  if (type == Type::kF64) return static_cast<double>(number);
  return number;
}

Value interpolate(Value from, Value to, double share, Type type) {
  const double estimate = std::lerp(to_double(from, type), to_double(to, type), share);
  if (is_float(type)) return from_double(type == Type::kF32 ? static_cast<float>(estimate) : estimate);
  // A `Number` is slow, and rounds differently only near a tie or for a wide type.
  constexpr double kLargestEstimate = 1e9;
  constexpr double kNearTie = 0.499;
  if (!is_wide(type) && std::fabs(estimate) < kLargestEstimate) {
    const auto nearest = static_cast<std::int32_t>(estimate + std::copysign(0.5, estimate));
    if (std::fabs(estimate - nearest) < kNearTie) return static_cast<Value>(std::int64_t{nearest});
  }
  const Number number = std::lerp(to_number(from, type), to_number(to, type), static_cast<Number>(share));
  return to_value(std::round(number), type).value_or(from);
}

std::string_view type_name(Type type) { return kTypeNames.at(static_cast<std::size_t>(type)); }

std::span<const std::string_view> type_names() { return kTypeNames; }

}  // namespace sils::inline signal
