#include "harness/engine/worker/checkpoints.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/single_threaded.h>
#include <sys/wait.h>

namespace sils::engine {
namespace {

constexpr std::string_view kResume = "r";
constexpr std::string_view kRetire = "q";

}  // namespace

bool Checkpoints::execute(const protocol::Order::Checkpoints& order) {
  std::erase_if(pipes_, [&](const auto& entry) {
    if (std::ranges::count(order.kept, entry.first) != 0) return false;
    os::write_all(entry.second.write_end.get(), kRetire);
    return true;
  });
  while (::waitpid(-1, nullptr, WNOHANG) > 0) {
  }
  if (!order.resumes) return add(order.number);
  os::write_all(pipes_.at(order.number).write_end.get(), kResume);
  ::_exit(kRetiredStatus);
}

bool Checkpoints::can_copy() const {
  constexpr long kMostKibibytes = 128L << 10U;
  OpenFiles expected = own_files_;
  for (const auto& [number, pipe] : pipes_) {
    for (const os::Descriptor* end : {&pipe.read_end, &pipe.write_end})
      expected.set(static_cast<std::size_t>(end->get()));
  }
  rusage usage{};
  ::getrusage(RUSAGE_SELF, &usage);
  return __libc_single_threaded != 0 && !is_sanitized() && usage.ru_maxrss <= kMostKibibytes &&
         find_open_files() == expected;
}

bool Checkpoints::add(std::uint32_t number) {
  std::array<int, 2> ends{};
  if (!can_copy() || ::pipe2(ends.data(), O_CLOEXEC) != 0) return false;
  Pipe pipe{os::Descriptor(ends[0]), os::Descriptor(ends[1])};
  memory_->share_with_forks();
  const pid_t child = ::_Fork();
  memory_->withhold_from_forks();
  if (child == 0) {
    wait_on(std::move(pipe));
  } else if (child > 0) {
    pipes_.emplace(number, std::move(pipe));
  }
  return child >= 0;
}

void Checkpoints::wait_on(Pipe pipe) const {
  // The pipe is closed when all later processes of the case have ended.
  pipe.write_end = {};
  // The watchdog's signal goes to all processes, and only the running one may report.
  sigset_t watchdog{};
  ::sigemptyset(&watchdog);
  ::sigaddset(&watchdog, protocol::kWatchdogSignal);
  ::pthread_sigmask(SIG_BLOCK, &watchdog, nullptr);
  char command = 0;
  if (os::read_up_to(pipe.read_end.get(), &command, 1) != 1 || command != kResume.front())
    ::_exit(kRetiredStatus);
  // The worker adopts this process when the process that made it has ended.
  for (int waits = 0; ::getppid() != worker_; ++waits) {
    if (waits == 10'000) ::_exit(EXIT_FAILURE);
    ::usleep(100);
  }
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  ::pthread_sigmask(SIG_UNBLOCK, &watchdog, nullptr);
}

}  // namespace sils::engine
