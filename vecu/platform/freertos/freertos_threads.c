/* Switches between the tasks' threads, and shows their states. */
#include "freertos_pack.h"
#include "include/reent.h"

struct task {
  void* control_block;
  void* const* lists[2];
  const void* shown_lists[2];
};

struct _reent* _impure_ptr __attribute__((weak));

/* This is a copy of the kernel's state, so a loop that waits need not compare it. */
static struct task tasks[SILS_MOST_THREADS] __attribute__((section("sils_freertos_tasks")));
static int thread_limit;
static int idle_thread;
static int has_switched;

static void show_states(void) {
  for (int thread = 0; thread < thread_limit; ++thread) {
    struct task* task = &tasks[thread];
    if (task->control_block == 0 ||
        (*task->lists[0] == task->shown_lists[0] && *task->lists[1] == task->shown_lists[1]))
      continue;
    task->shown_lists[0] = *task->lists[0];
    task->shown_lists[1] = *task->lists[1];
    if (thread != idle_thread) sils_thread_show_state(thread, sils_freertos_inspect(task->control_block));
  }
}

void sils_freertos_follow(int thread, void* control_block, void* const* state_list, void* const* event_list) {
  tasks[thread] = (struct task){control_block, {state_list, event_list}, {0, 0}};
  if (thread >= thread_limit) thread_limit = thread + 1;
}

void sils_freertos_forget(int thread) {
  tasks[thread].control_block = 0;
  sils_thread_delete(thread);
}

void sils_freertos_show_as_idle(int thread) {
  idle_thread = thread;
  sils_thread_show_state(thread, SILS_THREAD_IDLE);
}

void sils_freertos_switch_to(int thread) {
  if (thread != sils_thread_current()) {
    has_switched = 1;
    sils_end_start_up();
  }
  sils_thread_switch(thread);
}

/* After a switch, another task of the same priority may be ready, so the idle task first makes one more lap.
 */
void sils_freertos_idle(void) {
  if (!has_switched) sils_wait_for_interrupt();
  has_switched = 0;
}

void vPortYield(void) { sils_irq_set(PENDSV_IRQ, SILS_IRQ_PENDING, 1); }

static void start_showing(void) { sils_after_each_tick(show_states); }
SILS_AT_POWER_UP(start_showing);
