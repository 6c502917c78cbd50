#pragma once

#include "harness/cases/case_scope.hpp"
#include "verdict/check.hpp"

namespace sils {

/// Refuses an eval that could prove nothing. Appends the signals that it reads to `signals`.
Check read_eval(const JsonNode& eval, CaseScope& scope, std::vector<SignalId>& signals);

}  // namespace sils
