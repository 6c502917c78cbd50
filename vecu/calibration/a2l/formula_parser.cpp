#include "vecu/calibration/a2l/formula_parser.hpp"

#include <cmath>

#include "bus/base/text.hpp"
#include "bus/formula/parser.hpp"
#include "vecu/calibration/written_number.hpp"

namespace sils::calibration {
namespace {

using Op = Formula::Operation;
using Line = CompuMethod::Linear;

std::optional<Line> combine_lines(Op operation, Line left, Line right) {
  if (left.factor == 0 && right.factor == 0) {
    Formula constant{{{Op::kConstant, left.offset}, {Op::kConstant, right.offset}, {operation}}};
    if (operation < Op::kAdd) constant.steps.erase(constant.steps.begin());
    return Line{0, constant.evaluate(0)};
  }
  if (operation == Op::kAdd) return Line{left.factor + right.factor, left.offset + right.offset};
  if (operation == Op::kSubtract || operation == Op::kNegate)
    return Line{left.factor - right.factor, left.offset - right.offset};
  if (operation == Op::kMultiply && left.factor == 0) std::swap(left, right);
  if (right.factor != 0) return std::nullopt;
  if (operation == Op::kMultiply) return Line{left.factor * right.offset, left.offset * right.offset};
  if (operation == Op::kDivide) return Line{left.factor / right.offset, left.offset / right.offset};
  return std::nullopt;
}

}  // namespace

Formula parse_formula(const std::string& text, const Module& module) {
  const auto system_constant = [&](const std::string& name) -> std::optional<double> {
    const auto found = module.system_constants.find(name);
    const auto number =
        found == module.system_constants.end() ? std::nullopt : written_number(trim(found->second));
    return number ? std::optional(static_cast<double>(*number)) : std::nullopt;
  };
  try {
    return formula::parse(text, {module.version, system_constant});
  } catch (const InputError& error) {
    throw ObjectFault(error.what());
  }
}

std::optional<CompuMethod::Linear> line_of(const Formula& formula) {
  std::vector<Line> stack;
  const auto pop = [&] {
    const Line top = stack.back();
    stack.pop_back();
    return top;
  };
  for (const Formula::Step& step : formula.steps) {
    std::optional<Line> line = Line{step.operation == Op::kInput ? 1.0 : 0.0, step.constant};
    if (step.operation > Op::kInput) {
      const Line right = pop();
      line = combine_lines(step.operation, step.operation < Op::kAdd ? Line{0, 0} : pop(), right);
    }
    if (!line || !std::isfinite(line->factor) || !std::isfinite(line->offset)) return std::nullopt;
    stack.push_back(*line);
  }
  return stack.size() == 1 && stack.back().factor != 0 ? std::optional(stack.back()) : std::nullopt;
}

}  // namespace sils::calibration
