#pragma once

#include "harness/adequacy/measured_code.hpp"
#include "harness/adequacy/scanner/scan.hpp"
#include "vecu/build/ecu_builder.hpp"

namespace sils::adequacy {

/// Runs `sils-scan` on each selected C source, with the same confinement as the compiler. Throws
/// `InputError`.
std::vector<scan::Scan> scan_sources(const build::BuildRecipe& recipe, const SourceFilter& filter,
                                     const std::filesystem::path& folder);

}  // namespace sils::adequacy
