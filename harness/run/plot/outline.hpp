#pragma once

#include <vector>

#include "bus/signal/time.hpp"

namespace sils::run {

/// An outline is a part of a series, decimated for drawing as steps.
struct Outline {
  struct Point {
    Tick tick = -1;
    double value = 0;

    bool operator==(const Point&) const = default;
  };

  /// Summarises a range of samples. A tick of -1 means that there is no such sample.
  struct Column {
    Point first;
    Point low;
    Point high;
    Point last;
    Tick not_finite = -1;

    /// Samples and columns are added in order of time.
    void add(Tick tick, double value);
    void add(const Column& later);
  };

  /// Adds the next column. The last column of an outline also gives its end.
  void add(const Column& column, bool is_last);

  /// These are real samples, in order. Each column keeps its first, lowest, highest and last sample, so no
  /// spike is lost.
  std::vector<Point> points;
  /// Lists the first sample of each column that is NaN or infinite.
  std::vector<Tick> not_finite;
};

}  // namespace sils::run
