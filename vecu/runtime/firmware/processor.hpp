#pragma once

#include <exception>
#include <string>

#include "bus/signal/warning_log.hpp"
#include "vecu/runtime/firmware/acting_registers.hpp"
#include "vecu/runtime/firmware/interrupt_controller.hpp"
#include "vecu/runtime/firmware/loop_watch.hpp"
#include "vecu/runtime/firmware/start_up.hpp"
#include "vecu/runtime/firmware/thread_table.hpp"

namespace sils::runtime {

class Preempter;

/// Runs firmware in simulated time. Init and main share a stack, and each task of a scheduler has its own. As
/// on a microcontroller, a handler runs on top of the code that it interrupts.
class Processor {
 public:
  /// These functions run on the processor's stack, and may throw `ComponentError` or `SetupError`.
  class Code {
   public:
    /// A constructor may have overwritten the parameters and pointers that the target gives.
    virtual void restore_parameters() = 0;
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
  Processor(const std::string& ecu_name, const EcuPlan& plan, EcuMemory& memory, TimeBase time, Code& code);

  /// Runs init until it returns or waits. Without `runs_code`, no pack starts. Throws what the code throws.
  void power_up(Tick tick, bool runs_code);
  /// `is_reset` says that the power stays on.
  void power_down(bool is_reset);
  /// The code's hooks do nothing from now on.
  void disconnect();
  /// Call this first in each tick. Hardware functions can run after it.
  void begin_tick(Tick tick);
  /// Runs the handlers and the threads. Returns false if no code ran. Throws what the code throws.
  bool run_tick();
  /// The work of a hardware function takes no time.
  void run_as_hardware(const auto& code) {
    const bool was_hardware = std::exchange(is_hardware_, true);
    const std::uint64_t cycles = link_->cycles;
    code();
    link_->cycles = cycles;
    is_hardware_ = was_hardware;
  }

  [[nodiscard]] InterruptController& interrupts() { return interrupts_; }
  [[nodiscard]] bool resets_at(Tick tick) const {
    return wait_.state == State::kResetting && tick > wait_.since;
  }
  [[nodiscard]] bool is_starting_up() const { return !start_up_.is_over(); }
  [[nodiscard]] bool is_stuck_in_start_up() const { return start_up_.is_stuck(); }
  /// Works like `Component::report_threads`.
  std::size_t report(std::span<ThreadReport> reports);
  [[nodiscard]] WarningLog& warnings() { return warnings_; }

  /// Call this before the first power-up, with an encoded `PreemptionPlan`. `plan` is the processor's own.
  void plan_preemptions(std::string_view encoded, const EcuPlan& plan);
  /// Returns true while a pre-emption keeps the code in the middle of its work.
  [[nodiscard]] bool is_stalling() const;
  /// Throws `SetupError` if a case's pre-emption has not happened.
  void check_preemptions() const;
  /// Works like `AccessLog::write`. Returns 0 without a `PreemptionPlan`.
  [[nodiscard]] std::size_t read_access_log(std::span<char> buffer) const;

  // The code calls the following functions, through its stubs and through sils/firmware.h.

  /// Lets the last write to a register take effect, and an interrupt arrive after the last access.
  void finish_write() {
    if (is_listening_) close_access();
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

  struct DeletePreempter {
    void operator()(Preempter* preempter) const;
  };

  static sils_host_calls make_host_calls();

  [[noreturn]] void run_thread();
  void resume();
  [[nodiscard]] Fiber& fiber() const { return threads_.current().fiber; }
  [[nodiscard]] bool can_wait() const { return fiber().is_running() && !is_hardware_; }
  [[nodiscard]] bool is_ready() const;
  /// Gives up the rest of the tick, and then runs the handlers that are due.
  void pause(const Wait& wait);
  /// Ends the start-up's right to run before the handlers. Returns true if a handler ran.
  bool note_first_wait();
  bool run_handlers();
  void run_handler(const InterruptRequest& request);
  void call_handler(const InterruptRequest& request);
  void run_catching(const auto& code);
  void halt(State state);
  void stop_watching_loops();

  int create_thread(std::string_view name, void (*function)(void*), void* argument);
  void answer_about_thread(sils_request request, std::int64_t number, int state);
  void switch_if_chosen();
  void enter_chosen_thread();
  void go_on_after_switch();
  [[noreturn]] void run_task();

  void end_lap(const sils_lap_frame& lap, unsigned loop);
  void count_lap(const LoopPlace& place);
  bool is_out_of_work(const LoopPlace& place);
  void enter_loop(std::uint32_t loop);
  [[nodiscard]] bool is_main_loop(std::uint32_t loop) const;
  /// Returns 0 if the wait reads no register, or only registers that compute their value.
  [[nodiscard]] std::uintptr_t polled_register(const Wait& wait) const;
  [[nodiscard]] bool is_most_of_the_run(Tick since) const { return since - power_up_tick_ < tick_ - since; }
  [[nodiscard]] bool holds_interrupt_back() const;
  [[nodiscard]] bool is_starved(const Thread& thread) const;
  [[nodiscard]] bool seems_to_hang() const;

  void start_listening();
  /// This takes the place of the next two functions while the preempter listens.
  void listen(const RegisterRange& range, unsigned kind, const void* caller);
  void close_access();
  void before_read(const RegisterRange& access, bool is_volatile);
  void before_write(const RegisterRange& access);
  void finish_register_write();
  void update_acting_range();
  void update_watched_range() {
    const bool watches_all = is_listening_ || loops_.is_comparing() || registers_.has_unfinished_write();
    link_->first_watched = watches_all ? 0 : first_acting_;
    link_->watched_size = watches_all ? UINTPTR_MAX : acting_size_;
  }
  std::int64_t answer(sils_request request, std::int64_t first, int second, int third);
  /// Ends the run if there is no such interrupt.
  bool require_irq(std::int64_t irq);
  std::int64_t answer_about_irq(sils_request request, std::int64_t irq, int property, int value);
  [[nodiscard]] std::int64_t nanoseconds_since_power_up() const;
  void add_tick_function(std::vector<void (*)()>& list, std::byte* function);
  bool report_current(ThreadReport& report);
  void describe_wait(ThreadReport& report);
  void describe_stack(Thread& thread, ThreadReport& report) const;

  const std::string* ecu_name_;
  const FirmwarePlan* plan_;
  EcuMemory* memory_;
  TimeBase time_;
  Code* code_;
  std::uint64_t clock_hz_;
  std::uint64_t cycles_in_tick_;

  ThreadTable threads_;
  InterruptController interrupts_;
  ActingRegisters registers_;
  LoopWatch loops_;
  std::vector<void (*)()> tick_functions_;
  std::vector<void (*)()> functions_after_tick_;
  /// The link is null while the power is off.
  sils_link* link_ = nullptr;

  /// Each access to these addresses needs the worker.
  std::uintptr_t first_acting_ = 0;
  std::uintptr_t acting_size_ = 0;

  Tick tick_ = 0;
  Tick power_up_tick_ = 0;
  unsigned resets_ = 0;
  Wait wait_;
  /// This is that of the current thread, or of the innermost handler.
  Activation* activation_ = &threads_.current().activation;
  std::uint64_t handlers_run_ = 0;
  /// This thread gets the processor when no handler runs any more.
  std::optional<int> chosen_thread_;
  bool is_switching_ = false;
  bool was_reset_ = false;
  bool is_hardware_ = false;
  bool is_powering_up_ = false;
  bool has_finished_init_ = false;
  bool is_listening_ = false;
  std::exception_ptr error_;
  std::unique_ptr<Preempter, DeletePreempter> preempter_;

  bool runs_code_ = true;
  StartUp start_up_;
  WarningLog warnings_;
  ThreadReport at_power_down_;
};

}  // namespace sils::runtime
