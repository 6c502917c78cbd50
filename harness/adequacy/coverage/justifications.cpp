#include "harness/adequacy/coverage/justifications.hpp"

#include <regex>
#include <set>

#include <fmt/format.h>

#include "bus/base/text.hpp"
#include "bus/os/files.hpp"
#include "bus/os/paths.hpp"
#include "harness/adequacy/stable_ids.hpp"

namespace sils::adequacy {
namespace {

/// Selects the gap with an id, or the gaps in some lines of a file.
class GapName {
 public:
  GapName(const project::Target& target, const std::string& name) : id_(name) {
    static const std::regex form("([0-9]{1,9})(-([0-9]{1,9}))?");
    const std::size_t colon = name.rfind(':');
    if (colon == std::string::npos) return;
    const std::string lines = name.substr(colon + 1);
    std::smatch parts;
    if (!std::regex_match(lines, parts, form)) {
      throw InputError(fmt::format(
          R"(--justify: expected the id of a gap, FILE:LINE or FILE:FIRST-LAST; found "{}")", name));
    }
    files_ = {os::real_path(target.folder() / name.substr(0, colon)), os::real_path(name.substr(0, colon))};
    first_ = std::stoul(parts[1]);
    last_ = parts[3].matched ? std::stoul(parts[3]) : first_;
  }

  [[nodiscard]] bool selects(const std::filesystem::path& real_file, const FileCounts::Gap& gap) const {
    return gap.id == id_ || (files_.contains(real_file) && first_ <= gap.line && gap.line <= last_);
  }

 private:
  std::string id_;
  /// The path can start at the target's folder, as in reports, or at the current folder.
  std::set<std::filesystem::path> files_;
  std::size_t first_ = 0;
  std::size_t last_ = 0;
};

}  // namespace

void apply_justifications(const project::Target& target, const SourceFilter& filter, bool ran_all_cases,
                          Coverage& coverage) {
  auto records = records_by_id<assurance::Justification>(assurance::Ledger(target.ledger_folder));
  for (auto& [file, counts] : coverage.counts) {
    for (FileCounts::Gap& gap : counts.gaps) {
      if (const auto record = records.extract(gap.id))
        gap.justification = {record.mapped().by, record.mapped().reason};
    }
  }
  for (const auto& [id, record] : records) {
    if (ran_all_cases && filter.holds(target.folder() / record.file))
      coverage.stale_justifications.push_back(record);
  }
}

void justify_gaps(const project::Target& target, const std::vector<std::string>& names,
                  const assurance::Signature& signature, Coverage& coverage) {
  signature.require_person("justify a gap in the coverage");
  std::map<FileCounts::Gap*, std::string> chosen;
  for (const std::string& name : names) {
    const GapName gap_name(target, name);
    bool is_found = false;
    for (auto& [file, counts] : coverage.counts) {
      const std::filesystem::path real_file = os::real_path(file);
      for (FileCounts::Gap& gap : counts.gaps) {
        if (!gap_name.selects(real_file, gap)) continue;
        chosen[&gap] = source_name(target, file);
        is_found = true;
      }
    }
    if (!is_found) {
      throw InputError(
          fmt::format(R"(--justify: the coverage has no gap "{}"; sils coverage lists the gaps)", name));
    }
  }
  const os::Descriptor lock = os::lock_folder(target.folder());
  assurance::Ledger ledger(target.ledger_folder);
  for (const auto& [gap, file] : chosen) {
    ledger.add(assurance::Justification{{.by = signature.by, .reason = signature.reason},
                                        gap->id,
                                        file,
                                        printable(fmt::format("line {}: {}", gap->line, gap->text))});
    gap->justification = signature;
  }
}

}  // namespace sils::adequacy
