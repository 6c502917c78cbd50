#pragma once

#include <filesystem>

#include "harness/cases/case_scope.hpp"
#include "harness/kernel/stimulus.hpp"

namespace sils {

struct CaseSteps {
  Stimulus stimulus;
  /// Where each step of the stimulus stands in the case's document.
  std::vector<const JsonNode*> nodes;
};

/// Also declares the steps' labels in the scope.
CaseSteps read_steps(const JsonNode& steps, CaseScope& scope, const std::filesystem::path& case_file);

}  // namespace sils
