#include "vecu/runtime/firmware/fiber.hpp"

#include <utility>

#include <sys/mman.h>

#include "bus/base/setup_error.hpp"

// Boost.Context has no 32-bit package beside the 64-bit one, and swapcontext makes a system call.
extern "C" {
/// Pushes the registers that a call must keep, and pops those of the other stack.
[[gnu::visibility("hidden")]] void sils_switch_stack(void** from, void* to);
/// Calls the function in the first popped register with the value in the second. A backtrace ends here.
[[gnu::visibility("hidden")]] void sils_enter_fiber();
}

asm(R"(.pushsection .text
.globl sils_switch_stack, sils_enter_fiber
.hidden sils_switch_stack, sils_enter_fiber
sils_switch_stack:
)"
#ifdef __x86_64__
    R"(
  push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15
  mov %rsp, (%rdi)
  mov %rsi, %rsp
  pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp
  ret
sils_enter_fiber:
  .cfi_startproc
  .cfi_undefined rip
  mov %r14, %rdi
  call *%r15
)"
#else
    R"(
  mov 4(%esp), %eax
  mov 8(%esp), %edx
  push %ebp; push %ebx; push %esi; push %edi
  mov %esp, (%eax)
  mov %edx, %esp
  pop %edi; pop %esi; pop %ebx; pop %ebp
  ret
sils_enter_fiber:
  .cfi_startproc
  .cfi_undefined eip
  sub $12, %esp
  push %esi
  call *%edi
)"
#endif
    R"(
  ud2
  .cfi_endproc
.popsection)");

namespace sils::runtime {

Fiber::Fiber(std::size_t bytes)
    : bytes_(bytes),
      memory_(static_cast<std::byte*>(::mmap(
          nullptr, bytes_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0))) {
  if (memory_ == MAP_FAILED ||
      ::mprotect(memory_ + kGuardBytes, bytes_ - kGuardBytes, PROT_READ | PROT_WRITE) != 0)
    throw SetupError("there is no memory for the firmware's stack");
}

Fiber::~Fiber() { ::munmap(memory_, bytes_); }

void Fiber::restart(Function body, void* argument) {
  constexpr std::ptrdiff_t kKeptRegisters = sizeof(void*) == 8 ? 6 : 4;
  auto* words = reinterpret_cast<void**>(memory_ + bytes_) - kKeptRegisters - 1;
  for (std::ptrdiff_t index = 0; index < kKeptRegisters; ++index) words[index] = nullptr;
  words[0] = reinterpret_cast<void*>(body);
  words[1] = argument;
  words[kKeptRegisters] = reinterpret_cast<void*>(sils_enter_fiber);
  own_stack_pointer_ = static_cast<void*>(words);
  has_begun_ = false;
}

void Fiber::resume() {
  has_begun_ = is_running_ = true;
  sils_switch_stack(&host_stack_pointer_, own_stack_pointer_);
  is_running_ = false;
}

void Fiber::suspend() {
  for (;;) {
    sils_switch_stack(&own_stack_pointer_, host_stack_pointer_);
    if (errand_ == nullptr) return;
    std::exchange(errand_, nullptr)(errand_argument_);
  }
}

void Fiber::visit(Function errand, void* argument) {
  if (!has_begun_) return;
  errand_ = errand;
  errand_argument_ = argument;
  resume();
}

}  // namespace sils::runtime
