#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "bus/os/descriptor.hpp"

/// A failure throws `InputError` with the file name and the system's reason.
namespace sils::os {

Descriptor open_for_reading(const std::filesystem::path& file);
/// Creates the file, or empties it. Only its owner can read it.
Descriptor open_for_writing(const std::filesystem::path& file);
/// Appends with one write, so the texts of several processes do not mix. Returns the new size of the file. A
/// failure does not throw, and returns 0.
std::uint64_t try_to_append(const std::filesystem::path& file, std::string_view bytes);
std::string read_file(const std::filesystem::path& file);
/// Passes on the content of a file of any size, in pieces.
void read_in_pieces(const std::filesystem::path& file, const std::function<void(std::string_view)>& take);
void make_folders(const std::filesystem::path& folder);

/// Is true for the headers and libraries that the distribution installs.
bool is_system_file(const std::filesystem::path& file);

/// Returns the sorted files below `folder` that match a shell pattern. The folder's name is not a pattern.
std::vector<std::filesystem::path> glob_files(const std::filesystem::path& folder,
                                              const std::string& pattern);

/// The file appears only on `commit`, and is then complete. Devices and pipes are written directly.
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
/// Like `write_file`, but the file also survives a loss of power.
void write_durably(const std::filesystem::path& file, std::string_view bytes);
void copy_durably(const std::filesystem::path& from, const std::filesystem::path& file);

/// Creates an empty folder. The destructor removes the folder and its content.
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
