/* An observed build calls sils_observe before each load, after each store, and once in each basic block. */
#include <stddef.h>

#include "event_log.h"

#pragma GCC visibility push(hidden)

/* The worker sets this pointer at each power-up. */
struct sils_event_log* sils_event_log __attribute__((section("sils_own_data")));

/* The stack has this layout when sils_log_probe is called. */
struct probe {
  uintptr_t frame_pointer;
  uintptr_t di, si, dx, cx;
#ifdef __x86_64__
  uintptr_t other_registers[4];
#endif
  uintptr_t flags;
  uintptr_t return_address;
  /* The low byte is a `sils_probe_kind`, and the rest is a size. */
  uintptr_t how;
  uintptr_t instruction;
  uintptr_t ax;
};

typedef uint64_t __attribute__((aligned(1), may_alias)) bytes8;
typedef uint32_t __attribute__((aligned(1), may_alias)) bytes4;

static uint64_t value_at(const volatile unsigned char* place, size_t size) {
  if (size == 8) return *(const volatile bytes8*)place;
  if (size == 4) return *(const volatile bytes4*)place;
  uint64_t value = 0;
  while (size-- > 0) value = (value << 8U) | place[size];
  return value;
}

static struct sils_event* add_event(const struct probe* probe, unsigned kind, const void* address,
                                    size_t size, int is_later) {
  struct sils_event* event = &sils_event_log->events[sils_event_log->count++ % SILS_MOST_EVENTS];
  event->subject = (uint32_t)probe->instruction;
  event->context = (uint32_t)probe->frame_pointer;
  event->address = (uint32_t)(uintptr_t)address;
  event->kind = (uint8_t)kind;
  event->size = (uint8_t)size;
  event->offset = (uint8_t)is_later;
  event->bit_count = 0;
  event->value = 0;
  return event;
}

static size_t part_size(size_t size, size_t done) { return size - done < 8 ? size - done : 8; }

/* The event comes before the read, so the log shows an access that crashes. */
static void log_access(const struct probe* probe, unsigned kind, const unsigned char* place, size_t size) {
  for (size_t done = 0; done < size; done += 8) {
    struct sils_event* event = add_event(probe, kind, place + done, part_size(size, done), done != 0);
    event->value = value_at(place + done, part_size(size, done));
  }
}

static void log_copy(const struct probe* probe, const unsigned char* to, const unsigned char* from,
                     size_t size) {
  const size_t parts = (size + 7) / 8;
  for (size_t part = 0; part < parts; ++part) {
    /* As in memmove, a byte is read before it is overwritten. */
    const size_t done = 8 * (to > from ? parts - 1 - part : part);
    struct sils_event* load = add_event(probe, SILS_EVENT_LOAD, from + done, part_size(size, done), 1);
    load->value = value_at(from + done, part_size(size, done));
    add_event(probe, SILS_EVENT_STORE, to + done, part_size(size, done), 1)->value = load->value;
  }
}

static void log_fill(const struct probe* probe, const unsigned char* to, uintptr_t byte, size_t size) {
  for (size_t done = 0; done < size && done < 8 * (size_t)SILS_MOST_EVENTS; done += 8) {
    const size_t part = part_size(size, done);
    add_event(probe, SILS_EVENT_STORE, to + done, part, 1)->value =
        (byte & 0xFFU) * (0x0101010101010101U >> (8 * (8 - part)));
  }
}

/* The result depends on the bytes up to the first difference. */
static void log_comparison(const struct probe* probe, const unsigned char* left, const unsigned char* right,
                           size_t size) {
  for (size_t done = 0; done < size && (done == 0 || left[done - 1] == right[done - 1]); ++done) {
    add_event(probe, SILS_EVENT_LOAD, left + done, 1, 1)->value = left[done];
    add_event(probe, SILS_EVENT_LOAD, right + done, 1, 1)->value = right[done];
  }
}

static const unsigned char* pointer(uintptr_t word) {
  return (const unsigned char*)word; /* NOLINT(performance-no-int-to-ptr): the word is a saved register */
}

#ifdef __i386__
__attribute__((regparm(2)))
#endif
__attribute__((used)) void
sils_log_probe(const unsigned char* address, const struct probe* probe) {
  const unsigned kind = probe->how & 0xFFU;
  const size_t size = probe->how >> 8U;
  if (sils_event_log == NULL || !sils_event_log->is_on) return;
  if (kind == SILS_PROBE_LOAD || kind == SILS_PROBE_STORE) {
    log_access(probe, kind, address, size);
    return;
  }
  add_event(probe, SILS_EVENT_MARK, address, 0, 0)->value = probe->ax;
#ifdef __x86_64__
  const uintptr_t arguments[3] = {probe->di, probe->si, probe->dx};
#else
  const uintptr_t* arguments = (const uintptr_t*)address;
#endif
  if (kind == SILS_PROBE_COPY_CALL)
    log_copy(probe, pointer(arguments[0]), pointer(arguments[1]), arguments[2]);
  if (kind == SILS_PROBE_FILL_CALL) log_fill(probe, pointer(arguments[0]), arguments[1], arguments[2]);
  if (kind == SILS_PROBE_COMPARE_CALL)
    log_comparison(probe, pointer(arguments[0]), pointer(arguments[1]), arguments[2]);
  if (kind == SILS_PROBE_COPY_STRING)
    log_copy(probe, pointer(probe->di), pointer(probe->si), probe->cx * size);
  if (kind == SILS_PROBE_FILL_STRING) log_fill(probe, pointer(probe->di), probe->ax, probe->cx * size);
}

/* The address is in the register ax. The code goes on with all its other registers and its flags. */
__asm__(
    ".pushsection .text\n"
    ".globl sils_observe\n"
    ".hidden sils_observe\n"
    ".type sils_observe, @function\n"
    "sils_observe: .cfi_startproc\n"
#ifdef __x86_64__
    "pushfq; .cfi_adjust_cfa_offset 8\n"
    ".irp word, %r11, %r10, %r9, %r8, %rcx, %rdx, %rsi, %rdi, %rbp\n"
    "push \\word; .cfi_adjust_cfa_offset 8\n"
    ".endr\n"
    "mov %rax, %rdi\n"
    "mov %rsp, %rsi\n"
    "call sils_log_probe\n"
    ".irp word, %rbp, %rdi, %rsi, %rdx, %rcx, %r8, %r9, %r10, %r11\n"
    "pop \\word; .cfi_adjust_cfa_offset -8\n"
    ".endr\n"
    "popfq; .cfi_adjust_cfa_offset -8\n"
    "ret $16\n"
#else
    "pushfl; .cfi_adjust_cfa_offset 4\n"
    ".irp word, %ecx, %edx, %esi, %edi, %ebp\n"
    "push \\word; .cfi_adjust_cfa_offset 4\n"
    ".endr\n"
    "mov %esp, %edx\n"
    "call sils_log_probe\n"
    ".irp word, %ebp, %edi, %esi, %edx, %ecx\n"
    "pop \\word; .cfi_adjust_cfa_offset -4\n"
    ".endr\n"
    "popfl; .cfi_adjust_cfa_offset -4\n"
    "ret $8\n"
#endif
    ".cfi_endproc\n"
    ".size sils_observe, . - sils_observe\n"
    ".popsection");
