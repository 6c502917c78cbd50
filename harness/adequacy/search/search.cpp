#include "harness/adequacy/search/search.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "bus/base/log.hpp"
#include "harness/adequacy/search/found_case.hpp"
#include "harness/adequacy/search/shrinking.hpp"
#include "harness/adequacy/search/strategy.hpp"
#include "harness/run/suite/runner_pool.hpp"
#include "harness/run/suite/stopwatch.hpp"

namespace sils::adequacy {
namespace {

project::CaseFile only_case(const project::Target& target, const std::string& name) {
  std::vector<project::CaseFile> cases = project::select_cases(target, {name});
  if (cases.size() != 1)
    throw InputError(fmt::format(R"("{}" names {} cases; search takes one)", name, cases.size()));
  if (cases.front().is_drawn())
    throw InputError(R"(search cannot vary a case with "draws"; give its ranges as {"vary": [low, high]})");
  return std::move(cases.front());
}

/// A run that is invalid or undecided shows nothing about the code.
bool is_violation(const run::CaseResult& run) {
  return run.outcome != verdict::Outcome::kPass && run.outcome != verdict::Outcome::kIncomplete &&
         run.outcome != verdict::Outcome::kEnvError;
}

std::size_t first_failed_eval(const run::CaseResult& run) {
  const auto has_failed = [](const verdict::JudgedEval& eval) {
    return eval.result.status == verdict::Status::kFail;
  };
  return static_cast<std::size_t>(std::ranges::find_if(run.evals, has_failed) - run.evals.begin());
}

class Search {
 public:
  Search(project::Workspace& workspace, const SearchOptions& options, const project::CaseFile& file)
      : workspace_(&workspace),
        options_(&options),
        space_(file, workspace),
        first_(prepare(space_.inputs_at(Point(space_.dimensions().size(), 0)))),
        output_(workspace.target(), file, options),
        result_{.case_id = file.id, .seed = options.seed, .dimensions = space_.dimensions()} {
    result_.fork_reason = workspace.why_forks_are_needed(workspace.target().rig(first_.header.rig, {}));
    choose_strategy();
  }

  SearchResult run() {
    const run::Stopwatch stopwatch;
    run::RunnerPool pool(workspace_->target(), options_->jobs, options_->budget);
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

  project::TestCase prepare(const Inputs& inputs) {
    const project::CaseFile concrete = space_.case_with(inputs);
    const std::scoped_lock lock(workspace_mutex_);
    return project::prepare_case(concrete, *workspace_);
  }

  run::CaseResult try_inputs(run::CaseRunner& runner, const Inputs& inputs, bool restores) {
    run::CaseResult run;
    std::optional<project::TestCase> test;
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

  void run_batch(const std::vector<Point>& batch, run::RunnerPool& pool) {
    std::vector<run::CaseResult> runs(batch.size());
    std::atomic<std::size_t> known_find = batch.size();
    pool.for_each(batch.size(), [&](run::CaseRunner& runner, std::size_t index) {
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

  void take(const Point& point, const run::CaseResult& run) {
    ++result_.runs;
    if (is_violation(run)) {
      keep_find(space_.inputs_at(point), run);
      return;
    }
    if (run.outcome != verdict::Outcome::kPass && result_.undecided_runs++ == 0)
      result_.undecided_reason = run.reason;
    std::vector<double> margins;
    for (const verdict::JudgedEval& eval : run.evals) {
      const bool counts = eval.result.status == verdict::Status::kSuccess;
      margins.push_back(counts ? eval.result.margin.value_or(HUGE_VAL) : HUGE_VAL);
      const std::size_t number = margins.size() - 1;
      if (run.outcome != verdict::Outcome::kPass || !std::isfinite(margins.back())) continue;
      if (closest_.contains(number) && closest_[number].margin <= margins.back()) continue;
      const std::optional<SignalId> signal = eval.result.signal;
      closest_[number] = {number, margins.back(), signal ? first_.header.signals[*signal].unit : "",
                          space_.inputs_at(point)};
    }
    strategy_->learn(point, margins);
  }

  void keep_find(const Inputs& inputs, const run::CaseResult& run) {
    SearchResult::Counterexample find{inputs, inputs};
    run::CaseRunner runner({.folder = workspace_->target().products_folder() / "traces"});
    // A hang is not minimised, because each attempt would take the whole wall limit.
    if (run.outcome != verdict::Outcome::kTimeout) {
      find.inputs = shrink(inputs, space_.dimensions(), [&](const Inputs& tried) {
        ++find.shrinking_runs;
        const run::CaseResult again = try_inputs(runner, tried, false);
        return again.outcome == run.outcome && first_failed_eval(again) == first_failed_eval(run);
      });
    }
    find.verdict = run_found_case(output_.write(space_.case_with(find.inputs)), *workspace_, runner);
    if (!is_violation(find.verdict))
      log_warning("the counterexample is not reproducible, so the code gives different traces for one input");
    result_.find = std::move(find);
  }

  project::Workspace* workspace_;
  const SearchOptions* options_;
  std::mutex workspace_mutex_;
  SearchSpace space_;
  project::TestCase first_;
  FoundCase output_;
  SearchResult result_;
  std::unique_ptr<Strategy> strategy_;
  std::map<std::size_t, SearchResult::Closest> closest_;
};

}  // namespace

SearchResult search(project::Workspace& workspace, const SearchOptions& options) {
  return Search(workspace, options, only_case(workspace.target(), options.name)).run();
}

}  // namespace sils::adequacy
