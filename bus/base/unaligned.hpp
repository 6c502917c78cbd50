#pragma once

#include <cstddef>
#include <cstring>

/// Reads and writes memory bytewise, so that packed structs and any alignment work.
namespace sils::inline base {

template <class T>
T load_as(const std::byte* address) {
  T value{};
  std::memcpy(static_cast<void*>(&value), address, sizeof value);
  return value;
}

template <class T>
void store_as(std::byte* address, T value) {
  std::memcpy(address, static_cast<const void*>(&value), sizeof value);
}

}  // namespace sils::inline base
