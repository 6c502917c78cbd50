#pragma once

#include <optional>
#include <string>

#include "harness/project/cases/case_scope.hpp"

/// These functions find operands that are probably not meant to be compared or added.
namespace sils::project {

std::optional<std::string> find_unit_mismatch(const Operand& left, const Operand& right,
                                              const CaseScope& scope);
std::optional<std::string> find_enum_mismatch(const Condition& comparison, const CaseScope& scope);

}  // namespace sils::project
