#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "bus/os/descriptor.hpp"
#include "vecu/runtime/ecu_plan.hpp"

namespace sils::runtime {

/// Returns the file's size and modification time, or "" if the file cannot be read.
std::string file_stamp(const std::string& path);

/// A shared library in memory. Two objects never share data, even if they load the same file.
class LoadedLibrary {
 public:
  /// The constructor runs the library's constructors, and throws `SetupError`. With `export_symbols`,
  /// libraries that are loaded later can use its symbols. `patch` is called once, before the library's
  /// constructors if a glue library has exported its symbols.
  using Patch = std::function<void(LoadedLibrary&)>;
  LoadedLibrary(const LibraryFile& file, bool export_symbols, Patch patch = {});
  LoadedLibrary(const LoadedLibrary&) = delete;
  LoadedLibrary(LoadedLibrary&&) = delete;
  LoadedLibrary& operator=(const LoadedLibrary&) = delete;
  LoadedLibrary& operator=(LoadedLibrary&&) = delete;
  ~LoadedLibrary();

  [[nodiscard]] std::byte* at(std::uint64_t offset) const { return base_ + offset; }
  /// This is the inverse of `at`. It returns nothing outside the library, and is safe to call in a signal
  /// handler.
  [[nodiscard]] std::optional<std::uint64_t> offset_of(std::uintptr_t address) const;

  /// Writes a pointer, also into memory that the loader has made read-only.
  void overwrite_pointer(std::uint64_t offset, const std::byte* pointer);
  /// Makes its constants writable, for calibration.
  void unlock();
  void lock();
  /// Returns the memory that is currently writable.
  [[nodiscard]] std::vector<std::span<std::byte>> writable_memory() const;

 private:
  /// Whole pages with one protection.
  struct Segment {
    std::uint64_t start = 0;
    std::uint64_t end = 0;
    int protection = 0;
  };

  static void on_library_start() noexcept;
  void prepare(std::uintptr_t base);
  void find_segments();
  void protect(const Segment& segment, int protection) const;

  /// The loader identifies the library by this name.
  std::string path_;
  Patch patch_;
  os::Descriptor private_copy_;
  void* handle_ = nullptr;
  std::byte* base_ = nullptr;
  std::uint64_t size_ = 0;
  std::vector<Segment> segments_;
};

}  // namespace sils::runtime
