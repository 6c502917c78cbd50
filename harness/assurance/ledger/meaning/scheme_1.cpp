#include "harness/assurance/ledger/meaning/scheme_1.hpp"

#include <algorithm>

#include "bus/os/files.hpp"
#include "harness/assurance/ledger/meaning/source_layout.hpp"
#include "harness/project/cases/canonical.hpp"

namespace sils::assurance {
namespace {

std::string hash_in_scheme_1(const std::filesystem::path& file) {
  std::error_code missing;
  if (!std::filesystem::is_regular_file(file, missing)) return {};
  return "sha256 " + project::sha256(without_layout_in_scheme_1(os::read_file(file)));
}

/// Scheme 1 missed some files, but never a source, or a header that hides a listed header.
bool has_new_file(const RigDescription& rig, const Parts& stored,
                  const std::set<std::filesystem::path>& listed_names) {
  return std::ranges::any_of(rig.files_read, [&](const auto& entry) {
    const std::filesystem::path& file = entry.second.path;
    return !stored.contains(entry.first) && entry.second.format == kind::InputFile::Format::kCSource &&
           (build::language_of(file) || listed_names.contains(file.filename()));
  });
}

bool still_holds(const Parts& stored, const RigDescription& rig, const std::filesystem::path& folder) {
  constexpr std::string_view kMark = " file ";
  if (!std::ranges::includes(stored, rig.common)) return false;
  std::set<std::filesystem::path> listed_names;
  for (const auto& [name, text] : stored) {
    if (rig.common.contains(name)) continue;
    const std::size_t mark = name.find(kMark);
    if (mark == std::string::npos) return false;
    const std::filesystem::path file = folder / name.substr(mark + kMark.size());
    if (hash_in_scheme_1(file) != text) return false;
    listed_names.insert(file.filename());
  }
  return !has_new_file(rig, stored, listed_names);
}

}  // namespace

Parts rig_in_scheme_1(const RigDescription& rig, const std::filesystem::path& target_folder,
                      const std::deque<RigRecord>& records) {
  for (const RigRecord& record : records) {
    if (record.scheme.empty() && still_holds(record.meaning, rig, target_folder)) return record.meaning;
  }
  Parts parts = rig.common;
  for (const auto& [name, file] : rig.files_read) {
    if (file.format == kind::InputFile::Format::kCSource) parts[name] = hash_in_scheme_1(file.path);
  }
  return parts;
}

}  // namespace sils::assurance
