/* The link joins the code that sils adds to a firmware with the worker. Both sides include this file. */
#ifndef SILS_LINK_H
#define SILS_LINK_H

#include <stdint.h>

/* A loop's number is a multiple of SILS_LOOP_STEP. Its laps add the count of the loops around it, and a flag.
 */
enum { SILS_LOOP_STEP = 256, SILS_ENDLESS_LOOP = 128, SILS_DEPTHS = 128 };

enum sils_request {
  SILS_ENTER_LOOP,
  SILS_AT_EACH_TICK,
  SILS_TIME_NS,
  SILS_CLOCK_HZ,
  SILS_SLEEP_NS,
  SILS_WAIT_FOR_INTERRUPT,
  SILS_RESET,
  SILS_FAIL,
  SILS_SET_INTERRUPTS_ON,
  SILS_INTERRUPTS_ARE_ON,
  SILS_SET_PRIORITY_LIMIT,
  SILS_IRQ_GET,
  SILS_IRQ_SET,
  SILS_ACTIVE_IRQ,
  SILS_AFTER_EACH_TICK,
  SILS_WAS_RESET,
  SILS_PRIORITY_LIMIT,
  SILS_IRQ_SET_DEFAULT_HANDLER,
  SILS_END_START_UP,
  SILS_THREAD_CURRENT,
  SILS_THREAD_DELETE,
  SILS_THREAD_SWITCH,
  SILS_THREAD_RESTART,
  SILS_THREAD_SHOW_STATE,
  SILS_REQUEST_COUNT
};

/* The end of a lap pushes the registers that a call must keep. The stack of the loop follows them. */
struct sils_lap_frame {
#ifdef __x86_64__
  uintptr_t registers[5];
#else
  uintptr_t registers[3];
#endif
  uintptr_t frame_pointer;
  uintptr_t return_address;
};

/* The kind of an access is a sum of these. */
enum { SILS_VOLATILE = 1, SILS_ATOMIC = 2, SILS_WRITE = 4 };

struct sils_host_calls {
  void (*lap)(void* host, const struct sils_lap_frame* frame, unsigned loop);
  /* `caller` is the hook's return address. It is null for the write that ends an atomic update. */
  void (*read)(void* host, uintptr_t address, uintptr_t size, unsigned kind, const void* caller);
  void (*write)(void* host, uintptr_t address, uintptr_t size, unsigned kind, const void* caller);
  void (*watch)(void* host, uintptr_t address, uintptr_t size, void (*on_read)(uintptr_t),
                void (*on_write)(uintptr_t));
  int (*create_thread)(void* host, const char* name, void (*function)(void*), void* argument);
  void (*warn)(void* host, const char* message, const void* return_address);
  int64_t (*requests[SILS_REQUEST_COUNT])(void* host, int64_t first, int second, int third);
};

/* The link is all zero until the worker connects, which is at power-up. */
struct sils_link {
  /* This is the work that the code has done in this tick. */
  uint64_t cycles;
  /* The worker hears of each access to this range of addresses. */
  uintptr_t first_watched;
  uintptr_t watched_size;
  /* The code has read this volatile object last. */
  uintptr_t last_volatile_read;
  void* host;
  const struct sils_host_calls* calls;
};

#endif
