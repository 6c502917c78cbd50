#pragma once

#include <optional>
#include <string>

#include "vecu/observe/instruction.hpp"

namespace sils::observe {

/// Returns the assembly code with its probes, or nothing if the log cannot name all its instructions.
std::optional<std::string> add_probes(std::string_view assembly, std::uint32_t unit, bool is_32_bit);

/// Returns the name that a symbol has in the library. Each private symbol gets a further name, because
/// several units may use the same one.
std::string linked_name(const Unit& unit, std::uint32_t unit_number, std::uint32_t symbol);

}  // namespace sils::observe
