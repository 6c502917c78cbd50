#pragma once

#include <optional>

#include "vecu/observe/instruction.hpp"

namespace sils::flow {

/// Returns the value that an instruction gives its target. It is known only for the operations with which
/// code computes addresses and masks.
inline std::optional<std::uint64_t> result_of(const observe::Instruction& instruction,
                                              std::optional<std::uint64_t> target,
                                              std::optional<std::uint64_t> source) {
  using enum observe::Operation;
  if (!source || (instruction.reads_target() && !target)) return std::nullopt;
  const std::uint64_t mask = observe::mask_of(instruction.target.size);
  const std::uint64_t left = target.value_or(0);
  switch (instruction.operation) {
    case kMove:
    case kAddress: return *source & mask;
    case kSignExtend: {
      const std::uint64_t sign = (observe::mask_of(instruction.source.size) >> 1U) + 1;
      return ((*source ^ sign) - sign) & mask;
    }
    case kAdd: return (left + *source) & mask;
    case kSubtract: return (left - *source) & mask;
    case kMultiply: return (left * *source) & mask;
    case kAnd: return left & *source & mask;
    case kOr: return (left | *source) & mask;
    case kXor: return (left ^ *source) & mask;
    case kShiftLeft: return (left << (*source % 64)) & mask;
    // The two shifts to the right differ only for a negative number.
    case kShiftRight: return left <= mask >> 1U ? std::optional(left >> (*source % 64)) : std::nullopt;
    default: return std::nullopt;
  }
}

}  // namespace sils::flow
