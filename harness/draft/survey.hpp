#pragma once

#include <filesystem>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "harness/draft/draft.hpp"
#include "vecu/bind/imports.hpp"

namespace sils {

/// Code that has been made to compile, and what can be read off it.
struct CodeSurvey {
  BuildRecipe recipe;
  std::shared_ptr<const DebugInfo> debug;
  /// For the functions and variables that are only declared.
  std::shared_ptr<const DebugInfo> declarations;
  Imports imports;
  /// The symbols that the code itself uses, other than from an example `main`.
  std::set<std::string, std::less<>> used;
  /// All sources, one after another.
  std::string text;
  /// What was decided on the way, for the user.
  std::vector<std::string> notes;
};

/// Builds the sources for that target, adding the folders, flags and data model that errors call
/// for.
CodeSurvey survey_sources(const DraftOptions& options, const std::filesystem::path& target_file);

}  // namespace sils
