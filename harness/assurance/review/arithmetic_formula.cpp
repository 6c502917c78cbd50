#include "harness/assurance/review/arithmetic_formula.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "bus/signal/arithmetic.hpp"

namespace sils::assurance {
namespace {

using Operation = Operand::Op;

constexpr std::size_t kMostPieces = 16;

Condition comparison_of(Condition::Op op) { return {.op = op}; }

/// Removes the rounding error of a division, so that 3 * x == 0.3 and x == 0.1 agree.
Number rounded(Number value) {
  return Computed{value, std::trunc(value) == value ? 0 : std::fabs(value) * 0x1p-50L}.as_written();
}

}  // namespace

ArithmeticFormula::Sum ArithmeticFormula::Sum::plus(const Sum& other, Number factor) const {
  Sum sum{weights, constant + (factor * other.constant)};
  for (const auto& [name, weight] : other.weights)
    sum.weights[name] = rounded(sum.weights[name] + (factor * weight));
  std::erase_if(sum.weights, [](const auto& entry) { return entry.second == 0; });
  return sum;
}

std::optional<ArithmeticFormula::Sum> ArithmeticFormula::Sum::combined(Operand::Op op,
                                                                       const Sum& other) const {
  if (op == Operation::kAdd || op == Operation::kSubtract) return plus(other, op == Operation::kAdd ? 1 : -1);
  if (op == Operation::kMultiply && weights.empty()) return Sum().plus(other, constant);
  if (!other.weights.empty()) return std::nullopt;
  if (op == Operation::kMultiply) return Sum().plus(*this, other.constant);
  if (op == Operation::kDivide && other.constant != 0) return Sum().plus(*this, 1 / other.constant);
  return std::nullopt;
}

ArithmeticFormula::ArithmeticFormula(const FormulaMaker& maker, std::optional<Moment> moment)
    : maker_(&maker),
      moment_(moment),
      wording_(maker.test_->header, maker.test_->expectations, verdict::Wording::Style::kSymbols) {}

Formula ArithmeticFormula::compare(const Condition& comparison, bool holds) {
  Formula alternatives{Formula::Kind::kAny};
  const Pieces expected = pieces_of(comparison.expected);
  for (const Piece& left : pieces_of(comparison.actual)) {
    for (const Piece& right : expected) {
      alternatives.of.push_back(all_of(
          {left.where, right.where, compare_sum(left.value.plus(right.value, -1), comparison, holds)}));
    }
  }
  return alternatives;
}

void ArithmeticFormula::add_facts(const Condition& comparison, Formula& facts) {
  compare(comparison, true);
  std::ranges::move(facts_.of, std::back_inserter(facts.of));
}

Formula ArithmeticFormula::compare_sum(const Sum& sum, const Condition& model, bool holds) {
  using enum Condition::Op;
  const Number scale = sum.weights.empty() ? 1 : sum.weights.begin()->second;
  std::string quantity = sum.weights.empty() ? "\n0" : "";
  Range possible{0, 0};
  bool is_integer = true;
  for (const auto& [name, own_weight] : sum.weights) {
    const Number weight = rounded(own_weight / scale);
    const Unknown& part = unknowns_.at(name);
    const std::string sign = weight == -1 ? "\n- " : fmt::format("\n+ {} ", format_number(weight));
    quantity += (quantity.empty() ? "" : sign) + name;
    possible.low += weight * (weight < 0 ? part.range.high : part.range.low);
    possible.high += weight * (weight < 0 ? part.range.low : part.range.high);
    is_integer = is_integer && !is_float(part.type) && std::trunc(weight) == weight;
  }
  facts_.of.push_back({Formula::Kind::kWithin, {}, quantity, possible});
  const Number limit = rounded(-sum.constant / scale);
  const Condition scaled{
      .op = scale < 0 ? std::array{kEq, kNe, kGt, kGe, kLt, kLe}.at(static_cast<std::size_t>(model.op))
                      : model.op,
      .expected = {.constant =
                       sum.weights.size() == 1 ? round_literal(limit, unknowns_.at(quantity).type) : limit},
      .tolerance = model.tolerance / static_cast<double>(std::fabs(scale)),
      .has_scaling_tolerance = model.has_scaling_tolerance};
  return FormulaMaker::constrain(quantity, possible, is_integer, scaled, holds);
}

std::optional<Number> ArithmeticFormula::modulus_of(const Operand& operand) {
  const bool wraps = operand.op == Operation::kBitAnd || operand.op == Operation::kRemainder;
  if (!wraps || operand.of[1].source != Operand::Source::kLiteral || operand.of[1].constant < 0)
    return std::nullopt;
  const auto varies = [](const Piece& piece) { return !piece.value.weights.empty(); };
  // Looking into any other operand a second time would double the work at each level.
  const auto is_sum = [](const auto& self, const Operand& part) -> bool {
    return part.op <= Operation::kSubtract &&
           std::ranges::all_of(part.of, [&](const Operand& inner) { return self(self, inner); });
  };
  return is_sum(is_sum, operand.of[0]) && std::ranges::all_of(pieces_of(operand.of[0]), varies)
             ? std::optional(operand.of[1].constant)
             : std::nullopt;
}

ArithmeticFormula::Pieces ArithmeticFormula::unknown(const Operand& operand) {
  const std::string name = wording_.term(operand);
  Unknown found{{-1e300L, 1e300L}};
  if (operand.names_signal()) {
    const bool may_be_known = moment_ && operand.delay_ticks == 0;
    const std::optional<Range> known =
        may_be_known ? maker_->schedule_->known_range(operand.signal, *moment_) : std::nullopt;
    found = {known.value_or(maker_->range_of(operand.signal)), operand.type};
  } else if (const std::optional<Number> limit = modulus_of(operand)) {
    const bool is_mask = operand.op == Operation::kBitAnd;
    const Number highest = is_mask ? *limit : std::nextafter(*limit, Number{0});
    found = {{is_mask ? 0 : -highest, highest}, is_mask ? Type::kU64 : Type::kF64};
  } else {
    is_exact_ = false;
  }
  unknowns_[name] = found;
  return {{{}, {{{name, 1}}}}};
}

ArithmeticFormula::Pieces ArithmeticFormula::pieces_of(const Operand& operand) {
  if (operand.source == Operand::Source::kLiteral) return {{{}, {{}, operand.constant}}};
  if (operand.names_signal()) return unknown(operand);
  std::optional<Pieces> pieces =
      operand.op == Operation::kChoose ? pieces_of_choice(operand) : pieces_of(operand.of.front());
  if (operand.op == Operation::kNegate || operand.op == Operation::kAbs) {
    Pieces signed_pieces;
    for (const Piece& piece : *pieces) {
      const auto where_negative = [&](bool holds) {
        return all_of({piece.where, compare_sum(piece.value, comparison_of(Condition::Op::kLt), holds)});
      };
      signed_pieces.push_back(
          {operand.op == Operation::kAbs ? where_negative(true) : piece.where, Sum().plus(piece.value, -1)});
      if (operand.op == Operation::kAbs) signed_pieces.push_back({where_negative(false), piece.value});
    }
    pieces = std::move(signed_pieces);
  }
  for (const Operand& next : std::span(operand.of).subspan(operand.op == Operation::kChoose ? 2 : 1)) {
    if (pieces && pieces->size() <= kMostPieces) pieces = combine(operand.op, *pieces, pieces_of(next));
  }
  return pieces && pieces->size() <= kMostPieces ? std::move(*pieces) : unknown(operand);
}

ArithmeticFormula::Pieces ArithmeticFormula::pieces_of_choice(const Operand& choice) {
  const Condition& when = choice.when.front();
  // A choice inside the condition of another would double the work at each level.
  const auto chooses = [](const auto& self, const auto& part) -> bool {
    const auto inner = [&](const auto& other) { return self(self, other); };
    if constexpr (requires { part.when; }) {
      return !part.when.empty() || std::ranges::any_of(part.of, inner);
    } else {
      return inner(part.actual) || inner(part.expected) || std::ranges::any_of(part.of, inner);
    }
  };
  if (chooses(chooses, when)) return unknown(choice);
  if (moment_) maker_->add_facts(when, *moment_, facts_);
  Pieces pieces;
  for (const bool holds : {true, false}) {
    const Formula where = maker_->make(when, holds);
    for (Piece& piece : pieces_of(choice.of[holds ? 0 : 1]))
      pieces.push_back({all_of({where, std::move(piece.where)}), std::move(piece.value)});
  }
  return pieces;
}

std::optional<ArithmeticFormula::Pieces> ArithmeticFormula::combine(Operand::Op op, const Pieces& left,
                                                                    const Pieces& right) {
  Pieces pieces;
  for (const Piece& one : left) {
    for (const Piece& other : right) {
      const Formula where = all_of({one.where, other.where});
      const Sum& a = one.value;
      const Sum& b = other.value;
      if (const std::optional<Sum> result = a.combined(op, b)) {
        pieces.push_back({where, *result});
      } else if (op == Operation::kMin || op == Operation::kMax) {
        const Condition first_wins =
            comparison_of(op == Operation::kMin ? Condition::Op::kLt : Condition::Op::kGe);
        pieces.push_back({all_of({where, compare_sum(a.plus(b, -1), first_wins, true)}), a});
        pieces.push_back({all_of({where, compare_sum(a.plus(b, -1), first_wins, false)}), b});
      } else {
        return std::nullopt;
      }
    }
  }
  return pieces;
}

}  // namespace sils::assurance
