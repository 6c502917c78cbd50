#pragma once

#include "harness/adequacy/coverage/coverage_counts.hpp"

namespace sils::adequacy {

/// Reads both forms of `llvm-cov export`: only the JSON has MC/DC, and only the LCOV text has line counts.
/// The compiler ran in `folder`.
void add_llvm_export(const std::string& json_text, const std::string& lcov_text,
                     const std::filesystem::path& folder, CoverageCounts& sum);

}  // namespace sils::adequacy
