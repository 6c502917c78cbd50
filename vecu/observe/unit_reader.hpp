#pragma once

#include <string_view>

#include "vecu/observe/instruction.hpp"

namespace sils::observe {

/// Reads what GCC or clang has written. It leaves out inline assembly, and the instructions that come before
/// a function has its frame pointer, or after it has given it up.
Unit read_unit(std::string_view assembly, bool is_32_bit);

/// Returns the line at that offset, without its comment and its outer spaces.
std::string_view code_in_line(std::string_view assembly, std::size_t offset);

}  // namespace sils::observe
