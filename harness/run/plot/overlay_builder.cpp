#include "harness/run/plot/overlay_builder.hpp"

#include <cmath>

namespace sils::run {

OverlayBuilder::OverlayBuilder(const CheckView& view, TimeBase time, std::size_t most_columns)
    : view_(&view),
      time_(time),
      overlay_(view.reference->time_tolerance_ns / time.step_ns, most_columns),
      reader_(view.reference->reference()),
      next_(reader_->next()) {}

void OverlayBuilder::follow(Tick end, const std::function<double(Tick)>& value_at) {
  while (next_) {
    const Point point = *next_;
    const Tick tick = view_->from + verdict::nearest_tick(point, time_);
    if (tick >= end || tick > view_->to) return;
    next_ = reader_->next();
    const Number reference = round_literal(point.value, signal().type);
    const double allowed = view_->reference->tolerance_at(reference);
    // The value before a step change does not belong to the sample at that time.
    const bool is_before_step = next_ && next_->time_ns == point.time_ns;
    const double difference = is_before_step ? std::nan("") : static_cast<double>(value_at(tick) - reference);
    // With a time tolerance, another sample may match the point.
    const bool departs = overlay_.time_tolerance() == 0 && tick > view_->violation.value_or(kNever) &&
                         std::fabs(difference) > allowed;
    overlay_.add(
        {tick, static_cast<double>(reference), allowed, difference, departs || tick == view_->violation});
  }
}

OverlaySink::OverlaySink(const std::vector<CheckView>& views, TimeBase time, std::size_t most_columns) {
  for (const CheckView& view : views) {
    if (view.reference != nullptr) builders_.emplace_back(view, time, most_columns);
  }
}

void OverlaySink::add_samples(const SampleBlock& samples) {
  for (OverlayBuilder& builder : builders_) {
    const Operand& signal = builder.signal();
    builder.follow(samples.end(),
                   [&](Tick tick) { return to_double(samples.row(tick)[signal.signal], signal.type); });
  }
}

std::vector<Overlay> OverlaySink::take_overlays_of(SignalId signal) {
  std::vector<Overlay> overlays;
  for (OverlayBuilder& builder : builders_) {
    if (builder.signal().signal == signal) overlays.push_back(builder.finish());
  }
  return overlays;
}

}  // namespace sils::run
