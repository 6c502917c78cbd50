#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "bus/input/input_error.hpp"

namespace sils {

/// A text from the target file, with its place for errors that only building can find.
struct Located {
  std::string text;
  Origin origin;
};

/// How an ECU's sources become a library. Paths are relative to `folder`.
struct BuildRecipe {
  std::string name;
  std::filesystem::path folder;
  /// Files, or shell patterns.
  std::vector<Located> sources;
  std::vector<Located> include;
  std::vector<std::string> flags;
};

struct BuildResult {
  std::filesystem::path library;
  std::size_t source_count = 0;
  /// How many sources the cache did not have.
  std::size_t compiled_count = 0;
};

/// Builds what has changed, under `products`. Throws `InputError` with the compiler's own messages.
BuildResult build_library(const BuildRecipe& recipe, const std::filesystem::path& products);

}  // namespace sils
