#pragma once

#include <string_view>

#include "vecu/observe/instruction.hpp"

namespace sils::observe {

struct Mnemonic {
  /// The form says which operands the instruction has without naming them.
  enum class Form : std::uint8_t {
    kPlain,
    kWithConstant,
    kSourceOnly,
    kMultiply,
    kPush,
    kToX87,
    kFromX87,
    kWidensAx,
    kFillsDx
  };

  Operation operation = Operation::kUpdate;
  /// A size of 0 is that of the other operand.
  std::uint8_t source_size = 0;
  std::uint8_t target_size = 0;
  bool sets_flags = false;
  bool uses_flags = false;
  Form form = Form::kPlain;
  std::int8_t constant = 0;
};

Mnemonic find_mnemonic(std::string_view name);

/// Returns the size for one of the letters b, w, l and q.
std::uint8_t size_of_suffix(char letter);

}  // namespace sils::observe
