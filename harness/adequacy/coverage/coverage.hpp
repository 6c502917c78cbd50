#pragma once

#include "harness/adequacy/coverage/coverage_counts.hpp"
#include "harness/assurance/ledger/store/records.hpp"
#include "harness/run/suite/suite.hpp"

namespace sils::adequacy {

struct Coverage {
  struct OfRequirement {
    std::string id;
    std::vector<std::string> case_ids;
    CoverageCounts counts;
  };

  /// These are the results of the instrumented build. A case that does not reach its end adds no coverage.
  run::SuiteResult suite;
  std::filesystem::path target_folder;
  Encoding source_encoding;
  CoverageCounts counts;
  /// The order is that of the requirements. If the target has no requirements, the ids are sorted.
  std::vector<OfRequirement> requirements;
  /// The code of these gaps has changed, or a case covers it now.
  std::vector<assurance::Justification> stale_justifications;
};

/// `sources` are the files and folders to report on, or none for all. Throws `InputError`.
Coverage measure_coverage(const project::Target& target, run::RunOptions options,
                          const std::vector<std::string>& sources);

/// Writes `folder`/REQUIREMENT.info for each requirement.
void write_lcov_by_requirement(const Coverage& coverage, const std::filesystem::path& folder, bool with_mcdc);

}  // namespace sils::adequacy
