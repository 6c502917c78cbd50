#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "bus/base/encoding.hpp"
#include "harness/project/requirements/requirement.hpp"

namespace sils::project {

/// The options name columns or attributes, and a sheet. The import guesses each name that is empty.
struct ImportOptions {
  std::string id;
  std::string title;
  /// The text can be in several columns.
  std::vector<std::string> text;
  std::string sheet;
  /// With a prefix, the ids are made from the texts, and no column is used for them.
  std::string id_prefix;
  Encoding encoding = Encoding::as_in_format_1(kDeclareAsOption);
};

struct ImportNote {
  std::string message;
  /// A warning reports skipped text that may belong to a requirement.
  bool is_warning = false;
};

struct Import {
  std::vector<Requirement> requirements;
  /// The notes say what was used and what was skipped.
  std::vector<ImportNote> notes;
};

/// Reads a requirements file as UTF-8.
std::string read_source_text(const std::filesystem::path& file, const Encoding& encoding);

/// Checks the extension: .csv, .tsv, .xlsx, .xlsm, .xls, .reqif or .reqifz.
bool is_importable(const std::filesystem::path& file);

/// Throws `InputError`, also if the file contains no requirement or a choice is ambiguous.
Import import_requirements(const std::filesystem::path& file, const ImportOptions& options);

}  // namespace sils::project
