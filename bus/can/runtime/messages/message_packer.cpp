#include "bus/can/runtime/messages/message_packer.hpp"

#include <algorithm>
#include <utility>

namespace sils::can {

MessagePacker::MessagePacker(const MessagePlan& plan) : plan_(&plan), signals_(plan.layouts.size()) {
  for (const std::uint32_t signal : plan.usable) {
    signals_[signal].bits = plan.layouts[signal].start_bits;
    is_multiplexed_ = is_multiplexed_ || plan.layouts[signal].multiplexor;
  }
  compose();
}

void MessagePacker::write(std::uint32_t signal, std::uint64_t bits, SendRule rule) {
  SignalState& state = signals_[signal];
  state.is_written = true;
  const bool has_changed = std::exchange(state.bits, bits) != bits;
  const bool is_pending = rule == SendRule::kAlways || (rule == SendRule::kIfChanged && has_changed);
  if (is_pending && !std::exchange(state.is_pending, true)) ++pending_count_;
  if (!is_multiplexed_) plan_->layouts[signal].field.write(payload_, bits);
}

void MessagePacker::take_over(const CanFrame& frame) {
  for (const std::uint32_t signal : plan_->usable) {
    if (!is_in_frame(plan_->layouts, signal, frame.data, frame.length)) continue;
    signals_[signal].bits = plan_->layouts[signal].field.read(frame.data);
    clear_pending(signal);
  }
  if (!is_multiplexed_)
    std::copy_n(frame.data.begin(), std::min(frame.length, plan_->length), payload_.begin());
}

void MessagePacker::mark_written_as_pending() {
  for (SignalState& state : signals_) {
    if (state.is_written && !std::exchange(state.is_pending, true)) ++pending_count_;
  }
}

bool MessagePacker::is_multiplexed_out(std::uint32_t signal) const {
  const SignalLayout& layout = plan_->layouts[signal];
  if (!layout.multiplexor) return false;
  const SignalState& multiplexor = signals_[*layout.multiplexor];
  return (multiplexor.is_written && !layout.is_on_page(multiplexor.bits)) ||
         is_multiplexed_out(*layout.multiplexor);
}

bool MessagePacker::is_active() const {
  return std::ranges::any_of(plan_->usable, [this](std::uint32_t signal) {
    return plan_->sending.signals[signal].inactive_bits.value_or(signals_[signal].bits) !=
           signals_[signal].bits;
  });
}

const Payload& MessagePacker::pack(bool is_periodic) {
  if (is_multiplexed_) {
    select_next_page(is_periodic);
    compose();
  }
  for (std::size_t index = 0; index < plan_->usable.size() && has_pending(); ++index) {
    if (!is_multiplexed_ || is_selected(plan_->usable[index])) clear_pending(plan_->usable[index]);
  }
  return payload_;
}

bool MessagePacker::is_selected(std::uint32_t signal) const {
  const SignalLayout& layout = plan_->layouts[signal];
  return !layout.multiplexor ||
         (layout.is_on_page(signals_[*layout.multiplexor].bits) && is_selected(*layout.multiplexor));
}

/// For a periodic frame, selects the page of a written signal that the last frame did not carry. For another
/// frame, selects the page of a pending signal.
void MessagePacker::select_next_page(bool is_periodic) {
  const std::size_t count = plan_->usable.size();
  for (std::size_t tried = 0; tried < count; ++tried) {
    const std::uint32_t signal = plan_->usable[search_position_];
    search_position_ = (search_position_ + 1) % count;
    const SignalState& state = signals_[signal];
    if (!plan_->layouts[signal].multiplexor) continue;
    if (is_periodic ? !state.is_written || is_selected(signal) : !state.is_pending) continue;
    select(signal);
    if (is_selected(signal)) return;
    // A written multiplexor blocks the signal. The multiplexor itself becomes pending when it changes.
    clear_pending(signal);
  }
}

void MessagePacker::select(std::uint32_t signal) {
  const SignalLayout& layout = plan_->layouts[signal];
  if (!layout.multiplexor) return;
  SignalState& multiplexor = signals_[*layout.multiplexor];
  if (!multiplexor.is_written && !layout.is_on_page(multiplexor.bits))
    multiplexor.bits = layout.pages.front().first;
  select(*layout.multiplexor);
}

/// Where signals overlap, a written value takes precedence over a start value.
void MessagePacker::compose() {
  payload_ = {};
  for (const bool written : {false, true}) {
    for (const std::uint32_t signal : plan_->usable) {
      if (signals_[signal].is_written != written || !is_selected(signal)) continue;
      plan_->layouts[signal].field.write(payload_, signals_[signal].bits);
    }
  }
}

void MessagePacker::clear_pending(std::uint32_t signal) {
  if (std::exchange(signals_[signal].is_pending, false)) --pending_count_;
}

}  // namespace sils::can
