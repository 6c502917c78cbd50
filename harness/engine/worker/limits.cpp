#include "harness/engine/worker/limits.hpp"

#include <csignal>
#include <cstdlib>

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/time.h>

#include "bus/os/confine/restrictions.hpp"

namespace sils::engine {
namespace {

constexpr rlim_t kMemoryBytes = rlim_t{2} << 30U;
constexpr rlim_t kFileBytes = rlim_t{256} << 20U;
constexpr rlim_t kOpenFiles = OpenFiles().size();

void check_resident_size(int /*signal*/) {
  rusage usage{};
  ::getrusage(RUSAGE_SELF, &usage);
  if (static_cast<rlim_t>(usage.ru_maxrss) <= kMemoryBytes / 1024) return;
  os::write_all(STDERR_FILENO, "out of memory: the case took more than 2 GiB\n");
  std::abort();
}

}  // namespace

OpenFiles find_open_files() {
  OpenFiles open;
  for (std::size_t descriptor = 0; descriptor < open.size(); ++descriptor)
    open[descriptor] = ::fcntl(static_cast<int>(descriptor), F_GETFD) >= 0;
  return open;
}

bool is_sanitized() { return ::dlsym(RTLD_DEFAULT, "__asan_init") != nullptr; }

bool limit_resources() {
  // A write beyond the limit then fails, instead of ending the case.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  return os::limit_resource(RLIMIT_CORE, 0) && os::limit_resource(RLIMIT_STACK, kStackBytes) &&
         os::limit_resource(RLIMIT_FSIZE, kFileBytes) && os::limit_resource(RLIMIT_NOFILE, kOpenFiles) &&
         (is_sanitized() || os::limit_resource(RLIMIT_DATA, kMemoryBytes));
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

}  // namespace sils::engine
