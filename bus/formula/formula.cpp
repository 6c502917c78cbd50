#include "bus/formula/formula.hpp"

#include <array>
#include <cmath>
#include <limits>

namespace sils::formula {
namespace {

using Operation = Formula::Operation;

constexpr double kNoValue = std::numeric_limits<double>::quiet_NaN();

bool fits_in_bits(double number) { return std::fabs(number) < 0x1p63; }

double apply_to_one(Operation operation, double x) {
  switch (operation) {
    case Operation::kNegate: return -x;
    case Operation::kNot: return x == 0 ? 1 : 0;
    case Operation::kBitNot:
      return fits_in_bits(x) ? static_cast<double>(~static_cast<std::int64_t>(x)) : kNoValue;
    case Operation::kAbs: return std::fabs(x);
    case Operation::kSqrt: return std::sqrt(x);
    case Operation::kExp: return std::exp(x);
    case Operation::kLn: return std::log(x);
    case Operation::kLog10: return std::log10(x);
    case Operation::kSin: return std::sin(x);
    case Operation::kCos: return std::cos(x);
    case Operation::kTan: return std::tan(x);
    case Operation::kAsin: return std::asin(x);
    case Operation::kAcos: return std::acos(x);
    case Operation::kAtan: return std::atan(x);
    case Operation::kSinh: return std::sinh(x);
    case Operation::kCosh: return std::cosh(x);
    default: return std::tanh(x);
  }
}

double apply_to_bits(Operation operation, double x, double y) {
  if (!fits_in_bits(x) || !fits_in_bits(y)) return kNoValue;
  const auto left = static_cast<std::int64_t>(x);
  const auto right = static_cast<std::int64_t>(y);
  if (operation == Operation::kBitAnd) return static_cast<double>(left & right);
  if (operation == Operation::kBitOr) return static_cast<double>(left | right);
  if (operation == Operation::kBitXor) return static_cast<double>(left ^ right);
  if (right < 0 || right > 63) return kNoValue;
  return static_cast<double>(operation == Operation::kShiftLeft ? left << right : left >> right);
}

double apply_to_two(Operation operation, double x, double y) {
  switch (operation) {
    case Operation::kAdd: return x + y;
    case Operation::kSubtract: return x - y;
    case Operation::kMultiply: return x * y;
    case Operation::kDivide: return x / y;
    case Operation::kRemainder: return std::fmod(x, y);
    case Operation::kPower: return std::pow(x, y);
    case Operation::kAnd: return static_cast<double>(x != 0 && y != 0);
    case Operation::kOr: return static_cast<double>(x != 0 || y != 0);
    case Operation::kEqual: return static_cast<double>(x == y);
    case Operation::kUnequal: return static_cast<double>(x != y);
    case Operation::kLess: return static_cast<double>(x < y);
    case Operation::kLessOrEqual: return static_cast<double>(x <= y);
    case Operation::kGreater: return static_cast<double>(x > y);
    case Operation::kGreaterOrEqual: return static_cast<double>(x >= y);
    default: return apply_to_bits(operation, x, y);
  }
}

}  // namespace

double Formula::evaluate(double input) const {
  std::array<double, kMostOperands> stack{};
  std::size_t size = 0;
  for (const Step& step : steps) {
    if (step.operation <= Operation::kInput) {
      stack[size++] = step.operation == Operation::kInput ? input : step.constant;
    } else if (step.operation < Operation::kAdd) {
      stack[size - 1] = apply_to_one(step.operation, stack[size - 1]);
    } else {
      --size;
      stack[size - 1] = apply_to_two(step.operation, stack[size - 1], stack[size]);
    }
  }
  return size == 1 ? stack[0] : kNoValue;
}

}  // namespace sils::formula
