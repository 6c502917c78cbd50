#pragma once

#include "harness/project/requirements/import/import.hpp"
#include "harness/project/series/series_file.hpp"
#include "harness/project/target/rig_scope.hpp"

namespace sils::project {

struct CaseImportOptions {
  std::filesystem::path folder;
  SeriesOptions series;
  std::string id_prefix;
  /// If this is empty, the default rig is used, and the cases name no rig.
  std::string rig;
  std::vector<std::string> requirement_ids;
  /// These are pairs of a signal and its column.
  std::vector<std::pair<std::string, std::string>> columns;
  /// What a sheet says about a column goes before these four values.
  std::string interpolate = "hold";
  std::optional<double> tolerance;
  std::optional<double> relative;
  std::optional<double> time_tolerance;
};

struct DraftedCase {
  std::string id;
  /// The sheet is empty for a file that is not a workbook.
  std::string sheet;
  std::filesystem::path file;
  std::string text;
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;
};

struct CaseImport {
  std::vector<DraftedCase> cases;
  /// The notes list each column and each sheet that is not used.
  std::vector<ImportNote> notes;
  /// These sheets have test vectors, but also an error.
  std::vector<std::string> errors;
};

/// Drafts a case for each sheet of test vectors, and writes nothing. Throws `InputError` if there is no case.
CaseImport import_cases(const std::filesystem::path& file, Workspace& workspace,
                        const CaseImportOptions& options);

}  // namespace sils::project
