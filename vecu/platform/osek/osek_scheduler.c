/* Decides which task runs. Each task is a thread, and the main thread runs while no task does. */
#include "osek_kernel.h"

struct sils_os_task* sils_os_running;
const char sils_os_too_many_activations[] = "the task already has all the activations that ACTIVATION allows";

/* The jobs are sorted, and the last one runs next. */
static unsigned job_count;
static bool has_ended_start_up;

static void set_state(struct sils_os_task* task, TaskStateType state) {
  static const enum sils_thread_state shown[] = {[SUSPENDED] = SILS_THREAD_SUSPENDED,
                                                 [READY] = SILS_THREAD_READY,
                                                 [RUNNING] = SILS_THREAD_READY,
                                                 [WAITING] = SILS_THREAD_WAITING};
  const bool looks_different = shown[state] != shown[task->state];
  task->state = state;
  if (looks_different) sils_thread_show_state(task->thread, shown[state]);
}

/* A task that was pre-empted is the first of its level, and any other job is the last. */
static void add_job(struct sils_os_task* task, int level, bool was_preempted) {
  unsigned index = job_count++;
  for (; index > 0 && sils_os.jobs[index - 1].level >= level + (was_preempted ? 1 : 0); --index)
    sils_os.jobs[index] = sils_os.jobs[index - 1];
  sils_os.jobs[index] = (struct sils_os_job){task, level};
}

int sils_os_ready_level(void) { return job_count != 0 ? sils_os.jobs[job_count - 1].level : 0; }

bool sils_os_activate(struct sils_os_task* task) {
  if (task->activations == task->most_activations) return false;
  if (task->activations++ == 0) {
    task->events = 0;
    set_state(task, READY);
  }
  add_job(task, task->own_level, false);
  return true;
}

void sils_os_wake(struct sils_os_task* task) {
  set_state(task, READY);
  add_job(task, task->own_level, false);
}

/* Locks the OS, and takes the processor from the running task, if there is one. */
static struct sils_os_task* begin_switch(void) {
  struct sils_os_task* task = sils_os_running;
  sils_os_lock();
  if (task) sils_os_run_hook(SILS_OS_PostTaskHook, E_OK);
  sils_os_running = NULL;
  return task;
}

static void end_switch(void) {
  if (job_count != 0) {
    const struct sils_os_job job = sils_os.jobs[--job_count];
    sils_os_running = job.task;
    job.task->context.level = job.level > job.task->running_level ? job.level : job.task->running_level;
    set_state(job.task, RUNNING);
    sils_os_run_hook(SILS_OS_PreTaskHook, E_OK);
  }
  // An interrupt that has waited for the lock can switch tasks again, so the thread is chosen after it.
  sils_os_unlock();
  sils_thread_switch(sils_os_running ? sils_os_running->thread : SILS_MAIN_THREAD);
}

static bool must_preempt(void) {
  return sils_os_ready_level() > (sils_os_running ? sils_os_running->context.level : 0);
}

static void preempt(void) {
  struct sils_os_task* task = begin_switch();
  if (task) {
    set_state(task, READY);
    add_job(task, task->context.level, true);
  }
  end_switch();
}

void sils_os_reschedule(void) {
  if (!must_preempt()) return;
  if (sils_active_irq() == SILS_FIRST_IRQ) {
    preempt();
  } else {
    sils_os_raise(SILS_OS_SWITCH_IRQ);
  }
}

void sils_os_handle_switch_interrupt(void) {
  if (must_preempt()) preempt();
}

static void give_way(void) {
  sils_os_advance_clock();
  if (!has_ended_start_up) {
    has_ended_start_up = true;
    sils_os_apply_lock();
    sils_end_start_up();
  }
  end_switch();
}

void sils_os_terminate(struct sils_os_task* successor) {
  struct sils_os_task* task = begin_switch();
  set_state(task, --task->activations == 0 ? SUSPENDED : READY);
  sils_thread_restart(task->thread);
  if (successor) sils_os_activate(successor);
  give_way();
}

void sils_os_wait(void) {
  set_state(begin_switch(), WAITING);
  give_way();
}

/* AUTOSAR cleans up after a task that returns, reports it, and ends it. */
static void run_task(void* argument) {
  struct sils_os_task* task = argument;
  task->code.function();
  const struct sils_os_call call = {OSServiceId_TerminateTask, start_of(&task->code), {0}};
  sils_os_lock();
  sils_os_restore_interrupts(&task->context);
  sils_os_error_of(task->name, &call, E_OS_MISSINGEND,
                   "the task returned without TerminateTask or ChainTask");
  sils_os_release_all(&task->context);
  sils_os_unlock();
  sils_os_terminate(NULL);
}

void sils_os_create_threads(void) {
  for (unsigned id = 0; id < sils_os.task_count; ++id) {
    struct sils_os_task* task = &sils_os.tasks[id];
    task->context.kind = IN_TASK;
    task->context.own_level = task->own_level;
    task->thread = sils_thread_create(task->name, run_task, task);
  }
}
