#pragma once

#include <filesystem>

#include "harness/project/cases/case_scope.hpp"

namespace sils::project {

/// Reads a `matches` eval apart from its window. It reads the whole file once, so errors show before the run.
verdict::MatchesCheck read_reference(const JsonNode& eval, CaseScope& scope,
                                     const std::filesystem::path& case_folder);

}  // namespace sils::project
