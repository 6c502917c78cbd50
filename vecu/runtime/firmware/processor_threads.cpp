// This file passes the processor from one thread to another.
#include "vecu/runtime/firmware/processor.hpp"
#include "vecu/runtime/preemption/preempter.hpp"

namespace sils::runtime {

int Processor::create_thread(std::string_view name, void (*function)(void*), void* argument) {
  finish_write();
  const std::optional<int> number = threads_.create(name, function, argument);
  if (!number) {
    fail(*ecu_name_ + ": the code has more than " + std::to_string(SILS_MOST_THREADS - 1) + " tasks");
  } else if (threads_.is_ambiguous(name)) {
    warnings_.add("the variable os does not show the task \"" + std::string(name) +
                  "\", because the kernel has cut its name, and the names of several tasks start so");
  }
  return number.value_or(SILS_MAIN_THREAD);
}

void Processor::answer_about_thread(sils_request request, std::int64_t number, int state) {
  Thread* thread = threads_.find(number);
  const auto refuse = [&](const char* cause) {
    fail(*ecu_name_ + ": thread " + std::to_string(number) + cause);
  };
  if (thread == nullptr) {
    refuse(" does not exist");
  } else if (request == SILS_THREAD_SHOW_STATE) {
    if (preempter_ && state == SILS_THREAD_WAITING && thread == &threads_.current())
      preempter_->end_job_of_thread();
    threads_.set_state(*thread, static_cast<sils_thread_state>(std::clamp<int>(state, 0, SILS_THREAD_IDLE)),
                       tick_);
  } else if (request == SILS_THREAD_SWITCH) {
    if (!can_wait()) refuse(" cannot get the processor from a hardware function");
    chosen_thread_ = static_cast<int>(number);
    switch_if_chosen();
  } else if (number == SILS_MAIN_THREAD) {
    refuse(" is main, which cannot be restarted or deleted");
  } else if (request == SILS_THREAD_RESTART) {
    thread->starts_anew = true;
  } else if (thread == &threads_.current() || number == chosen_thread_) {
    refuse(" cannot be deleted while it has the processor");
  } else {
    threads_.remove(*thread);
  }
}

void Processor::switch_if_chosen() {
  if (!chosen_thread_ || interrupts_.is_in_handler() || !can_wait()) return;
  if (chosen_thread_ == threads_.current_number() && !threads_.current().starts_anew) {
    chosen_thread_.reset();
    return;
  }
  is_switching_ = true;
  fiber().suspend();
  go_on_after_switch();
}

/// This runs on the worker's stack, so that a thread can be restarted while it has the processor.
void Processor::enter_chosen_thread() {
  constexpr std::uint64_t kCyclesOfSwitch = 40;
  const std::uint64_t most_cycles = activation_->most_cycles;
  const std::uint64_t spare_cycles = activation_->spare_cycles;
  threads_.make_current(std::exchange(chosen_thread_, std::nullopt).value_or(SILS_MAIN_THREAD), tick_);
  Thread& thread = threads_.current();
  if (preempter_) preempter_->enter_thread(threads_.current_number(), thread.name, thread.starts_anew);
  if (std::exchange(thread.starts_anew, false)) {
    thread.fiber.restart([](void* self) { static_cast<Processor*>(self)->run_task(); }, this);
    thread.activation = {thread.fiber.top()};
  }
  activation_ = &thread.activation;
  activation_->most_cycles = most_cycles;
  activation_->spare_cycles = spare_cycles;
  activation_->outermost_laps = 0;
  link_->cycles += kCyclesOfSwitch;
  stop_watching_loops();
}

/// Tasks can pass the processor to each other for ever, without any loop.
void Processor::go_on_after_switch() {
  if (link_->cycles < activation_->most_cycles + cycles_in_tick_) return;
  if (!note_first_wait()) pause({State::kWorking, tick_});
}

void Processor::run_task() {
  go_on_after_switch();
  const Thread& thread = threads_.current();
  thread.function(thread.argument);
  fail(*ecu_name_ + ": the function of the task \"" + thread.name + "\" has returned");
  __builtin_unreachable();
}

}  // namespace sils::runtime
