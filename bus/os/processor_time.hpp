#pragma once

#include <cstdint>
#include <ctime>

namespace sils::os {

/// Returns the processor time that the calling thread has used.
inline std::int64_t thread_processor_ns() {
  timespec time{};
  ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return (std::int64_t{time.tv_sec} * 1'000'000'000) + time.tv_nsec;
}

}  // namespace sils::os
