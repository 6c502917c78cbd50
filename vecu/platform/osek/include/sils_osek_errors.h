/* What ErrorHook can ask about the call that failed. sils_osek_api.h includes this file. */
#ifndef SILS_OSEK_ERRORS_H
#define SILS_OSEK_ERRORS_H

#include <stdint.h>

enum {
  OSServiceId_ActivateTask,
  OSServiceId_TerminateTask,
  OSServiceId_ChainTask,
  OSServiceId_Schedule,
  OSServiceId_GetTaskID,
  OSServiceId_GetTaskState,
  OSServiceId_DisableAllInterrupts,
  OSServiceId_EnableAllInterrupts,
  OSServiceId_SuspendAllInterrupts,
  OSServiceId_ResumeAllInterrupts,
  OSServiceId_SuspendOSInterrupts,
  OSServiceId_ResumeOSInterrupts,
  OSServiceId_GetISRID,
  OSServiceId_GetResource,
  OSServiceId_ReleaseResource,
  OSServiceId_SetEvent,
  OSServiceId_ClearEvent,
  OSServiceId_GetEvent,
  OSServiceId_WaitEvent,
  OSServiceId_GetActiveApplicationMode,
  OSServiceId_StartOS,
  OSServiceId_ShutdownOS,
  OSServiceId_GetAlarmBase,
  OSServiceId_GetAlarm,
  OSServiceId_SetRelAlarm,
  OSServiceId_SetAbsAlarm,
  OSServiceId_CancelAlarm,
  OSServiceId_IncrementCounter,
  OSServiceId_GetCounterValue,
  OSServiceId_GetElapsedValue,
  OSServiceId_StartScheduleTableRel,
  OSServiceId_StartScheduleTableAbs,
  OSServiceId_StartScheduleTableSynchron,
  OSServiceId_StopScheduleTable,
  OSServiceId_NextScheduleTable,
  OSServiceId_SyncScheduleTable,
  OSServiceId_SetScheduleTableAsync,
  OSServiceId_GetScheduleTableStatus
};
#define OSServiceId_GetElapsedCounterValue OSServiceId_GetElapsedValue

struct sils_os_call {
  unsigned char service;
  /* This is the return address, or null if the OS made the call for an alarm or a schedule table. */
  const void* place;
  uintptr_t arguments[3];
};
extern struct sils_os_call sils_os_failed_call;

#define OSErrorGetServiceId() ((OSServiceIdType)sils_os_failed_call.service)

#define SILS_OS_ARGUMENT(type, index) ((type)sils_os_failed_call.arguments[index])
#define OSError_ActivateTask_TaskID() SILS_OS_ARGUMENT(TaskType, 0)
#define OSError_ChainTask_TaskID() SILS_OS_ARGUMENT(TaskType, 0)
#define OSError_GetTaskID_TaskID() SILS_OS_ARGUMENT(TaskRefType, 0)
#define OSError_GetTaskState_TaskID() SILS_OS_ARGUMENT(TaskType, 0)
#define OSError_GetTaskState_State() SILS_OS_ARGUMENT(TaskStateRefType, 1)
#define OSError_GetResource_ResID() SILS_OS_ARGUMENT(ResourceType, 0)
#define OSError_ReleaseResource_ResID() SILS_OS_ARGUMENT(ResourceType, 0)
#define OSError_SetEvent_TaskID() SILS_OS_ARGUMENT(TaskType, 0)
#define OSError_SetEvent_Mask() SILS_OS_ARGUMENT(EventMaskType, 1)
#define OSError_ClearEvent_Mask() SILS_OS_ARGUMENT(EventMaskType, 0)
#define OSError_GetEvent_TaskID() SILS_OS_ARGUMENT(TaskType, 0)
#define OSError_GetEvent_Event() SILS_OS_ARGUMENT(EventMaskRefType, 1)
#define OSError_WaitEvent_Mask() SILS_OS_ARGUMENT(EventMaskType, 0)
#define OSError_StartOS_Mode() SILS_OS_ARGUMENT(AppModeType, 0)
#define OSError_GetAlarmBase_AlarmID() SILS_OS_ARGUMENT(AlarmType, 0)
#define OSError_GetAlarmBase_Info() SILS_OS_ARGUMENT(AlarmBaseRefType, 1)
#define OSError_GetAlarm_AlarmID() SILS_OS_ARGUMENT(AlarmType, 0)
#define OSError_GetAlarm_Tick() SILS_OS_ARGUMENT(TickRefType, 1)
#define OSError_SetRelAlarm_AlarmID() SILS_OS_ARGUMENT(AlarmType, 0)
#define OSError_SetRelAlarm_increment() SILS_OS_ARGUMENT(TickType, 1)
#define OSError_SetRelAlarm_cycle() SILS_OS_ARGUMENT(TickType, 2)
#define OSError_SetAbsAlarm_AlarmID() SILS_OS_ARGUMENT(AlarmType, 0)
#define OSError_SetAbsAlarm_start() SILS_OS_ARGUMENT(TickType, 1)
#define OSError_SetAbsAlarm_cycle() SILS_OS_ARGUMENT(TickType, 2)
#define OSError_CancelAlarm_AlarmID() SILS_OS_ARGUMENT(AlarmType, 0)
#define OSError_IncrementCounter_CounterID() SILS_OS_ARGUMENT(CounterType, 0)
#define OSError_GetCounterValue_CounterID() SILS_OS_ARGUMENT(CounterType, 0)
#define OSError_GetCounterValue_Value() SILS_OS_ARGUMENT(TickRefType, 1)
#define OSError_GetElapsedValue_CounterID() SILS_OS_ARGUMENT(CounterType, 0)
#define OSError_GetElapsedValue_Value() SILS_OS_ARGUMENT(TickRefType, 1)
#define OSError_GetElapsedValue_ElapsedValue() SILS_OS_ARGUMENT(TickRefType, 2)
#define OSError_StartScheduleTableRel_ScheduleTableID() SILS_OS_ARGUMENT(ScheduleTableType, 0)
#define OSError_StartScheduleTableRel_Offset() SILS_OS_ARGUMENT(TickType, 1)
#define OSError_StartScheduleTableAbs_ScheduleTableID() SILS_OS_ARGUMENT(ScheduleTableType, 0)
#define OSError_StartScheduleTableAbs_Start() SILS_OS_ARGUMENT(TickType, 1)
#define OSError_StartScheduleTableSynchron_ScheduleTableID() SILS_OS_ARGUMENT(ScheduleTableType, 0)
#define OSError_StopScheduleTable_ScheduleTableID() SILS_OS_ARGUMENT(ScheduleTableType, 0)
#define OSError_NextScheduleTable_ScheduleTableID_From() SILS_OS_ARGUMENT(ScheduleTableType, 0)
#define OSError_NextScheduleTable_ScheduleTableID_To() SILS_OS_ARGUMENT(ScheduleTableType, 1)
#define OSError_SyncScheduleTable_ScheduleTableID() SILS_OS_ARGUMENT(ScheduleTableType, 0)
#define OSError_SyncScheduleTable_Value() SILS_OS_ARGUMENT(TickType, 1)
#define OSError_SetScheduleTableAsync_ScheduleTableID() SILS_OS_ARGUMENT(ScheduleTableType, 0)
#define OSError_GetScheduleTableStatus_ScheduleTableID() SILS_OS_ARGUMENT(ScheduleTableType, 0)
#define OSError_GetScheduleTableStatus_ScheduleStatus() SILS_OS_ARGUMENT(ScheduleTableStatusRefType, 1)
#define OSError_GetElapsedCounterValue_CounterID() SILS_OS_ARGUMENT(CounterType, 0)
#define OSError_GetElapsedCounterValue_Value() SILS_OS_ARGUMENT(TickRefType, 1)
#define OSError_GetElapsedCounterValue_ElapsedValue() SILS_OS_ARGUMENT(TickRefType, 2)

#endif
