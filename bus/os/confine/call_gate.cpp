#include "bus/os/confine/call_gate.hpp"

#include <algorithm>

#include <linux/seccomp.h>
#include <poll.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>

#include "bus/os/descriptor_passing.hpp"

namespace sils::os {
namespace {

bool is_fork(const seccomp_data& call) {
  return call.nr == seccomp_syscall_resolve_name_arch(call.arch, "clone");
}

/// The first argument of each signalling call is the process. Signal 0 only asks whether the calling
/// thread belongs to that process.
bool signals_itself(const seccomp_notif& request) {
  return ::syscall(SYS_tgkill, static_cast<pid_t>(request.data.args[0]), request.pid, 0) == 0;
}

}  // namespace

CallGate::CallGate(int socket, pid_t worker) : gate_(receive_descriptor(socket)), worker_(worker) {}

void CallGate::let_worker_fork() {
  // The kernel starts a fork again, and so asks again, if a signal arrives meanwhile.
  constexpr int kAttempts = 4;
  constexpr std::chrono::milliseconds kTimeout{5};
  forks_left_ = kAttempts;
  if (++forks_awaited_ > 0) answer(kTimeout);
  forks_awaited_ = std::clamp(forks_awaited_, 0, 1);
}

bool CallGate::answer(std::chrono::milliseconds timeout) {
  pollfd waiting{gate_.get(), POLLIN, 0};
  if (::poll(&waiting, 1, static_cast<int>(timeout.count())) <= 0) return true;
  if ((waiting.revents & POLLIN) == 0) return (waiting.revents & POLLHUP) == 0;
  seccomp_notif request{};
  // This and the answer fail only if the caller has been interrupted or has ended.
  if (::ioctl(gate_.get(), SECCOMP_IOCTL_NOTIF_RECV, &request) != 0) return true;
  bool is_allowed = false;
  if (!is_fork(request.data)) {
    is_allowed = signals_itself(request);
  } else if (static_cast<pid_t>(request.pid) == worker_ && forks_left_ > 0) {
    is_allowed = true;
    --forks_left_;
    --forks_awaited_;
  } else {
    is_allowed = lets_case_fork_;
  }
  // Letting it continue is safe, because the decision depends on registers, and not on memory that could
  // change.
  seccomp_notif_resp response{request.id, 0, is_allowed ? 0 : -EPERM,
                              is_allowed ? static_cast<__u32>(SECCOMP_USER_NOTIF_FLAG_CONTINUE) : 0};
  ::ioctl(gate_.get(), SECCOMP_IOCTL_NOTIF_SEND, &response);
  return true;
}

}  // namespace sils::os
