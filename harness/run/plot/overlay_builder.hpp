#pragma once

#include <functional>

#include "harness/run/plot/case_view.hpp"
#include "harness/run/plot/overlay.hpp"

namespace sils::run {

/// Makes the overlay of a `matches`, while the reference and the run stream past. It decides nothing: the
/// first departure is the one that the judge found. Reading the reference throws `InputError`.
class OverlayBuilder {
 public:
  /// The view must have a reference, and must outlive this object.
  OverlayBuilder(const CheckView& view, TimeBase time, std::size_t most_columns);

  [[nodiscard]] const Operand& signal() const { return view_->reference->subject.actual; }
  /// Adds the points before the tick `end`. `value_at` is asked for no tick before the previous `end`.
  void follow(Tick end, const std::function<double(Tick)>& value_at);
  Overlay finish() { return std::move(overlay_); }

 private:
  const CheckView* view_;
  TimeBase time_;
  Overlay overlay_;
  std::unique_ptr<PointReader> reader_;
  std::optional<Point> next_;
};

/// Makes the overlays of all references of a case from the trace of its run.
class OverlaySink final : public trace::TraceSink {
 public:
  /// The views must outlive this object.
  OverlaySink(const std::vector<CheckView>& views, TimeBase time, std::size_t most_columns);

  void add_marker(const Marker& /*marker*/) override {}
  void add_samples(const SampleBlock& samples) override;

  [[nodiscard]] bool empty() const { return builders_.empty(); }
  std::vector<Overlay> take_overlays_of(SignalId signal);

 private:
  std::vector<OverlayBuilder> builders_;
};

}  // namespace sils::run
