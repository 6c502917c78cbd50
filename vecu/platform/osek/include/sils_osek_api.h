/* The part of Os.h that does not depend on the OIL file. */
#ifndef SILS_OSEK_API_H
#define SILS_OSEK_API_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* OSEK's binding specification lets another header define these two first. */
#ifndef STATUSTYPEDEFINED
#define STATUSTYPEDEFINED
typedef unsigned char StatusType;
#ifndef E_OK
#define E_OK 0
#endif
#endif

#define E_OS_ACCESS 1
#define E_OS_CALLEVEL 2
#define E_OS_ID 3
#define E_OS_LIMIT 4
#define E_OS_NOFUNC 5
#define E_OS_RESOURCE 6
#define E_OS_STATE 7
#define E_OS_VALUE 8
/* AUTOSAR leaves the following numbers to the implementation. */
#define E_OS_MISSINGEND 9
#define E_OS_DISABLEDINT 10
#define E_OS_PARAM_POINTER 11
#define E_OS_ILLEGAL_ADDRESS E_OS_PARAM_POINTER

typedef unsigned int TaskType;
typedef TaskType* TaskRefType;
typedef unsigned char TaskStateType;
typedef TaskStateType* TaskStateRefType;
typedef unsigned int ISRType;
typedef unsigned int ResourceType;
typedef uint32_t EventMaskType;
typedef EventMaskType* EventMaskRefType;
typedef unsigned int CounterType;
typedef uint32_t TickType;
typedef TickType* TickRefType;
typedef unsigned int AlarmType;
typedef struct {
  TickType maxallowedvalue;
  TickType ticksperbase;
  TickType mincycle;
} AlarmBaseType;
typedef AlarmBaseType* AlarmBaseRefType;
typedef unsigned int ScheduleTableType;
typedef unsigned char ScheduleTableStatusType;
typedef ScheduleTableStatusType* ScheduleTableStatusRefType;
typedef unsigned int AppModeType;
typedef unsigned char OSServiceIdType;

#define INVALID_TASK ((TaskType)255)
#define INVALID_ISR ((ISRType)255)
/* No standard has these four, but several kernels do. */
#define INVALID_RESOURCE ((ResourceType)0xFFFF)
#define INVALID_COUNTER ((CounterType)0xFFFF)
#define INVALID_ALARM ((AlarmType)0xFFFF)
#define INVALID_SCHEDULETABLE ((ScheduleTableType)0xFFFF)

enum { SUSPENDED, READY, RUNNING, WAITING };
enum {
  SCHEDULETABLE_STOPPED,
  SCHEDULETABLE_NEXT,
  SCHEDULETABLE_WAITING,
  SCHEDULETABLE_RUNNING,
  SCHEDULETABLE_RUNNING_AND_SYNCHRONOUS
};

StatusType ActivateTask(TaskType TaskID);
StatusType TerminateTask(void);
StatusType ChainTask(TaskType TaskID);
StatusType Schedule(void);
StatusType GetTaskID(TaskRefType TaskID);
StatusType GetTaskState(TaskType TaskID, TaskStateRefType State);

void DisableAllInterrupts(void);
void EnableAllInterrupts(void);
void SuspendAllInterrupts(void);
void ResumeAllInterrupts(void);
void SuspendOSInterrupts(void);
void ResumeOSInterrupts(void);
ISRType GetISRID(void);

StatusType GetResource(ResourceType ResID);
StatusType ReleaseResource(ResourceType ResID);

StatusType SetEvent(TaskType TaskID, EventMaskType Mask);
StatusType ClearEvent(EventMaskType Mask);
StatusType GetEvent(TaskType TaskID, EventMaskRefType Event);
StatusType WaitEvent(EventMaskType Mask);

StatusType GetAlarmBase(AlarmType AlarmID, AlarmBaseRefType Info);
StatusType GetAlarm(AlarmType AlarmID, TickRefType Tick);
StatusType SetRelAlarm(AlarmType AlarmID, TickType increment, TickType cycle);
StatusType SetAbsAlarm(AlarmType AlarmID, TickType start, TickType cycle);
StatusType CancelAlarm(AlarmType AlarmID);

StatusType IncrementCounter(CounterType CounterID);
StatusType GetCounterValue(CounterType CounterID, TickRefType Value);
StatusType GetElapsedValue(CounterType CounterID, TickRefType Value, TickRefType ElapsedValue);
/* These are the names in AUTOSAR 3, and in TOPPERS. */
#define GetElapsedCounterValue GetElapsedValue
#define SignalCounter IncrementCounter

StatusType StartScheduleTableRel(ScheduleTableType ScheduleTableID, TickType Offset);
StatusType StartScheduleTableAbs(ScheduleTableType ScheduleTableID, TickType Start);
StatusType StartScheduleTableSynchron(ScheduleTableType ScheduleTableID);
StatusType StopScheduleTable(ScheduleTableType ScheduleTableID);
StatusType NextScheduleTable(ScheduleTableType ScheduleTableID_From, ScheduleTableType ScheduleTableID_To);
StatusType SyncScheduleTable(ScheduleTableType ScheduleTableID, TickType Value);
StatusType SetScheduleTableAsync(ScheduleTableType ScheduleTableID);
StatusType GetScheduleTableStatus(ScheduleTableType ScheduleTableID,
                                  ScheduleTableStatusRefType ScheduleStatus);

AppModeType GetActiveApplicationMode(void);
void StartOS(AppModeType Mode);
void ShutdownOS(StatusType Error);

/* The application defines the hooks that its OIL file turns on. */
void StartupHook(void);
void PreTaskHook(void);
void PostTaskHook(void);
/* Some applications in C leave the parameter out, which a prototype would forbid. */
#ifdef __cplusplus
void ErrorHook(StatusType Error);
void ShutdownHook(StatusType Error);
#endif

#include "sils_osek_errors.h"

/* The generated header declares all objects, so these macros have nothing left to do. */
#define DeclareTask(name) struct sils_os_declared
#define DeclareResource(name) struct sils_os_declared
#define DeclareEvent(name) struct sils_os_declared
#define DeclareAlarm(name) struct sils_os_declared
#define DeclareCounter(name) struct sils_os_declared
#define DeclareScheduleTable(name) struct sils_os_declared
#define DeclareApplicationMode(name) struct sils_os_declared
#define DeclareISR(name) struct sils_os_declared

#define TASK(name) SILS_OS_FUNCTION(OsTask_##name, "TASK(" #name ")")
#define ISR(name) SILS_OS_FUNCTION(OsIsr_##name, "ISR(" #name ")")
/* Applications for Trampoline also define a callback under this name, without the macro. */
#define ALARMCALLBACK(name) SILS_OS_FUNCTION(name##_callback, "ALARMCALLBACK(" #name ")")
/* These are the names in ERIKA. */
#define ISR1(name) ISR(name)
#define ISR2(name) ISR(name)

/* This is the ISR's number for sils_irq_set of <sils/firmware.h>. */
#define SILS_OSEK_IRQ(name) SILS_OS_IRQ_##name

/* The generated header defines SILS_OS_HAS_FUNCTION with a comma, which moves SILS_OS_ACCEPT to the second
   place. A function that the OIL file lacks would never run, so it does not compile. */
#define SILS_OS_FUNCTION(function, text)                                   \
  SILS_OS_SECOND(SILS_OS_HAS_##function SILS_OS_ACCEPT, SILS_OS_REFUSE, ~) \
  (text " is not in the OIL file") void function(void)
#define SILS_OS_SECOND(...) SILS_OS_SECOND_OF(__VA_ARGS__)
#define SILS_OS_SECOND_OF(first, second, ...) second
#define SILS_OS_ACCEPT(message)
#ifdef __cplusplus
#define SILS_OS_REFUSE(message) static_assert(false, message);
#else
#define SILS_OS_REFUSE(message) _Static_assert(0, message);
#endif

#ifdef __cplusplus
}
#endif

#endif
