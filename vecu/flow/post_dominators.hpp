#pragma once

#include <span>

#include "vecu/observe/instruction.hpp"

namespace sils::flow {

/// Sets the entry of each branch in the function to the first instruction that runs on both of its ways, or
/// to 0. The code before that instruction depends on the branch.
void find_joins(std::span<const observe::Instruction> instructions, const observe::Function& function,
                std::span<std::uint32_t> joins);

}  // namespace sils::flow
