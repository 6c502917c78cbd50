#pragma once

#include <algorithm>
#include <filesystem>

namespace sils::os {

/// With links followed as far as it exists, and with no slash at its end.
inline std::filesystem::path real_path(const std::filesystem::path& path) {
  std::error_code unreachable;
  const std::filesystem::path real = std::filesystem::weakly_canonical(path, unreachable);
  return ((unreachable ? path : real) / "x").parent_path();
}

/// Whether it is that folder or below it, by their spelling.
inline bool lies_in(const std::filesystem::path& place, const std::filesystem::path& folder) {
  return std::ranges::mismatch(folder, place).in1 == folder.end();
}

inline bool is_nested(const std::filesystem::path& left, const std::filesystem::path& right) {
  return lies_in(left, right) || lies_in(right, left);
}

}  // namespace sils::os
