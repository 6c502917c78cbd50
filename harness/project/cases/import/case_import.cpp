#include "harness/project/cases/import/case_import.hpp"

#include <algorithm>

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/format.h>

#include "harness/project/cases/canonical.hpp"
#include "harness/project/cases/import/sheet_case.hpp"

namespace sils::project {
namespace {

namespace fs = std::filesystem;

bool is_plain_letter(char letter) { return letter > 0 && std::isalnum(letter) != 0; }

/// Keeps the letters that an id may have, and puts one "_" for each run of other characters.
std::string plain_id(const std::string& name) {
  constexpr std::size_t kLongest = 150;
  std::string id;
  for (const char letter : name) {
    if (is_plain_letter(letter) || (!id.empty() && (letter == '-' || letter == '_'))) {
      id += letter;
    } else if (!id.empty() && !id.ends_with('_')) {
      id += '_';
    }
  }
  return id.substr(0, std::min(id.find_last_not_of('_') + 1, kLongest));
}

/// If letters are lost, a hash of the name tells the sheets apart. Unlike a number, it stays when sheets are
/// moved.
std::string case_id_for(const std::string& name, const std::vector<std::string>& all_names,
                        const std::string& prefix) {
  constexpr std::size_t kDigits = 6;
  const std::string own = plain_id(name);
  const auto is_same = [&](const std::string& other) {
    return boost::algorithm::iequals(plain_id(other), own);
  };
  const bool loses_letters =
      std::ranges::any_of(name, [](char letter) { return static_cast<unsigned char>(letter) > 127; });
  const bool is_clear =
      own == name || (!own.empty() && !loses_letters && std::ranges::count_if(all_names, is_same) == 1);
  std::vector<std::string> parts = {plain_id(prefix), own.empty() ? "sheet" : own,
                                    is_clear ? "" : sha256(name).substr(0, kDigits)};
  std::erase(parts, "");
  return fmt::format("{}", fmt::join(parts, "-"));
}

/// A sheet is often named after its requirement.
std::vector<std::string> requirements_named_in(const std::string& name, const Target& target) {
  std::vector<std::string> ids;
  for (const auto& [id, position] : target.requirement_positions) {
    const std::size_t start = name.find(id);
    if (start == std::string::npos || id.find_first_not_of("0123456789.") == std::string::npos) continue;
    const std::size_t end = start + id.size();
    const bool is_whole = (start == 0 || !is_plain_letter(name[start - 1])) &&
                          (end == name.size() || (!is_plain_letter(name[end]) && name[end] != '.'));
    if (is_whole) ids.push_back(id);
  }
  return ids;
}

void require_known_requirements(const Target& target, const std::vector<std::string>& ids) {
  for (const std::string& id : ids) {
    if (!target.requirements || target.find_requirement(id) != nullptr) continue;
    std::vector<std::string> known;
    known.reserve(target.requirement_positions.size());
    for (const auto& [other, position] : target.requirement_positions) known.push_back(other);
    throw InputError(fmt::format(R"(--req-id: no requirement "{}"{})", id, suggestion_or_list(id, known)));
  }
}

DraftedCase complete_case(std::string id, const std::string& name, const SheetCase& body,
                          const Target& target, const CaseImportOptions& options,
                          std::vector<ImportNote>& notes) {
  const fs::path file = options.folder / (id + ".json");
  const Origin origin{display_path(file), 0, ""};
  Json root = {{"case_id", id}};
  const std::vector<std::string> ids =
      options.requirement_ids.empty() ? requirements_named_in(name, target) : options.requirement_ids;
  if (!ids.empty()) root["req_id"] = ids.size() == 1 ? Json(ids.front()) : Json(ids);
  if (ids.empty() && target.requirements) {
    notes.push_back(
        {origin.message(
             R"(the case needs a "req_id" before it can run; add one, or import with --req-id ID)"),
         true});
  }
  root["title"] = name;
  if (!options.rig.empty()) root["rig"] = options.rig;
  if (body.evals.empty()) {
    root["skip"] = "The test vectors have no expected values. Add evals, and remove this key.";
    notes.push_back(
        {origin.message("no column is an output, so the case is skipped until it has evals"), true});
  }
  root["steps"] = body.steps;
  root["evals"] = body.evals;
  return {std::move(id), "", file, dump_readable(root), body.inputs, body.outputs};
}

std::vector<SeriesSheet> chosen_sheets(const fs::path& file, const std::optional<Given<std::string>>& wanted,
                                       std::vector<std::string>& names) {
  std::vector<SeriesSheet> sheets = list_series_sheets(file);
  names = names_of(sheets);
  if (!wanted || wanted->value == "*" || names == std::vector<std::string>{""}) return sheets;
  std::erase_if(sheets, [&](const SeriesSheet& sheet) {
    return !boost::algorithm::iequals(sheet.name, wanted->value);
  });
  if (sheets.empty()) {
    wanted->origin.fail(fmt::format(R"({} has no sheet "{}"{})", display_path(file), wanted->value,
                                    suggestion_or_list(wanted->value, names)));
  }
  return sheets;
}

void warn_of_unused_pairs(const CaseImportOptions& options, CaseImport& result) {
  for (const auto& pair : options.columns) {
    const auto uses = [&](const DraftedCase& drafted) {
      return std::ranges::count(drafted.inputs, pair.first) +
                 std::ranges::count(drafted.outputs, pair.first) !=
             0;
    };
    if (std::ranges::none_of(result.cases, uses)) {
      result.notes.push_back(
          {fmt::format(R"(--map: no case uses a column "{}" for "{}")", pair.second, pair.first), true});
    }
  }
}

}  // namespace

CaseImport import_cases(const fs::path& file, Workspace& workspace, const CaseImportOptions& options) {
  const Target& target = workspace.target();
  require_known_requirements(target, options.requirement_ids);
  RigScope rig(workspace, target.rig(options.rig, {"--rig"}), true);
  for (const auto& [signal, column] : options.columns) rig.resolve(signal, {"--map"});
  CaseImport result;
  std::vector<std::string> names;
  for (const SeriesSheet& sheet : chosen_sheets(file, options.series.sheet, names)) {
    try {
      const std::optional<SheetCase> body = draft_sheet(file, sheet, rig, options, result.notes);
      if (!body) continue;
      const std::string name = sheet.name.empty() ? file.stem().string() : sheet.name;
      const std::string id =
          case_id_for(name, sheet.name.empty() ? std::vector{name} : names, options.id_prefix);
      result.cases.push_back(complete_case(id, name, *body, target, options, result.notes));
      result.cases.back().sheet = sheet.name;
    } catch (const InputError& error) {
      if (names.size() == 1) throw;
      result.errors.emplace_back(error.what());
    }
  }
  if (result.cases.empty()) {
    std::string cause = "the file contains no test vectors that sils can use";
    for (const std::string& error : result.errors) cause += "\n  " + error;
    for (const ImportNote& note : result.notes) cause += "\n  " + note.message;
    Origin{display_path(file), 0, ""}.fail(cause);
  }
  warn_of_unused_pairs(options, result);
  return result;
}

}  // namespace sils::project
