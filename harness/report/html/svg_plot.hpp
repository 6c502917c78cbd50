#pragma once

#include "harness/plot/case_view.hpp"
#include "harness/report/html/markup.hpp"

namespace sils::html {

/// One lane for each signal over a common time axis, with the checks' windows and first violations.
void add_plot(Node parent, const TraceHeader& header, const Recording& run,
              const std::vector<SignalId>& signals, const std::vector<CheckView>& checks);

}  // namespace sils::html
