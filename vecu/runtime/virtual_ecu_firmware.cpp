// This file joins a `VirtualEcu` with the processor that runs its firmware.
#include "vecu/runtime/virtual_ecu.hpp"

namespace sils::runtime {

void VirtualEcu::step_firmware(Tick tick, const Value* inputs) {
  watch_events(inputs);
  const bool is_on = has_power(inputs);
  if (is_powered_ && (!is_on || processor_->resets_at(tick))) power_down(is_on);
  if (!is_on) {
    for_each_due_task(tick, [](const Task& /*task*/) {});
    return;
  }
  if (!is_powered_) power_up(tick);
  memory_->claim();
  // Main may set a pointer of a binding at any time in its start-up.
  const bool skips_null = bridge_.skips_calls() || processor_->is_starting_up();
  copy_in(inputs, skips_null);
  for (const Location* input : inputs_behind_pointers_) note_write(*input);
  processor_->begin_tick(tick);
  request_interrupts(tick);
  set_running_function(suspended_function_);
  if (processor_->run_tick()) last_event_ = tick;
  suspended_function_ = running_function();
  set_running_function(0);
  // The outputs must not show half of a calculation only because a pre-emption has made it slow.
  if (!processor_->is_stalling()) publish(processor_->is_starting_up());
}

void VirtualEcu::finish() {
  check_calibration();
  if (processor_) processor_->check_preemptions();
}

void VirtualEcu::note_write(const Location& location) {
  constexpr std::uint64_t kLargestNumber = 9;
  memory_->registers().note_write(
      {reinterpret_cast<std::uintptr_t>(memory_->address_of(location)), kLargestNumber});
}

void VirtualEcu::request_interrupts(Tick tick) {
  using Source = InterruptRequest::Source;
  InterruptController& controller = processor_->interrupts();
  for (std::uint32_t index = 0; index < plan_->receivers.size(); ++index) {
    const EcuReceiver& receiver = plan_->receivers[index];
    bridge_.frames().for_each_arrived(receiver, [&](const can::CanFrame& frame) {
      if (receiver.interrupt.is_hardware) {
        processor_->run_as_hardware([&] { bridge_.receive(receiver, frame); });
      } else if (is_enabled(receiver.interrupt)) {
        controller.add({Source::kReceiver, index, receiver.interrupt.irq, 1, tick, frame});
      }
    });
  }
  for (std::uint32_t index = 0; index < events_.size(); ++index) {
    const InterruptPlan& interrupt = events_[index].plan->interrupt;
    if (events_[index].has_risen && is_enabled(interrupt))
      controller.add({Source::kEvent, index, interrupt.irq});
  }
  if (tick != next_due_) return;
  for_each_due_task(tick, [&](const Task& task) {
    if (is_enabled(task.plan->interrupt))
      controller.add({Source::kTask, task.number - 1, task.plan->interrupt.irq});
  });
}

void VirtualEcu::run_main() {
  if (!plan_->firmware || !plan_->firmware->main) return;
  set_activity(Activity::kRunning);
  set_running_function(number_of_init() + 1);
  bridge_.call(*plan_->firmware->main);
  set_running_function(0);
}

void VirtualEcu::run_handler(const InterruptRequest& request) {
  const std::uint32_t interrupted = running_function();
  const std::uint32_t index = request.index;
  switch (request.source) {
    case InterruptRequest::Source::kTask:
      if (enter(index + 1, plan_->tasks[index].interrupt)) bridge_.call(plan_->tasks[index].call);
      break;
    case InterruptRequest::Source::kEvent:
      if (enter(tasks_.size() + index + 1, plan_->events[index].interrupt)) call_event(plan_->events[index]);
      break;
    case InterruptRequest::Source::kReceiver:
      if (enter(tasks_.size() + events_.size() + index + 1, plan_->receivers[index].interrupt))
        bridge_.receive(plan_->receivers[index], request.frame);
      break;
    case InterruptRequest::Source::kVector:
      if (plan_->firmware && enter(number_of_init() + 2 + index, {}))
        bridge_.call(plan_->firmware->vectors[index].call);
      break;
    case InterruptRequest::Source::kPack:
    case InterruptRequest::Source::kNoHandler: break;
  }
  set_running_function(interrupted);
}

}  // namespace sils::runtime
