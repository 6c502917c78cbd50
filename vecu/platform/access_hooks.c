/* With -fsanitize=thread, the compiler calls these functions before each access to memory. */
#include <stddef.h>

#include "own_link.h"

#pragma GCC visibility push(hidden)

static int is_watched(const volatile void* address) {
  return (uintptr_t)address - own_link()->first_watched < own_link()->watched_size;
}

/* These functions become part of the hook, so the return address is in the firmware's own code. */
#define PART_OF_HOOK static inline __attribute__((always_inline)) void

PART_OF_HOOK before_read(const volatile void* address, size_t size, unsigned kind) {
  if (kind != 0) own_link()->last_volatile_read = (uintptr_t)address;
  if (is_watched(address))
    own_link()->calls->read(own_link()->host, (uintptr_t)address, size, kind, __builtin_return_address(0));
}

PART_OF_HOOK before_write(const volatile void* address, size_t size, unsigned kind) {
  if (is_watched(address))
    own_link()->calls->write(own_link()->host, (uintptr_t)address, size, kind, __builtin_return_address(0));
}

static void before_atomic_update(const volatile void* address, size_t size) {
  if (is_watched(address))
    own_link()->calls->write(own_link()->host, (uintptr_t)address, size, SILS_ATOMIC, NULL);
}

#define ACCESS_HOOKS(kind, size, read_kind)                                                \
  void __tsan_##kind##read##size(void* address) { before_read(address, size, read_kind); } \
  void __tsan_##kind##write##size(void* address) { before_write(address, size, 0); }
#define HOOKS_OF_SIZE(size)                    \
  ACCESS_HOOKS(, size, 0)                      \
  ACCESS_HOOKS(unaligned_, size, 0)            \
  ACCESS_HOOKS(volatile_, size, SILS_VOLATILE) \
  ACCESS_HOOKS(unaligned_volatile_, size, SILS_VOLATILE)

HOOKS_OF_SIZE(1)
HOOKS_OF_SIZE(2)
HOOKS_OF_SIZE(4)
HOOKS_OF_SIZE(8)
HOOKS_OF_SIZE(16)

void __tsan_init(void) {}
void __tsan_read_range(void* address, size_t size) { before_read(address, size, 0); }
void __tsan_write_range(void* address, size_t size) { before_write(address, size, 0); }
void __tsan_vptr_read(void* address) { before_read(address, sizeof address, 0); }
void __tsan_vptr_update(void* address) { before_write(address, sizeof address, 0); }

/* GCC calls the C library directly, so the linker wraps these three functions. */
void* __real_memcpy(void* to, const void* from, size_t size) __attribute__((visibility("default")));
void* __real_memmove(void* to, const void* from, size_t size) __attribute__((visibility("default")));
void* __real_memset(void* to, int byte, size_t size) __attribute__((visibility("default")));

#define COPY_HOOK(prefix, name)                                 \
  void* prefix##name(void* to, const void* from, size_t size) { \
    before_read(from, size, 0);                                 \
    before_write(to, size, 0);                                  \
    return __real_##name(to, from, size);                       \
  }
#define BLOCK_HOOKS(prefix)                               \
  COPY_HOOK(prefix, memcpy)                               \
  COPY_HOOK(prefix, memmove)                              \
  void* prefix##memset(void* to, int byte, size_t size) { \
    before_write(to, size, 0);                            \
    return __real_memset(to, byte, size);                 \
  }

BLOCK_HOOKS(__wrap_)
BLOCK_HOOKS(__tsan_)

/* These hooks do the atomic operation themselves. Nothing can come between their read and their write. */
#define ATOMIC_UPDATE(bits, name, result)                                                             \
  uint##bits##_t __tsan_atomic##bits##_##name(volatile uint##bits##_t* place, uint##bits##_t value) { \
    before_read(place, sizeof value, SILS_VOLATILE | SILS_ATOMIC);                                    \
    const uint##bits##_t old = *place;                                                                \
    before_atomic_update(place, sizeof value);                                                        \
    *place = (uint##bits##_t)(result);                                                                \
    return old;                                                                                       \
  }
#define ATOMIC_COMPARE(bits, name)                                                           \
  int __tsan_atomic##bits##_##name(volatile uint##bits##_t* place, uint##bits##_t* expected, \
                                   uint##bits##_t value) {                                   \
    const uint##bits##_t wanted = *expected;                                                 \
    before_read(place, sizeof value, SILS_VOLATILE | SILS_ATOMIC);                           \
    *expected = replace_if##bits(place, wanted, value);                                      \
    return *expected == wanted;                                                              \
  }
#define ATOMIC_HOOKS(bits)                                                                                   \
  static uint##bits##_t replace_if##bits(volatile uint##bits##_t* place, uint##bits##_t expected,            \
                                         uint##bits##_t value) {                                             \
    const uint##bits##_t old = *place;                                                                       \
    if (old != expected) return old;                                                                         \
    before_atomic_update(place, sizeof value);                                                               \
    *place = value;                                                                                          \
    return old;                                                                                              \
  }                                                                                                          \
  uint##bits##_t __tsan_atomic##bits##_load(const volatile uint##bits##_t* place) {                          \
    before_read(place, sizeof *place, SILS_VOLATILE | SILS_ATOMIC);                                          \
    return *place;                                                                                           \
  }                                                                                                          \
  void __tsan_atomic##bits##_store(volatile uint##bits##_t* place, uint##bits##_t value) {                   \
    before_write(place, sizeof value, SILS_ATOMIC);                                                          \
    *place = value;                                                                                          \
  }                                                                                                          \
  uint##bits##_t __tsan_atomic##bits##_compare_exchange_val(volatile uint##bits##_t* place,                  \
                                                            uint##bits##_t expected, uint##bits##_t value) { \
    before_read(place, sizeof value, SILS_VOLATILE | SILS_ATOMIC);                                           \
    return replace_if##bits(place, expected, value);                                                         \
  }                                                                                                          \
  ATOMIC_COMPARE(bits, compare_exchange_strong)                                                              \
  ATOMIC_COMPARE(bits, compare_exchange_weak)                                                                \
  ATOMIC_UPDATE(bits, exchange, value)                                                                       \
  ATOMIC_UPDATE(bits, fetch_add, old + value)                                                                \
  ATOMIC_UPDATE(bits, fetch_sub, old - value)                                                                \
  ATOMIC_UPDATE(bits, fetch_and, (old & value))                                                              \
  ATOMIC_UPDATE(bits, fetch_or, old | value)                                                                 \
  ATOMIC_UPDATE(bits, fetch_xor, old ^ value)                                                                \
  ATOMIC_UPDATE(bits, fetch_nand, ~(old & value))

ATOMIC_HOOKS(8)
ATOMIC_HOOKS(16)
ATOMIC_HOOKS(32)
ATOMIC_HOOKS(64)

void __tsan_atomic_thread_fence(void) {}
void __tsan_atomic_signal_fence(void) {}
