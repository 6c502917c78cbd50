#pragma once

#include <vector>

#include "harness/run/plot/outline.hpp"

namespace sils::run {

/// Stores the samples of one signal from tick 0. The time to decimate depends mainly on the column count.
class Series {
 public:
  void append(double value);
  void truncate(Tick size);

  [[nodiscard]] Tick size() const { return size_; }
  [[nodiscard]] double at(Tick tick) const;
  [[nodiscard]] std::size_t bytes() const;
  /// Decimates the available samples from `from` to `to`, both included.
  [[nodiscard]] Outline decimate(Tick from, Tick to, Tick columns) const;

 private:
  static constexpr Tick kBlock = 256;

  struct Block {
    Outline::Column summary;
    /// A full block stores only one value if all its values are equal.
    std::vector<double> values;
  };

  [[nodiscard]] Outline::Column summary_of(Tick from, Tick until) const;

  std::vector<Block> blocks_;
  Tick size_ = 0;
  std::size_t constant_blocks_ = 0;
};

}  // namespace sils::run
