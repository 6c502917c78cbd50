#pragma once

#include <limits>
#include <vector>

#include "bus/signal/time.hpp"

namespace sils::run {

/// Keeps what a plot shows of a signal's reference: its values, the tolerance band and the difference. Its
/// memory does not grow with the reference's length.
class Overlay {
 public:
  struct Range {
    double low = std::numeric_limits<double>::infinity();
    double high = -std::numeric_limits<double>::infinity();

    /// A value that is not finite is left out.
    void add(double value);
    void add(const Range& other);
    [[nodiscard]] bool empty() const { return low > high; }
  };

  /// One point of the reference, compared with the run.
  struct Comparison {
    Tick tick = 0;
    double reference = 0;
    double allowed = 0;
    /// This is the sample at that time, minus the reference.
    double difference = 0;
    bool departs = false;
  };

  /// Summarises the points from tick `first` to tick `last`. A time without a point has no column, because
  /// nothing is compared there.
  struct Column {
    Tick first = 0;
    Tick last = 0;
    Range reference;
    Range band;
    Range difference;
    /// This is the largest tolerance of the points.
    double allowed = 0;
    bool departs = false;
  };

  /// If there are more than `most_columns` times, neighbouring points share a column.
  Overlay(Tick time_tolerance, std::size_t most_columns, Tick least_column_width = 1)
      : time_tolerance_(time_tolerance), most_columns_(most_columns), column_width_(least_column_width) {}

  /// Points are added in order of time.
  void add(const Comparison& point);

  [[nodiscard]] Tick time_tolerance() const { return time_tolerance_; }
  /// Returns about `count` columns at most, for the points whose band reaches from `from` to `to`.
  [[nodiscard]] std::vector<Column> decimate(Tick from, Tick to, Tick count) const;
  /// Returns the last column that starts at or before the tick. Returns null outside the reference.
  [[nodiscard]] const Column* at(Tick tick) const;

 private:
  Tick time_tolerance_;
  std::size_t most_columns_;
  Tick column_width_;
  std::vector<Column> columns_;
};

}  // namespace sils::run
