/* The services for events. */
#include "osek_kernel.h"

static const char is_basic[] = "the task has no EVENT in the OIL file";
const char sils_os_task_is_suspended[] = "the task is suspended";

void sils_os_set_event(struct sils_os_task* task, EventMaskType mask) {
  task->events |= mask;
  if (task->state == WAITING && (task->events & task->awaited_events) != 0) sils_os_wake(task);
}

static StatusType check_owner(const struct sils_os_call* call) {
  const StatusType status = sils_os_check(call);
  if (status != E_OK) return status;
  const struct sils_os_task* task = &sils_os.tasks[call->arguments[0]];
  if (!task->is_extended) return sils_os_error(call, E_OS_ACCESS, is_basic);
  return task->state == SUSPENDED ? sils_os_error(call, E_OS_STATE, sils_os_task_is_suspended) : E_OK;
}

StatusType SetEvent(TaskType TaskID, EventMaskType Mask) {
  const struct sils_os_call call = CALL(SetEvent, TaskID, Mask);
  const StatusType status = check_owner(&call);
  if (status != E_OK) return status;
  sils_os_set_event(&sils_os.tasks[TaskID], Mask);
  sils_os_reschedule();
  return E_OK;
}

StatusType GetEvent(TaskType TaskID, EventMaskRefType Event) {
  const struct sils_os_call call = CALL(GetEvent, TaskID, (uintptr_t)Event);
  const StatusType status = check_owner(&call);
  if (status == E_OK) *Event = sils_os.tasks[TaskID].events;
  return status;
}

StatusType ClearEvent(EventMaskType Mask) {
  const struct sils_os_call call = CALL(ClearEvent, Mask);
  const StatusType status = sils_os_check(&call);
  if (status != E_OK) return status;
  if (!sils_os_running->is_extended) return sils_os_error(&call, E_OS_ACCESS, is_basic);
  sils_os_running->events &= ~Mask;
  return E_OK;
}

StatusType WaitEvent(EventMaskType Mask) {
  const struct sils_os_call call = CALL(WaitEvent, Mask);
  const StatusType status = sils_os_check_giving_way(&call);
  if (status != E_OK) return status;
  if (!sils_os_running->is_extended) return sils_os_error(&call, E_OS_ACCESS, is_basic);
  sils_os_running->awaited_events = Mask;
  if ((sils_os_running->events & Mask) == 0) sils_os_wait();
  return E_OK;
}
