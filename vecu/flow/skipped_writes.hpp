#pragma once

#include "vecu/flow/program.hpp"
#include "vecu/flow/shadow_memory.hpp"

namespace sils::flow {

/// Where an ECU's library and its glue are loaded.
struct LoadAddresses {
  std::uint32_t library = 0;
  std::uint32_t glue = 0;

  [[nodiscard]] std::optional<std::uint64_t> of(const Program::Symbol& symbol) const {
    if (!symbol.offset) return std::nullopt;
    return (symbol.is_in_glue ? glue : library) + *symbol.offset;
  }
};

/// A part of a function that did not run. It ends before `end`, or with the function if that is 0.
struct SkippedCode {
  std::uint32_t first = 0;
  std::uint32_t end = 0;
  /// For a function that was never called, this is the frame of any other function.
  std::uint32_t frame_pointer = 0;
  bool has_own_frame = true;
};

/// Returns the assignments in the code, and in the functions that it calls. Pointers are followed with the
/// values that the memory has now, so an assignment through a pointer that is not known yet is missed.
std::vector<SkippedWrite> find_skipped_writes(const Program& program, LoadAddresses loaded,
                                              ShadowMemory& memory, const SkippedCode& code);

}  // namespace sils::flow
