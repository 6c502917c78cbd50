/* The services for tasks. */
#include "osek_kernel.h"

StatusType ActivateTask(TaskType TaskID) {
  const struct sils_os_call call = CALL(ActivateTask, TaskID);
  const StatusType status = sils_os_check(&call);
  if (status != E_OK) return status;
  if (!sils_os_activate(&sils_os.tasks[TaskID]))
    return sils_os_error(&call, E_OS_LIMIT, sils_os_too_many_activations);
  sils_os_reschedule();
  return E_OK;
}

StatusType sils_os_check_giving_way(const struct sils_os_call* call) {
  const StatusType status = sils_os_check(call);
  if (status != E_OK || !sils_os_running->context.last_resource) return status;
  return sils_os_error(call, E_OS_RESOURCE, "the task still has a resource");
}

StatusType TerminateTask(void) {
  const struct sils_os_call call = CALL(TerminateTask, 0);
  const StatusType status = sils_os_check_giving_way(&call);
  if (status == E_OK) sils_os_terminate(NULL);
  return status;
}

StatusType ChainTask(TaskType TaskID) {
  const struct sils_os_call call = CALL(ChainTask, TaskID);
  const StatusType status = sils_os_check_giving_way(&call);
  if (status != E_OK) return status;
  struct sils_os_task* successor = &sils_os.tasks[TaskID];
  if (successor != sils_os_running && successor->activations == successor->most_activations)
    return sils_os_error(&call, E_OS_LIMIT, sils_os_too_many_activations);
  sils_os_terminate(successor);
  return E_OK;
}

StatusType Schedule(void) {
  const struct sils_os_call call = CALL(Schedule, 0);
  const StatusType status = sils_os_check_giving_way(&call);
  if (status != E_OK) return status;
  struct sils_os_task* task = sils_os_running;
  task->context.level = task->own_level;
  sils_os_reschedule();
  task->context.level = task->running_level;
  return E_OK;
}

StatusType GetTaskID(TaskRefType TaskID) {
  const struct sils_os_call call = CALL(GetTaskID, (uintptr_t)TaskID);
  const StatusType status = sils_os_check(&call);
  if (status == E_OK) *TaskID = sils_os_running ? (TaskType)(sils_os_running - sils_os.tasks) : INVALID_TASK;
  return status;
}

StatusType GetTaskState(TaskType TaskID, TaskStateRefType State) {
  const struct sils_os_call call = CALL(GetTaskState, TaskID, (uintptr_t)State);
  const StatusType status = sils_os_check(&call);
  if (status == E_OK) *State = sils_os.tasks[TaskID].state;
  return status;
}
