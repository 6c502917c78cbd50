#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/assurance/review/objections.hpp"
#include "harness/project/target/workspace.hpp"
#include "harness/run/suite/case_result.hpp"

/// These functions find the problems that are visible without running a case.
namespace sils::assurance {

struct CheckedCase {
  std::string case_id;
  std::string file;
  std::optional<std::string> error;
  std::vector<std::string> unchecked_names;
  Objections objections;
};

struct CheckResult {
  std::vector<CheckedCase> cases;
  std::vector<run::SkippedCase> skipped;

  [[nodiscard]] std::size_t invalid_count() const;
  [[nodiscard]] std::size_t flagged_count() const;
  [[nodiscard]] bool has_no_problem() const { return invalid_count() == 0 && flagged_count() == 0; }
};

/// Holds the tests that a review of one case looks at. Throws `InputError` if any row is invalid.
class ValidatedRuns {
 public:
  ValidatedRuns(std::span<const project::CaseFile> runs, project::Workspace& workspace);

  [[nodiscard]] std::vector<const project::TestCase*> tests() const;

 private:
  std::vector<project::TestCase> tests_;
};

CheckResult check_cases(project::Workspace& workspace, const std::vector<std::string>& selection);

}  // namespace sils::assurance
