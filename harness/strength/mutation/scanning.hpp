#pragma once

#include "harness/strength/scanner/scan.hpp"
#include "vecu/build/ecu_builder.hpp"

namespace sils {

/// Runs `sils-scan` on each C source, confined as its compiler is. Throws `InputError`.
std::vector<scan::Scan> scan_sources(const BuildRecipe& recipe, const std::filesystem::path& folder);

}  // namespace sils
