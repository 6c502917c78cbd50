#pragma once

#include <functional>
#include <string_view>

#include "vecu/observe/instruction.hpp"

namespace sils::observe {

/// Returns the position of a symbol in its unit.
using SymbolFinder = std::function<std::uint32_t(std::string_view name)>;

struct ReadInstruction {
  Instruction instruction;
  /// These are parts of the line: the operand in memory, and the label of a jump.
  std::string_view address;
  std::string_view label;
};

/// Reads one line of AT&T syntax, without its comment. An instruction that is not known is taken to compute
/// its last operand from all of its operands.
ReadInstruction read_instruction(std::string_view line, bool is_32_bit, const SymbolFinder& find_symbol);

}  // namespace sils::observe
