#pragma once

#include "verdict/check.hpp"

namespace sils::verdict {

/// Finds the samples that a case names as edges. It runs ahead of the monitors, as the steps' labels do.
class EdgeFinder {
 public:
  explicit EdgeFinder(const Expectations& expectations)
      : expectations_(&expectations), searches_(expectations.edges.size()) {}

  /// Takes the next samples, and adds each edge in them to `labels`. `initial` stands before sample 0.
  void follow(const SampleBlock& samples, const Value* initial, LabelTicks& labels);

 private:
  struct Search {
    /// This is the margin at the sample before.
    double before = 0;
    std::int64_t seen = 0;
    bool has_ended = false;
  };

  static std::optional<Tick> find_in(const SampleBlock& batch, const Edge& edge, Tick first, Search& search);

  const Expectations* expectations_;
  std::vector<Search> searches_;
};

}  // namespace sils::verdict
