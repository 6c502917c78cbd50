#include "harness/project/cases/expression/expression.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "bus/signal/arithmetic.hpp"
#include "bus/signal/signal_json.hpp"
#include "harness/project/cases/expression/mismatches.hpp"
#include "harness/project/cases/expression/names.hpp"

namespace sils::project {
namespace {

using Arithmetic = Operand::Op;
using Logic = Condition::Op;

/// The orders are those of the two enums.
constexpr std::array<std::string_view, 6> kComparisonSymbols = {"==", "!=", "<", "<=", ">", ">="};
constexpr std::array<std::string_view, 9> kArithmeticSymbols = {"+", "-", "*",  "/", "%",
                                                                "&", "|", "<<", ">>"};

template <class Op>
Op op_of(const auto& symbols, const Syntax& part) {
  return static_cast<Op>(std::ranges::find(symbols, part.text) - symbols.begin());
}

bool is_literal(const Operand& operand) { return operand.source == Operand::Source::kLiteral; }

bool divides(const Syntax& part) {
  return part.is("/") || part.is("%") || std::ranges::any_of(part.of, divides);
}

Operand choice_of(Condition when, Operand first, Operand second) {
  return {.source = Operand::Source::kComputed,
          .op = Arithmetic::kChoose,
          .of = {std::move(first), std::move(second)},
          .when = {std::move(when)}};
}

/// Turns the syntax of an expression into a condition, in the object form wherever that can say the same.
class ExpressionReader {
 public:
  ExpressionReader(const ExpressionText& source, CaseScope& scope, ExpressionNames& names)
      : source_(&source), scope_(&scope), names_(&names) {}

  /// `delay` is the sum of the `prev` calls around the part.
  Condition read_condition(const Syntax& part, Tick delay) {
    if (part.is_comparison()) return read_comparison(part, delay);
    if (!part.is_logical()) return compare(Logic::kNe, read_number(part, {&part, delay}), {}, part);
    Condition group{.op = part.is("!") ? Logic::kNot : Logic::kAll};
    if (part.is("||")) group.op = Logic::kAny;
    for (const Syntax& inner : part.of) {
      group.of.push_back(read_condition(inner, delay));
      group.of.back().is_guarded = divides(inner);
    }
    return group;
  }

 private:
  struct Setting {
    const Syntax* comparison;
    Tick delay;
  };

  void warn(const Syntax& part, const std::optional<std::string>& warning) {
    if (warning) scope_->warn(source_->origin_at(part.offset).message(*warning));
  }

  Condition read_comparison(const Syntax& part, Tick delay) {
    constexpr std::array kMirrored = {Logic::kEq, Logic::kNe, Logic::kGt, Logic::kGe, Logic::kLt, Logic::kLe};
    auto op = op_of<Logic>(kComparisonSymbols, part);
    Operand left = read_number(part.of[0], {&part, delay});
    Operand right = read_number(part.of[1], {&part, delay});
    warn(part, find_unit_mismatch(left, right, *scope_));
    if (is_literal(left) && !is_literal(right)) {
      std::swap(left, right);
      op = kMirrored.at(static_cast<std::size_t>(op));
    }
    Condition comparison = compare(op, std::move(left), std::move(right), part);
    warn(part, find_enum_mismatch(comparison, *scope_));
    return comparison;
  }

  Condition compare(Logic op, Operand left, Operand right, const Syntax& part) {
    if (left.names_signal() && is_literal(right)) {
      right.constant = round_literal(right.constant, left.type);
      if (std::isinf(right.constant))
        source_->origin_at(part.offset)
            .fail(fmt::format("the number does not fit in {}", type_name(left.type)));
    }
    Condition comparison{op, std::move(left), std::move(right)};
    if (op != Logic::kEq && op != Logic::kNe) return comparison;
    if (!take_tolerance(comparison.actual, 1, comparison) && comparison.is_computed())
      take_tolerance(comparison.expected, 1, comparison);
    return comparison;
  }

  /// Takes the tolerance of the first signal that has one, in the scale in which the signal counts.
  bool take_tolerance(const Operand& operand, double factor, Condition& comparison) const {
    if (operand.names_signal()) {
      use_default_tolerance(comparison, operand.signal, *scope_, factor);
      return comparison.tolerance != 0;
    }
    const auto size_of = [](const Operand& literal) {
      return std::fabs(static_cast<double>(literal.constant));
    };
    const std::vector<Operand>& parts = operand.of;
    switch (operand.op) {
      case Arithmetic::kMultiply:
        return (is_literal(parts[1]) && take_tolerance(parts[0], factor * size_of(parts[1]), comparison)) ||
               (is_literal(parts[0]) && take_tolerance(parts[1], factor * size_of(parts[0]), comparison));
      case Arithmetic::kDivide:
        return is_literal(parts[1]) && take_tolerance(parts[0], factor / size_of(parts[1]), comparison);
      case Arithmetic::kRemainder:
      case Arithmetic::kBitAnd:
      case Arithmetic::kBitOr:
      case Arithmetic::kShiftLeft:
      case Arithmetic::kShiftRight: return false;
      default:
        return std::ranges::any_of(
            parts, [&](const Operand& part) { return take_tolerance(part, factor, comparison); });
    }
  }

  Operand read_number(const Syntax& part, Setting setting) {
    if (part.kind == Syntax::Kind::kNumber) return {.constant = part.number};
    if (part.kind == Syntax::Kind::kCall) return read_call(part, setting);
    if (part.kind != Syntax::Kind::kOperator) return read_name(part, setting);
    if (part.is_comparison() || part.is_logical())
      return choice_of(read_condition(part, setting.delay), {.constant = 1}, {});
    if (part.is("?")) {
      Condition when = read_condition(part.of[0], setting.delay);
      Operand first = read_number(part.of[1], setting);
      return choice_of(std::move(when), std::move(first), read_number(part.of[2], setting));
    }
    return compute_from(
        part.of.size() == 1 ? Arithmetic::kNegate : op_of<Arithmetic>(kArithmeticSymbols, part), part,
        setting);
  }

  Operand read_name(const Syntax& name, Setting setting) {
    Operand operand = names_->resolve(name, *setting.comparison);
    if (setting.delay == 0 || is_literal(operand)) return operand;
    operand.source = Operand::Source::kPrevious;
    operand.delay_ticks = setting.delay;
    operand.recall = scope_->previous(operand.signal, setting.delay, source_->origin_at(name.offset));
    return operand;
  }

  Operand read_call(const Syntax& call, Setting setting) {
    const Origin where = source_->origin_at(call.offset);
    const std::size_t count = call.of.size();
    if (call.text == "prev") {
      if (count > 2) where.fail("write prev(x) or prev(x, SECONDS)");
      setting.delay += count == 2 ? read_delay(call.of[1], setting) : 1;
      return read_number(call.of[0], setting);
    }
    if (call.text == "abs") {
      if (count != 1) where.fail("abs takes one value");
      return compute_from(Arithmetic::kAbs, call, setting);
    }
    if (call.text != "min" && call.text != "max")
      where.fail(fmt::format(R"(no function "{}"{})", call.text,
                             suggestion_or_list(call.text, {"abs", "min", "max", "prev"})));
    if (count < 2)
      where.fail(
          fmt::format(R"({0} takes two or more values; for the {0} over time, use "measure")", call.text));
    return compute_from(call.text == "min" ? Arithmetic::kMin : Arithmetic::kMax, call, setting);
  }

  Tick read_delay(const Syntax& seconds, Setting setting) {
    const Origin where = source_->origin_at(seconds.offset);
    const Operand delay = read_number(seconds, setting);
    if (!is_literal(delay) || delay.constant < 0)
      where.fail("the time of prev must be a fixed number of seconds, 0 or more");
    const Tick ticks = whole_ticks(delay.constant, scope_->time(), where);
    if (ticks > CaseScope::kMostDelayedSamples) CaseScope::refuse_long_delay(where);
    return ticks;
  }

  Operand compute_from(Arithmetic op, const Syntax& part, Setting setting) {
    Operand result{.source = Operand::Source::kComputed, .op = op};
    for (const Syntax& inner : part.of) result.of.push_back(read_number(inner, setting));
    if (op == Arithmetic::kAdd || op == Arithmetic::kSubtract || op == Arithmetic::kMin ||
        op == Arithmetic::kMax)
      warn(part, find_unit_mismatch(result.of[0], result.of[1], *scope_));
    const Origin where = source_->origin_at(part.offset);
    if ((op == Arithmetic::kDivide || op == Arithmetic::kRemainder) && is_literal(result.of[1]) &&
        result.of[1].constant == 0)
      where.fail("this is a division by zero");
    if (!std::ranges::all_of(result.of, is_literal)) return result;
    // A sign must leave every digit of a number as it is.
    const Number value =
        op == Arithmetic::kNegate ? 0 - result.of[0].constant : compute(result, nullptr, {}).as_written();
    if (!std::isfinite(static_cast<double>(value)))
      where.fail("the result of this operation is not a finite number");
    return {.constant = value};
  }

  const ExpressionText* source_;
  CaseScope* scope_;
  ExpressionNames* names_;
};

}  // namespace

Expression read_expression(const std::string& text, const Origin& origin, CaseScope& scope,
                           const NameCompletion& complete) {
  const ExpressionText source{text, origin};
  ExpressionNames names(source, scope, complete);
  const Syntax syntax = parse_expression(source, names.vocabulary());
  return {ExpressionReader(source, scope, names).read_condition(syntax, 0), names.completed_text()};
}

}  // namespace sils::project
