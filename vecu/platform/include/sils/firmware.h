/* What a support pack, or your own C file, can ask of the processor that sils simulates.
   The page "Whole firmware" of the manual explains the time model. */
#ifndef SILS_FIRMWARE_H
#define SILS_FIRMWARE_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Hardware functions play the part of the chip. They cannot wait, and registers are plain memory to them. */

/* Makes `void function(void)` a hardware function that runs at each power-up, before "init". */
#define SILS_AT_POWER_UP(function)                                                                   \
  static void (*sils_power_up_##function)(void) __attribute__((used, section("sils_at_power_up"))) = \
      (function)

/* Until the power goes off, this hardware function runs in each tick, before the interrupt handlers. */
void sils_at_each_tick(void (*function)(void));

/* Until the power goes off, these hardware functions run before each read and after each write in the range.
   They get the address of the 32-bit word that is accessed. Either function may be null. */
void sils_watch(uintptr_t address, uintptr_t size, void (*on_read)(uintptr_t), void (*on_write)(uintptr_t));

/* Returns the nanoseconds since power-up. Within a tick, the time rises with the work that the code does. */
uint64_t sils_time_ns(void);
/* Returns the ECU's "clock", or the default. */
uint64_t sils_clock_hz(void);

/* Returns at the first tick at or after that time. */
void sils_sleep_ns(uint64_t nanoseconds);
/* Returns when a handler has run, or when an enabled interrupt is pending although interrupts are off. */
void sils_wait_for_interrupt(void);
/* Stops the code, and restarts the ECU at the next tick. */
void sils_reset(void);
/* Ends the test case with COMPONENT_ERROR and this message. */
void sils_fail(const char* message);

/* Interrupts are on at power-up. */
void sils_set_interrupts_on(int are_on);
int sils_interrupts_are_on(void);

/* A lower number is a higher priority. Only a higher priority interrupts a handler. */
#define SILS_LOWEST_PRIORITY 255
/* Holds back the interrupts whose priority number is `limit` or more. At power-up, the limit is 256. */
void sils_set_priority_limit(int limit);

/* An interrupt's number is the "irq" of its handler. */
#define SILS_FIRST_IRQ (-16)
#define SILS_LAST_IRQ 495

enum sils_irq_property {
  /* This is 1 at power-up. An interrupt that is not enabled stays pending. */
  SILS_IRQ_ENABLED,
  /* If you set a number above 1, the handler runs that often, unless the interrupt has to wait. */
  SILS_IRQ_PENDING,
  /* This is SILS_LOWEST_PRIORITY at power-up. A negative priority runs also while interrupts are off. */
  SILS_IRQ_PRIORITY,
  /* This orders the pending interrupts that have the same priority. */
  SILS_IRQ_SUBPRIORITY,
  /* This is 1 while the handler runs. It cannot be set. */
  SILS_IRQ_ACTIVE
};
int sils_irq_get(int irq, enum sils_irq_property property);
void sils_irq_set(int irq, enum sils_irq_property property, int value);

/* Returns the number of the interrupt whose handler runs now. Outside a handler it returns SILS_FIRST_IRQ,
   and in a handler without a number it returns SILS_LAST_IRQ. */
int sils_active_irq(void);

#ifdef __cplusplus
}
#endif

#endif
