/* The functions of <sils/firmware.h> pass their arguments to the worker. */
#include "link.h"

#pragma GCC visibility push(hidden)

#include <sils/firmware.h>

extern struct sils_link sils_link;

static int64_t ask(enum sils_request request, int64_t first, int second, int third) {
  return sils_link.calls ? sils_link.calls->request(sils_link.host, request, first, second, third) : 0;
}

void sils_at_each_tick(void (*function)(void)) { ask(SILS_AT_EACH_TICK, (int64_t)(uintptr_t)function, 0, 0); }

void sils_watch(uintptr_t address, uintptr_t size, void (*on_read)(uintptr_t), void (*on_write)(uintptr_t)) {
  if (sils_link.calls) sils_link.calls->watch(sils_link.host, address, size, on_read, on_write);
}

uint64_t sils_time_ns(void) { return (uint64_t)ask(SILS_TIME_NS, 0, 0, 0); }
uint64_t sils_clock_hz(void) { return (uint64_t)ask(SILS_CLOCK_HZ, 0, 0, 0); }

void sils_sleep_ns(uint64_t nanoseconds) {
  ask(SILS_SLEEP_NS, nanoseconds > INT64_MAX ? INT64_MAX : (int64_t)nanoseconds, 0, 0);
}

void sils_wait_for_interrupt(void) { ask(SILS_WAIT_FOR_INTERRUPT, 0, 0, 0); }
void sils_reset(void) { ask(SILS_RESET, 0, 0, 0); }
void sils_fail(const char* message) { ask(SILS_FAIL, (int64_t)(uintptr_t)message, 0, 0); }
void sils_set_interrupts_on(int are_on) { ask(SILS_SET_INTERRUPTS_ON, are_on, 0, 0); }
int sils_interrupts_are_on(void) { return (int)ask(SILS_INTERRUPTS_ARE_ON, 0, 0, 0); }
void sils_set_priority_limit(int limit) { ask(SILS_SET_PRIORITY_LIMIT, limit, 0, 0); }

int sils_irq_get(int irq, enum sils_irq_property property) {
  return (int)ask(SILS_IRQ_GET, irq, (int)property, 0);
}

void sils_irq_set(int irq, enum sils_irq_property property, int value) {
  ask(SILS_IRQ_SET, irq, (int)property, value);
}

int sils_active_irq(void) { return (int)ask(SILS_ACTIVE_IRQ, 0, 0, 0); }
