#pragma once

#include "harness/project/draft/draft.hpp"

namespace sils::run {

/// Runs the only case of a drafted target.
project::DraftTrial try_draft(const std::filesystem::path& target_file,
                              const std::filesystem::path& case_file);

}  // namespace sils::run
