/* The checks that all services share, and the reports of errors. A standard status gets the same checks as an
   extended one, because an error must never corrupt the memory of a test. */
#include "osek_kernel.h"

enum object_kind { NO_OBJECT, A_TASK, A_RESOURCE, AN_ALARM, A_COUNTER, A_TABLE };
enum {
  TASKS_AND_ISRS = IN_TASK | IN_ISR2,
  OBSERVERS = TASKS_AND_ISRS | IN_TASK_HOOK | IN_ERROR_HOOK,
  FIRST_IS_POINTER = 1,
  SECOND_IS_POINTER = 2,
  THIRD_IS_POINTER = 4
};

struct service {
  const char* name;
  int callers;
  /* The first argument is an object of this kind. */
  enum object_kind object;
  unsigned pointers;
};

#define SERVICE(name, callers, object, pointers) [OSServiceId_##name] = {#name, callers, object, pointers}
static const struct service services[] = {
    SERVICE(ActivateTask, TASKS_AND_ISRS, A_TASK, 0),
    SERVICE(TerminateTask, IN_TASK, NO_OBJECT, 0),
    SERVICE(ChainTask, IN_TASK, A_TASK, 0),
    SERVICE(Schedule, IN_TASK, NO_OBJECT, 0),
    SERVICE(GetTaskID, OBSERVERS, NO_OBJECT, FIRST_IS_POINTER),
    SERVICE(GetTaskState, OBSERVERS, A_TASK, SECOND_IS_POINTER),
    SERVICE(GetResource, TASKS_AND_ISRS, A_RESOURCE, 0),
    SERVICE(ReleaseResource, TASKS_AND_ISRS, A_RESOURCE, 0),
    SERVICE(SetEvent, TASKS_AND_ISRS, A_TASK, 0),
    SERVICE(ClearEvent, IN_TASK, NO_OBJECT, 0),
    SERVICE(GetEvent, OBSERVERS, A_TASK, SECOND_IS_POINTER),
    SERVICE(WaitEvent, IN_TASK, NO_OBJECT, 0),
    SERVICE(GetActiveApplicationMode, OBSERVERS | IN_MAIN | IN_STARTUP_HOOK | IN_SHUTDOWN_HOOK, NO_OBJECT, 0),
    SERVICE(StartOS, IN_MAIN, NO_OBJECT, 0),
    SERVICE(ShutdownOS, 0, NO_OBJECT, 0),
    SERVICE(GetAlarmBase, OBSERVERS, AN_ALARM, SECOND_IS_POINTER),
    SERVICE(GetAlarm, OBSERVERS, AN_ALARM, SECOND_IS_POINTER),
    SERVICE(SetRelAlarm, TASKS_AND_ISRS, AN_ALARM, 0),
    SERVICE(SetAbsAlarm, TASKS_AND_ISRS, AN_ALARM, 0),
    SERVICE(CancelAlarm, TASKS_AND_ISRS, AN_ALARM, 0),
    SERVICE(IncrementCounter, TASKS_AND_ISRS, A_COUNTER, 0),
    SERVICE(GetCounterValue, TASKS_AND_ISRS, A_COUNTER, SECOND_IS_POINTER),
    SERVICE(GetElapsedValue, TASKS_AND_ISRS, A_COUNTER, SECOND_IS_POINTER | THIRD_IS_POINTER),
    SERVICE(StartScheduleTableRel, TASKS_AND_ISRS, A_TABLE, 0),
    SERVICE(StartScheduleTableAbs, TASKS_AND_ISRS, A_TABLE, 0),
    SERVICE(StartScheduleTableSynchron, TASKS_AND_ISRS, A_TABLE, 0),
    SERVICE(StopScheduleTable, TASKS_AND_ISRS, A_TABLE, 0),
    SERVICE(NextScheduleTable, TASKS_AND_ISRS, A_TABLE, 0),
    SERVICE(SyncScheduleTable, TASKS_AND_ISRS, A_TABLE, 0),
    SERVICE(SetScheduleTableAsync, TASKS_AND_ISRS, A_TABLE, 0),
    SERVICE(GetScheduleTableStatus, TASKS_AND_ISRS, A_TABLE, SECOND_IS_POINTER)};

static const char* const status_names[] = {
    "E_OK",       "E_OS_ACCESS",     "E_OS_CALLEVEL",    "E_OS_ID",
    "E_OS_LIMIT", "E_OS_NOFUNC",     "E_OS_RESOURCE",    "E_OS_STATE",
    "E_OS_VALUE", "E_OS_MISSINGEND", "E_OS_DISABLEDINT", "E_OS_PARAM_POINTER"};

struct sils_os_call sils_os_failed_call;

/* The firmware may have its own snprintf, so messages are put together here. */
struct message {
  size_t length;
  char text[600];
};

static void add(struct message* message, const char* text) {
  for (; *text != '\0' && message->length + 1 < sizeof message->text; ++text)
    message->text[message->length++] = *text;
  message->text[message->length] = '\0';
}

static void add_number(struct message* message, uintptr_t number) {
  const char digit[] = {(char)('0' + (number % 10)), '\0'};
  if (number >= 10) add_number(message, number / 10);
  add(message, digit);
}

static void add_status(struct message* message, StatusType status) {
  if (status < sizeof status_names / sizeof *status_names) {
    add(message, status_names[status]);
  } else {
    add_number(message, status);
  }
}

/* Returns null if there is no such object. */
static const char* name_of(enum object_kind kind, uintptr_t id) {
  switch (kind) {
    case A_TASK: return id < sils_os.task_count ? sils_os.tasks[id].name : NULL;
    case A_RESOURCE: return id < sils_os.resource_count ? sils_os.resources[id].name : NULL;
    case AN_ALARM: return id < sils_os.alarm_count ? sils_os.alarms[id].timer.name : NULL;
    case A_COUNTER: return id < sils_os.counter_count ? sils_os.counters[id].name : NULL;
    case A_TABLE: return id < sils_os.table_count ? sils_os.tables[id].timer.name : NULL;
    default: return "";
  }
}

static void add_call(struct message* message, const struct sils_os_call* call) {
  const char* object = name_of(services[call->service].object, call->arguments[0]);
  add(message, services[call->service].name);
  add(message, "(");
  if (object) {
    add(message, object);
  } else {
    add_number(message, call->arguments[0]);
  }
  add(message, ")");
}

static bool needs_extended_status(const struct sils_os_call* call, StatusType status) {
  const enum object_kind object = services[call->service].object;
  if (status == E_OS_NOFUNC || status == E_OS_STATE) return object != AN_ALARM && object != A_TABLE;
  return status != E_OS_LIMIT;
}

/* Returns what to add to the warning, or null if ErrorHook is all that the error needs. */
static const char* why_unhandled(const struct sils_os_call* call, StatusType status) {
  if (!sils_os.has_extended_status && needs_extended_status(call, status))
    return ". With STATUS = STANDARD, the OS on the chip need not detect this";
  if (sils_os_is_in_error_hook()) return ". This happened inside ErrorHook";
  return sils_os.hooks[SILS_OS_ErrorHook].description && sils_os_is_started() ? NULL : "";
}

static void warn(const char* culprit, const struct sils_os_call* call, StatusType status, const char* reason,
                 const char* ending) {
  struct message message;
  message.length = 0;
  add(&message, "OS error ");
  add_status(&message, status);
  add(&message, " in ");
  if (culprit) add(&message, culprit);
  if (culprit && !call->place) add(&message, ", at ");
  if (!culprit || !call->place) add_call(&message, call);
  add(&message, ": ");
  add(&message, reason);
  add(&message, ending);
  sils_warn(message.text, call->place);
}

void sils_os_error_of(const char* culprit, const struct sils_os_call* call, StatusType status,
                      const char* reason) {
  const char* ending = why_unhandled(call, status);
  if (ending) warn(culprit, call, status, reason, ending);
  if (sils_os_is_in_error_hook() || !sils_os_is_started()) return;
  sils_os_failed_call = *call;
  sils_os_run_hook(SILS_OS_ErrorHook, status);
}

StatusType sils_os_error(const struct sils_os_call* call, StatusType status, const char* reason) {
  sils_os_error_of(NULL, call, status, reason);
  return status;
}

static const char* why_forbidden(int kind) {
  switch (kind) {
    case IN_MAIN: return "the OS does not run";
    case IN_TASK: return "a task must not call this service";
    case IN_ISR1: return "an ISR of category 1 must not call this service";
    case IN_ISR2: return "an ISR must not call this service";
    case IN_CALLBACK: return "an alarm callback must not call this service";
    default: return "this hook must not call this service";
  }
}

StatusType sils_os_check(const struct sils_os_call* call) {
  const struct service* service = &services[call->service];
  const struct sils_os_context* caller = sils_os_caller();
  sils_os_keep_priorities();
  if (caller->kind != IN_MAIN && sils_os_has_disabled_interrupts(caller))
    return sils_os_error(call, E_OS_DISABLEDINT, "the caller has disabled or suspended interrupts");
  if ((service->callers & caller->kind) == 0)
    return sils_os_error(call, E_OS_CALLEVEL, why_forbidden(caller->kind));
  if (!name_of(service->object, call->arguments[0]))
    return sils_os_error(call, E_OS_ID, "the OIL file has no such object");
  for (unsigned index = 0; index < 3; ++index) {
    if (((service->pointers >> index) & 1U) != 0 && call->arguments[index] == 0)
      return sils_os_error(call, E_OS_PARAM_POINTER, "a pointer is null");
  }
  return E_OK;
}

void sils_os_warn_of_shutdown(StatusType status, const void* place) {
  struct message message;
  message.length = 0;
  add(&message, "ShutdownOS(");
  add_status(&message, status);
  add(&message, ") stopped the OS, so no task or ISR runs until the next power-up");
  sils_warn(message.text, place);
}

void sils_os_fail_for_missing(const struct sils_os_code* code) {
  struct message message;
  message.length = 0;
  add(&message, "the code does not define ");
  add(&message, code->description);
  sils_fail(message.text);
}
