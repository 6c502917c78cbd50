#pragma once

#include "harness/engine/kernel/kernel.hpp"
#include "harness/engine/worker/protocol.hpp"

namespace sils::engine {

/// Fills in the report's profile while it exists. There must be only one at a time.
class Profiler {
 public:
  /// The kernel and the report must outlive the profiler.
  Profiler(const Plan& plan, const Kernel& kernel, protocol::Report& report, std::uint32_t delay_us);
  Profiler(const Profiler&) = delete;
  Profiler(Profiler&&) = delete;
  Profiler& operator=(const Profiler&) = delete;
  Profiler& operator=(Profiler&&) = delete;
  ~Profiler();

 private:
  static void on_timer(int signal);
  void take_sample();

  const Kernel* kernel_;
  protocol::Report* report_;
  std::vector<std::size_t> first_slots_;
  std::int64_t start_ns_ = 0;
};

}  // namespace sils::engine
