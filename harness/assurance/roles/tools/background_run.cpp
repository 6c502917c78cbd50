#include "harness/assurance/roles/tools/background_run.hpp"

#include <fmt/format.h>

#include "harness/assurance/gate/history.hpp"
#include "harness/assurance/gate/verification.hpp"
#include "harness/assurance/roles/tools/tool_call.hpp"

namespace sils::assurance::roles {
namespace {

struct Cancelled : std::exception {};

Json gate_json(const Verification& found) {
  constexpr std::size_t kMostProblems = 50;
  constexpr std::size_t kLongestProblem = 400;
  Json problems = Json::array();
  for (const Verification::Problem& problem :
       std::span(found.problems).first(std::min(found.problems.size(), kMostProblems))) {
    problems.push_back(
        clipped(fmt::format("{} {} {}", problem.kind, problem.subject, fmt::join(problem.details, "; ")),
                kLongestProblem));
  }
  return {{"ok", found.passes()},
          {"problems", problems},
          {"escalations", ids_of(found.matrix.open_questions)},
          {"warnings", found.warnings.size()},
          {"decisions", found.matrix.count_decisions()}};
}

}  // namespace

BackgroundRun::BackgroundRun(std::filesystem::path target, std::vector<std::string> case_ids, bool is_gate)
    : target_(std::move(target)),
      case_ids_(std::move(case_ids)),
      is_gate_(is_gate),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

BackgroundRun::Progress BackgroundRun::wait(double seconds, const CallControl& control) {
  constexpr std::chrono::milliseconds kInterval{50};
  const auto end = std::chrono::steady_clock::now() + std::chrono::duration<double>(seconds);
  std::unique_lock lock(mutex_);
  for (std::size_t told = 0;; changed_.wait_for(lock, kInterval)) {
    const std::size_t done = progress_.suite.verdicts.size();
    if (std::exchange(told, done) != done && control.on_progress) control.on_progress(done, progress_.total);
    const bool is_cancelled = control.is_cancelled && control.is_cancelled();
    if (is_cancelled) cancel();
    if (is_cancelled || progress_.state != "running" || std::chrono::steady_clock::now() >= end)
      return progress_;
  }
}

void BackgroundRun::run(const std::stop_token& stop) {
  const auto on_verdict = [&](const run::CaseResult& result, std::size_t /*done*/, std::size_t total) {
    const std::scoped_lock lock(mutex_);
    if (stop.stop_requested()) throw Cancelled();
    progress_.total = total;
    progress_.suite.verdicts.push_back(result);
  };
  std::string state = "done";
  std::string error;
  Json gate;
  try {
    project::Workspace workspace =
        is_gate_ ? project::Workspace::from_clean(target_) : project::Workspace(target_);
    if (is_gate_) {
      CaseInventory inventory(workspace, CaseInventory::Purpose::kWrite);
      gate = gate_json(verify(inventory, {.on_verdict = on_verdict}));
    } else {
      std::vector<project::CaseFile> cases = case_ids_.empty()
                                                 ? project::select_cases(workspace.target(), {})
                                                 : project::cases_with_ids(workspace.target(), case_ids_);
      project::require_unskipped_case(workspace.target(), cases);
      add_to_history(workspace.target(),
                     run::run_cases(workspace, std::move(cases), {.on_verdict = on_verdict}));
    }
  } catch (const Cancelled&) {
    state = "cancelled";
  } catch (const std::exception& failure) {
    state = "failed";
    error = failure.what();
  }
  const std::scoped_lock lock(mutex_);
  progress_.state = state;
  progress_.error = error;
  progress_.gate = gate;
  changed_.notify_all();
}

}  // namespace sils::assurance::roles
