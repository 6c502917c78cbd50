#pragma once

#include <cstdint>
#include <filesystem>

#include "bus/os/descriptor.hpp"

namespace sils::os {

/// A temporary folder for untrusted code, which may leave anything in it. Throws `InputError`.
class ScratchFolder {
 public:
  /// By default, the folder is created in TMPDIR.
  explicit ScratchFolder(const std::filesystem::path& below = {});
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder(ScratchFolder&&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ScratchFolder& operator=(ScratchFolder&&) = delete;
  ~ScratchFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// Returns whether anything was ever created in the folder, even if it was removed again.
  [[nodiscard]] bool was_used() const;
  /// Also returns true if the folders are nested too deeply to be measured.
  [[nodiscard]] bool holds_more_than(std::uint64_t bytes) const;

 private:
  std::filesystem::path path_;
  Descriptor folder_;
};

/// A signal handler may call this before it ends the process.
void remove_scratch_folders();

}  // namespace sils::os
