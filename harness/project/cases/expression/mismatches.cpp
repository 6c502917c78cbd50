#include "harness/project/cases/expression/mismatches.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "bus/base/text.hpp"

namespace sils::project {
namespace {

/// Returns a signal whose unit the operand has. A product may be a conversion, so its unit is unknown.
const Signal* unit_source(const Operand& operand, const CaseScope& scope) {
  using enum Operand::Op;
  if (operand.names_signal()) {
    const Signal& signal = scope.signal(operand.signal);
    return is_in_list(signal.unit, "  - 1 ") ? nullptr : &signal;
  }
  if (std::ranges::count(std::array{kAdd, kSubtract, kNegate, kAbs, kMin, kMax, kChoose}, operand.op) == 0)
    return nullptr;
  for (const Operand& part : operand.of) {
    if (const Signal* source = unit_source(part, scope)) return source;
  }
  return nullptr;
}

bool have_same_enum(const Signal& one, const Signal& other) {
  const auto is_in = [](const Signal& signal) {
    return [&signal](const EnumEntry& entry) {
      return std::ranges::any_of(signal.enumeration, [&](const EnumEntry& own) {
        return own.name == entry.name && own.value == entry.value;
      });
    };
  };
  return std::ranges::all_of(one.enumeration, is_in(other)) ||
         std::ranges::all_of(other.enumeration, is_in(one));
}

std::optional<std::string> find_foreign_value(const Signal& signal, const Operand& value,
                                              const CaseScope& scope) {
  if (value.enum_of) {
    const Signal& owner = scope.signal(*value.enum_of);
    if (!signal.enumeration.empty() && have_same_enum(signal, owner)) return std::nullopt;
    return fmt::format(R"({} is an enum value of "{}", not of "{}")", owner.describe(value.constant),
                       owner.name, signal.name);
  }
  const bool has_only_enum_values = signal.enumeration.size() > 1 && !signal.min && !signal.max;
  if (!has_only_enum_values || std::ranges::count(signal.enumeration, value.constant, &EnumEntry::value) != 0)
    return std::nullopt;
  return fmt::format(R"({} is not an enum value of "{}")", format_number(value.constant), signal.name);
}

}  // namespace

std::optional<std::string> find_unit_mismatch(const Operand& left, const Operand& right,
                                              const CaseScope& scope) {
  const Signal* one = unit_source(left, scope);
  const Signal* other = unit_source(right, scope);
  if (one == nullptr || other == nullptr || one->unit == other->unit) return std::nullopt;
  return fmt::format(R"(the units do not match: "{}" is in {}, but "{}" is in {})", one->name, one->unit,
                     other->name, other->unit);
}

std::optional<std::string> find_enum_mismatch(const Condition& comparison, const CaseScope& scope) {
  if (!comparison.actual.names_signal()) return std::nullopt;
  const Signal& signal = scope.signal(comparison.actual.signal);
  const Operand& expected = comparison.expected;
  const bool is_equality = comparison.op == Condition::Op::kEq || comparison.op == Condition::Op::kNe;
  if (expected.source == Operand::Source::kLiteral && (is_equality || expected.enum_of))
    return find_foreign_value(signal, expected, scope);
  if (!expected.names_signal() || have_same_enum(signal, scope.signal(expected.signal))) return std::nullopt;
  return fmt::format(R"("{}" and "{}" have different enums, so only their numbers are compared)", signal.name,
                     scope.signal(expected.signal).name);
}

}  // namespace sils::project
