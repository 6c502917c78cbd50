#pragma once

#include <filesystem>
#include <optional>

#include "vecu/bind/bound_ecu.hpp"
#include "vecu/observe/instruction.hpp"

/// Follows the log of an observed run, and finds what each value and each decision depended on.
namespace sils::flow {

using observe::Instruction;
using observe::Operand;
using observe::Operation;

/// The instructions of an ECU's observed build, with those of its packs and its glue. All positions in an
/// instruction count in the lists of this struct.
struct Program {
  struct Symbol {
    std::string name;
    /// The offset is in the library or in the glue. A symbol of a system library has none.
    std::optional<std::uint32_t> offset;
    bool is_in_glue = false;
    std::optional<std::uint32_t> function;
    /// A call of this stub writes these signals, and sends frames on these buses.
    std::vector<SignalId> signals;
    std::vector<std::uint32_t> buses;
  };
  struct Function : observe::Function {
    bool is_hidden = false;
  };

  /// Throws `InputError`.
  Program(const spec::EcuSpec& code, const bind::BoundEcu& ecu);

  /// Returns the position of the instruction that an event names, or 0.
  [[nodiscard]] std::uint32_t position_of(std::uint32_t subject) const;
  [[nodiscard]] const Function& function_of(std::uint32_t position) const {
    return functions[instructions[position].function];
  }
  /// Users see only the lines of their own sources.
  [[nodiscard]] bool is_shown(std::uint32_t position) const {
    return position != 0 && !function_of(position).is_hidden;
  }

  std::uint8_t word_size = 8;
  std::vector<Instruction> instructions{1};
  /// For each instruction, this is the first one of its block.
  std::vector<std::uint32_t> block_starts{0};
  /// For a branch, this is the instruction at which its two ways meet again, or 0 if they never do.
  std::vector<std::uint32_t> joins{0};
  std::vector<Symbol> symbols{1};
  std::vector<Function> functions;
  std::vector<std::filesystem::path> files;
  /// A write to the register at such an address makes the worker call that function.
  std::map<std::uint32_t, std::uint32_t> register_functions;
  /// The index is the number of a unit. Its instructions have the positions after the first number, up to the
  /// second.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> units;
};

}  // namespace sils::flow
