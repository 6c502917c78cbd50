#pragma once

#include "harness/project/cases/case_file.hpp"

namespace sils::project {

/// Returns the case's document with the target's steps inside each SETUP step, as its "steps". So an approval
/// covers them as it covers the case's own steps. Throws `InputError`.
JsonDocument expand_setups(const CaseFile& found, const JsonNode& target,
                           const std::filesystem::path& target_folder);

}  // namespace sils::project
