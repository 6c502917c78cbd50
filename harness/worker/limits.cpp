#include "harness/worker/limits.hpp"

#include <algorithm>
#include <csignal>
#include <cstdlib>

#include <dlfcn.h>
#include <sys/resource.h>
#include <sys/time.h>

#include "bus/os/descriptor.hpp"

namespace sils {
namespace {

constexpr rlim_t kStackBytes = rlim_t{8} << 20U;
constexpr rlim_t kMemoryBytes = rlim_t{2} << 30U;

void set_limit(auto resource, rlim_t value) {
  rlimit limit{};
  ::getrlimit(resource, &limit);
  limit.rlim_cur = std::min(value, limit.rlim_max);
  ::setrlimit(resource, &limit);
}

void check_resident_size(int /*signal*/) {
  rusage usage{};
  ::getrusage(RUSAGE_SELF, &usage);
  if (static_cast<rlim_t>(usage.ru_maxrss) <= kMemoryBytes / 1024) return;
  os::write_all(STDERR_FILENO, "out of memory: the case took more than 2 GiB\n");
  std::abort();
}

}  // namespace

bool is_sanitized() { return ::dlsym(RTLD_DEFAULT, "__asan_init") != nullptr; }

void limit_resources() {
  set_limit(RLIMIT_CORE, 0);
  set_limit(RLIMIT_STACK, kStackBytes);
  if (!is_sanitized()) set_limit(RLIMIT_DATA, kMemoryBytes);
}

void watch_resident_size() {
  struct sigaction action{};
  action.sa_handler = check_resident_size;
  action.sa_flags = SA_RESTART;
  ::sigaction(SIGPROF, &action, nullptr);
  constexpr timeval kInterval{0, 50'000};
  constexpr itimerval kTimer{kInterval, kInterval};
  ::setitimer(ITIMER_PROF, &kTimer, nullptr);
}

}  // namespace sils
