#pragma once

#include <optional>

#include "vecu/observe/instruction.hpp"

namespace sils::flow {

inline std::uint64_t sign_bit_of(unsigned size) { return (observe::mask_of(size) >> 1U) + 1; }

inline std::int64_t with_sign(std::uint64_t value, unsigned size) {
  return static_cast<std::int64_t>((value ^ sign_bit_of(size)) - sign_bit_of(size));
}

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
    case kSignExtend: return static_cast<std::uint64_t>(with_sign(*source, instruction.source.size)) & mask;
    case kAdd: return (left + *source) & mask;
    case kSubtract: return (left - *source) & mask;
    case kMultiply: return (left * *source) & mask;
    case kAnd: return left & *source & mask;
    case kOr: return (left | *source) & mask;
    case kXor: return (left ^ *source) & mask;
    case kShiftLeft: return (left << (*source % 64)) & mask;
    case kShiftRight: return left >> (*source % 64);
    case kShiftRightWithSign:
      return static_cast<std::uint64_t>(with_sign(left, instruction.target.size) >> (*source % 64)) & mask;
    default: return std::nullopt;
  }
}

}  // namespace sils::flow
