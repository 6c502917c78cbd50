#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "harness/project/cases/rows/row.hpp"
#include "harness/project/target/target.hpp"

namespace sils::project {

/// A case file is read only as far as is needed to select, sort and skip the case.
struct CaseFile {
  std::filesystem::path file;
  std::string shown_name;
  /// If the case's own id cannot be read, the id is the file name without its extension.
  std::string id;
  JsonDocument document;
  std::optional<std::string> skip_reason;
  /// This error was already found while the file was read.
  std::optional<std::string> error;
  /// A file with a `table` or `draws` gives one case for each row.
  std::optional<Row> row;

  [[nodiscard]] const std::string& whole_id() const { return row ? row->case_id : id; }
  [[nodiscard]] bool is_drawn() const { return row && row->draw; }
};

/// Returns the cases of a document: one, or one for each row. An error becomes the `error` of one case.
std::vector<CaseFile> cases_of_document(CaseFile found, const Target& target);

/// Returns the cases in the files and folders, or all cases of the target if there are none.
std::vector<CaseFile> read_cases(const Target& target, const std::vector<std::filesystem::path>& paths);

/// Runs are sorted by this key. It is the order of the ids, except that ID.2 comes before ID.10.
std::tuple<std::string_view, std::size_t, std::string_view> order_of(std::string_view id);

/// An entry of a selection with this prefix keeps only the cases that have one of the tags.
inline constexpr std::string_view kTagPrefix = "tag:";
/// An entry with this prefix is an id, even if a file has that name.
inline constexpr std::string_view kIdPrefix = "id:";

/// Returns the cases that the files, folders, ids, requirement ids and shell patterns name, in order. An
/// empty selection means all cases of the target. Throws `InputError` for a name that selects nothing.
std::vector<CaseFile> select_cases(const Target& target, const std::vector<std::string>& selection);

/// Selects by the id of a case or a row only, for callers that may not name a path. Throws `InputError` for
/// an unknown id.
std::vector<CaseFile> cases_with_ids(const Target& target, const std::vector<std::string>& ids);

bool is_valid_case_id(const std::string& id);

/// Throws `InputError` unless at least one of the cases would run.
void require_unskipped_case(const Target& target, const std::vector<CaseFile>& cases);

}  // namespace sils::project
