#pragma once

#include "harness/run/plot/lane.hpp"
#include "tools/report/html/markup.hpp"

namespace sils::report::html {

struct TimeAxis {
  TimeBase time;
  Tick first = 0;
  Tick last = 0;
};

/// Draws the lanes over a common time axis, with the checks' windows and first violations. A signal with a
/// reference also shows the reference and its band, and has a second lane for the difference.
void add_plot(Node parent, const std::string& subject, TimeAxis axis, const std::vector<run::Lane>& lanes);

}  // namespace sils::report::html
