/* sils adds calls of these functions to a firmware's sources. */
#include "own_link.h"

#pragma GCC visibility push(hidden)

struct sils_link sils_link __attribute__((section("sils_own_data")));

static void (*no_function)(void) __attribute__((used, section("sils_at_power_up")));

/* A chip never runs the destructors of global objects. */
int __wrap___cxa_atexit(void) { return 0; }

/* Each function starts with this call. */
void sils_work(unsigned cycles) { own_link()->cycles += cycles; }

void sils_enter_loop(unsigned loop) {
  if (own_link()->calls) own_link()->calls->requests[SILS_ENTER_LOOP](own_link()->host, loop, 0, 0);
}

__attribute__((used)) void sils_end_lap(unsigned cycles, unsigned loop, const struct sils_lap_frame* frame) {
  own_link()->cycles += cycles;
  if (own_link()->calls) own_link()->calls->lap(own_link()->host, frame, loop);
}

/* Each lap of a loop ends with sils_lap(cycles, loop). C cannot read the caller's registers. */
__asm__(
    ".pushsection .text\n"
    ".globl sils_lap\n"
    ".hidden sils_lap\n"
    ".type sils_lap, @function\n"
    "sils_lap: .cfi_startproc\n"
#ifdef __x86_64__
    ".irp word, %rbp, %rbx, %r12, %r13, %r14, %r15\n"
    "push \\word; .cfi_adjust_cfa_offset 8\n"
    ".endr\n"
    "mov %rsp, %rdx\n"
    "push %rdx; .cfi_adjust_cfa_offset 8\n"
    "call sils_end_lap\n"
    "add $56, %rsp; .cfi_adjust_cfa_offset -56\n"
#else
    ".irp word, %ebp, %ebx, %esi, %edi, %esp\n"
    "push \\word; .cfi_adjust_cfa_offset 4\n"
    ".endr\n"
    "push 28(%esp); .cfi_adjust_cfa_offset 4\n"
    "push 28(%esp); .cfi_adjust_cfa_offset 4\n"
    "call sils_end_lap\n"
    "add $28, %esp; .cfi_adjust_cfa_offset -28\n"
#endif
    "ret; .cfi_endproc\n"
    ".size sils_lap, . - sils_lap\n"
    ".popsection");
