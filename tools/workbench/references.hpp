#pragma once

#include "bus/base/json_output.hpp"
#include "harness/run/plot/case_view.hpp"
#include "harness/run/plot/overlay.hpp"
#include "harness/run/plot/recording.hpp"

namespace sils::workbench {

/// The references with which the open case compares its signals, as the page shows them.
class References {
 public:
  References() = default;
  /// Reads each reference once. Throws `InputError`.
  References(const std::vector<run::CheckView>& checks, const run::Recording& recording, TimeBase time);

  [[nodiscard]] Json columns_json(SignalId signal, Tick from, Tick to, Tick columns) const;
  /// Returns the texts "reference" and "difference" for the last point at or before the tick.
  [[nodiscard]] Json sample_json(SignalId signal, Tick tick) const;

 private:
  TimeBase time_;
  std::multimap<SignalId, run::Overlay> overlays_;
};

}  // namespace sils::workbench
