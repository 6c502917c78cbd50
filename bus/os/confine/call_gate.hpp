#pragma once

#include <chrono>

#include <sys/types.h>

#include "bus/os/descriptor.hpp"

namespace sils::os {

/// Allows or denies the system calls that `worker_call_filter` suspends. A process may signal only itself.
/// Only the worker's main thread may fork, and only when a test case is about to start. A paused
/// case may also fork to make a checkpoint.
class CallGate {
 public:
  /// Receives the seccomp listener from the socket. The gate is not open if no listener has arrived.
  CallGate(int socket, pid_t worker);

  [[nodiscard]] bool is_open() const { return gate_.is_open(); }
  /// The descriptor is readable while a system call waits for an answer.
  [[nodiscard]] int descriptor() const { return gate_.get(); }

  /// Allows the fork for the next case. Waits briefly, because the worker forks just after each reply.
  void let_worker_fork();
  /// While this is on, any process may fork.
  void let_case_fork(bool is_allowed) { lets_case_fork_ = is_allowed; }
  /// Answers one system call, if one arrives in time. Returns false when all filtered processes have ended.
  bool answer(std::chrono::milliseconds timeout = {});

 private:
  Descriptor gate_;
  pid_t worker_;
  int forks_left_ = 0;
  bool lets_case_fork_ = false;
  /// The number of forks that were allowed but have not happened yet.
  int forks_awaited_ = 0;
};

}  // namespace sils::os
