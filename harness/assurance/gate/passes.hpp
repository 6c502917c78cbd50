#pragma once

#include "harness/assurance/gate/runs.hpp"

/// The ledger records which frozen cases have passed before. The gate needs this to distinguish a conflict
/// between an old and a new case from an ordinary regression, also in a fresh clone.
namespace sils::assurance {

/// Returns the hashes of the cases that have passed together with all cases that have a baseline.
std::set<std::string> known_passes(const Ledger& ledger);

/// Records the frozen cases that pass for the first time, unless a case with a baseline did not pass.
void note_passes(CaseInventory& inventory, const CaseList& cases, const run::SuiteResult& results,
                 const std::string& build_hash);

/// Call this for cases that have just been frozen. It returns nothing, because a reviewer must not see
/// results.
void record_passes(CaseInventory& inventory, const CaseList& approved);

}  // namespace sils::assurance
