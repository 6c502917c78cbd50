#include "harness/engine/worker/profiler.hpp"

#include <sys/time.h>

#include "bus/os/processor_time.hpp"

namespace sils::engine {
namespace {

using protocol::TimeProfile;

// NOLINTNEXTLINE(*-non-const-global-variables): a signal handler has no other way in
Profiler* active_profiler = nullptr;

/// The timers of processor time are too coarse, so this one follows the wall clock.
void set_profile_timer(std::uint32_t delay_us, std::uint32_t interval_us) {
  const itimerval timer{{0, static_cast<suseconds_t>(interval_us)}, {0, static_cast<suseconds_t>(delay_us)}};
  ::setitimer(ITIMER_REAL, &timer, nullptr);
}

}  // namespace

Profiler::Profiler(const Plan& plan, const Kernel& kernel, protocol::Report& report, std::uint32_t delay_us)
    : kernel_(&kernel), report_(&report) {
  std::size_t slot = 1;
  for (const ComponentPlan& component : plan.components)
    first_slots_.push_back(std::exchange(slot, slot + 1 + component.own.functions.size()));
  report.profile = {};
  active_profiler = this;
  struct sigaction action{};
  action.sa_handler = on_timer;
  action.sa_flags = SA_RESTART | SA_ONSTACK;
  ::sigaction(SIGALRM, &action, nullptr);
  set_profile_timer(delay_us, TimeProfile::kIntervalUs);
  start_ns_ = os::thread_processor_ns();
}

Profiler::~Profiler() {
  report_->profile.processor_ns = os::thread_processor_ns() - start_ns_;
  set_profile_timer(0, 0);
  active_profiler = nullptr;
}

void Profiler::on_timer(int /*signal*/) {
  if (active_profiler != nullptr) active_profiler->take_sample();
}

void Profiler::take_sample() {
  const bool waits_for_judge =
      report_->blocks_written - report_->blocks_taken >= protocol::RingShape::kBlocks;
  if (waits_for_judge) return;
  const std::optional<std::size_t> index = kernel_->stepping_component();
  const std::size_t slot = index ? first_slots_[*index] + kernel_->component(*index).running_function() : 0;
  ++report_->profile.samples.at(slot < TimeProfile::kSlots ? slot : 0);
}

}  // namespace sils::engine
