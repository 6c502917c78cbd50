#include "harness/project/cases/case_file.hpp"

#include <algorithm>
#include <cctype>

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/format.h>

#include "bus/os/text_files.hpp"
#include "harness/project/cases/rows/rows.hpp"
#include "harness/project/cases/rows/setups.hpp"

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

std::vector<CaseFile> read_case_file(const ListedFile& listed, const Target& target) {
  CaseFile found{listed.file, listed.shown_name};
  try {
    found.document = os::read_json_file(found.file, found.shown_name, target.encoding);
  } catch (const InputError& error) {
    found.error = error.what();
    found.id = found.file.stem().string();
    return {found};
  }
  return cases_of_document(std::move(found), target);
}

void read_heading(CaseFile& found) {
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
  if (const JsonNode* tags = found.document->find("tags")) {
    for (const JsonNode& tag : tags->one_or_many()) static_cast<void>(tag.nonempty_string());
  }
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

}  // namespace

std::vector<CaseFile> cases_of_document(CaseFile found, const Target& target) {
  try {
    read_heading(found);
    found.document = expand_setups(found, *target.document, target.folder());
    return expand_rows(found, target.time);
  } catch (const InputError& error) {
    found.error = error.what();
    if (found.id.empty()) found.id = found.file.stem().string();
    return {found};
  }
}

std::vector<CaseFile> read_cases(const Target& target, const std::vector<fs::path>& paths) {
  std::vector<ListedFile> files;
  for (const fs::path& path : paths) list_path(target, path, files);
  if (paths.empty() && fs::exists(target.cases_folder)) list_path(target, target.cases_folder, files);
  std::vector<CaseFile> cases;
  cases.reserve(files.size());
  for (const ListedFile& listed : files)
    std::ranges::move(read_case_file(listed, target), std::back_inserter(cases));
  return cases;
}

std::tuple<std::string_view, std::size_t, std::string_view> order_of(std::string_view id) {
  const std::size_t last = id.find_last_not_of("0123456789");
  const std::size_t stem = last != std::string_view::npos && id[last] == '.' ? last + 1 : id.size();
  return {id.substr(0, stem), id.size() - stem, id.substr(stem)};
}

bool is_valid_case_id(const std::string& id) {
  const auto is_allowed = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '.' || letter == '-';
  };
  return !id.empty() && id.size() <= kLongestId &&
         std::isalnum(static_cast<unsigned char>(id.front())) != 0 && std::ranges::all_of(id, is_allowed);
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
