#include "bench/growth/growth.hpp"

#include <algorithm>
#include <array>
#include <memory>

#include <fmt/format.h>

#include "bench/growth/large_project.hpp"
#include "bench/workloads.hpp"

namespace sils::bench {
namespace {

constexpr int kLargeScale = 10;
/// The limit allows for sorting and for cache misses. Quadratic growth would give a ratio of up to 100.
constexpr double kMostGrowth = 15;

struct Job {
  const char* name;
  const char* command;
  ProjectSize usual;
};

constexpr ProjectSize kManyCases{.cases = 1000};
constexpr ProjectSize kOneStimulus{.cases = 1000, .has_one_stimulus = true};
constexpr ProjectSize kLongLedger{.cases = 500, .has_ledger = true};
constexpr ProjectSize kManySignals{.cases = 50, .signals = 1000};
constexpr ProjectSize kManyVariables{.variables = 10'000};

constexpr std::array kJobs = {Job{"cases/run", "run", kManyCases},
                              Job{"cases/check", "check", kManyCases},
                              Job{"conflicts/check", "check", kOneStimulus},
                              Job{"ledger/status", "status", kLongLedger},
                              Job{"ledger/verify", "verify", kLongLedger},
                              Job{"signals/run", "run", kManySignals},
                              Job{"variables/build", "build", kManyVariables},
                              Job{"variables/run", "run", kManyVariables}};

/// Scales only the largest count of the project.
ProjectSize scaled(ProjectSize size, int scale) {
  const int most = std::max({size.cases, size.signals, size.variables});
  for (int* count : {&size.cases, &size.signals, &size.variables}) {
    if (*count == most) *count *= scale;
  }
  return size;
}

std::string name_of(const Job& job, int scale) { return fmt::format("growth/{}/{}x", job.name, scale); }

}  // namespace

void register_growth_benchmarks(Scoreboard& scoreboard) {
  // Each project is written when it is first needed, because a filter may skip its benchmarks.
  const auto projects = std::make_shared<std::map<ProjectSize, LargeProject>>();
  for (const Job& job : kJobs) {
    for (const int scale : {1, kLargeScale}) {
      add_benchmark(name_of(job, scale), scoreboard, [=] {
        const ProjectSize size = scaled(job.usual, scale);
        const LargeProject& project = projects->try_emplace(size, size).first->second;
        if (std::string_view(job.command) == "build") std::filesystem::remove_all(project.folder() / ".sils");
        return measure(sils_command(project.folder(), {job.command}), {.one_core = false});
      })->Repetitions(3);
    }
  }
}

bool report_growth(const Scoreboard& scoreboard) {
  bool all_met = true;
  for (const Job& job : kJobs) {
    all_met &= scoreboard.report_ratio(fmt::format("time of {} at ten times the size", job.name),
                                       name_of(job, kLargeScale), name_of(job, 1), 0, kMostGrowth);
  }
  return all_met;
}

}  // namespace sils::bench
