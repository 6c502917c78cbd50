#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

struct zip;

namespace sils {

/// A zip file that nobody has vouched for. Limits count the bytes that come out, whatever the headers claim.
/// Failures throw `InputError`.
class ZipArchive {
 public:
  struct Entry {
    /// Relative, in UTF-8, with `/` between its parts and none that is `.` or `..`.
    std::string name;
    std::uint64_t index = 0;
    std::uint64_t claimed_bytes = 0;
    bool is_folder = false;
    bool is_executable = false;
  };

  /// Reads the whole file, so that a later change to it has no effect. Refuses an archive with a link, a name
  /// that leads outside it, or one file twice. Errors call it `shown_name`.
  ZipArchive(const std::filesystem::path& file, std::string shown_name);
  ZipArchive(const ZipArchive&) = delete;
  ZipArchive(ZipArchive&&) = delete;
  ZipArchive& operator=(const ZipArchive&) = delete;
  ZipArchive& operator=(ZipArchive&&) = delete;
  ~ZipArchive() = default;

  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  [[nodiscard]] std::string read(std::string_view name, std::uint64_t most_bytes) const;

  /// Unpacks into a folder below `parent` that is named after the archive's contents, and returns it. The
  /// folder appears whole or not at all, also among several processes, and is reused while its files are
  /// untouched.
  [[nodiscard]] std::filesystem::path unpack_below(const std::filesystem::path& parent,
                                                   std::uint64_t most_bytes) const;

 private:
  struct Discard {
    void operator()(zip* archive) const;
  };
  struct Budget {
    std::uint64_t most_bytes = 0;
    std::uint64_t used_bytes = 0;
  };

  [[noreturn]] void fail(std::string_view cause) const;
  [[nodiscard]] Entry read_entry(std::uint64_t index) const;
  void spend(Budget& budget, std::uint64_t bytes, const Entry& entry) const;
  void stream(const Entry& entry, Budget& budget, const std::function<void(std::string_view)>& sink) const;
  void unpack(const std::filesystem::path& folder, std::uint64_t most_bytes) const;
  [[nodiscard]] bool is_unpacked_in(const std::filesystem::path& folder) const;

  std::string shown_name_;
  std::string bytes_;
  std::unique_ptr<zip, Discard> archive_;
  std::vector<Entry> entries_;
};

}  // namespace sils
