#pragma once

#include <optional>
#include <string>
#include <vector>

#include "vecu/build/toolchain.hpp"

/// With undefined behaviour, the code may do one thing on the PC and another in the ECU.
namespace sils::build {

/// These flags turn the warnings on, and give each local variable a fixed value until the code sets it.
std::vector<std::string> undefined_behaviour_flags(const Compiler& compiler);

/// GCC's optimiser replaces some uninitialised variables before it looks for them. These flags are for a
/// second compilation that only warns. Returns nothing if the compiler needs none.
std::optional<std::vector<std::string>> analysis_flags(const Compiler& compiler);

/// Returns the lines of a compiler's messages that warn of undefined behaviour.
std::vector<std::string> find_undefined_behaviour(const std::string& messages);

}  // namespace sils::build
