#pragma once

#include <cstdint>
#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "bus/os/descriptor.hpp"

namespace sils::os {

/// A Landlock rule set: whoever obeys it can use the files that were allowed, and no others. A path that does
/// not exist is passed over. On a kernel without Landlock it holds nothing. Throws `InputError`.
class FileRules {
 public:
  /// `hidden` are files and folders, which need not exist yet.
  FileRules(const std::vector<std::filesystem::path>& hidden, bool may_execute);

  /// A file, or a folder with all below it but the hidden places. Landlock can only allow, so each folder on
  /// the way to such a place is allowed entry by entry, and cannot itself be listed.
  void allow_reading(const std::filesystem::path& path);
  /// Also reading. In a folder, only plain files and folders can be made.
  void allow_writing(const std::filesystem::path& path);
  /// Those that hold no data of anyone's, such as /dev/null.
  void allow_harmless_devices();

  /// Whether a path without links lies in a folder that is allowed whole.
  [[nodiscard]] bool covers(std::filesystem::path real_path) const;

  /// For `obey_file_rules`, or -1.
  [[nodiscard]] int descriptor() const { return rules_.get(); }

 private:
  void allow_around_hidden(const std::filesystem::path& real_path);
  void allow(const std::filesystem::path& real_path, std::uint64_t rights);

  std::set<std::string> hidden_;
  std::set<std::string> above_hidden_;
  std::set<std::string> whole_folders_;
  std::uint64_t handled_ = 0;
  std::uint64_t reading_;
  Descriptor rules_;
};

}  // namespace sils::os
