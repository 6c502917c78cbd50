// This file says where the firmware waits.
#include <unwind.h>

#include "vecu/runtime/firmware/processor.hpp"

namespace sils::runtime {
namespace {

constexpr double kLongHoldBackSeconds = 0.1;
constexpr double kLongStarvationSeconds = 1;

struct Backtrace {
  const EcuMemory* memory = nullptr;
  /// These are the places that are still free.
  std::span<std::uint64_t> frames;
};

_Unwind_Reason_Code add_frame(_Unwind_Context* frame, void* argument) {
  Backtrace& backtrace = *static_cast<Backtrace*>(argument);
  if (backtrace.frames.empty()) return _URC_END_OF_STACK;
  // A return address belongs to the instruction after the call, which may be on another line.
  if (const auto offset = backtrace.memory->offset_of(_Unwind_GetIP(frame) - 1)) {
    backtrace.frames.front() = *offset;
    backtrace.frames = backtrace.frames.subspan(1);
  }
  return _URC_NO_REASON;
}

}  // namespace

std::size_t Processor::report(std::span<ThreadReport> reports) {
  if (reports.empty() || !report_current(reports.front())) return 0;
  // A pack need not have shown the states in the middle of a tick, and a crash has its own place.
  if (wait_.state == State::kRunning) return 1;
  std::size_t count = 1;
  for (const auto& thread : threads_.all().subspan(1)) {
    if (link_ == nullptr || !thread->exists || thread.get() == &threads_.current() || count == reports.size())
      continue;
    constexpr std::array kStates = {State::kSuspended, State::kReady, State::kBlocked, State::kReady};
    ThreadReport& report =
        reports[count++] = {.since = thread->left_at.value_or(0), .state = kStates.at(thread->state)};
    report.has_power = 1;
    report.has_run = thread->left_at ? 1 : 0;
    report.seems_to_hang =
        (!thread->starts_anew && thread->activation.is_trapped) || is_starved(*thread) ? 1 : 0;
    describe_stack(*thread, report);
  }
  return count;
}

bool Processor::report_current(ThreadReport& report) {
  if (link_ != nullptr) {
    describe_wait(report);
  } else {
    report = at_power_down_;
  }
  report.has_power = link_ != nullptr ? 1 : 0;
  start_up_.add_to(report);
  const bool is_at_rest = link_ == nullptr || (!plan_->main && wait_.state == State::kReturned);
  return report.is_stuck_in_start_up != 0 || report.abandoned_register != 0 || !is_at_rest;
}

bool Processor::holds_interrupt_back() const {
  const Tick ticks = interrupts_.longest_hold_back();
  return ticks > 1 && (time_.seconds(ticks) >= kLongHoldBackSeconds || is_most_of_the_run(tick_ - ticks));
}

bool Processor::is_starved(const Thread& thread) const {
  const Tick since = std::max(thread.state_since, thread.left_at.value_or(0));
  const double seconds = time_.seconds(tick_ - since);
  return thread.state == SILS_THREAD_READY &&
         (seconds >= kLongStarvationSeconds ||
          (seconds >= kLongHoldBackSeconds && is_most_of_the_run(since)));
}

bool Processor::seems_to_hang() const {
  const bool is_in_handler = interrupts_.is_in_handler();
  const bool knows_main_loop = !plan_->main_loops.is_named;
  if (activation_->is_trapped && (is_in_handler || knows_main_loop)) return true;
  if (holds_interrupt_back()) return true;
  if (!is_most_of_the_run(wait_.since) || !activation_->waits_in ||
      (wait_.state != State::kPolling && wait_.state != State::kWorking))
    return false;
  return is_in_handler ||
         (knows_main_loop && !is_main_loop(activation_->waits_in->number) && polled_register(wait_) != 0);
}

void Processor::describe_wait(ThreadReport& report) {
  report = {.since = wait_.since, .until = wait_.until, .state = wait_.state};
  report.has_interrupts_off = interrupts_.are_on() ? 0 : 1;
  report.is_in_handler = interrupts_.is_in_handler() ? 1 : 0;
  report.holds_interrupt_back = holds_interrupt_back() ? 1 : 0;
  report.is_in_init = has_finished_init_ ? 0 : 1;
  report.seems_to_hang = seems_to_hang() ? 1 : 0;
  auto* read = report.reads.begin();
  for (const std::uintptr_t address : wait_.reads) {
    if (const auto offset = memory_->offset_of(address)) {
      *read++ = *offset | ThreadReport::kInLibrary;
    } else if (memory_->is_register(address)) {
      *read++ = address;
    }
  }
  describe_stack(threads_.current(), report);
}

void Processor::describe_stack(Thread& thread, ThreadReport& report) const {
  report.is_task = &thread != threads_.all().front().get() ? 1 : 0;
  thread.name.copy(report.name.data(), report.name.size());
  if (thread.fiber.is_running() || (thread.starts_anew && &thread != &threads_.current())) return;
  Backtrace backtrace{memory_, report.frames};
  thread.fiber.visit([](void* argument) { _Unwind_Backtrace(add_frame, argument); }, &backtrace);
}

}  // namespace sils::runtime
