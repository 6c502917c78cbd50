#pragma once

#include "harness/project/cases/case_file.hpp"

namespace sils::project {

/// Returns one case for each row of a `table` and each of the `draws`, or else the case itself. Throws
/// `InputError`.
std::vector<CaseFile> expand_rows(CaseFile whole, TimeBase time);

/// Returns the runs of one case as a review looks at them: with examples in place of the draws.
std::vector<CaseFile> examples_for_review(std::span<const CaseFile> runs, TimeBase time);

/// This is the `Target::CaseExpander`. Its documents name each file that the case can use.
std::vector<JsonDocument> documents_of_case(const std::filesystem::path& file, JsonDocument document,
                                            const JsonNode& target,
                                            const std::filesystem::path& target_folder);

/// Returns a drawn row with the values that the seed gives it.
CaseFile with_drawn_values(const CaseFile& drawn, std::uint64_t seed, TimeBase time);

/// A case as it is reviewed, with the cases that run for it. A case without rows runs as itself.
struct CaseGroup {
  CaseFile whole;
  std::vector<CaseFile> runs;
};

/// The groups are sorted by id, and their rows are in the order of the file.
std::vector<CaseGroup> group_rows(std::vector<CaseFile> cases);

}  // namespace sils::project
