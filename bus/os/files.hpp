#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "bus/os/descriptor.hpp"

/// Failures throw `InputError`, naming the file and the system's reason.
namespace sils::os {

Descriptor open_for_reading(const std::filesystem::path& file);
std::string read_file(const std::filesystem::path& file);
void make_folders(const std::filesystem::path& folder);

/// The files that match a shell pattern below `folder`, sorted. The folder's own name is taken literally.
std::vector<std::filesystem::path> glob_files(const std::filesystem::path& folder,
                                              const std::string& pattern);

/// A file that appears whole on `commit`, or not at all. Devices and pipes are written directly.
class AtomicFile {
 public:
  explicit AtomicFile(std::filesystem::path file);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile(AtomicFile&&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  AtomicFile& operator=(AtomicFile&&) = delete;
  ~AtomicFile();

  void write(std::string_view bytes);
  /// Waits until what has been written is on the disk.
  void sync();
  void commit();

 private:
  void flush();

  std::filesystem::path file_;
  std::filesystem::path temporary_;
  Descriptor descriptor_;
  std::string buffer_;
};

void write_file(const std::filesystem::path& file, std::string_view bytes);
/// The same, but it also outlasts a loss of power.
void write_durably(const std::filesystem::path& file, std::string_view bytes);

/// A new, empty folder that is removed with all it holds.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder(TemporaryFolder&&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(TemporaryFolder&&) = delete;
  ~TemporaryFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

/// Waits for the folder's exclusive lock, which is held until the descriptor closes.
Descriptor lock_folder(const std::filesystem::path& folder);

}  // namespace sils::os
