#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <benchmark/benchmark.h>

#include "bench/measured_run.hpp"

namespace sils::bench {

/// Prints one value next to its goal, which may be empty. Returns `is_met`.
bool print_line(const std::string& what, const std::string& value, const std::string& goal, bool is_met);

/// Collects the measurements of one run, and compares their ratios with the goals.
class Scoreboard {
 public:
  /// `bus_seconds` is the simulated time of the bus benchmark.
  explicit Scoreboard(double bus_seconds) : seconds_{{"real_time", {bus_seconds}}} {}

  /// All runs of one `workload` must give the same digests. `workload` is empty for a program without
  /// digests.
  void add(const std::string& benchmark, const std::string& workload, const Measurement& measurement);

  /// Prints each goal whose benchmarks ran. Returns false if a goal was missed.
  [[nodiscard]] bool report() const;
  void report_stretch_goals() const;
  /// Prints the time of `over` divided by the time of `under`. Returns false if the ratio is out of range.
  [[nodiscard]] bool report_ratio(const std::string& what, const std::string& over, const std::string& under,
                                  double lowest, double highest) const;
  /// Keeps a figure that is not a time, so that `report_ratio` can use it too.
  void add_figure(const std::string& name, double value) { seconds_[name].push_back(value); }
  /// Returns the median time, or nothing if the benchmark did not run.
  [[nodiscard]] std::optional<double> seconds_of(const std::string& benchmark) const;

 private:
  struct Digests {
    std::size_t runs = 0;
    std::set<std::string> different;
  };

  std::map<std::string, std::vector<double>> seconds_;
  std::map<std::string, double> peak_megabytes_;
  std::map<std::string, Digests> digests_;
};

/// Registers `run`, whose times go to `scoreboard`.
benchmark::internal::Benchmark* add_benchmark(const std::string& name, Scoreboard& scoreboard,
                                              const std::function<Measurement()>& run);

}  // namespace sils::bench
