#include "harness/ledger/gate/runs.hpp"

namespace sils {

SuiteResult run_standings(const Survey& survey, const Standings& cases, const RunOptions& options) {
  std::vector<CaseFile> files;
  for (const Standing* standing : cases) {
    if (!standing->file || standing->file->skip_reason)
      throw std::logic_error(standing->case_id + " cannot be run");
    files.push_back(*standing->file);
  }
  return run_cases(survey.workspace(), std::move(files), options);
}

bool is_broken(const CaseResult& result) {
  return result.outcome != Outcome::kPass && result.outcome != Outcome::kEnvError;
}

}  // namespace sils
