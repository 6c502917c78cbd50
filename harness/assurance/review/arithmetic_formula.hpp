#pragma once

#include "harness/assurance/review/formula.hpp"
#include "verdict/wording.hpp"

namespace sils::assurance {

/// Turns a computed comparison into ranges of weighted sums. `abs`, `min`, `max` and `?:` become
/// alternatives. Any other operation on two signals counts as one more unknown, so the formula may allow too
/// much.
class ArithmeticFormula {
 public:
  /// With a moment, the signals that the case itself decides have their values of that moment.
  explicit ArithmeticFormula(const FormulaMaker& maker, std::optional<Moment> moment = {});

  Formula compare(const Condition& comparison, bool holds);
  /// Adds the range of each sum in the comparison.
  void add_facts(const Condition& comparison, Formula& facts);
  /// Returns false if a formula so far has needed such an unknown.
  [[nodiscard]] bool is_exact() const { return is_exact_; }

 private:
  struct Sum {
    std::map<std::string, Number> weights;
    Number constant = 0;

    [[nodiscard]] Sum plus(const Sum& other, Number factor) const;
    /// Returns nothing if the result is not a sum.
    [[nodiscard]] std::optional<Sum> combined(Operand::Op op, const Sum& other) const;
  };
  /// The operand has this value wherever the formula is true.
  struct Piece {
    Formula where;
    Sum value;
  };
  using Pieces = std::vector<Piece>;
  struct Unknown {
    Range range;
    Type type = Type::kF64;
  };

  Pieces pieces_of(const Operand& operand);
  Pieces pieces_of_choice(const Operand& choice);
  /// Returns nothing if the result is not a sum.
  std::optional<Pieces> combine(Operand::Op op, const Pieces& left, const Pieces& right);
  /// Returns n for `x & n` and for `x % n`, which can have any value up to n.
  std::optional<Number> modulus_of(const Operand& operand);
  Pieces unknown(const Operand& operand);
  /// Compares the sum with 0, as `model` compares its two sides.
  Formula compare_sum(const Sum& sum, const Condition& model, bool holds);

  const FormulaMaker* maker_;
  std::optional<Moment> moment_;
  verdict::Wording wording_;
  std::map<std::string, Unknown> unknowns_;
  Formula facts_;
  bool is_exact_ = true;
};

}  // namespace sils::assurance
