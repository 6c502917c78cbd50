/* Counters, and the clock that drives some of them. The value of such a counter is computed from the clock,
   so a tick of the simulation in which nothing expires runs no code of the firmware. */
#include "osek_kernel.h"

/* These times count from power-up. */
static uint64_t tick_ns;
static uint64_t start_ns;
/* The clock stays behind the simulation while an expiry before tick_ns has not been handled. */
static uint64_t clock_ns;
/* Nothing expires before this time. */
static uint64_t due_ns = UINT64_MAX;
static uint64_t previous_tick_ns;
static bool has_ticked;
static bool is_new_tick;
static int interrupted_level;

static void start_tick(void) {
  previous_tick_ns = tick_ns;
  // In the first tick, the time would include the work of "init".
  tick_ns = has_ticked ? sils_time_ns() : 0;
  has_ticked = true;
  is_new_tick = tick_ns >= due_ns;
  if (is_new_tick) {
    sils_os_raise(SILS_OS_CLOCK_IRQ);
  } else {
    clock_ns = tick_ns;
  }
}

static void power_up_clock(void) { sils_at_each_tick(start_tick); }
SILS_AT_POWER_UP(power_up_clock);

void sils_os_start_clock(void) { start_ns = clock_ns; }
void sils_os_stop_clock(void) { due_ns = UINT64_MAX; }

uint64_t sils_os_ticks(const struct sils_os_counter* counter) {
  return counter->period_ns != 0 ? (clock_ns - start_ns) / counter->period_ns : counter->increments;
}

static uint64_t round_of(const struct sils_os_counter* counter) {
  return (uint64_t)counter->base.maxallowedvalue + 1;
}

static TickType value_of(const struct sils_os_counter* counter) {
  return (TickType)(sils_os_ticks(counter) % round_of(counter));
}

uint64_t sils_os_ticks_until(const struct sils_os_counter* counter, TickType value) {
  const TickType now = value_of(counter);
  return value > now ? value - now : round_of(counter) - (now - value);
}

static void note_expiry(const struct sils_os_timer* timer) {
  uint64_t time_ns = 0;
  if (!timer->is_set || timer->counter->period_ns == 0 ||
      __builtin_mul_overflow(timer->expiry, timer->counter->period_ns, &time_ns) ||
      __builtin_add_overflow(time_ns, start_ns, &time_ns))
    return;
  if (time_ns < due_ns) due_ns = time_ns;
}

void sils_os_set_timer(struct sils_os_timer* timer, uint64_t ticks_from_now) {
  timer->is_set = true;
  timer->expiry = sils_os_ticks(timer->counter) + ticks_from_now;
  note_expiry(timer);
}

static bool take_expiry(struct sils_os_timer* timer, const struct sils_os_counter* counter, uint64_t ticks) {
  if (timer->counter != counter || !timer->is_set || timer->expiry > ticks) return false;
  timer->is_set = false;
  return true;
}

void sils_os_expire_due_timers(const struct sils_os_counter* counter) {
  const uint64_t ticks = sils_os_ticks(counter);
  for (unsigned id = 0; id < sils_os.alarm_count; ++id) {
    if (take_expiry(&sils_os.alarms[id].timer, counter, ticks)) sils_os_expire_alarm(&sils_os.alarms[id]);
  }
  // The end of one table can start another at once, which may come earlier in the list.
  for (unsigned id = 0; id < sils_os.table_count;) {
    const bool is_due = take_expiry(&sils_os.tables[id].timer, counter, ticks);
    if (is_due) sils_os_expire_table(&sils_os.tables[id]);
    id = is_due ? 0 : id + 1;
  }
}

static void handle_next_expiry(void) {
  if (clock_ns < due_ns) clock_ns = due_ns;
  for (unsigned id = 0; id < sils_os.counter_count; ++id) {
    if (sils_os.counters[id].period_ns != 0) sils_os_expire_due_timers(&sils_os.counters[id]);
  }
  due_ns = UINT64_MAX;
  for (unsigned id = 0; id < sils_os.alarm_count; ++id) note_expiry(&sils_os.alarms[id].timer);
  for (unsigned id = 0; id < sils_os.table_count; ++id) note_expiry(&sils_os.tables[id].timer);
}

/* One tick of the simulation can hold several expiries. The tasks that one of them makes ready run before the
   next, as they would on the chip, unless they take longer than the tick. */
void sils_os_advance_clock(void) {
  if (is_new_tick) {
    is_new_tick = false;
    interrupted_level = sils_os_running ? sils_os_running->context.level : 0;
    handle_next_expiry();
    while (due_ns <= previous_tick_ns) handle_next_expiry();
  }
  while (due_ns <= tick_ns && sils_os_ready_level() <= interrupted_level) handle_next_expiry();
  if (due_ns > tick_ns && sils_os_ready_level() <= interrupted_level) clock_ns = tick_ns;
}

void sils_os_handle_clock_interrupt(void) {
  sils_os_lock();
  sils_os_advance_clock();
  sils_os_unlock();
  sils_os_reschedule();
}

static void increment(struct sils_os_counter* counter) {
  ++counter->increments;
  sils_os_expire_due_timers(counter);
}

static void run_task_action(const struct sils_os_action* action, const struct sils_os_timer* timer) {
  struct sils_os_task* task = &sils_os.tasks[action->object];
  if (action->kind == SILS_OS_ACTIVATE) {
    const struct sils_os_call call = {OSServiceId_ActivateTask, NULL, {action->object}};
    if (!sils_os_activate(task))
      sils_os_error_of(timer->description, &call, E_OS_LIMIT, sils_os_too_many_activations);
  } else if (task->state == SUSPENDED) {
    const struct sils_os_call call = {OSServiceId_SetEvent, NULL, {action->object, action->mask}};
    sils_os_error_of(timer->description, &call, E_OS_STATE, sils_os_task_is_suspended);
  } else {
    sils_os_set_event(task, action->mask);
  }
}

void sils_os_run_action(const struct sils_os_action* action, const struct sils_os_timer* timer) {
  switch (action->kind) {
    case SILS_OS_CALL_BACK: sils_os_run_callback(&action->callback); break;
    case SILS_OS_INCREMENT: increment(&sils_os.counters[action->object]); break;
    default: run_task_action(action, timer);
  }
}

StatusType IncrementCounter(CounterType CounterID) {
  const struct sils_os_call call = CALL(IncrementCounter, CounterID);
  const StatusType status = sils_os_check(&call);
  if (status != E_OK) return status;
  struct sils_os_counter* counter = &sils_os.counters[CounterID];
  if (counter->period_ns != 0) return sils_os_error(&call, E_OS_ID, "the simulated time drives this counter");
  if (counter->is_hardware) return sils_os_error(&call, E_OS_ID, "the counter has TYPE = HARDWARE");
  sils_os_lock();
  increment(counter);
  sils_os_unlock();
  sils_os_reschedule();
  return E_OK;
}

StatusType GetCounterValue(CounterType CounterID, TickRefType Value) {
  const struct sils_os_call call = CALL(GetCounterValue, CounterID, (uintptr_t)Value);
  const StatusType status = sils_os_check(&call);
  if (status == E_OK) *Value = value_of(&sils_os.counters[CounterID]);
  return status;
}

StatusType GetElapsedValue(CounterType CounterID, TickRefType Value, TickRefType ElapsedValue) {
  const struct sils_os_call call =
      CALL(GetElapsedValue, CounterID, (uintptr_t)Value, (uintptr_t)ElapsedValue);
  const StatusType status = sils_os_check(&call);
  if (status != E_OK) return status;
  const struct sils_os_counter* counter = &sils_os.counters[CounterID];
  if (*Value > counter->base.maxallowedvalue)
    return sils_os_error(&call, E_OS_VALUE, sils_os_value_is_too_large);
  *ElapsedValue = (TickType)(round_of(counter) - sils_os_ticks_until(counter, *Value));
  *Value = value_of(counter);
  return E_OK;
}
