#pragma once

#include <cstdint>
#include <filesystem>

#include "bus/os/descriptor.hpp"

namespace sils::os {

/// A temporary folder for code that cannot be trusted to leave it tidy. Throws `InputError`.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder(ScratchFolder&&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ScratchFolder& operator=(ScratchFolder&&) = delete;
  ~ScratchFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// Whether anything was ever made in it, even if that is gone again. One system call.
  [[nodiscard]] bool was_used() const;
  /// Also if it is nested too deeply to tell.
  [[nodiscard]] bool holds_more_than(std::uint64_t bytes) const;

 private:
  std::filesystem::path path_;
  Descriptor folder_;
};

/// For a signal handler that is about to end the process.
void remove_scratch_folders();

}  // namespace sils::os
