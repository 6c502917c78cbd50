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

/* The same, at the end of each tick, before the outputs are copied. A reset leaves these out. */
void sils_after_each_tick(void (*function)(void));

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
/* Returns 1 if the ECU has started after sils_reset, and 0 if it has started because the power came on. */
int sils_was_reset(void);
/* A variable with this attribute keeps its value over resets and power cycles. */
#define SILS_NVM __attribute__((section("sils_nvm")))
/* Ends the test case with COMPONENT_ERROR and this message. */
void sils_fail(const char* message);
/* Adds a warning to the result of the test case, once for each message and place. Give the place as
   __builtin_return_address(0), to name the line that called your function, or as null. */
void sils_warn(const char* message, const void* return_address);

/* Interrupts are on at power-up. */
void sils_set_interrupts_on(int are_on);
int sils_interrupts_are_on(void);

/* A lower number is a higher priority. Only a higher priority interrupts a handler. */
#define SILS_LOWEST_PRIORITY 255
/* Holds back the interrupts whose priority number is `limit` or more. At power-up, the limit is 256. */
void sils_set_priority_limit(int limit);
int sils_priority_limit(void);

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
/* If the firmware has no handler for this interrupt, this function is the handler until the power goes off.
 */
void sils_irq_set_default_handler(int irq, void (*handler)(void));

/* Returns the number of the interrupt whose handler runs now. Outside a handler it returns SILS_FIRST_IRQ,
   and in a handler without a number it returns SILS_LAST_IRQ. */
int sils_active_irq(void);

/* Each thread has its own stack. One thread has the processor, and handlers run on top of that thread.
   Only sils_thread_switch gives the processor to another thread, so the pack is the scheduler. */
#define SILS_MAIN_THREAD 0
#define SILS_MOST_THREADS 256

/* Returns the number of a new thread, which calls function(argument) when it first has the processor.
   The function must not return. The name is copied. */
int sils_thread_create(const char* name, void (*function)(void*), void* argument);
/* Frees the thread and its number. It must not be the current thread. */
void sils_thread_delete(int thread);
/* Returns the thread that has the processor, or that a handler has interrupted. */
int sils_thread_current(void);
/* Gives the processor to that thread, and returns when the caller has the processor again. In a handler, it
   returns at once, and the latest such switch happens when all handlers have ended.
   A hardware function cannot switch. All threads share the state of the interrupts, and the work of a tick.
 */
void sils_thread_switch(int thread);
/* The next switch to this thread calls its function from the start. That can be a switch to the current
   thread. */
void sils_thread_restart(int thread);

/* An idle thread is ready, and is shown as the one that runs only in a tick in which no other runs. */
enum sils_thread_state { SILS_THREAD_SUSPENDED, SILS_THREAD_READY, SILS_THREAD_WAITING, SILS_THREAD_IDLE };
/* Sets what users see of a thread that does not run. A new thread is SILS_THREAD_SUSPENDED. */
void sils_thread_show_state(int thread, enum sils_thread_state state);

/* A scheduler calls this when its first task waits or ends, or when it has nothing to do. */
void sils_end_start_up(void);

#ifdef __cplusplus
}
#endif

#endif
