/* Starts and stops the OS. */
#include "osek_kernel.h"

static bool is_started;
static bool is_shut_down;
static AppModeType active_mode;

static void require(const struct sils_os_code* code) {
  if (code->description && !function_of(code)) sils_os_fail_for_missing(code);
}

static void power_up_os(void) {
  for (unsigned id = 0; id < sils_os.task_count; ++id) require(&sils_os.tasks[id].code);
  for (unsigned id = 0; id < sils_os.alarm_count; ++id) require(&sils_os.alarms[id].action.callback);
  for (unsigned id = 0; id < SILS_OS_HOOK_COUNT; ++id) require(&sils_os.hooks[id]);
  for (unsigned id = 0; id < sils_os.isr_count; ++id) {
    require(&sils_os.isrs[id].code);
    sils_irq_set(SILS_OS_FIRST_IRQ + (int)id, SILS_IRQ_ENABLED, 0);
  }
  sils_os_create_threads();
}
SILS_AT_POWER_UP(power_up_os);

bool sils_os_is_started(void) { return is_started; }

AppModeType GetActiveApplicationMode(void) {
  const struct sils_os_call call = CALL(GetActiveApplicationMode, 0);
  sils_os_check(&call);
  return active_mode;
}

static void autostart(uint32_t mode) {
  for (unsigned id = 0; id < sils_os.task_count; ++id) {
    if ((sils_os.tasks[id].autostart_modes & mode) != 0) sils_os_activate(&sils_os.tasks[id]);
  }
  sils_os_start_clock();
  for (unsigned id = 0; id < sils_os.alarm_count; ++id) {
    struct sils_os_timer* timer = &sils_os.alarms[id].timer;
    if ((timer->autostart_modes & mode) != 0) sils_os_set_timer(timer, timer->autostart_ticks);
  }
  for (unsigned id = 0; id < sils_os.table_count; ++id) {
    if ((sils_os.tables[id].timer.autostart_modes & mode) != 0) sils_os_autostart_table(&sils_os.tables[id]);
  }
  for (unsigned id = 0; id < sils_os.counter_count; ++id) sils_os_expire_due_timers(&sils_os.counters[id]);
}

_Noreturn static void halt(void) {
  for (;;) sils_sleep_ns(UINT64_MAX);
}

void StartOS(AppModeType Mode) {
  const struct sils_os_call call = CALL(StartOS, Mode);
  if (sils_os_check(&call) != E_OK) return;
  if (Mode >= sils_os.mode_count) {
    sils_fail("StartOS was called with an application mode that the OIL file does not have");
    return;
  }
  active_mode = Mode;
  sils_os_lock();
  sils_os_restore_interrupts(sils_os_caller());
  is_started = true;
  sils_os_start_interrupts();
  sils_os_run_hook(SILS_OS_StartupHook, E_OK);
  autostart(1U << Mode);
  sils_os_unlock();
  sils_os_reschedule();
  if (!is_shut_down) sils_end_start_up();
  while (!is_shut_down) {
    // A task can turn interrupts off without the OS, and then end.
    sils_set_interrupts_on(1);
    sils_wait_for_interrupt();
  }
  halt();
}

void ShutdownOS(StatusType Error) {
  const struct sils_os_call call = CALL(ShutdownOS, Error);
  if ((sils_os_caller()->kind & (IN_CALLBACK | IN_TASK_HOOK | IN_SHUTDOWN_HOOK)) != 0) {
    sils_os_error(&call, E_OS_CALLEVEL, "this hook or callback must not call this service");
    return;
  }
  sils_os_warn_of_shutdown(Error, call.place);
  sils_os_lock();
  sils_os_apply_lock();
  // ErrorHook may call ShutdownOS for an error in ShutdownHook.
  const bool is_first_call = !is_shut_down;
  is_shut_down = true;
  if (sils_os_running) sils_end_start_up();
  if (is_first_call) sils_os_run_hook(SILS_OS_ShutdownHook, Error);
  sils_set_interrupts_on(0);
  sils_os_stop_clock();
  for (unsigned id = 0; id < sils_os.task_count; ++id)
    sils_thread_show_state(sils_os.tasks[id].thread, SILS_THREAD_SUSPENDED);
  sils_os_running = NULL;
  sils_thread_switch(SILS_MAIN_THREAD);
  halt();
}
