#pragma once

#include <map>

#include "vecu/debug/debug_index.hpp"

namespace sils::debug {

/// A variable, or a member or an element of it.
struct VariablePart {
  /// This is a C path, such as "motor.status[2]".
  std::string path;
  CType type;
  /// The part starts this many bits after the address that was looked up. The number is negative if it starts
  /// before that address.
  std::int64_t first_bit = 0;
  std::uint64_t bit_count = 0;
  /// The whole variable is declared here.
  Origin origin;
  bool is_local = false;
};

/// Finds the names of addresses. Each result is the smallest part that contains all the bits asked for.
class VariableMap {
 public:
  /// The bits count from the address.
  struct Bits {
    std::uint64_t first = 0;
    std::uint64_t count = 8;
  };

  /// The index must outlive this object.
  explicit VariableMap(const DebugIndex& index);

  /// `offset` is in the library.
  [[nodiscard]] std::optional<VariablePart> at(std::uint64_t offset, Bits bits) const;
  /// Finds a local variable or a parameter, `offset` bytes from the frame pointer of the function that starts
  /// at `function`. The function must be compiled without optimisation.
  [[nodiscard]] std::optional<VariablePart> in_frame(std::uint64_t function, std::int64_t offset,
                                                     Bits bits) const;
  /// Returns null if no function starts there.
  [[nodiscard]] const Definition* function_at(std::uint64_t offset) const;

 private:
  std::map<std::uint64_t, const Definition*> variables_;
  std::map<std::uint64_t, const Definition*> functions_;
};

/// Finds the part of an object with that name and type. The bits count from the start of the object.
std::optional<VariablePart> part_of(std::string name, const CType& type, VariableMap::Bits bits);

}  // namespace sils::debug
