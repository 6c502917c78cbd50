/* What the files of the OS share. */
#ifndef SILS_OSEK_KERNEL_H
#define SILS_OSEK_KERNEL_H

#include <sils/firmware.h>
#include <stddef.h>

#include "include/sils_osek_tables.h"

#pragma GCC visibility push(hidden)

/* The kinds of context are bits, so that a service can list those that may call it. */
enum {
  IN_MAIN = 1 << 0,
  IN_TASK = 1 << 1,
  IN_ISR1 = 1 << 2,
  IN_ISR2 = 1 << 3,
  IN_CALLBACK = 1 << 4,
  IN_STARTUP_HOOK = 1 << 5,
  IN_SHUTDOWN_HOOK = 1 << 6,
  IN_TASK_HOOK = 1 << 7,
  IN_ERROR_HOOK = 1 << 8
};

/* Describes the call of the service in which it is written. */
#define CALL(name, ...)                                              \
  {                                                                  \
    OSServiceId_##name, __builtin_return_address(0), { __VA_ARGS__ } \
  }

static inline sils_os_function function_of(const struct sils_os_code* code) {
  return code->function ? code->function : code->plain_function;
}

/* Returns a place for sils_warn that names the first line of the function. */
static inline const void* start_of(const struct sils_os_code* code) {
  return (const void*)((uintptr_t)function_of(code) + 1);
}

/* Several files give these reasons for an error. */
extern const char sils_os_too_many_activations[];
extern const char sils_os_task_is_suspended[];
extern const char sils_os_value_is_too_large[];

/* osek_errors.c */

/* Checks the context, the interrupts, the object and the pointers. Returns E_OK, or the reported error. */
StatusType sils_os_check(const struct sils_os_call* call);
/* Passes the error to ErrorHook, or warns of it. Returns the status. */
StatusType sils_os_error(const struct sils_os_call* call, StatusType status, const char* reason);
/* The same for an error that is not in a call of the application. `culprit` starts the warning. */
void sils_os_error_of(const char* culprit, const struct sils_os_call* call, StatusType status,
                      const char* reason);
void sils_os_warn_of_shutdown(StatusType status, const void* place);
void sils_os_fail_for_missing(const struct sils_os_code* code);

/* osek_contexts.c */

struct sils_os_context* sils_os_caller(void);
/* Each does nothing if the OIL file does not ask for the function. Only two hooks take the status. */
void sils_os_run_hook(enum sils_os_hook hook, StatusType status);
void sils_os_run_callback(const struct sils_os_code* callback);
bool sils_os_is_in_error_hook(void);

/* osek_interrupts.c */

/* While the OS is locked, no ISR of category 2 runs. Locks nest. The last unlock lets waiting ISRs run. */
void sils_os_lock(void);
void sils_os_unlock(void);
bool sils_os_is_locked(void);
/* The OS itself is never interrupted, so a lock needs to take effect only before the application's code. */
void sils_os_apply_lock(void);
/* Holds back the ISRs up to this level from the next sils_os_apply_lock on. Returns the previous level. */
int sils_os_mask_level(int level);
bool sils_os_has_disabled_interrupts(const struct sils_os_context* context);
/* Undoes the context's calls that disabled interrupts. Returns false if there were none. */
bool sils_os_restore_interrupts(struct sils_os_context* context);
void sils_os_start_interrupts(void);
/* When firmware changes the grouping of an NVIC, that pack sets all priorities again. This undoes it. */
void sils_os_keep_priorities(void);
void sils_os_raise(int irq);

/* osek_scheduler.c */

/* This is null while no task runs. */
extern struct sils_os_task* sils_os_running;

void sils_os_create_threads(void);
/* Returns false if the task has all the activations that it may have. */
bool sils_os_activate(struct sils_os_task* task);
void sils_os_wake(struct sils_os_task* task);
/* Returns the level of the most urgent task that is ready, or 0. */
int sils_os_ready_level(void);
/* Lets a more urgent task run: at once in a task, and after the last handler otherwise. */
void sils_os_reschedule(void);
void sils_os_handle_switch_interrupt(void);
/* Ends the running task, and then activates the successor, which may be null. It does not return. */
void sils_os_terminate(struct sils_os_task* successor);
void sils_os_wait(void);

/* osek_tasks.c */

/* Adds to sils_os_check that a task must have no resource when it gives the processor away. */
StatusType sils_os_check_giving_way(const struct sils_os_call* call);

/* osek_resources.c */

void sils_os_release_all(struct sils_os_context* context);

/* osek_events.c */

void sils_os_set_event(struct sils_os_task* task, EventMaskType mask);

/* osek_counters.c */

void sils_os_start_clock(void);
void sils_os_stop_clock(void);
void sils_os_handle_clock_interrupt(void);
/* Lets the alarms and tables expire that are due. The OS must be locked. */
void sils_os_advance_clock(void);
uint64_t sils_os_ticks(const struct sils_os_counter* counter);
/* Returns the ticks until the counter next has that value. That is a whole round if it has the value now. */
uint64_t sils_os_ticks_until(const struct sils_os_counter* counter, TickType value);
void sils_os_set_timer(struct sils_os_timer* timer, uint64_t ticks_from_now);
void sils_os_expire_due_timers(const struct sils_os_counter* counter);
void sils_os_run_action(const struct sils_os_action* action, const struct sils_os_timer* timer);

/* osek_alarms.c and osek_schedule_tables.c */

void sils_os_expire_alarm(struct sils_os_alarm* alarm);
void sils_os_expire_table(struct sils_os_schedule_table* table);
void sils_os_autostart_table(struct sils_os_schedule_table* table);

/* osek_start.c */

bool sils_os_is_started(void);

#pragma GCC visibility pop

#endif
