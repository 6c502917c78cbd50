/* The functions of <sils/firmware.h> pass their arguments to the worker. */
#include "own_link.h"

#pragma GCC visibility push(hidden)

#include <sils/firmware.h>

static int64_t ask(enum sils_request request, int64_t first, int second, int third) {
  return own_link()->calls ? own_link()->calls->requests[request](own_link()->host, first, second, third) : 0;
}

void sils_at_each_tick(void (*function)(void)) { ask(SILS_AT_EACH_TICK, (int64_t)(uintptr_t)function, 0, 0); }

void sils_after_each_tick(void (*function)(void)) {
  ask(SILS_AFTER_EACH_TICK, (int64_t)(uintptr_t)function, 0, 0);
}

void sils_watch(uintptr_t address, uintptr_t size, void (*on_read)(uintptr_t), void (*on_write)(uintptr_t)) {
  if (own_link()->calls) own_link()->calls->watch(own_link()->host, address, size, on_read, on_write);
}

uint64_t sils_time_ns(void) { return (uint64_t)ask(SILS_TIME_NS, 0, 0, 0); }
uint64_t sils_clock_hz(void) { return (uint64_t)ask(SILS_CLOCK_HZ, 0, 0, 0); }

void sils_sleep_ns(uint64_t nanoseconds) {
  ask(SILS_SLEEP_NS, nanoseconds > INT64_MAX ? INT64_MAX : (int64_t)nanoseconds, 0, 0);
}

void sils_wait_for_interrupt(void) { ask(SILS_WAIT_FOR_INTERRUPT, 0, 0, 0); }
void sils_reset(void) { ask(SILS_RESET, 0, 0, 0); }
int sils_was_reset(void) { return (int)ask(SILS_WAS_RESET, 0, 0, 0); }
void sils_fail(const char* message) { ask(SILS_FAIL, (int64_t)(uintptr_t)message, 0, 0); }
void sils_set_interrupts_on(int are_on) { ask(SILS_SET_INTERRUPTS_ON, are_on, 0, 0); }
int sils_interrupts_are_on(void) { return (int)ask(SILS_INTERRUPTS_ARE_ON, 0, 0, 0); }
void sils_set_priority_limit(int limit) { ask(SILS_SET_PRIORITY_LIMIT, limit, 0, 0); }
int sils_priority_limit(void) { return (int)ask(SILS_PRIORITY_LIMIT, 0, 0, 0); }

void sils_warn(const char* message, const void* return_address) {
  if (own_link()->calls) own_link()->calls->warn(own_link()->host, message, return_address);
}

int sils_irq_get(int irq, enum sils_irq_property property) {
  return (int)ask(SILS_IRQ_GET, irq, (int)property, 0);
}

void sils_irq_set(int irq, enum sils_irq_property property, int value) {
  ask(SILS_IRQ_SET, irq, (int)property, value);
}

int sils_active_irq(void) { return (int)ask(SILS_ACTIVE_IRQ, 0, 0, 0); }

void sils_irq_set_default_handler(int irq, void (*handler)(void)) {
  ask(SILS_IRQ_SET_DEFAULT_HANDLER, (int64_t)(uintptr_t)handler, irq, 0);
}

int sils_thread_create(const char* name, void (*function)(void*), void* argument) {
  return own_link()->calls->create_thread(own_link()->host, name, function, argument);
}

void sils_thread_delete(int thread) { ask(SILS_THREAD_DELETE, thread, 0, 0); }
int sils_thread_current(void) { return (int)ask(SILS_THREAD_CURRENT, 0, 0, 0); }
void sils_thread_switch(int thread) { ask(SILS_THREAD_SWITCH, thread, 0, 0); }
void sils_thread_restart(int thread) { ask(SILS_THREAD_RESTART, thread, 0, 0); }

void sils_thread_show_state(int thread, enum sils_thread_state state) {
  ask(SILS_THREAD_SHOW_STATE, thread, (int)state, 0);
}

void sils_end_start_up(void) { ask(SILS_END_START_UP, 0, 0, 0); }
