#include "harness/run/suite.hpp"

#include <algorithm>
#include <mutex>
#include <set>

#include "bus/os/files.hpp"
#include "harness/run/runner_pool.hpp"
#include "harness/run/stopwatch.hpp"
#include "harness/run/supervision/worker_command.hpp"
#include "harness/target/bus_wiring.hpp"

namespace sils {
namespace {

class SuiteRun {
 public:
  SuiteRun(Workspace& workspace, const RunOptions& options, std::vector<CaseFile> cases)
      : workspace_(&workspace),
        options_(&options),
        cases_(std::move(cases)),
        results_(cases_.size()),
        is_done_(cases_.size()) {}

  std::vector<CaseResult> run() {
    const TracePolicy traces{
        options_->trace_folder.value_or(workspace_->target().products_folder() / "traces"),
        options_->trace_folder.has_value(), options_->keeps_failures};
    if (traces.keep_all) os::make_folders(traces.folder);
    RunnerPool pool(workspace_->target(), options_->jobs, cases_.size(), traces);
    pool.for_each(cases_.size(), [this](CaseRunner& runner, std::size_t index) {
      run_case(cases_[index], runner, results_[index]);
      cases_[index].document.reset();
      announce(index);
    });
    return std::move(results_);
  }

 private:
  void run_case(const CaseFile& found, CaseRunner& runner, CaseResult& result) {
    result.case_id = found.id;
    result.file = found.shown_name;
    result.requirement_ids = requirement_ids_of(found);
    std::optional<TestCase> test = prepare(found, result);
    if (!test) return;
    const Stopwatch stopwatch;
    result.title = found.document->string_at("title");
    test->request.reads_probes = options_->on_probes != nullptr;
    const WorkerEnding ending = runner.run(*test, result);
    result.wall_seconds = stopwatch.seconds();
    if (!ending.probes.empty()) options_->on_probes(*test, ending.probes);
  }

  std::optional<TestCase> prepare(const CaseFile& found, CaseResult& result) {
    const std::scoped_lock lock(workspace_mutex_);
    try {
      TestCase test = prepare_case(found, *workspace_);
      if (!checked_plans_.contains(test.plan)) static_cast<void>(worker_command(test.plan->profile));
      checked_plans_.insert(test.plan);
      return test;
    } catch (const InputError& error) {
      Observations seen;
      seen.setup_error = error.what();
      Classification classification = classify(seen);
      result.outcome = classification.outcome;
      result.reason = std::move(classification.reason);
      return std::nullopt;
    }
  }

  void announce(std::size_t index) {
    if (!options_->on_verdict) return;
    const std::scoped_lock lock(announce_mutex_);
    is_done_[index] = true;
    for (; announced_ < cases_.size() && is_done_[announced_]; ++announced_) {
      options_->on_verdict(results_[announced_], announced_ + 1, cases_.size());
    }
  }

  Workspace* workspace_;
  const RunOptions* options_;
  std::vector<CaseFile> cases_;
  std::vector<CaseResult> results_;
  std::mutex workspace_mutex_;
  /// Those whose worker is known to be installed.
  std::set<const RigPlan*> checked_plans_;
  std::mutex announce_mutex_;
  std::vector<bool> is_done_;
  std::size_t announced_ = 0;
};

}  // namespace

std::size_t SuiteResult::count(Outcome outcome) const {
  return static_cast<std::size_t>(std::ranges::count(verdicts, outcome, &CaseResult::outcome));
}

SuiteResult run_suite(Workspace& workspace, const RunOptions& options) {
  return run_cases(workspace, cases_to_run(workspace.target(), options.selection), options);
}

std::vector<CaseFile> cases_to_run(const Target& target, const std::vector<std::string>& selection) {
  constexpr std::size_t kShownBusWarnings = 3;
  log_bus_warnings(target, kShownBusWarnings);
  std::vector<CaseFile> cases = select_cases(target, selection);
  require_unskipped_case(target, cases);
  return cases;
}

SuiteResult run_cases(Workspace& workspace, std::vector<CaseFile> cases, const RunOptions& options) {
  const Stopwatch stopwatch;
  SuiteResult suite;
  suite.target = workspace.target().name;
  suite.is_sanitized = workspace.is_sanitized();
  for (const CaseFile& found : cases) {
    if (found.skip_reason) suite.skipped.push_back({found.id, *found.skip_reason});
  }
  std::erase_if(cases, [](const CaseFile& found) { return found.skip_reason.has_value(); });
  if (!cases.empty()) suite.verdicts = SuiteRun(workspace, options, std::move(cases)).run();
  suite.wall_seconds = stopwatch.seconds();
  return suite;
}

}  // namespace sils
