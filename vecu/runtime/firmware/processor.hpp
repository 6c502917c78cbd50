#pragma once

#include <exception>
#include <string>

#include "vecu/runtime/firmware/acting_registers.hpp"
#include "vecu/runtime/firmware/fiber.hpp"
#include "vecu/runtime/firmware/interrupt_controller.hpp"
#include "vecu/runtime/firmware/loop_watch.hpp"
#include "vecu/runtime/firmware/start_up.hpp"

namespace sils::runtime {

/// Runs firmware in simulated time. Init, main and the handlers share one stack, as on a microcontroller: a
/// handler runs on top of the code that it interrupts.
class Processor {
 public:
  /// These functions run on the processor's stack, and may throw `ComponentError` or `SetupError`.
  class Code {
   public:
    virtual void run_init() = 0;
    virtual void run_main() = 0;
    virtual void run_handler(const InterruptRequest& request) = 0;

   protected:
    Code() = default;
    Code(const Code&) = default;
    Code(Code&&) = default;
    Code& operator=(const Code&) = default;
    Code& operator=(Code&&) = default;
    ~Code() = default;
  };

  /// The plan must be that of firmware. The arguments must outlive the processor.
  Processor(const std::string& ecu_name, const EcuPlan& plan, const EcuMemory& memory, TimeBase time,
            Code& code);

  /// Runs init until it returns or waits. Without `runs_code`, no pack starts. Throws what the code throws.
  void power_up(Tick tick, bool runs_code);
  void power_down();
  /// The code's hooks do nothing from now on.
  void disconnect();
  /// Runs the handlers and the thread. Returns false if no code ran. Throws what the code throws.
  bool run_tick(Tick tick);

  [[nodiscard]] InterruptController& interrupts() { return interrupts_; }
  [[nodiscard]] bool resets_at(Tick tick) const {
    return wait_.state == State::kResetting && tick > wait_.since;
  }
  [[nodiscard]] bool is_starting_up() const { return !start_up_.is_over(); }
  /// Returns false if there is nothing to say. It is safe in a signal handler.
  bool report(ThreadReport& report);

  // The code calls the following functions, through its stubs and through sils/firmware.h.

  /// Lets the last write to a register take effect.
  void finish_write() {
    if (registers_.has_unfinished_write()) finish_register_write();
  }
  void sleep_ns(std::int64_t nanoseconds);
  void wait_for_interrupt();
  void set_interrupts_on(bool are_on);
  void note_time_read() { loops_.note_time_read(); }
  void reset();
  void fail(const std::string& message);

 private:
  using State = ThreadReport::State;

  struct Wait {
    State state = State::kRunning;
    Tick since = 0;
    Tick until = 0;
    LoopWatch::Addresses reads{};
  };
  struct RepeatedSleep {
    const void* frame = nullptr;
    std::uintptr_t read = 0;
    Tick since = 0;
  };
  /// This belongs to the thread, or to one run of a handler.
  struct Activation {
    const std::byte* stack_end = nullptr;
    /// At this number of cycles, the work of the tick is used.
    std::uint64_t most_cycles = 0;
    /// A calculation that should not be cut may use this many more cycles.
    std::uint64_t spare_cycles = 0;
    /// The code has stayed in this loop since that tick.
    std::optional<LoopPlace> waits_in;
    Tick waits_since = 0;
    /// This is the outermost loop that has ended a lap in this tick, and its number of laps.
    LoopPlace outermost;
    unsigned outermost_laps = 0;
    RepeatedSleep sleep;
    /// The code is in an endless loop that is not the main loop.
    bool is_trapped = false;
  };

  static const sils_host_calls& host_calls();

  [[noreturn]] void run_thread();
  void resume();
  [[nodiscard]] bool can_wait() const { return fiber_.is_running() && !is_hardware_; }
  [[nodiscard]] bool is_ready() const;
  /// Gives up the rest of the tick, and then runs the handlers that are due.
  void pause(const Wait& wait);
  /// Ends the start-up's right to run before the handlers. Returns true if a handler ran.
  bool note_first_wait();
  bool run_handlers();
  void run_handler(const InterruptRequest& request);
  void run_catching(const auto& code);
  void halt(State state);
  void stop_watching_loops();

  void end_lap(const sils_lap_frame& lap, unsigned loop);
  void count_lap(const LoopPlace& place);
  bool is_out_of_work(const LoopPlace& place);
  void enter_loop(std::uint32_t loop);
  [[nodiscard]] bool is_main_loop(std::uint32_t loop) const;
  /// Returns 0 if the wait reads no register, or only registers that compute their value.
  [[nodiscard]] std::uintptr_t polled_register(const Wait& wait) const;
  [[nodiscard]] bool is_most_of_the_run(Tick since) const { return since - power_up_tick_ < tick_ - since; }
  [[nodiscard]] bool seems_to_hang() const;

  void before_read(const RegisterRange& access, bool is_volatile);
  void before_write(const RegisterRange& access);
  void finish_register_write();
  void run_as_hardware(const auto& code) {
    const bool was_hardware = std::exchange(is_hardware_, true);
    code();
    is_hardware_ = was_hardware;
  }
  void update_watched_range();
  std::int64_t answer(sils_request request, std::int64_t first, int second, int third);
  std::int64_t answer_about_irq(sils_request request, std::int64_t irq, int property, int value);
  [[nodiscard]] std::int64_t nanoseconds_since_power_up() const;
  void describe_wait(ThreadReport& report);

  const std::string* ecu_name_;
  const FirmwarePlan* plan_;
  const EcuMemory* memory_;
  TimeBase time_;
  Code* code_;
  std::uint64_t clock_hz_;
  std::uint64_t cycles_in_tick_;

  Fiber fiber_;
  InterruptController interrupts_;
  ActingRegisters registers_;
  LoopWatch loops_;
  std::vector<void (*)()> tick_functions_;
  /// The link is null while the power is off.
  sils_link* link_ = nullptr;

  Tick tick_ = 0;
  Tick power_up_tick_ = 0;
  /// Since this tick, a handler has waited without a break because interrupts were off.
  Tick masked_since_ = 0;
  Wait wait_;
  Activation activation_;
  std::uint64_t handlers_run_ = 0;
  bool is_hardware_ = false;
  bool is_powering_up_ = false;
  bool has_finished_init_ = false;
  std::exception_ptr error_;

  bool runs_code_ = true;
  StartUp start_up_;
  ThreadReport at_power_down_;
};

}  // namespace sils::runtime
