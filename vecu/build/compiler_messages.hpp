#pragma once

#include <string>

#include "vecu/build/toolchain.hpp"

namespace sils::build {

/// Cuts long messages of a compiler or linker, and keeps the first error.
std::string shorten(const std::string& messages);

/// Returns a text to add to these errors, or "" if their cause is not known.
std::string advice_for(const std::string& errors, const BuildProfile& profile);

}  // namespace sils::build
