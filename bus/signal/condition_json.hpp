#pragma once

#include <string>

#include "bus/base/json_document.hpp"
#include "bus/signal/condition.hpp"

namespace sils::inline signal {

/// Resolves the names in a condition.
class ConditionScope {
 public:
  ConditionScope() = default;
  ConditionScope(const ConditionScope&) = delete;
  ConditionScope(ConditionScope&&) = delete;
  ConditionScope& operator=(const ConditionScope&) = delete;
  ConditionScope& operator=(ConditionScope&&) = delete;
  virtual ~ConditionScope() = default;

  virtual SignalId resolve_signal(const JsonNode& name) = 0;
  /// The result is valid until the next `resolve_signal`.
  [[nodiscard]] virtual const Signal& signal(SignalId id) const = 0;
  /// Returns the tolerance for a check that does not specify one.
  [[nodiscard]] virtual double default_tolerance(SignalId id) const = 0;
  /// Requests that the signal's value at the time `at` is remembered, and returns the index of that value.
  virtual std::uint32_t recall(SignalId id, const JsonNode& at) = 0;
  /// Reads a condition that is written as a string.
  virtual Condition read_expression(const JsonNode& text) = 0;
};

/// Returns the names of `Condition::Op`, in the order of the enum.
std::span<const std::string_view> condition_op_names();

Operand read_signal_operand(const JsonNode& name, ConditionScope& scope);
/// Reads a literal that a signal is compared with. For a float signal, the literal is rounded to the signal's
/// type.
Number read_bound(const JsonNode& node, const Signal& signal);
/// Gives an "eq" or a "ne" the tolerance of that signal, times `factor`.
void use_default_tolerance(Condition& comparison, SignalId id, const ConditionScope& scope,
                           double factor = 1);
Operand read_expected(const JsonNode& node, SignalId actual, ConditionScope& scope);

/// `more_keys` lists the keys that the caller reads from the same object.
Condition read_condition(const JsonNode& node, ConditionScope& scope,
                         std::initializer_list<std::string_view> more_keys = {});

}  // namespace sils::inline signal
