#pragma once

#include "harness/run/plot/case_view.hpp"
#include "harness/run/plot/outline.hpp"
#include "harness/run/plot/overlay.hpp"

namespace sils::run {

/// A report plots at most this many signals together.
inline constexpr std::size_t kMostLanes = 16;

/// Contains what a finished plot shows of one signal.
struct Lane {
  Signal signal;
  Outline outline;
  std::vector<Overlay> overlays;
  /// These checks read the signal.
  std::vector<CheckView> checks;
  /// These are the first departures from the references.
  std::vector<Tick> departures;
};

}  // namespace sils::run
