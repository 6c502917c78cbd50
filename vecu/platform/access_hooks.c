/* With -fsanitize=thread, the compiler calls these functions before each access to memory. */
#include <stddef.h>

#include "own_link.h"

#pragma GCC visibility push(hidden)

static int is_watched(const volatile void* address) {
  return (uintptr_t)address - own_link()->first_watched < own_link()->watched_size;
}

static void before_read(const volatile void* address, size_t size, int is_volatile) {
  if (is_volatile) own_link()->last_volatile_read = (uintptr_t)address;
  if (is_watched(address)) own_link()->calls->read(own_link()->host, (uintptr_t)address, size, is_volatile);
}

static void before_write(const volatile void* address, size_t size) {
  if (is_watched(address)) own_link()->calls->write(own_link()->host, (uintptr_t)address, size);
}

#define ACCESS_HOOKS(kind, size, is_volatile)                                                \
  void __tsan_##kind##read##size(void* address) { before_read(address, size, is_volatile); } \
  void __tsan_##kind##write##size(void* address) { before_write(address, size); }
#define HOOKS_OF_SIZE(size)         \
  ACCESS_HOOKS(, size, 0)           \
  ACCESS_HOOKS(unaligned_, size, 0) \
  ACCESS_HOOKS(volatile_, size, 1)  \
  ACCESS_HOOKS(unaligned_volatile_, size, 1)

HOOKS_OF_SIZE(1)
HOOKS_OF_SIZE(2)
HOOKS_OF_SIZE(4)
HOOKS_OF_SIZE(8)
HOOKS_OF_SIZE(16)

void __tsan_init(void) {}
void __tsan_read_range(void* address, size_t size) { before_read(address, size, 0); }
void __tsan_write_range(void* address, size_t size) { before_write(address, size); }
void __tsan_vptr_read(void* address) { before_read(address, sizeof address, 0); }
void __tsan_vptr_update(void* address) { before_write(address, sizeof address); }

/* GCC calls the C library directly, so the linker wraps these three functions. */
void* __real_memcpy(void* to, const void* from, size_t size) __attribute__((visibility("default")));
void* __real_memmove(void* to, const void* from, size_t size) __attribute__((visibility("default")));
void* __real_memset(void* to, int byte, size_t size) __attribute__((visibility("default")));

#define COPY_HOOK(prefix, name)                                 \
  void* prefix##name(void* to, const void* from, size_t size) { \
    before_read(from, size, 0);                                 \
    before_write(to, size);                                     \
    return __real_##name(to, from, size);                       \
  }
#define BLOCK_HOOKS(prefix)                               \
  COPY_HOOK(prefix, memcpy)                               \
  COPY_HOOK(prefix, memmove)                              \
  void* prefix##memset(void* to, int byte, size_t size) { \
    before_write(to, size);                               \
    return __real_memset(to, byte, size);                 \
  }

BLOCK_HOOKS(__wrap_)
BLOCK_HOOKS(__tsan_)

/* These hooks do the atomic operation themselves. Nothing can come between their read and their write. */
#define ATOMIC_UPDATE(bits, name, result)                                                             \
  uint##bits##_t __tsan_atomic##bits##_##name(volatile uint##bits##_t* place, uint##bits##_t value) { \
    const uint##bits##_t old = __tsan_atomic##bits##_load(place);                                     \
    __tsan_atomic##bits##_store(place, (uint##bits##_t)(result));                                     \
    return old;                                                                                       \
  }
#define ATOMIC_COMPARE(bits, name)                                                           \
  int __tsan_atomic##bits##_##name(volatile uint##bits##_t* place, uint##bits##_t* expected, \
                                   uint##bits##_t value) {                                   \
    const uint##bits##_t wanted = *expected;                                                 \
    *expected = __tsan_atomic##bits##_compare_exchange_val(place, wanted, value);            \
    return *expected == wanted;                                                              \
  }
#define ATOMIC_HOOKS(bits)                                                                                   \
  uint##bits##_t __tsan_atomic##bits##_load(const volatile uint##bits##_t* place) {                          \
    before_read(place, sizeof *place, 1);                                                                    \
    return *place;                                                                                           \
  }                                                                                                          \
  void __tsan_atomic##bits##_store(volatile uint##bits##_t* place, uint##bits##_t value) {                   \
    before_write(place, sizeof value);                                                                       \
    *place = value;                                                                                          \
  }                                                                                                          \
  uint##bits##_t __tsan_atomic##bits##_compare_exchange_val(volatile uint##bits##_t* place,                  \
                                                            uint##bits##_t expected, uint##bits##_t value) { \
    const uint##bits##_t old = __tsan_atomic##bits##_load(place);                                            \
    if (old == expected) __tsan_atomic##bits##_store(place, value);                                          \
    return old;                                                                                              \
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
