#pragma once

#include <cstddef>

#include "bus/base/unaligned.hpp"
#include "vecu/runtime/ecu_plan.hpp"

namespace sils::runtime {

inline std::byte* pointer_to(std::uint64_t address) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): registers are at fixed addresses
  return reinterpret_cast<std::byte*>(static_cast<std::uintptr_t>(address));
}

/// Follows the location's pointers from its first address. Returns null if one of the pointers is null.
inline std::byte* follow(std::byte* address, const Location& location) {
  for (const std::uint64_t hop : location.hops) {
    address = load_as<std::byte*>(address);
    if (address == nullptr) return nullptr;
    address += hop;
  }
  return address;
}

Value load_value(const std::byte* address, const Location& location);
/// `value` must fit the location.
void store_value(std::byte* address, const Location& location, Value value);

}  // namespace sils::runtime
