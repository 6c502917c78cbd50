#include "harness/assurance/ledger/case_selection.hpp"

#include <algorithm>
#include <set>

namespace sils::assurance {

bool names_one_case(const CaseInventory& inventory, const std::string& name) {
  std::error_code not_a_file;
  const auto has_name = [&](const CaseStatus& whole) {
    return whole.case_id == name || std::ranges::count(whole.rows, name, &CaseStatus::case_id) != 0;
  };
  return std::ranges::any_of(inventory.cases(), has_name) ||
         std::filesystem::is_regular_file(name, not_a_file) ||
         std::filesystem::is_regular_file(inventory.target().folder() / name, not_a_file);
}

std::vector<const CaseStatus*> select_from(const CaseInventory& inventory,
                                           const std::vector<std::string>& selection) {
  std::set<const CaseStatus*> named;
  for (const std::string& name : selection) {
    if (names_one_case(inventory, name)) named.insert(&inventory.require(name));
  }
  const bool has_tag = std::ranges::any_of(
      selection, [](const std::string& name) { return name.starts_with(project::kTagPrefix); });
  // A deleted case has no file that the selection could find.
  std::set<const CaseStatus*> chosen = has_tag ? std::set<const CaseStatus*>() : named;
  std::vector<std::string> others = selection;
  std::erase_if(others, [&](const std::string& name) { return !has_tag && names_one_case(inventory, name); });
  if (others.empty()) return {chosen.begin(), chosen.end()};
  for (const project::CaseFile& found : project::select_cases(inventory.target(), others)) {
    const CaseStatus& by_id = inventory.require(found.whole_id());
    const CaseStatus& whole =
        by_id.file && by_id.file->file == found.file ? by_id : inventory.require(found.file);
    if (named.contains(&whole) || (whole.state != CaseState::kSkipped && whole.state != CaseState::kRetired))
      chosen.insert(&whole);
  }
  if (chosen.empty()) throw InputError("each selected case is skipped or retired");
  return {chosen.begin(), chosen.end()};
}

}  // namespace sils::assurance
