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

/// One figure beside its goal, which may be empty. Returns `is_met`.
bool print_line(const std::string& what, const std::string& figure, const std::string& goal, bool is_met);

/// Collects the measurements of one run, and holds their ratios against the goals.
class Scoreboard {
 public:
  /// With the simulated time of the bus benchmark.
  explicit Scoreboard(double bus_seconds) : seconds_{{"can/real_time", {bus_seconds}}} {}

  /// Runs of one `workload` must give the same digests. It is empty for contenders that have none.
  void add(const std::string& benchmark, const std::string& workload, const Measurement& measurement);

  /// Prints each goal whose benchmarks ran. False if one was missed.
  [[nodiscard]] bool report() const;
  void report_aims() const;
  /// Prints one benchmark's time over another's. False if it is outside the range.
  [[nodiscard]] bool report_ratio(const std::string& what, const std::string& over, const std::string& under,
                                  double lowest, double highest) const;
  /// The median. Nothing if it did not run.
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
