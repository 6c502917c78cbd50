#include "harness/assurance/ledger/case_selection.hpp"

#include <algorithm>
#include <set>

namespace sils::assurance {

std::vector<const CaseStatus*> select_from(const CaseInventory& inventory,
                                           const std::vector<std::string>& selection) {
  std::set<const CaseStatus*> chosen;
  std::vector<std::string> others;
  const bool has_tag = std::ranges::any_of(
      selection, [](const std::string& name) { return name.starts_with(project::kTagPrefix); });
  for (const std::string& name : selection) {
    // A deleted case has no file that the selection could find.
    if (!has_tag && std::ranges::binary_search(inventory.cases(), name, {}, &CaseStatus::case_id)) {
      chosen.insert(&inventory.require(name));
    } else {
      others.push_back(name);
    }
  }
  for (const project::CaseFile& found :
       others.empty() ? std::vector<project::CaseFile>() : project::select_cases(inventory.target(), others))
    chosen.insert(&inventory.require(found.file));
  return {chosen.begin(), chosen.end()};
}

}  // namespace sils::assurance
