// Selects cases by file, id, requirement, pattern and tag.
#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "bus/os/wildcard.hpp"
#include "harness/project/cases/test_case.hpp"

namespace sils::project {
namespace {

using CasesByName = std::multimap<std::string, const CaseFile*>;

std::vector<std::string> keys_of(const CasesByName& cases) {
  std::vector<std::string> keys;
  for (const auto& [key, found] : cases) {
    if (keys.empty() || keys.back() != key) keys.push_back(key);
  }
  return keys;
}

/// Finds the cases of a target by the names that are not paths.
class CaseIndex {
 public:
  explicit CaseIndex(const Target& target) : target_(&target), all_(read_cases(target, {})) {
    for (const CaseFile& found : all_) {
      by_id_.emplace(found.id, &found);
      if (found.row) by_id_.emplace(found.whole_id(), &found);
      for (const std::string& id : requirement_ids_of(found)) by_requirement_.emplace(id, &found);
    }
  }

  void add(const std::string& name, std::vector<CaseFile>& cases) const {
    const bool is_id = name.starts_with(kIdPrefix);
    const std::string id = name.substr(is_id ? kIdPrefix.size() : 0);
    if (add_exact(by_id_, id, cases) || (!is_id && add_exact(by_requirement_, id, cases))) return;
    if (is_id) throw InputError(fmt::format(R"(the target has no case "{}")", id));
    if (target_->find_requirement(name) != nullptr)
      throw InputError(fmt::format(R"(the requirement "{}" has no case)", name));
    if (name.find_first_of("*?[") != std::string::npos) {
      if (add_matches(by_id_, name, cases) || add_matches(by_requirement_, name, cases) ||
          add_files(name, cases))
        return;
      throw InputError(
          fmt::format(R"(no id of a case or a requirement, and no file of a case, matches "{}")", name));
    }
    const std::string hint = suggestion(name, keys_of(by_id_));
    throw InputError(fmt::format(R"(no case, file or folder "{}"{})", name,
                                 hint.empty() ? suggestion(name, keys_of(by_requirement_)) : hint));
  }

 private:
  static bool add_exact(const CasesByName& index, const std::string& name, std::vector<CaseFile>& cases) {
    for (auto [entry, end] = index.equal_range(name); entry != end; ++entry) cases.push_back(*entry->second);
    return index.contains(name);
  }

  static bool add_matches(const CasesByName& index, const std::string& pattern,
                          std::vector<CaseFile>& cases) {
    const std::size_t before = cases.size();
    for (const auto& [name, found] : index) {
      if (os::matches_wildcard(name, pattern)) cases.push_back(*found);
    }
    return cases.size() != before;
  }

  bool add_files(const std::string& pattern, std::vector<CaseFile>& cases) const {
    CasesByName by_file;
    for (const CaseFile& found : all_) {
      by_file.emplace(found.shown_name, &found);
      by_file.emplace(found.file.lexically_proximate(target_->folder()), &found);
    }
    return add_matches(by_file, pattern, cases);
  }

  const Target* target_;
  std::vector<CaseFile> all_;
  CasesByName by_id_;
  CasesByName by_requirement_;
};

/// A file that cannot be read may have the tag, so it stays and shows its error.
void keep_tagged(const std::set<std::string>& tags, std::vector<CaseFile>& cases) {
  std::set<std::string> seen;
  std::erase_if(cases, [&](const CaseFile& found) {
    if (found.error) return false;
    const JsonNode* own = found.document->find("tags");
    bool has_tag = false;
    for (const JsonNode& tag : own != nullptr ? own->one_or_many() : std::span<const JsonNode>()) {
      seen.insert(tag.string());
      has_tag = has_tag || tags.contains(tag.string());
    }
    return !has_tag;
  });
  for (const std::string& tag : tags) {
    if (!seen.contains(tag)) {
      throw InputError(fmt::format(R"(no selected case has the tag "{}"{})", tag,
                                   suggestion_or_list(tag, {seen.begin(), seen.end()})));
    }
  }
}

/// A row shares its names with its whole case, so that one review cannot stand for two files.
void reject_duplicate_ids(std::vector<CaseFile>& cases) {
  std::map<std::string, std::map<std::string, std::string>> files_by_id;
  for (const CaseFile& found : cases) {
    for (const std::string& id : {found.id, found.whole_id()})
      files_by_id[id][found.file.native()] = found.shown_name;
  }
  for (CaseFile& found : cases) {
    for (const std::string& id : {found.id, found.whole_id()}) {
      for (const auto& [file, shown_name] : files_by_id[id]) {
        if (found.error) break;
        if (file == found.file.native()) continue;
        found.skip_reason.reset();
        found.error = found.document->at("case_id").origin().message(
            fmt::format(R"(duplicate case_id "{}": {} has the same case_id)", id, shown_name));
      }
    }
  }
}

}  // namespace

std::vector<CaseFile> select_cases(const Target& target, const std::vector<std::string>& selection) {
  std::vector<std::filesystem::path> paths;
  std::vector<std::string> names;
  std::set<std::string> tags;
  for (const std::string& name : selection) {
    std::error_code not_a_path;
    const bool may_be_path = !name.empty() && !name.starts_with(kIdPrefix);
    if (name.starts_with(kTagPrefix)) {
      tags.insert(name.substr(kTagPrefix.size()));
    } else if (may_be_path && std::filesystem::exists(name, not_a_path)) {
      paths.emplace_back(name);
    } else if (may_be_path && std::filesystem::exists(target.folder() / name, not_a_path)) {
      paths.push_back(target.folder() / name);
    } else {
      names.push_back(name);
    }
  }
  std::vector<CaseFile> cases =
      paths.empty() && !names.empty() ? std::vector<CaseFile>() : read_cases(target, paths);
  if (!names.empty()) {
    const CaseIndex index(target);
    for (const std::string& name : names) index.add(name, cases);
  }
  const auto key = [](const CaseFile& found) {
    return std::pair(order_of(found.id), std::string_view(found.file.native()));
  };
  std::ranges::sort(cases, {}, key);
  cases.erase(std::ranges::unique(cases, {}, key).begin(), cases.end());
  reject_duplicate_ids(cases);
  if (!tags.empty()) keep_tagged(tags, cases);
  return cases;
}

std::vector<CaseFile> cases_with_ids(const Target& target, const std::vector<std::string>& ids) {
  std::vector<std::string> selection(ids.size());
  std::ranges::transform(ids, selection.begin(),
                         [](const std::string& id) { return std::string(kIdPrefix) + id; });
  return ids.empty() ? std::vector<CaseFile>() : select_cases(target, selection);
}

}  // namespace sils::project
