#pragma once

#include "harness/project/cases/case_scope.hpp"
#include "verdict/check.hpp"

namespace sils::project {

/// Rejects a check that could prove nothing. Appends the signals that the check reads to `signals`.
verdict::Check read_eval(const JsonNode& eval, CaseScope& scope, const std::filesystem::path& case_folder,
                         std::vector<SignalId>& signals);

}  // namespace sils::project
