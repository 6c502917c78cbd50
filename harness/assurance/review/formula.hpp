#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/assurance/review/schedule.hpp"

namespace sils::assurance {

/// A formula is a condition on one sample. It gives ranges for signals and for weighted sums of signals.
struct Formula {
  enum class Kind : std::uint8_t { kAll, kAny, kWithin };

  /// An empty `kAll` is true.
  Kind kind = Kind::kAll;
  std::vector<Formula> of;
  std::string quantity;
  Range range;

  bool operator==(const Formula&) const = default;
};

Formula all_of(std::vector<Formula> parts);

enum class Possibility : std::uint8_t { kImpossible, kPossible, kTooComplex };
Possibility possibility_of(const Formula& formula);

/// Returns false only if no values satisfy the formula.
inline bool can_hold(const Formula& formula) { return possibility_of(formula) != Possibility::kImpossible; }

/// A box is a range for each of some quantities.
using Box = std::map<std::string_view, Range>;
/// Returns a box in which all values satisfy the formula, if one is found. It refers to the formula's texts.
std::optional<Box> box_inside(const Formula& formula);
/// Returns true if no values outside of `box_inside` satisfy the formula.
bool is_box(const Formula& formula);

/// Turns one case's conditions into formulas.
class FormulaMaker {
 public:
  /// With `kDeclared`, a signal is limited to its `min` and `max`, or else to its enum values.
  enum class Ranges : std::uint8_t { kOfTypes, kDeclared };

  /// All arguments must outlive this object.
  FormulaMaker(const project::TestCase& test, const Schedule& schedule, Ranges ranges)
      : test_(&test), schedule_(&schedule), ranges_(ranges) {}

  [[nodiscard]] Formula holds(const Condition& condition) const { return make(condition, true); }
  [[nodiscard]] Formula fails(const Condition& condition) const { return make(condition, false); }
  [[nodiscard]] Formula within(SignalId signal, Range range) const;
  /// Returns the values that the case itself gives to the condition's signals.
  [[nodiscard]] Formula facts(const Condition& condition, Moment moment) const;
  [[nodiscard]] Range range_of(SignalId signal) const;

 private:
  friend class ArithmeticFormula;

  /// The comparison is taken to be about this quantity, which has a value in `possible`.
  static Formula constrain(const std::string& quantity, Range possible, bool is_integer,
                           const Condition& comparison, bool holds);
  [[nodiscard]] Formula make(const Condition& condition, bool holds) const;
  [[nodiscard]] Formula compare(const Condition& comparison, bool holds) const;
  void add_facts(const Condition& condition, Moment moment, Formula& facts) const;
  [[nodiscard]] std::string difference_name(const Condition& comparison) const;

  const project::TestCase* test_;
  const Schedule* schedule_;
  Ranges ranges_;
};

}  // namespace sils::assurance
