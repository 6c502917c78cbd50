#pragma once

#include <set>

#include "harness/assurance/gate/verification.hpp"

/// A case that also passes with the ECUs' functions left empty shows nothing about their code by itself.
namespace sils::assurance {

/// Runs the cases that passed once more, with empty functions. Returns the ids of those that pass again.
std::set<std::string> find_passes_without_code(const CaseInventory& inventory, const CaseList& cases,
                                               const run::SuiteResult& results, unsigned jobs);

/// Adds a problem if every case passes without code. Adds a warning for each requirement whose cases all do,
/// or a problem if `is_strict`.
void judge_passes_without_code(Verification& found, bool is_strict);

}  // namespace sils::assurance
