// This file decides when the firmware's code runs, and when it waits.
#include "vecu/runtime/firmware/processor.hpp"

#include <cmath>

#include "vecu/runtime/preemption/preempter.hpp"

namespace sils::runtime {
namespace {

constexpr std::size_t kMostTickFunctions = 64;

std::uint64_t cycles_in(TimeBase time, std::uint64_t clock_hz) {
  return std::max<std::uint64_t>(
      1, static_cast<std::uint64_t>(std::llround(time.seconds(1) * static_cast<double>(clock_hz))));
}

}  // namespace

Processor::Processor(const std::string& ecu_name, const EcuPlan& plan, EcuMemory& memory, TimeBase time,
                     Code& code)
    : ecu_name_(&ecu_name),
      plan_(&plan.firmware.value()),  // NOLINT(*-optional-access): the caller has checked it
      memory_(&memory),
      time_(time),
      code_(&code),
      clock_hz_(plan_->clock_hz.value_or(FirmwarePlan::kDefaultClockHz)),
      cycles_in_tick_(cycles_in(time, clock_hz_)),
      threads_(*plan_),
      interrupts_(plan),
      registers_(*plan_, memory),
      loops_(*plan_, memory) {
  tick_functions_.reserve(kMostTickFunctions);
  functions_after_tick_.reserve(kMostTickFunctions);
  for (const RegisterPlan& entry : plan_->registers) memory.registers().note_write(entry.range);
}

void Processor::power_up(Tick tick, bool runs_code) {
  runs_code_ = runs_code;
  tick_ = power_up_tick_ = tick;
  link_ = reinterpret_cast<sils_link*>(memory_->at(Location::Base::kLibrary, plan_->link));
  static const sils_host_calls calls = make_host_calls();
  *link_ = {.host = this, .calls = &calls};
  interrupts_.power_up();
  registers_.power_up();
  threads_.power_up(memory_->at(Location::Base::kLibrary, plan_->task_view));
  chosen_thread_.reset();
  tick_functions_.clear();
  functions_after_tick_.clear();
  is_hardware_ = has_finished_init_ = false;
  is_powering_up_ = true;
  start_up_.begin();
  wait_ = {};
  activation_ = &(threads_.current().activation = {fiber().top(), cycles_in_tick_, clock_hz_});
  if (preempter_) {
    preempter_->power_up();
    start_listening();
  }
  update_acting_range();
  stop_watching_loops();
  if (runs_code)
    memory_->call_each(plan_->power_up_functions, [this](void (*function)()) { run_as_hardware(function); });
  memory_->registers().expect_unnoted_writes();
  fiber().restart([](void* self) { static_cast<Processor*>(self)->run_thread(); }, this);
  resume();
  is_powering_up_ = false;
}

void Processor::power_down(bool is_reset) {
  constexpr unsigned kMostQuietResets = 2;
  was_reset_ = is_reset;
  if (is_reset && ++resets_ > kMostQuietResets) warnings_.add("the ECU has been reset more than twice");
  if (!is_reset && !is_starting_up() && seems_to_hang()) {
    describe_wait(at_power_down_);
    warnings_.add("the firmware seemed to hang before the power went off", at_power_down_.frames.front());
  }
  if (is_starting_up()) describe_wait(at_power_down_);
  threads_.power_down();
  disconnect();
  wait_ = {};
}

void Processor::disconnect() {
  if (link_ != nullptr) *std::exchange(link_, nullptr) = {};
}

void Processor::begin_tick(Tick tick) {
  if (tick != power_up_tick_) {
    link_->cycles = 0;
    start_up_.count_tick();
  }
  tick_ = tick;
  if (preempter_) start_listening();
}

bool Processor::run_tick() {
  for (void (*function)() : std::span(tick_functions_)) run_as_hardware(function);
  const bool runs_code = is_ready() || error_;
  if (runs_code) resume();
  interrupts_.end_tick();
  // A peripheral that is being reset does not finish its work.
  if (wait_.state != State::kResetting)
    std::ranges::for_each(functions_after_tick_, [this](auto* one) { run_as_hardware(one); });
  if (error_) std::rethrow_exception(error_);
  threads_.show(tick_);
  return runs_code;
}

bool Processor::is_ready() const {
  switch (wait_.state) {
    case State::kSleeping: return tick_ >= wait_.until || interrupts_.can_run_handler();
    case State::kWaitingForInterrupt: return interrupts_.can_wake();
    case State::kReturned: return interrupts_.can_run_handler();
    case State::kResetting: return false;
    default: return true;
  }
}

void Processor::resume() {
  if (!error_ && wait_.state != State::kResetting) fiber().resume();
  while (std::exchange(is_switching_, false)) {
    enter_chosen_thread();
    fiber().resume();
  }
  if (error_) std::rethrow_exception(error_);
}

/// An exception of the ECU's own is not caught, so that it ends the process with its stack intact.
void Processor::run_catching(const auto& code) {
  try {
    code();
  } catch (const ComponentError&) {
    error_ = std::current_exception();
  } catch (const SetupError&) {
    error_ = std::current_exception();
  }
  if (error_) halt(State::kRunning);
  finish_write();
}

void Processor::run_thread() {
  if (runs_code_ && memory_->constructors().size != 0) {
    memory_->call_each(memory_->constructors(), [this](void (*constructor)()) { run_catching(constructor); });
    run_catching([this] { code_->restore_parameters(); });
  }
  run_catching([this] { code_->run_init(); });
  has_finished_init_ = true;
  // Main needs the inputs of its first tick.
  if (is_powering_up_) fiber().suspend();
  if (plan_->main) run_catching([this] { code_->run_main(); });
  if (!plan_->main_loops.must_be_entered || !runs_code_) start_up_.end(tick_);
  note_first_wait();
  for (const Wait wait{State::kReturned, tick_};;) pause(wait);
}

void Processor::pause(const Wait& wait) {
  wait_ = wait;
  stop_watching_loops();
  fiber().suspend();
  wait_ = {};
  activation_->most_cycles = link_->cycles + cycles_in_tick_;
  activation_->outermost_laps = 0;
  run_handlers();
  threads_.note_run(tick_);
}

void Processor::halt(State state) {
  wait_ = {state, tick_};
  // A hardware function can run on the worker's own stack. It then goes on, but the thread does not.
  while (fiber().is_running()) fiber().suspend();
}

bool Processor::note_first_wait() {
  if (!interrupts_.is_holding() || (!plan_->main && !has_finished_init_)) return false;
  interrupts_.stop_holding();
  activation_->spare_cycles = 0;
  return run_handlers();
}

bool Processor::run_handlers() {
  if (!interrupts_.has_requests() || !can_wait()) return false;
  const std::uint64_t before = handlers_run_;
  interrupts_.dispatch([this](const InterruptRequest& request) { run_handler(request); });
  switch_if_chosen();
  return handlers_run_ != before;
}

void Processor::run_handler(const InterruptRequest& request) {
  if (preempter_) {
    preempter_->run_handler(request, interrupts_.get(request.irq, SILS_IRQ_PRIORITY),
                            [&] { call_handler(request); });
  } else {
    call_handler(request);
  }
  // An interrupt that a pre-emption moves still wakes the code at its own time, so a loop loses no lap.
  ++handlers_run_;
}

void Processor::call_handler(const InterruptRequest& request) {
  const Tick first_tick = tick_;
  const std::uint64_t first_cycle = link_->cycles;
  const auto* frame = static_cast<const std::byte*>(__builtin_frame_address(0));
  Activation own{frame, first_cycle + cycles_in_tick_, clock_hz_};
  Activation& interrupted = *std::exchange(activation_, &own);
  stop_watching_loops();
  run_catching([&] {
    if (request.source == InterruptRequest::Source::kPack) {
      interrupts_.default_handler(request.irq)();
    } else {
      code_->run_handler(request);
    }
  });
  stop_watching_loops();
  // The handler's work is not taken from the code that it interrupted.
  activation_ = &interrupted;
  interrupted.most_cycles =
      link_->cycles + (tick_ == first_tick
                           ? interrupted.most_cycles - std::min(first_cycle, interrupted.most_cycles)
                           : cycles_in_tick_);
}

void Processor::stop_watching_loops() {
  loops_.stop();
  update_watched_range();
}

void Processor::sleep_ns(std::int64_t nanoseconds) {
  if (nanoseconds <= 0 || !can_wait()) return;
  if (preempter_) preempter_->end_job_of_thread();
  Wait wait{State::kSleeping, tick_,
            tick_ + ((std::min(nanoseconds, kLongestTimeNs) + time_.step_ns - 1) / time_.step_ns)};
  // A loop that reads the same object between its sleeps may be waiting for it.
  const Activation::RepeatedSleep sleep{__builtin_frame_address(0), link_->last_volatile_read, tick_};
  if (!interrupts_.is_in_handler()) start_up_.note_wait(0, 0, tick_);
  Activation::RepeatedSleep& earlier = activation_->sleep;
  if (sleep.read != 0 && sleep.read == earlier.read && sleep.frame == earlier.frame) {
    wait.since = earlier.since;
    wait.reads = {sleep.read};
  } else {
    earlier = sleep;
  }
  note_first_wait();
  activation_->waits_in.reset();
  while (tick_ < wait.until) pause(wait);
  link_->last_volatile_read = 0;
}

void Processor::wait_for_interrupt() {
  if (!can_wait()) return;
  if (preempter_) preempter_->end_job_of_thread();
  const Wait wait{State::kWaitingForInterrupt, tick_};
  const std::uint64_t before = handlers_run_;
  note_first_wait();
  run_handlers();
  while (handlers_run_ == before && !interrupts_.can_wake()) {
    activation_->waits_in.reset();
    pause(wait);
  }
}

void Processor::set_interrupts_on(bool are_on) {
  interrupts_.set_on(are_on);
  run_handlers();
}

void Processor::reset() { halt(State::kResetting); }

void Processor::fail(const std::string& message) {
  if (!error_) error_ = std::make_exception_ptr(ComponentError(message));
  halt(State::kRunning);
}

void Processor::end_lap(const sils_lap_frame& lap, unsigned loop) {
  finish_write();
  if (!can_wait() || !fiber().holds(reinterpret_cast<std::uintptr_t>(&lap))) return;
  if (preempter_ && (loop & SILS_ENDLESS_LOOP) != 0) preempter_->end_job_of_thread();
  run_handlers();
  // A handler seldom waits, and a kernel's handler searches its tasks in a loop.
  constexpr unsigned kQuietLapsOfHandler = 64;
  if (interrupts_.is_in_handler() && !activation_->waits_in &&
      ++activation_->quiet_laps < kQuietLapsOfHandler)
    return;
  const LoopPlace place(lap, loop);
  count_lap(place);
  const bool was_comparing = loops_.is_comparing();
  const bool is_idle = loops_.repeats(lap, place, activation_->stack_end);
  if (loops_.is_comparing() != was_comparing) update_watched_range();
  if (!is_idle && !is_out_of_work(place)) return;
  if (activation_->waits_in != place) activation_->waits_since = tick_;
  activation_->waits_in = place;
  const Wait wait{is_idle ? State::kPolling : State::kWorking, activation_->waits_since, 0, loops_.reads()};
  if (is_starting_up() && !interrupts_.is_in_handler())
    start_up_.note_wait(polled_register(wait), loop, tick_);
  // A calculation at start-up takes time, but the handlers wait until it is over.
  const bool is_calculating = !is_idle && activation_->spare_cycles != 0;
  if (is_calculating || !note_first_wait()) pause(wait);
  loops_.start(lap, place, activation_->stack_end);
  update_watched_range();
}

void Processor::count_lap(const LoopPlace& place) {
  if ((place.number & SILS_ENDLESS_LOOP) != 0) activation_->is_trapped = !is_main_loop(place.number);
  if (activation_->waits_in && place.is_outside(*activation_->waits_in)) activation_->waits_in.reset();
  if (activation_->outermost_laps == 0 || place.is_outside(activation_->outermost)) {
    activation_->outermost = place;
    activation_->outermost_laps = 1;
  } else if (place == activation_->outermost) {
    activation_->outermost_laps = 2;
  }
}

bool Processor::is_out_of_work(const LoopPlace& place) {
  Activation& now = *activation_;
  if (link_->cycles < now.most_cycles) return false;
  const bool is_handler = interrupts_.is_in_handler();
  const bool is_calculating = !loops_.take_sign_of_polling() && (is_handler || is_starting_up());
  now.spare_cycles -= is_calculating ? std::min(now.spare_cycles, cycles_in_tick_) : now.spare_cycles;
  if (now.spare_cycles != 0) {
    now.most_cycles += cycles_in_tick_;
    return !is_handler && plan_->clock_hz;
  }
  // A short outer loop finishes its lap, so that the outputs do not show half of a calculation.
  const bool is_in_short_loop = now.outermost_laps > 1 && now.outermost.is_outside(place);
  return !is_in_short_loop || link_->cycles >= now.most_cycles + cycles_in_tick_;
}

void Processor::enter_loop(std::uint32_t loop) {
  if (!can_wait() || interrupts_.is_in_handler() || !has_finished_init_ || !is_main_loop(loop)) return;
  activation_->is_trapped = false;
  if (!plan_->main_loops.is_named || std::ranges::count(plan_->main_loops.numbers, loop) != 0)
    start_up_.end(tick_);
}

bool Processor::is_main_loop(std::uint32_t loop) const {
  const std::uint32_t number = loop / SILS_LOOP_STEP * SILS_LOOP_STEP;
  const bool is_in_task = !threads_.is_main_current() && !interrupts_.is_in_handler();
  return std::ranges::binary_search(plan_->main_loops.numbers, number) ||
         (is_in_task && std::ranges::binary_search(plan_->main_loops.task_loops, number));
}

std::uintptr_t Processor::polled_register(const Wait& wait) const {
  const auto* found = std::ranges::find_if(wait.reads, [this](std::uintptr_t address) {
    return memory_->is_register(address) && !memory_->is_flash(address) &&
           !registers_.has_read_function({address, 1});
  });
  return found != wait.reads.end() ? *found : 0;
}

}  // namespace sils::runtime
