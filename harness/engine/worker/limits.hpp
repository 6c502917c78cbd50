#pragma once

#include <bitset>

/// These limits end a case whose stack or heap keeps growing, so that other cases still have memory.
namespace sils::engine {

inline constexpr std::size_t kStackBytes = std::size_t{8} << 20U;

/// A worker cannot open more files than this set has bits.
using OpenFiles = std::bitset<1024>;
OpenFiles find_open_files();

bool is_sanitized();

/// Sets the limits for the worker and every case. On failure, returns false and sets `errno`.
bool limit_resources();

/// A sanitized case maps terabytes of shadow memory, so its resident size is limited instead.
void watch_resident_size();

}  // namespace sils::engine
