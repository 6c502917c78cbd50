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

bool chooses(const Syntax& part) { return part.is("?") || std::ranges::any_of(part.of, chooses); }

/// Returns nothing if the part is not an operator or a function of arithmetic.
std::optional<Arithmetic> arithmetic_of(const Syntax& part) {
  if (part.is("-") && part.of.size() == 1) return Arithmetic::kNegate;
  if (part.kind == Syntax::Kind::kOperator && std::ranges::count(kArithmeticSymbols, part.text) != 0)
    return op_of<Arithmetic>(kArithmeticSymbols, part);
  if (part.kind != Syntax::Kind::kCall || (part.text == "abs") != (part.of.size() == 1)) return std::nullopt;
  if (part.text == "abs") return Arithmetic::kAbs;
  if (part.text == "min") return Arithmetic::kMin;
  return part.text == "max" ? std::optional(Arithmetic::kMax) : std::nullopt;
}

/// All parts of the operand must be literals. A sign leaves every digit of a number as it is.
Number fold(const Operand& operand) {
  return operand.op == Arithmetic::kNegate ? 0 - operand.of[0].constant
                                           : compute(operand, nullptr, {}).as_written();
}

std::optional<Number> constant_of(const Syntax& part) {
  if (part.kind == Syntax::Kind::kNumber) return part.number;
  const std::optional<Arithmetic> op = arithmetic_of(part);
  if (!op) return std::nullopt;
  Operand operand{.source = Operand::Source::kComputed, .op = *op};
  for (const Syntax& inner : part.of) {
    const std::optional<Number> value = constant_of(inner);
    if (!value) return std::nullopt;
    operand.of.push_back({.constant = *value});
  }
  const Number result = fold(operand);
  return std::isfinite(static_cast<double>(result)) ? std::optional(result) : std::nullopt;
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
    if (part.kind == Syntax::Kind::kCall && part.text == "prev")
      return read_condition(part.of[0], delay + delay_of(part, {&part, delay}));
    if (part.is("?") && !chooses(part.of[0])) return read_choice(part, delay);
    if (!part.is_logical()) return read_truth(part, Logic::kNe, delay);
    if (part.is("!") && part.of[0].of.empty()) return read_truth(part.of[0], Logic::kEq, delay);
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

  /// Compares a number that stands for a condition with 0.
  Condition read_truth(const Syntax& part, Logic op, Tick delay) {
    Operand number = read_number(part, {&part, delay});
    if (number.enum_of) {
      source_->origin_at(part.offset)
          .fail(fmt::format(
              R"(the enum name "{0}" is not a condition; compare a signal with it, as in {1} == {0})",
              part.text, scope_->signal(*number.enum_of).name));
    }
    return compare(op, std::move(number), {}, part);
  }

  /// As alternatives, the two conditions keep their margins, and a reviewer can read them.
  Condition read_choice(const Syntax& part, Tick delay) {
    const Condition when = read_condition(part.of[0], delay);
    Condition choice{.op = Logic::kAny,
                     .of = {{.op = Logic::kAll, .of = {when}},
                            {.op = Logic::kAll, .of = {{.op = Logic::kNot, .of = {when}}}}}};
    for (std::size_t side = 0; side < 2; ++side) {
      Condition& result = choice.of[side].of.emplace_back(read_condition(part.of[side + 1], delay));
      result.is_guarded = true;
    }
    return choice;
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
      if (std::isinf(right.constant)) {
        source_->origin_at(part.offset)
            .fail(fmt::format("the number does not fit in {}", type_name(left.type)));
      }
    }
    Condition comparison{op, std::move(left), std::move(right)};
    if (op != Logic::kEq && op != Logic::kNe) return comparison;
    ScaledSignal source = tolerance_source(comparison.actual);
    if (source.tolerance == 0 && comparison.is_computed()) source = tolerance_source(comparison.expected);
    if (source.tolerance != 0) use_default_tolerance(comparison, source.id, *scope_, source.factor);
    return comparison;
  }

  struct ScaledSignal {
    SignalId id = 0;
    double factor = 1;
    double tolerance = 0;
  };

  /// Finds the first signal that has a tolerance, and the factor with which it counts.
  [[nodiscard]] ScaledSignal tolerance_source(const Operand& operand, double factor = 1) const {
    if (operand.names_signal())
      return {operand.signal, factor, factor * scope_->default_tolerance(operand.signal)};
    const auto size_of = [](const Operand& literal) {
      return std::fabs(static_cast<double>(literal.constant));
    };
    const std::vector<Operand>& parts = operand.of;
    const Arithmetic op = operand.op;
    if (op == Arithmetic::kMultiply && is_literal(parts[0]))
      return tolerance_source(parts[1], factor * size_of(parts[0]));
    if (op == Arithmetic::kMultiply && is_literal(parts[1]))
      return tolerance_source(parts[0], factor * size_of(parts[1]));
    if (op == Arithmetic::kDivide && is_literal(parts[1]))
      return tolerance_source(parts[0], factor / size_of(parts[1]));
    if (op >= Arithmetic::kMultiply && op <= Arithmetic::kShiftRight) return {};
    // Only one argument of min, max or ?: gives the result, so the smallest tolerance is the safe one.
    const bool takes_one = op >= Arithmetic::kMin;
    std::optional<ScaledSignal> found;
    for (const Operand& part : parts) {
      if (is_literal(part)) continue;
      const ScaledSignal own = tolerance_source(part, factor);
      if (!found || (takes_one ? own.tolerance < found->tolerance : found->tolerance == 0)) found = own;
    }
    return found.value_or(ScaledSignal());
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
    return compute_from(arithmetic_of(part).value_or(Arithmetic::kAdd), part, setting);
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
    if (const std::optional<Arithmetic> op = arithmetic_of(call)) return compute_from(*op, call, setting);
    if (call.text == "prev")
      return read_number(call.of[0], {setting.comparison, setting.delay + delay_of(call, setting)});
    const Origin where = source_->origin_at(call.offset);
    if (call.text == "abs") where.fail("abs takes one value");
    if (call.text == "min" || call.text == "max") {
      where.fail(
          fmt::format(R"({0} takes two or more values; for the {0} over time, use "measure")", call.text));
    }
    where.fail(fmt::format(R"(no function "{}"{})", call.text,
                           suggestion_or_list(call.text, {"abs", "min", "max", "prev"})));
  }

  Tick delay_of(const Syntax& call, Setting setting) {
    if (call.of.size() == 1) return 1;
    if (call.of.size() > 2) source_->origin_at(call.offset).fail("write prev(x) or prev(x, SECONDS)");
    const Syntax& seconds = call.of[1];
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
    const Number value = fold(result);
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

std::optional<Number> evaluate_constant(const std::string& text) {
  const Vocabulary none{[](const std::string&) { return false; },
                        [](const Syntax&) { return std::vector<std::string>(); }};
  try {
    return constant_of(parse_expression({text, {}}, none));
  } catch (const InputError&) {
    return std::nullopt;
  }
}

}  // namespace sils::project
