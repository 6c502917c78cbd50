#include "harness/project/cases/case_file.hpp"

#include <algorithm>
#include <cctype>
#include <map>
#include <set>
#include <tuple>

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/format.h>

#include "bus/os/text_files.hpp"

namespace sils::project {
namespace {

namespace fs = std::filesystem;

/// A listed file has a path, and a name that error messages show.
struct ListedFile {
  std::string file;
  std::string shown_name;
};

/// An id is used as a file name, so the limit leaves room for an extension.
constexpr std::size_t kLongestId = 200;

CaseFile read_case_file(const ListedFile& listed, const Encoding& encoding) {
  CaseFile found;
  found.file = listed.file;
  found.shown_name = listed.shown_name;
  try {
    found.document = os::read_json_file(found.file, found.shown_name, encoding);
    const JsonNode& id = found.document->at("case_id");
    if (!is_valid_case_id(id.string())) {
      id.fail_expected(
          fmt::format("an id of at most {} characters that matches [A-Za-z0-9][A-Za-z0-9_.-]*", kLongestId));
    }
    found.id = id.string();
    if (const JsonNode* skip = found.document->find("skip")) {
      if (!skip->is(JsonNode::Kind::kString)) skip->fail_expected("the reason for skipping the case");
      found.skip_reason = skip->nonempty_string();
    }
  } catch (const InputError& error) {
    found.error = error.what();
    if (found.id.empty()) found.id = found.file.stem().string();
  }
  return found;
}

void list_folder(const Target& target, const fs::path& folder, const std::string& shown,
                 std::vector<ListedFile>& files) {
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::end(entry);
       entry.increment(error)) {
    const std::string name = entry->path().filename().string();
    if (name.starts_with('.') || entry->path().native() == target.ledger_folder.native()) continue;
    const std::string shown_entry = shown == "." ? name : fmt::format("{}/{}", shown, name);
    std::error_code broken_link;
    if (entry->is_directory(broken_link)) {
      list_folder(target, entry->path(), shown_entry, files);
    } else if (boost::algorithm::iends_with(name, ".json") &&
               entry->path().native() != target.file.native()) {
      files.push_back({entry->path().native(), shown_entry});
    }
  }
  if (error) Origin{shown, 0, ""}.fail("cannot list the cases: " + error.message());
}

void list_path(const Target& target, const fs::path& path, std::vector<ListedFile>& files) {
  if (fs::is_directory(path)) {
    const fs::path folder = fs::canonical(path);
    list_folder(target, folder, display_path(folder), files);
  } else {
    const fs::path file = fs::canonical(fs::absolute(path).parent_path()) / path.filename();
    files.push_back({file.native(), display_path(file)});
  }
}

std::vector<CaseFile> read_all(const Target& target, const std::vector<fs::path>& paths) {
  std::vector<ListedFile> files;
  for (const fs::path& path : paths) list_path(target, path, files);
  std::vector<CaseFile> cases;
  cases.reserve(files.size());
  for (const ListedFile& listed : files) cases.push_back(read_case_file(listed, target.encoding));
  return cases;
}

std::vector<CaseFile> read_target_cases(const Target& target) {
  return fs::exists(target.cases_folder) ? read_all(target, {target.cases_folder}) : std::vector<CaseFile>();
}

void add_by_id(const Target& target, const std::vector<std::string>& ids, std::vector<CaseFile>& cases) {
  const std::vector<CaseFile> all = read_target_cases(target);
  std::multimap<std::string_view, const CaseFile*> by_id;
  for (const CaseFile& known : all) by_id.emplace(known.id, &known);
  for (const std::string& id : ids) {
    auto [match, end] = by_id.equal_range(id);
    if (match == end) {
      std::vector<std::string> known;
      for (const auto& entry : by_id) known.emplace_back(entry.first);
      throw InputError(fmt::format("no case, file or folder \"{}\"{}", id, suggestion(id, known)));
    }
    for (; match != end; ++match) cases.push_back(*match->second);
  }
}

void reject_duplicate_id(CaseFile& found, const CaseFile& other) {
  if (found.error) return;
  found.skip_reason.reset();
  found.error = found.document->at("case_id").origin().message(
      fmt::format("duplicate case_id \"{}\": {} has the same case_id", found.id, other.shown_name));
}

}  // namespace

std::vector<CaseFile> select_cases(const Target& target, const std::vector<std::string>& selection) {
  std::vector<fs::path> paths;
  std::vector<std::string> ids;
  for (const std::string& name : selection) {
    std::error_code not_a_path;
    if (fs::exists(name, not_a_path)) {
      paths.emplace_back(name);
    } else if (!name.empty() && fs::exists(target.folder() / name, not_a_path)) {
      paths.push_back(target.folder() / name);
    } else {
      ids.push_back(name);
    }
  }
  std::vector<CaseFile> cases = selection.empty() ? read_target_cases(target) : read_all(target, paths);
  if (!ids.empty()) add_by_id(target, ids, cases);

  const auto key = [](const CaseFile& found) { return std::tie(found.id, found.file.native()); };
  std::ranges::sort(cases, {}, key);
  cases.erase(std::ranges::unique(cases, {}, key).begin(), cases.end());
  for (std::size_t index = 1; index < cases.size(); ++index) {
    if (cases[index].id != cases[index - 1].id) continue;
    reject_duplicate_id(cases[index - 1], cases[index]);
    reject_duplicate_id(cases[index], cases[index - 1]);
  }
  return cases;
}

bool is_valid_case_id(const std::string& id) {
  const auto is_allowed = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '.' || letter == '-';
  };
  return !id.empty() && id.size() <= kLongestId &&
         std::isalnum(static_cast<unsigned char>(id.front())) != 0 && std::ranges::all_of(id, is_allowed);
}

std::vector<CaseFile> cases_with_ids(const Target& target, const std::vector<std::string>& ids) {
  std::set<std::string> wanted(ids.begin(), ids.end());
  std::vector<CaseFile> cases = ids.empty() ? std::vector<CaseFile>() : select_cases(target, {});
  std::erase_if(cases, [&](const CaseFile& found) { return !wanted.contains(found.id); });
  for (const CaseFile& found : cases) wanted.erase(found.id);
  if (!wanted.empty()) throw InputError(fmt::format(R"(the target has no case "{}")", *wanted.begin()));
  return cases;
}

void require_unskipped_case(const Target& target, const std::vector<CaseFile>& cases) {
  if (cases.empty()) {
    throw InputError(fmt::format("no case is selected; the cases of this target must be in {}",
                                 display_path(target.cases_folder / "*.json")));
  }
  if (std::ranges::all_of(cases, [](const CaseFile& found) { return found.skip_reason.has_value(); })) {
    throw InputError(fmt::format("every selected case is skipped, such as {}: {}", cases.front().id,
                                 cases.front().skip_reason.value_or("")));
  }
}

}  // namespace sils::project
