#pragma once

#include <span>

#include "bus/can/frame.hpp"
#include "vecu/platform/observer/event_log.h"
#include "vecu/runtime/memory/ecu_memory.hpp"

namespace sils::runtime {

/// Adds what the worker does to an ECU to the log in which the ECU's observed build records its own work.
class Observer {
 public:
  /// The plan must be that of an observed build. Both references must outlive this object.
  Observer(const EcuPlan& plan, const EcuMemory& memory, std::uint32_t component)
      : plan_(&plan), memory_(&memory), component_(component) {}

  /// Without this call, nothing is logged.
  void use_log(sils_event_log& log, Tick last_tick) {
    log_ = &log;
    last_tick_ = last_tick;
  }

  /// Call this before the ECU does anything in a tick.
  void begin_step(Tick tick);
  void note_power_up();
  void note_power_down() { add({.kind = SILS_EVENT_POWER_DOWN}); }
  /// The variables must have their values.
  void note_bindings(sils_event_kind kind, std::span<const EcuBinding> bindings);
  void note_samples(std::span<const ExposedVariable> variables);
  void note_call_count(SignalId signal) { add({.subject = signal, .kind = SILS_EVENT_OUTPUT}); }
  void note_trigger(const Condition& event);
  /// A step of the case has written there, before the ECU's next step.
  void note_set(const std::byte* address, const Location& location);
  /// The address may be null.
  void note_place(sils_event_kind kind, std::uint32_t subject, const std::byte* address,
                  const Location& location, std::uint32_t context = 0);
  /// Call this after a transfer that has nothing to do with a frame.
  void note_transfer(const Transfer& transfer, const std::byte* place);
  void note_frame(sils_event_kind kind, const can::CanFrame& frame);
  void note_payload(sils_event_kind kind, const can::CanFrame& frame, const void* bytes, std::size_t size);

 private:
  void add_with_addresses(sils_event_kind kind, std::uint64_t value);
  void add(const sils_event& event) {
    if (log_ != nullptr && log_->is_on != 0) log_->events[log_->count++ % SILS_MOST_EVENTS] = event;
  }

  const EcuPlan* plan_;
  const EcuMemory* memory_;
  std::uint32_t component_;
  sils_event_log* log_ = nullptr;
  Tick last_tick_ = 0;
};

/// A step event has this value if its tick is that of the next step event.
inline constexpr std::uint64_t kBeforeNextStep = ~std::uint64_t{0};

}  // namespace sils::runtime
