#pragma once

#include <array>
#include <bit>

#include "bus/can/frame.hpp"

/// The kernel sums the values that it records, and `sils` sums the values that it receives. A stray write
/// makes the sums differ.
namespace sils::engine {

/// The shift is for doubles, whose low bits are often all zero, and whose high bits would soon overflow.
inline std::uint64_t checksum_term(std::uint64_t value) { return value + (value >> 32U); }

inline std::uint64_t checksum_term(const can::CanFrame& frame) {
  std::uint64_t sum = 0;
  for (const std::uint64_t word : std::bit_cast<std::array<std::uint64_t, sizeof frame / 8>>(frame))
    sum += checksum_term(word);
  return sum;
}

std::uint64_t checksum_of(const std::uint64_t* values, std::size_t count);

}  // namespace sils::engine
