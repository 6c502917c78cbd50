#pragma once

#include <cstdint>
#include <ctime>

#include <sys/resource.h>

namespace sils::os {

/// Returns the processor time that the calling thread has used.
inline std::int64_t thread_processor_ns() {
  timespec time{};
  ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return (std::int64_t{time.tv_sec} * 1'000'000'000) + time.tv_nsec;
}

/// Returns the processor time of all the descendants that have ended and were waited for.
inline std::int64_t children_processor_ns() {
  rusage usage{};
  ::getrusage(RUSAGE_CHILDREN, &usage);
  return ((std::int64_t{usage.ru_utime.tv_sec} + usage.ru_stime.tv_sec) * 1'000'000'000) +
         ((std::int64_t{usage.ru_utime.tv_usec} + usage.ru_stime.tv_usec) * 1000);
}

}  // namespace sils::os
