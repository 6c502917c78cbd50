#pragma once

#include "harness/assurance/ledger/case_inventory.hpp"

namespace sils::assurance {

/// Returns true for the id or the file of a case, and for the id of a row.
bool names_one_case(const CaseInventory& inventory, const std::string& name);

/// Returns the whole cases that the names select, sorted by id and each once. A skipped or retired case is
/// selected only by its own name. Throws `InputError`, also for the id of a row.
std::vector<const CaseStatus*> select_from(const CaseInventory& inventory,
                                           const std::vector<std::string>& selection);

}  // namespace sils::assurance
