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

struct Condition;

/// One side of a comparison, or a part of its arithmetic.
struct Operand {
  enum class Source : std::uint8_t { kLiteral, kSignal, kRecall, kPrevious, kComputed };
  enum class Op : std::uint8_t {
    kAdd,
    kSubtract,
    kMultiply,
    kDivide,
    kRemainder,
    kBitAnd,
    kBitOr,
    kShiftLeft,
    kShiftRight,
    kNegate,
    kAbs,
    kMin,
    kMax,
    kChoose
  };

  Source source = Source::kLiteral;
  Type type = Type::kF64;
  SignalId signal = 0;
  /// For `kRecall` and `kPrevious`, this is the index of the remembered value.
  std::uint32_t recall = 0;
  /// This is the literal, or the offset that is added to the signal.
  Number constant = 0;
  /// The value is that of this many samples ago.
  Tick delay_ticks = 0;
  /// A literal was written as an enum name of this signal.
  std::optional<SignalId> enum_of;
  Op op = Op::kAdd;
  std::vector<Operand> of;
  /// `kChoose` has one condition. It gives the first of `of` if that is true, and otherwise the second.
  std::vector<Condition> when;

  [[nodiscard]] bool names_signal() const {
    return source != Source::kLiteral && source != Source::kComputed;
  }
  /// Returns whether only an expression, and not the object form of a condition, can say this operand.
  [[nodiscard]] bool needs_expression() const { return source == Source::kComputed || delay_ticks != 0; }
};

/// A signal's value at an earlier time, which an operand refers to.
struct Recall {
  SignalId signal = 0;
  TimeRef at;
  /// If this is not 0, the time is always this many samples before the present one, and `at` is not used.
  Tick delay_ticks = 0;
  /// This value stands before sample 0. Without it, the value of sample 0 does.
  std::optional<Value> initial;
};

/// Calls `visit` with every operand that names a signal. `part` is an `Operand` or a `Condition`.
void visit_signals(auto& part, const auto& visit) {
  if constexpr (requires { part.when; }) {
    if (part.names_signal()) visit(part);
    for (auto& condition : part.when) visit_signals(condition, visit);
  } else if (part.is_comparison()) {
    visit_signals(part.actual, visit);
    visit_signals(part.expected, visit);
  }
  for (auto& inner : part.of) visit_signals(inner, visit);
}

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
  /// This part of an "all" or an "any" divides. As in C, a NaN in it does not count if the earlier parts
  /// decide.
  bool is_guarded = false;

  [[nodiscard]] bool is_comparison() const { return op < Op::kAll; }
  /// Returns true for a comparison that the object form cannot say.
  [[nodiscard]] bool is_computed() const {
    return is_comparison() &&
           (!actual.names_signal() || actual.needs_expression() || expected.needs_expression());
  }
  void for_each_signal(const auto& visit) const { visit_signals(*this, visit); }
};

/// The most samples that `compute_margins` takes at once.
inline constexpr Tick kMarginBatch = 256;

/// Fills `margins` with one margin for each sample. Allocates nothing.
void compute_margins(const Condition& condition, const SampleBlock& samples, std::span<const Value> recalled,
                     double* margins);

/// Returns the margin of an "eq". The tolerance is inclusive as written in decimal.
double margin_of_equality(Number actual, Number expected, double tolerance);

/// Returns false if a margin is NaN.
bool are_all_at_least(std::span<const double> margins, double least);

double margin_at(const Condition& condition, const Value* sample, std::span<const Value> recalled = {});

/// The values in the comparison that decides a condition.
struct Reading {
  struct Input {
    SignalId signal = 0;
    Tick delay_ticks = 0;
    Number value = 0;
  };

  /// A computed comparison has no signal. It lists the values that it was computed from.
  std::optional<SignalId> signal;
  Number actual = 0;
  /// This is set only if the expected value is not a literal.
  std::optional<Number> expected;
  std::vector<Input> inputs;
};

Reading decisive_reading(const Condition& condition, const Value* sample, std::span<const Value> recalled);

}  // namespace sils::inline signal
