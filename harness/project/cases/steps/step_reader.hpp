#pragma once

#include <filesystem>

#include "harness/engine/kernel/stimulus.hpp"
#include "harness/project/cases/case_scope.hpp"
#include "harness/project/cases/steps/vectors_reader.hpp"

namespace sils::project {

struct CaseSteps {
  engine::Stimulus stimulus;
  /// Each step of the stimulus was read from this place in the case's document.
  std::vector<const JsonNode*> nodes;
  std::vector<UnknownColumns> unknown_columns;
  /// Each starts with the place of its step.
  std::vector<std::string> warnings;
};

/// Returns whether a PLAY, VECTORS or REPLAY step waits for its own end.
bool waits_for_its_end(const JsonNode& step);

/// Reads the steps, and also declares the steps' labels in the scope.
CaseSteps read_steps(const JsonNode& steps, CaseScope& scope, const std::filesystem::path& case_file);

}  // namespace sils::project
