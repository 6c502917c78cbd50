#include "harness/assurance/ledger/case_selection.hpp"

#include <set>

namespace sils::assurance {

std::vector<const CaseStatus*> select_from(const CaseInventory& inventory,
                                           const std::vector<std::string>& selection) {
  std::set<const CaseStatus*> chosen;
  for (const std::string& name : selection) chosen.insert(&inventory.require(name));
  return {chosen.begin(), chosen.end()};
}

}  // namespace sils::assurance
