#include "harness/engine/worker/leftovers.hpp"

#include <array>
#include <cerrno>
#include <cstring>

#include <sys/mman.h>

#include "harness/engine/worker/limits.hpp"
#include "vecu/runtime/memory/memory_access.hpp"

namespace sils::engine {
namespace {

constexpr std::uintptr_t kPageBytes = 4096;

/// Leaves the next one or two pages, because the call itself needs them.
[[gnu::noinline]] void discard_far_stack() {
  const auto here = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  const std::uintptr_t end = here - (here % kPageBytes) - kPageBytes;
  ::madvise(runtime::pointer_to(end - kStackBytes), kStackBytes, MADV_DONTNEED);
}

[[gnu::noinline]] void clear_near_stack() {
  std::array<char, 3 * kPageBytes> near;  // NOLINT(*-member-init): the compiler would drop an initialiser
  ::explicit_bzero(near.data(), near.size());
}

}  // namespace

void clear_leftovers() {
  discard_far_stack();
  clear_near_stack();
#if defined(__x86_64__) || defined(__i386__)
  // MMX code can leave the registers of long double unusable.
  asm volatile("emms");
#endif
  errno = 0;
}

}  // namespace sils::engine
