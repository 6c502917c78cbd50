#pragma once

#include <filesystem>

#include "harness/engine/kernel/stimulus.hpp"
#include "harness/project/target/rig_scope.hpp"

namespace sils::project {

/// These columns of a VECTORS step without "inputs" name no signal.
struct UnknownColumns {
  const JsonNode* step = nullptr;
  std::vector<std::string> names;
};

struct Vectors {
  /// There is at least one, and all profiles have the same length.
  std::vector<engine::PlayStep> plays;
  UnknownColumns unknown;
};

Vectors read_vectors(const JsonNode& step, RigScope& rig, const std::filesystem::path& case_folder);

/// Returns nothing if the evals read all of these columns.
std::optional<std::string> warn_of_unknown_columns(const UnknownColumns& unknown,
                                                   std::span<const JsonNode> evals, const Target& target);

}  // namespace sils::project
