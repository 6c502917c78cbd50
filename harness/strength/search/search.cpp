#include "harness/strength/search/search.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "bus/output/log.hpp"
#include "harness/run/runner_pool.hpp"
#include "harness/run/stopwatch.hpp"
#include "harness/strength/search/found_case.hpp"
#include "harness/strength/search/shrinking.hpp"
#include "harness/strength/search/strategy.hpp"

namespace sils {
namespace {

CaseFile only_case(const Target& target, const std::string& name) {
  std::vector<CaseFile> cases = select_cases(target, {name});
  if (cases.size() != 1)
    throw InputError(fmt::format(R"("{}" names {} cases; search takes one)", name, cases.size()));
  return std::move(cases.front());
}

std::string why_forks_are_needed(Workspace& workspace, const Rig& rig) {
  if (workspace.is_sanitized()) return "the sanitizers keep state";
  for (const std::size_t index : rig.components) {
    const ComponentSpec& component = workspace.target().components[index];
    if (std::holds_alternative<FmuSpec>(component.body)) return component.name + ": it is an FMU";
    if (!std::holds_alternative<EcuSpec>(component.body)) continue;
    if (const auto refusal = workspace.ecu(index).refuse_restoring()) return component.name + ": " + *refusal;
  }
  return {};
}

/// A run that is invalid or undecided shows nothing about the code.
bool is_violation(const CaseResult& run) {
  return run.outcome != Outcome::kPass && run.outcome != Outcome::kIncomplete &&
         run.outcome != Outcome::kEnvError;
}

std::size_t first_failed_eval(const CaseResult& run) {
  const auto has_failed = [](const JudgedEval& eval) { return eval.result.status == Status::kFail; };
  return static_cast<std::size_t>(std::ranges::find_if(run.evals, has_failed) - run.evals.begin());
}

class Search {
 public:
  Search(Workspace& workspace, const SearchOptions& options, const CaseFile& file)
      : workspace_(&workspace),
        options_(&options),
        space_(file, workspace),
        first_(prepare(space_.inputs_at(Point(space_.dimensions().size(), 0)))),
        output_(workspace.target(), file, options),
        result_{.case_id = file.id, .seed = options.seed, .dimensions = space_.dimensions()} {
    result_.fork_reason = why_forks_are_needed(workspace, workspace.target().rig(first_.header.rig, {}));
    choose_strategy();
  }

  SearchResult run() {
    const Stopwatch stopwatch;
    RunnerPool pool(workspace_->target(), options_->jobs, options_->budget);
    while (!result_.find && result_.runs < options_->budget) {
      std::vector<Point> batch = strategy_->next_batch();
      if (batch.empty()) break;
      batch.resize(std::min<std::uint64_t>(batch.size(), options_->budget - result_.runs));
      run_batch(batch, pool);
      if (options_->on_progress) options_->on_progress(result_.runs, options_->budget);
    }
    for (auto& [eval, closest] : closest_) result_.closest.push_back(std::move(closest));
    result_.wall_seconds = stopwatch.seconds();
    return std::move(result_);
  }

 private:
  void choose_strategy() {
    const std::string& name = result_.strategy = options_->strategy;
    const std::size_t dimensions = space_.dimensions().size();
    if (name == "minimise" || name == "minimize") {
      strategy_ = make_minimiser(dimensions, options_->seed);
    } else if (name == "sample" || name == "random") {
      strategy_ = make_sampler(dimensions, options_->seed);
    } else if (name == "grid" || name == "sweep") {
      strategy_ = make_grid(space_.dimensions(), options_->budget);
    } else {
      throw InputError(fmt::format(R"(no strategy "{}"{})", name,
                                   suggestion_or_list(name, {"minimise", "sample", "grid"})));
    }
  }

  TestCase prepare(const Inputs& inputs) {
    const CaseFile concrete = space_.case_with(inputs);
    const std::scoped_lock lock(workspace_mutex_);
    return prepare_case(concrete, *workspace_);
  }

  CaseResult try_inputs(CaseRunner& runner, const Inputs& inputs, bool restores) {
    CaseResult run;
    std::optional<TestCase> test;
    try {
      test = prepare(inputs);
    } catch (const InputError& error) {
      run.reason = error.what();
      return run;
    }
    test->request.repeats = restores;
    if (runner.judge(*test, test->wall_limit_seconds, run).failed_to_load) throw InputError(run.reason);
    return run;
  }

  void run_batch(const std::vector<Point>& batch, RunnerPool& pool) {
    std::vector<CaseResult> runs(batch.size());
    std::atomic<std::size_t> known_find = batch.size();
    pool.for_each(batch.size(), [&](CaseRunner& runner, std::size_t index) {
      if (index > known_find) return;
      const Inputs inputs = space_.inputs_at(batch[index]);
      const bool restores = result_.fork_reason.empty();
      runs[index] = try_inputs(runner, inputs, restores);
      if (restores && is_violation(runs[index])) runs[index] = try_inputs(runner, inputs, false);
      if (is_violation(runs[index])) known_find = index;
    });
    for (std::size_t index = 0; index < batch.size() && !result_.find; ++index)
      take(batch[index], runs[index]);
  }

  void take(const Point& point, const CaseResult& run) {
    ++result_.runs;
    if (is_violation(run)) {
      keep_find(space_.inputs_at(point), run);
      return;
    }
    if (run.outcome != Outcome::kPass && result_.undecided_runs++ == 0) result_.undecided_reason = run.reason;
    std::vector<double> margins;
    for (const JudgedEval& eval : run.evals) {
      const bool counts = eval.result.status == Status::kSuccess;
      margins.push_back(counts ? eval.result.margin.value_or(HUGE_VAL) : HUGE_VAL);
      const std::size_t number = margins.size() - 1;
      if (run.outcome != Outcome::kPass || !std::isfinite(margins.back())) continue;
      if (closest_.contains(number) && closest_[number].margin <= margins.back()) continue;
      const std::optional<SignalId> signal = eval.result.signal;
      closest_[number] = {number, margins.back(), signal ? first_.header.signals[*signal].unit : "",
                          space_.inputs_at(point)};
    }
    strategy_->learn(point, margins);
  }

  void keep_find(const Inputs& inputs, const CaseResult& run) {
    SearchResult::Find find{inputs, inputs};
    CaseRunner runner({.folder = workspace_->target().products_folder() / "traces"});
    // Each try at a hang would take the whole wall limit.
    if (run.outcome != Outcome::kTimeout) {
      find.inputs = shrink(inputs, space_.dimensions(), [&](const Inputs& tried) {
        ++find.shrinking_runs;
        const CaseResult again = try_inputs(runner, tried, false);
        return again.outcome == run.outcome && first_failed_eval(again) == first_failed_eval(run);
      });
    }
    const CaseFile written = output_.write(space_.case_with(find.inputs));
    find.verdict = {
        .case_id = written.id, .file = written.shown_name, .requirement_ids = requirement_ids_of(written)};
    runner.run(prepare_case(written, *workspace_), find.verdict);
    if (!is_violation(find.verdict))
      log_warning("the find does not repeat, so the code gives different traces for one input");
    result_.find = std::move(find);
  }

  Workspace* workspace_;
  const SearchOptions* options_;
  std::mutex workspace_mutex_;
  SearchSpace space_;
  TestCase first_;
  FoundCase output_;
  SearchResult result_;
  std::unique_ptr<Strategy> strategy_;
  std::map<std::size_t, SearchResult::Closest> closest_;
};

}  // namespace

SearchResult search(Workspace& workspace, const SearchOptions& options) {
  return Search(workspace, options, only_case(workspace.target(), options.name)).run();
}

}  // namespace sils
