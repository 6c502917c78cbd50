#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#include "bus/os/descriptor.hpp"

/// How a thread takes on restrictions, for good and for all that it starts. Nothing here allocates or needs a
/// library, so it serves the worker, and a child between fork and exec. Failures leave their reason in
/// `errno`.
namespace sils::os {

/// A seccomp program, one instruction to an element.
using CallFilter = std::vector<std::uint64_t>;

inline bool forgo_new_privileges() { return ::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0; }

/// `rules` is a Landlock rule set.
inline bool obey_file_rules(int rules) {
  return forgo_new_privileges() && ::syscall(SYS_landlock_restrict_self, rules, 0) == 0;
}

/// Negative on failure. With a gate, the descriptor on which the filter asks for decisions.
inline int obey_call_filter(const CallFilter& filter, bool has_gate) {
  static_assert(sizeof(sock_filter) == sizeof(CallFilter::value_type));
  // NOLINTNEXTLINE(*-const-cast): the kernel only reads it
  auto* instructions = reinterpret_cast<sock_filter*>(const_cast<std::uint64_t*>(filter.data()));
  const sock_fprog program{static_cast<unsigned short>(filter.size()), instructions};
  // Without the first flag, older kernels slow a filtered process down to guard it against its own code.
  const unsigned long flags =
      SECCOMP_FILTER_FLAG_SPEC_ALLOW | (has_gate ? SECCOMP_FILTER_FLAG_NEW_LISTENER : 0);
  if (!forgo_new_privileges()) return -1;
  return static_cast<int>(::syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program));
}

/// Lowers the hard limit too.
inline bool limit_resource(auto resource, rlim_t most) {
  rlimit limit{};
  if (::getrlimit(resource, &limit) != 0) return false;
  limit.rlim_cur = limit.rlim_max = std::min(most, limit.rlim_max);
  return ::setrlimit(resource, &limit) == 0;
}

}  // namespace sils::os
