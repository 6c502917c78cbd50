#include "harness/run/inspect/throughput.hpp"

#include <algorithm>
#include <numeric>

#include "bus/os/processor_time.hpp"
#include "harness/run/suite/case_runner.hpp"
#include "harness/run/suite/stopwatch.hpp"
#include "harness/run/suite/suite.hpp"

namespace sils::run {
namespace {

using engine::protocol::TimeProfile;

class ThroughputMeter {
 public:
  ThroughputMeter(project::Workspace& workspace, const ThroughputOptions& options) {
    found_.target = workspace.target().name;
    const std::vector<project::CaseFile> files = cases_to_run(workspace.target(), options.selection);
    for (CaseResult& result : run_cases(workspace, files, {.keeps_failures = false}).verdicts) {
      using verdict::Outcome;
      if (result.outcome != Outcome::kPass && result.outcome != Outcome::kFail &&
          result.outcome != Outcome::kIncomplete) {
        found_.left_out.push_back(std::move(result));
        continue;
      }
      const auto file = std::ranges::find(files, result.file, &project::CaseFile::shown_name);
      project::TestCase& test = tests_.emplace_back(project::prepare_case(*file, workspace));
      test.request.repeats = options.may_restore &&
                             workspace.why_forks_are_needed(workspace.target().rig(result.rig, {})).empty();
      found_.restored_cases += test.request.repeats ? 1U : 0U;
      found_.ticks += result.samples - 1;
    }
    found_.cases = tests_.size();
    found_.simulated_seconds = workspace.target().time.seconds(found_.ticks);
  }

  Throughput measure(unsigned repeats) {
    constexpr double kShortestRepeatSeconds = 0.2;
    if (tests_.empty()) return std::move(found_);
    // The first case of each rig starts a worker, which is not measured.
    std::set<const project::RigPlan*> started;
    for (const project::TestCase& test : tests_) {
      if (started.insert(test.plan).second) run(test);
    }
    while (found_.wall_seconds.size() < repeats) {
      const Stopwatch stopwatch;
      int passes = 0;
      for (; stopwatch.seconds() < kShortestRepeatSeconds; ++passes) {
        for (const project::TestCase& test : tests_) run(test);
      }
      found_.wall_seconds.push_back(stopwatch.seconds() / passes);
    }
    profile();
    return std::move(found_);
  }

 private:
  WorkerEnding run(const project::TestCase& test) {
    CaseResult result;
    trace::TraceDigest digest(test.header);
    WorkerEnding ending = runner_->judge(test, test.wall_limit_seconds, result, &digest);
    if (!ending.has_ended)
      throw InputError(test.header.case_id + " did not end when it was repeated: " + result.reason);
    return ending;
  }

  /// The timer slows the cases a little, so the profile comes from further passes.
  void profile() {
    constexpr double kShortestSeconds = 1;
    // The delays step through the interval, so that short cases are sampled evenly.
    constexpr std::uint32_t kDelayStep = 97;
    std::uint32_t delay = 0;
    std::int64_t worker_ns = 0;
    // The time of a worker is known only when it has ended.
    const auto processor_ns = [this] {
      runner_ = std::make_unique<CaseRunner>();
      return os::thread_processor_ns() + os::children_processor_ns();
    };
    const std::int64_t start_ns = processor_ns();
    const Stopwatch stopwatch;
    while (stopwatch.seconds() < kShortestSeconds) {
      for (project::TestCase& test : tests_) {
        delay = (delay + kDelayStep) % TimeProfile::kIntervalUs;
        test.request.profile_delay_us = delay + 1;
        if (const auto profile = run(test).profile) {
          add_samples(test.plan->plan, *profile);
          worker_ns += profile->processor_ns;
        }
      }
    }
    const double worker_share =
        static_cast<double>(worker_ns) / static_cast<double>(processor_ns() - start_ns);
    turn_samples_into_shares(found_.profile_samples != 0 ? std::clamp(worker_share, 0.0, 1.0) : 0);
  }

  template <class Entry>
  static Entry& entry_for(const std::string& name, std::vector<Entry>& entries) {
    const auto found = std::ranges::find(entries, name, &Entry::name);
    return found != entries.end() ? *found : entries.emplace_back(Entry{name});
  }

  void add_samples(const engine::Plan& plan, const TimeProfile& profile) {
    std::size_t slot = 0;
    const auto next = [&] {
      const std::uint32_t samples = slot < TimeProfile::kSlots ? profile.samples.at(slot++) : 0;
      found_.profile_samples += samples;
      return samples;
    };
    found_.recording_share += next();
    for (const engine::ComponentPlan& planned : plan.components) {
      Throughput::Component& component = entry_for(planned.name, found_.components);
      (planned.own.functions.empty() ? component.share : component.ports_share) += next();
      for (const std::string& function : planned.own.functions) {
        const std::uint32_t samples = next();
        entry_for(function, component.tasks).share += samples;
        component.share += samples;
      }
    }
  }

  void turn_samples_into_shares(double worker_share) {
    const double share_of_sample =
        worker_share / static_cast<double>(std::max<std::uint64_t>(found_.profile_samples, 1));
    found_.judging_share = 1 - worker_share;
    found_.recording_share *= share_of_sample;
    for (Throughput::Component& component : found_.components) {
      component.share *= share_of_sample;
      component.ports_share *= share_of_sample;
      for (Throughput::Task& task : component.tasks) task.share *= share_of_sample;
      std::ranges::stable_sort(component.tasks, std::greater(), &Throughput::Task::share);
    }
    std::ranges::stable_sort(found_.components, std::greater(), &Throughput::Component::share);
  }

  std::vector<project::TestCase> tests_;
  std::unique_ptr<CaseRunner> runner_ = std::make_unique<CaseRunner>();
  Throughput found_;
};

}  // namespace

double Throughput::ports_share() const {
  double sum = 0;
  for (const Component& component : components) sum += component.ports_share;
  return sum;
}

Throughput::Spread Throughput::rate_of(double amount) const {
  std::vector<double> sorted = wall_seconds;
  std::ranges::sort(sorted);
  const double median = std::midpoint(sorted[(sorted.size() - 1) / 2], sorted[sorted.size() / 2]);
  return {amount / median, amount / sorted.back(), amount / sorted.front()};
}

Throughput measure_throughput(project::Workspace& workspace, const ThroughputOptions& options) {
  return ThroughputMeter(workspace, options).measure(options.repeats);
}

}  // namespace sils::run
