#pragma once

#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "bus/signal/samples.hpp"

namespace sils::inline signal {

/// A margin is a condition's distance from failing. It is zero or more if the condition is true, negative if
/// it is false, and NaN if an operand is NaN. This constant marks a failure at distance zero, as in 5 < 5.
inline constexpr double kFailsAtTheLimit = -std::numeric_limits<double>::min();

/// Returns the margin of the negated condition.
inline double negate_margin(double margin) {
  if (margin == 0) return kFailsAtTheLimit;
  return margin == kFailsAtTheLimit ? 0 : -margin;
}

/// One side of a comparison.
struct Operand {
  enum class Source : std::uint8_t { kLiteral, kSignal, kRecall };

  Source source = Source::kLiteral;
  Type type = Type::kF64;
  SignalId signal = 0;
  /// For `kRecall`, this is the index of the remembered value.
  std::uint32_t recall = 0;
  /// This is the literal, or the offset that is added to the signal.
  Number constant = 0;
};

/// A signal's value at an earlier time, which an operand refers to.
struct Recall {
  SignalId signal = 0;
  TimeRef at;
};

struct Condition {
  enum class Op : std::uint8_t { kEq, kNe, kLt, kLe, kGt, kGe, kBetween, kAll, kAny, kNot };

  Op op = Op::kEq;
  Operand actual;
  /// For `kBetween`, this is the lower bound.
  Operand expected;
  Number upper = 0;
  double tolerance = 0;
  std::vector<Condition> of;
  /// The tolerance is half a raw step. Until the code is built, it is an upper limit, because a float has
  /// none.
  bool has_scaling_tolerance = false;

  [[nodiscard]] bool is_comparison() const { return op < Op::kAll; }

  /// Calls `visit` with every operand that is not a literal.
  void for_each_signal(const auto& visit) const {
    if (is_comparison()) visit(actual);
    if (is_comparison() && expected.source != Operand::Source::kLiteral) visit(expected);
    for (const Condition& part : of) part.for_each_signal(visit);
  }
};

/// The most samples that `compute_margins` takes at once.
inline constexpr Tick kMarginBatch = 256;

/// Fills `margins` with one margin for each sample. Allocates nothing.
void compute_margins(const Condition& condition, const SampleBlock& samples, std::span<const Value> recalled,
                     double* margins);

/// Returns false if a margin is NaN.
bool are_all_at_least(std::span<const double> margins, double least);

double margin_at(const Condition& condition, const Value* sample, std::span<const Value> recalled = {});

/// The values in the comparison that decides a condition.
struct Reading {
  SignalId signal = 0;
  Number actual = 0;
  /// This is set only if the expected value is not a literal.
  std::optional<Number> expected;
};

Reading decisive_reading(const Condition& condition, const Value* sample, std::span<const Value> recalled);

}  // namespace sils::inline signal
