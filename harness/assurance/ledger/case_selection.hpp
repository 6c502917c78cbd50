#pragma once

#include "harness/assurance/ledger/case_inventory.hpp"

namespace sils::assurance {

/// Returns the cases that the names select, sorted by id and each once. Throws `InputError`.
std::vector<const CaseStatus*> select_from(const CaseInventory& inventory,
                                           const std::vector<std::string>& selection);

}  // namespace sils::assurance
