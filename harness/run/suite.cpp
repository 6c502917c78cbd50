#include "harness/run/suite.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <mutex>
#include <set>

#include "bus/os/files.hpp"
#include "bus/os/process.hpp"
#include "harness/run/case_runner.hpp"
#include "harness/run/worker_command.hpp"
#include "harness/target/bus_wiring.hpp"

namespace sils {
namespace {

using Clock = std::chrono::steady_clock;

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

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
    const std::size_t jobs = options_->jobs != 0 ? options_->jobs : os::available_cores();
    os::run_in_parallel(std::min({jobs, cases_.size(), affordable_jobs()}), [&] { work(traces); });
    return std::move(results_);
  }

 private:
  /// Each job keeps a worker for each rig, and running out of descriptors would fail sound cases.
  [[nodiscard]] std::size_t affordable_jobs() const {
    constexpr std::size_t kDescriptorsPerWorker = 16;
    return os::descriptor_limit() / (kDescriptorsPerWorker * (workspace_->target().rigs.size() + 1));
  }

  void work(const TracePolicy& traces) {
    try {
      CaseRunner runner(traces);
      for (std::size_t index = next_++; index < cases_.size(); index = next_++) {
        run_case(cases_[index], runner, results_[index]);
        cases_[index].document.reset();
        announce(index);
      }
    } catch (...) {
      next_ = cases_.size();
      throw;
    }
  }

  void run_case(const CaseFile& found, CaseRunner& runner, CaseResult& result) {
    result.case_id = found.id;
    result.file = found.shown_name;
    result.requirement_ids = requirement_ids_of(found);
    const std::optional<TestCase> test = prepare(found, result);
    if (!test) return;
    const Clock::time_point start = Clock::now();
    result.title = found.document->string_at("title");
    runner.run(*test, result);
    result.wall_seconds = seconds_since(start);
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
  std::atomic<std::size_t> next_ = 0;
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
  constexpr std::size_t kShownBusWarnings = 3;
  log_bus_warnings(workspace.target(), kShownBusWarnings);
  std::vector<CaseFile> cases = select_cases(workspace.target(), options.selection);
  require_unskipped_case(workspace.target(), cases);
  return run_cases(workspace, std::move(cases), options);
}

SuiteResult run_cases(Workspace& workspace, std::vector<CaseFile> cases, const RunOptions& options) {
  const Clock::time_point start = Clock::now();
  SuiteResult suite;
  suite.target = workspace.target().name;
  suite.is_sanitized = workspace.is_sanitized();
  for (const CaseFile& found : cases) {
    if (found.skip_reason) suite.skipped.push_back({found.id, *found.skip_reason});
  }
  std::erase_if(cases, [](const CaseFile& found) { return found.skip_reason.has_value(); });
  if (!cases.empty()) suite.verdicts = SuiteRun(workspace, options, std::move(cases)).run();
  suite.wall_seconds = seconds_since(start);
  return suite;
}

}  // namespace sils
