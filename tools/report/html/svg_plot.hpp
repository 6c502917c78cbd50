#pragma once

#include "harness/run/plot/case_view.hpp"
#include "harness/run/plot/overlay.hpp"
#include "harness/run/plot/overview.hpp"
#include "tools/report/html/markup.hpp"

namespace sils::report::html {

/// Draws one lane for each signal over a common time axis, with the checks' windows and first violations.
/// A signal with a reference also shows the reference and its band, and has a second lane for the difference.
void add_plot(Node parent, const trace::TraceHeader& header, const run::Overview& run,
              const std::vector<SignalId>& signals, const std::vector<run::CheckView>& checks,
              const std::vector<run::Overlay>& overlays);

}  // namespace sils::report::html
