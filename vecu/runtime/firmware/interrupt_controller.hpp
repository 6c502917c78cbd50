#pragma once

#include <array>
#include <optional>
#include <vector>

#include "bus/can/runtime/can_bus.hpp"
#include "vecu/platform/include/sils/firmware.h"
#include "vecu/runtime/ecu_plan.hpp"

namespace sils::runtime {

/// A handler that is due, and has not run yet.
struct InterruptRequest {
  /// The target lists the first three kinds of handler.
  enum class Source : std::uint8_t { kTask, kEvent, kReceiver, kVector, kPack, kNoHandler };

  Source source = Source::kTask;
  /// This is a position in the plan's list for that source.
  std::uint32_t index = 0;
  int irq = kNoIrq;
  int times = 1;
  /// Only a receiver uses these.
  Tick arrival = 0;
  can::CanFrame frame;
  /// In this many ticks, only a mask or another handler has kept the handler from running.
  Tick ticks_held_back = 0;
};

/// Decides which handler runs next. `sils/firmware.h` describes the rules.
class InterruptController {
 public:
  /// The plan must outlive this object.
  explicit InterruptController(const EcuPlan& plan);

  /// The handlers that the target lists are then held back.
  void power_up();
  void stop_holding() { holds_listed_handlers_ = false; }
  [[nodiscard]] bool is_holding() const { return holds_listed_handlers_; }

  /// A handler waits once. A receiver waits once for each message, and for all frames of one tick.
  void add(const InterruptRequest& request);

  [[nodiscard]] bool has_requests() const { return !requests_.empty(); }
  [[nodiscard]] bool can_run_handler() const { return next(mask_limit()) != requests_.end(); }
  /// Returns true if a handler could run if interrupts were on.
  [[nodiscard]] bool can_wake() const { return next(priority_limit_) != requests_.end(); }
  /// Calls `run` for each request that may run now. It may be entered again from `run`.
  void dispatch(const auto& run) {
    for (auto found = next(mask_limit()); found != requests_.end(); found = next(mask_limit())) {
      const InterruptRequest request = take(found);
      Line& line = line_of(request.irq);
      const int outer_irq = std::exchange(active_irq_, request.irq);
      const int outer_priority = std::exchange(active_priority_, line.priority);
      line.is_active = true;
      run(request);
      line.is_active = false;
      active_irq_ = outer_irq;
      active_priority_ = outer_priority;
    }
  }

  void set_on(bool are_on) { are_on_ = are_on; }
  [[nodiscard]] bool are_on() const { return are_on_; }
  [[nodiscard]] bool masks_any() const { return mask_limit() < kThreadPriority; }
  void set_priority_limit(int limit) { priority_limit_ = limit; }
  [[nodiscard]] int priority_limit() const { return priority_limit_; }
  [[nodiscard]] int active_irq() const { return std::min(active_irq_, SILS_LAST_IRQ); }
  [[nodiscard]] bool is_in_handler() const { return active_priority_ != kThreadPriority; }
  /// The number must be valid.
  [[nodiscard]] int get(int irq, int property) const;
  void set(int irq, int property, int value);
  void set_default_handler(int irq, void (*handler)());
  [[nodiscard]] auto default_handler(int irq) const -> void (*)() { return line_of(irq).default_handler; }
  /// Call this at the end of a tick. An interrupt that had to wait then runs only once.
  void end_tick();
  [[nodiscard]] Tick longest_hold_back() const;

 private:
  using Requests = std::vector<InterruptRequest>;
  static constexpr int kThreadPriority = SILS_LOWEST_PRIORITY + 1;

  struct Line {
    int priority = SILS_LOWEST_PRIORITY;
    int subpriority = 0;
    std::optional<std::uint32_t> vector;
    void (*default_handler)() = nullptr;
    bool is_enabled = true;
    bool is_active = false;
  };

  [[nodiscard]] int mask_limit() const { return are_on_ ? priority_limit_ : std::min(priority_limit_, 0); }
  [[nodiscard]] Requests::const_iterator next(int limit) const;
  [[nodiscard]] bool is_enabled(const InterruptRequest& request) const {
    const bool is_held = request.source == InterruptRequest::Source::kNoHandler ||
                         (holds_listed_handlers_ && request.source < InterruptRequest::Source::kVector);
    return !is_held && line_of(request.irq).is_enabled;
  }
  InterruptRequest take(Requests::const_iterator request);
  Line& line_of(int irq) { return lines_.at(static_cast<std::size_t>(irq - SILS_FIRST_IRQ)); }
  [[nodiscard]] const Line& line_of(int irq) const {
    return lines_.at(static_cast<std::size_t>(irq - SILS_FIRST_IRQ));
  }
  void raise(int irq, int times);

  const EcuPlan* plan_;
  std::array<Line, kNoIrq - SILS_FIRST_IRQ + 1> lines_;
  /// The oldest request is the first.
  Requests requests_;
  bool are_on_ = true;
  bool holds_listed_handlers_ = true;
  int priority_limit_ = kThreadPriority;
  int active_priority_ = kThreadPriority;
  int active_irq_ = SILS_FIRST_IRQ;
};

}  // namespace sils::runtime
