#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

namespace sils::assurance {

struct UpgradeReport {
  std::string target_file;
  int former_format = 1;
  /// The target now declares this encoding. The name is empty if it needs none.
  std::string encoding;
  /// These are ids of cases. A case that had an approval is in one list, unless the approval needed no
  /// upgrade.
  std::vector<std::string> upgraded;
  std::vector<std::string> not_intact;
  /// The upgraded approvals now also cover these parts, as they are today.
  std::set<std::string> newly_covered;
};

/// Brings a target and its ledger to the newest formats. `encoding` may be empty. If it throws `InputError`,
/// the target is as it was.
UpgradeReport upgrade(const std::filesystem::path& target_file_or_folder, const std::string& encoding);

}  // namespace sils::assurance
