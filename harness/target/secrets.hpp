#pragma once

#include <filesystem>
#include <vector>

#include "harness/target/target.hpp"

namespace sils {

/// What a compiler must not read, file by file where sources may lie among them.
Secrets secrets_of(const Target& target);

/// The same before the target file is written, or while it is unusable.
Secrets secrets_of_draft(const std::filesystem::path& target_file);

/// The whole folders that running code must not read, should they lie among the system's libraries.
std::vector<std::filesystem::path> project_places(const Target& target);

}  // namespace sils
