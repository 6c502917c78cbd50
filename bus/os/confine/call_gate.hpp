#pragma once

#include <chrono>

#include <sys/types.h>

#include "bus/os/descriptor.hpp"

namespace sils::os {

/// Decides the calls that `worker_call_filter` holds back. A process may signal itself and no other. Only the
/// worker's main thread may fork, and only when a case is due.
class CallGate {
 public:
  /// Takes the gate's descriptor from a socket on which it is waiting. Not open if none came.
  CallGate(int socket, pid_t worker);

  [[nodiscard]] bool is_open() const { return gate_.is_open(); }
  /// Readable while a call waits.
  [[nodiscard]] int descriptor() const { return gate_.get(); }

  /// A case is due. Waits a moment for the worker to ask, which it does just after each reply.
  void let_worker_fork();
  /// Answers one call, if one comes in time. False once no process is left to make any.
  bool answer(std::chrono::milliseconds patience = {});

 private:
  Descriptor gate_;
  pid_t worker_;
  int forks_left_ = 0;
  /// Forks that are due, less those that were made.
  int forks_awaited_ = 0;
};

}  // namespace sils::os
