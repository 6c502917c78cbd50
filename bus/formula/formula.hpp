#pragma once

#include <cstdint>
#include <vector>

/// A2L files and MDF files write the formulas of their conversions in one language.
namespace sils::formula {

/// A formula of one variable, as a postfix program.
struct Formula {
  // The operations are in the order of their number of operands.
  // clang-format off
  enum class Operation : std::uint8_t {
    kConstant, kInput,
    kNegate, kNot, kBitNot, kAbs, kSqrt, kExp, kLn, kLog10, kSin, kCos, kTan, kAsin, kAcos, kAtan, kSinh, kCosh,
    kTanh,
    kAdd, kSubtract, kMultiply, kDivide, kRemainder, kPower, kBitAnd, kBitOr, kBitXor, kShiftLeft, kShiftRight,
    kAnd, kOr, kEqual, kUnequal, kLess, kLessOrEqual, kGreater, kGreaterOrEqual
  };
  // clang-format on
  struct Step {
    Operation operation = Operation::kConstant;
    double constant = 0;
  };
  static constexpr std::size_t kMostOperands = 32;

  std::vector<Step> steps;

  [[nodiscard]] double evaluate(double input) const;
};

}  // namespace sils::formula
