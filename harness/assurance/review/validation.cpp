#include "harness/assurance/review/validation.hpp"

#include <algorithm>

#include "harness/project/cases/rows/rows.hpp"
#include "harness/project/cases/test_case.hpp"
#include "harness/project/target/bus_wiring.hpp"

namespace sils::assurance {

std::size_t CheckResult::invalid_count() const {
  return static_cast<std::size_t>(
      std::ranges::count_if(cases, [](const CheckedCase& checked) { return checked.error.has_value(); }));
}

std::size_t CheckResult::flagged_count() const {
  return static_cast<std::size_t>(std::ranges::count_if(
      cases, [](const CheckedCase& checked) { return !checked.objections.flags.empty(); }));
}

ValidatedRuns::ValidatedRuns(std::span<const project::CaseFile> runs, project::Workspace& workspace) {
  for (const project::CaseFile& found : project::examples_for_review(runs, workspace.target().time))
    tests_.push_back(project::validate_case(found, workspace));
}

std::vector<const project::TestCase*> ValidatedRuns::tests() const {
  std::vector<const project::TestCase*> pointers(tests_.size());
  std::ranges::transform(tests_, pointers.begin(), [](const project::TestCase& test) { return &test; });
  return pointers;
}

CheckResult check_cases(project::Workspace& workspace, const std::vector<std::string>& selection) {
  project::log_bus_warnings(workspace.target());
  const std::vector<project::CaseFile> files = project::select_cases(workspace.target(), selection);
  project::require_unskipped_case(workspace.target(), files);
  CheckResult result;
  for (const auto& [found, runs] : project::group_rows(files)) {
    if (found.skip_reason) {
      result.skipped.push_back({found.id, *found.skip_reason});
      continue;
    }
    CheckedCase& checked = result.cases.emplace_back(CheckedCase{found.id, found.shown_name, {}, {}});
    try {
      const ValidatedRuns valid(runs, workspace);
      checked.unchecked_names = valid.tests().front()->unchecked_names;
      checked.objections = find_objections(valid.tests(), workspace.target());
    } catch (const InputError& error) {
      checked.error = error.what();
    }
  }
  return result;
}

}  // namespace sils::assurance
