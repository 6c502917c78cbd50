#pragma once

#include <nlohmann/json.hpp>

#include "bus/base/json_output.hpp"
#include "harness/project/cases/import/case_import.hpp"

namespace sils::project {

/// The steps and the evals of one sheet.
struct SheetCase {
  Json steps = Json::array();
  Json evals = Json::array();
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;
};

/// Reads all values, so that a bad cell is found now. Returns nothing if the sheet has no test vectors.
/// Throws `InputError`.
std::optional<SheetCase> draft_sheet(const std::filesystem::path& file, const SeriesSheet& sheet,
                                     RigScope& rig, const CaseImportOptions& options,
                                     std::vector<ImportNote>& notes);

}  // namespace sils::project
