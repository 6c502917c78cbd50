#pragma once

#include "harness/project/cases/case_scope.hpp"

namespace sils::project {

struct Expression {
  Condition condition;
  /// In this text, the completed names stand in place of the short ones.
  std::string text;
};

/// Returns the full name for a name that leaves out its ECU, and any other name unchanged.
using NameCompletion = std::function<std::string(const std::string& name)>;

/// Reads a condition that is written as text. Warnings go to the scope. Throws `InputError` with the column.
Expression read_expression(const std::string& text, const Origin& origin, CaseScope& scope,
                           const NameCompletion& complete = {});

/// Returns nothing unless the text is valid arithmetic on numbers alone.
std::optional<Number> evaluate_constant(const std::string& text);

}  // namespace sils::project
