#pragma once

#include <bit>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "bus/base/number.hpp"

namespace sils::inline signal {

enum class Type : std::uint8_t { kBool, kI8, kI16, kI32, kI64, kU8, kU16, kU32, kU64, kF32, kF64 };

/// A signal's value in eight bytes: floats as a double, integers extended to 64 bits.
using Value = std::uint64_t;

constexpr bool is_float(Type type) { return type == Type::kF32 || type == Type::kF64; }
constexpr bool is_signed(Type type) { return type >= Type::kI8 && type <= Type::kI64; }
/// Returns whether a double would round some of the type's values.
constexpr bool is_wide(Type type) { return type == Type::kI64 || type == Type::kU64; }

constexpr unsigned size_in_bytes(Type type) {
  switch (type) {
    case Type::kBool:
    case Type::kI8:
    case Type::kU8: return 1;
    case Type::kI16:
    case Type::kU16: return 2;
    case Type::kI32:
    case Type::kU32:
    case Type::kF32: return 4;
    default: return 8;
  }
}

inline Value from_double(double number) { return std::bit_cast<Value>(number); }

template <class Real>
Real to_real(Value value, Type type) {
  if (is_float(type)) return std::bit_cast<double>(value);
  if (type == Type::kU64) return static_cast<Real>(value);
  return static_cast<Real>(static_cast<std::int64_t>(value));
}
inline double to_double(Value value, Type type) { return to_real<double>(value, type); }
inline Number to_number(Value value, Type type) { return to_real<Number>(value, type); }

/// The values of an integer type, or of a bitfield.
struct IntegerRange {
  std::int64_t lowest = 0;
  std::uint64_t highest = 0;
};
constexpr IntegerRange integer_range(Type type, unsigned bits = 0) {
  if (type == Type::kBool) return {0, 1};
  const std::uint64_t ones = ~std::uint64_t{0} >> (64 - (bits != 0 ? bits : 8 * size_in_bytes(type)));
  if (!is_signed(type)) return {0, ones};
  return {-static_cast<std::int64_t>(ones >> 1U) - 1, ones >> 1U};
}

/// Returns nothing if the number does not fit in the type. Floats are rounded; integers are not.
std::optional<Value> to_value(Number number, Type type);

/// Rounds the number if the type is a float. Otherwise returns the number unchanged.
Number round_literal(Number number, Type type);

/// Returns the value at `share` of the way. For an integer, a tie is rounded away from zero.
Value interpolate(Value from, Value to, double share, Type type);

std::string_view type_name(Type type);
/// The names are in the order of `Type`.
std::span<const std::string_view> type_names();

}  // namespace sils::inline signal
