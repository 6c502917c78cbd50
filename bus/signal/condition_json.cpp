#include "bus/signal/condition_json.hpp"

#include <array>
#include <cmath>

#include <fmt/format.h>

#include "bus/signal/signal_json.hpp"

namespace sils::inline signal {
namespace {

using Op = Condition::Op;

constexpr std::array<std::string_view, 10> kOpNames = {"eq", "ne",      "lt",  "le",  "gt",
                                                       "ge", "between", "all", "any", "not"};

void read_parts(const JsonNode& node, ConditionScope& scope, Condition& condition) {
  const JsonNode& of = node.at("of");
  if (of.items().empty()) of.fail("an empty \"of\" checks nothing");
  if (condition.op == Op::kNot && of.items().size() != 1) of.fail_expected("one condition under \"not\"");
  for (const JsonNode& part : of.items()) condition.of.push_back(read_condition(part, scope));
}

void read_between(const JsonNode& node, ConditionScope& scope, Condition& condition) {
  condition.actual = read_signal_operand(node.at("signal"), scope);
  const Signal& signal = scope.signal(condition.actual.signal);
  condition.expected.constant = read_bound(node.at("min"), signal);
  condition.upper = read_bound(node.at("max"), signal);
  if (condition.expected.constant > condition.upper) node.at("max").fail(R"("max" is below "min")");
}

void read_comparison(const JsonNode& node, ConditionScope& scope, Condition& condition) {
  condition.actual = read_signal_operand(node.at("signal"), scope);
  condition.expected = read_expected(node.at("expected"), condition.actual.signal, scope);
  const JsonNode* tolerance = node.find("tolerance");
  const bool is_equality = condition.op == Op::kEq || condition.op == Op::kNe;
  if (tolerance == nullptr) {
    if (is_equality) use_default_tolerance(condition, condition.actual.signal, scope);
  } else if (is_equality) {
    condition.tolerance = read_nonnegative(*tolerance);
  } else {
    tolerance->fail("only eq and ne take a tolerance; change the expected value instead");
  }
}

}  // namespace

std::span<const std::string_view> condition_op_names() { return kOpNames; }

Operand read_signal_operand(const JsonNode& name, ConditionScope& scope) {
  Operand operand;
  operand.source = Operand::Source::kSignal;
  operand.signal = scope.resolve_signal(name);
  operand.type = scope.signal(operand.signal).type;
  return operand;
}

Number read_bound(const JsonNode& node, const Signal& signal) {
  const Number rounded = round_literal(read_literal(node, signal), signal.type);
  if (std::isinf(rounded))
    node.fail_expected(fmt::format("a number that fits in {}", type_name(signal.type)));
  return rounded;
}

void use_default_tolerance(Condition& comparison, SignalId id, const ConditionScope& scope, double factor) {
  comparison.tolerance = factor * scope.default_tolerance(id);
  comparison.has_scaling_tolerance = !scope.signal(id).tolerance && comparison.tolerance != 0;
}

Operand read_expected(const JsonNode& node, SignalId actual, ConditionScope& scope) {
  if (!node.is(JsonNode::Kind::kObject)) return {.constant = read_bound(node, scope.signal(actual))};
  node.allow_keys({"signal", "offset", "at"});
  Operand operand = read_signal_operand(node.at("signal"), scope);
  if (const JsonNode* offset = node.find("offset")) operand.constant = offset->number();
  if (const JsonNode* at = node.find("at")) {
    operand.source = Operand::Source::kRecall;
    operand.recall = scope.recall(operand.signal, *at);
  }
  return operand;
}

Condition read_condition(const JsonNode& node, ConditionScope& scope,
                         std::initializer_list<std::string_view> more_keys) {
  if (node.is(JsonNode::Kind::kString)) return scope.read_expression(node);
  if (!node.is(JsonNode::Kind::kObject)) node.fail_expected(R"(a condition, such as "speed >= 40")");
  Condition condition;
  condition.op = static_cast<Op>(node.at("op").choice(kOpNames, "condition op"));
  if (!condition.is_comparison()) {
    node.allow_keys({"op", "of"}, more_keys);
    read_parts(node, scope, condition);
  } else if (condition.op == Op::kBetween) {
    node.allow_keys({"op", "signal", "min", "max"}, more_keys);
    read_between(node, scope, condition);
  } else {
    node.allow_keys({"op", "signal", "expected", "tolerance"}, more_keys);
    read_comparison(node, scope, condition);
  }
  return condition;
}

}  // namespace sils::inline signal
