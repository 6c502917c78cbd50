#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "bus/os/descriptor.hpp"
#include "vecu/runtime/ecu_plan.hpp"

namespace sils {

/// The file's size and time of change, or nothing if it cannot be read.
std::string file_stamp(const std::string& path);

/// A shared library in memory. Two of these never share data, even if they load one file.
class LoadedLibrary {
 public:
  /// Runs the library's constructors. Throws `SetupError`.
  explicit LoadedLibrary(const LibraryFile& file);
  LoadedLibrary(const LoadedLibrary&) = delete;
  LoadedLibrary(LoadedLibrary&&) = delete;
  LoadedLibrary& operator=(const LoadedLibrary&) = delete;
  LoadedLibrary& operator=(LoadedLibrary&&) = delete;
  ~LoadedLibrary();

  [[nodiscard]] std::byte* at(std::uint64_t offset) const { return base_ + offset; }
  /// The inverse of `at`, or nothing for an address outside the library. Safe in a signal handler.
  [[nodiscard]] std::optional<std::uint64_t> offset_of(std::uintptr_t address) const;

 private:
  void find_extent();

  os::Descriptor private_copy_;
  void* handle_ = nullptr;
  std::byte* base_ = nullptr;
  std::uint64_t size_ = 0;
};

}  // namespace sils
