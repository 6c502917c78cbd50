#pragma once

#include "harness/adequacy/coverage/coverage.hpp"
#include "harness/adequacy/measured_code.hpp"

/// A person can say why a gap in the coverage may stay. Both functions throw `InputError`.
namespace sils::adequacy {

/// Marks the gaps that the ledger justifies. Lists the other records for the files in `filter` as stale, if
/// all cases ran.
void apply_justifications(const project::Target& target, const SourceFilter& filter, bool ran_all_cases,
                          Coverage& coverage);

/// Each name is a gap's id, "FILE:LINE" or "FILE:FIRST-LAST". If a name selects no gap, nothing is recorded.
void justify_gaps(const project::Target& target, const std::vector<std::string>& names,
                  const assurance::Signature& signature, Coverage& coverage);

}  // namespace sils::adequacy
