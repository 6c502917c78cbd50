#pragma once

#include "bus/signal/condition.hpp"

namespace sils::inline signal {

/// The result of an expression's arithmetic.
struct Computed {
  Number value = 0;
  /// The rounding of decimal numbers to floats may have moved the value by this much.
  Number error = 0;

  /// Returns the shortest decimal number within the error, so that 0.1 + 0.2 gives 0.3.
  [[nodiscard]] Number as_written() const;
};

/// The value is NaN after a division by zero, or a bit operation on a number that is not whole.
Computed compute(const Operand& operand, const Value* sample, std::span<const Value> recalled);

}  // namespace sils::inline signal
