/* The objects of the OS. The C file that sils generates from the OIL file sets the first members of each. The
   members after the empty line are its state, which is zero at power-up. */
#ifndef SILS_OSEK_TABLES_H
#define SILS_OSEK_TABLES_H

#include <stdbool.h>

#include "sils_osek_api.h"
#include "sils_osek_numbers.h"

typedef void (*sils_os_function)(void);

/* The application defines this function. It is null if the code lacks it. */
struct sils_os_code {
  /* This text names the function and its place in the OIL file. It is null if the file asks for none. */
  const char* description;
  sils_os_function function;
  /* Some kernels let the code define a callback or an ISR without the macro. */
  sils_os_function plain_function;
};

/* A task, or one run of an ISR, a hook or a callback. */
struct sils_os_context {
  int kind;
  int own_level;

  int level;
  int irq;
  ISRType isr;
  struct sils_os_resource* last_resource;
  struct sils_os_context* outer;
  unsigned disable_count;
  unsigned suspend_all_count;
  unsigned suspend_os_count;
};

struct sils_os_task {
  const char* name;
  struct sils_os_code code;
  int own_level;
  /* A task that runs has this level, because of its internal resource or because it is not pre-emptive. */
  int running_level;
  unsigned most_activations;
  bool is_extended;
  /* Each application mode is one bit. */
  uint32_t autostart_modes;

  struct sils_os_context context;
  int thread;
  TaskStateType state;
  unsigned activations;
  EventMaskType events;
  EventMaskType awaited_events;
};

struct sils_os_isr {
  const char* name;
  struct sils_os_code code;
  int category;
  int level;
  /* This function calls sils_os_run_isr. */
  sils_os_function handler;
};

struct sils_os_resource {
  const char* name;
  int ceiling;
  bool is_internal;

  bool is_occupied;
  struct sils_os_resource* previous;
  int previous_level;
  int previous_masked_level;
};

struct sils_os_counter {
  const char* name;
  AlarmBaseType base;
  /* This is 0 unless time drives the counter. */
  uint64_t period_ns;
  bool is_hardware;

  uint64_t increments;
};

enum sils_os_action_kind { SILS_OS_ACTIVATE, SILS_OS_SET_EVENT, SILS_OS_CALL_BACK, SILS_OS_INCREMENT };

struct sils_os_action {
  enum sils_os_action_kind kind;
  /* This is a task, or a counter. */
  unsigned object;
  EventMaskType mask;
  struct sils_os_code callback;
};

/* The part that alarms and schedule tables have in common. */
struct sils_os_timer {
  const char* name;
  /* This text names the object and its place in the OIL file. */
  const char* description;
  struct sils_os_counter* counter;
  uint32_t autostart_modes;
  TickType autostart_ticks;

  bool is_set;
  /* These ticks count from the start of the OS, and do not wrap around. */
  uint64_t expiry;
};

struct sils_os_alarm {
  struct sils_os_timer timer;
  struct sils_os_action action;
  TickType cycle;
};

struct sils_os_expiry_point {
  TickType offset;
  TickType most_shortened;
  TickType most_lengthened;
  const struct sils_os_action* actions;
  unsigned action_count;
};

enum sils_os_synchronisation { SILS_OS_NOT_SYNCHRONISED, SILS_OS_IMPLICIT, SILS_OS_EXPLICIT };

struct sils_os_schedule_table {
  struct sils_os_timer timer;
  const struct sils_os_expiry_point* points;
  unsigned point_count;
  uint64_t duration;
  bool repeats;
  enum sils_os_synchronisation synchronisation;
  TickType precision;
  bool autostart_waits;

  ScheduleTableStatusType status;
  /* After the last point, this is point_count, and the timer waits for the end of the round. */
  unsigned next_point;
  struct sils_os_schedule_table* next_table;
  bool is_synchronising;
  /* The table is this many ticks ahead of the synchronisation count. */
  int64_t deviation;
  /* Synchronisation adds this to the delay before the first point of the next round. */
  int64_t start_change;
};

/* One activation of a task that is ready. */
struct sils_os_job {
  struct sils_os_task* task;
  int level;
};

enum sils_os_hook {
  SILS_OS_StartupHook,
  SILS_OS_ShutdownHook,
  SILS_OS_PreTaskHook,
  SILS_OS_PostTaskHook,
  SILS_OS_ErrorHook,
  SILS_OS_HOOK_COUNT
};

struct sils_os_configuration {
  bool has_extended_status;
  bool is_plain_osek;
  unsigned mode_count;
  /* The OS holds back the interrupts up to this level. Only ISRs of category 1 are above it. */
  int os_level;
  struct sils_os_code hooks[SILS_OS_HOOK_COUNT];
  /* There is room for all activations of all tasks. */
  struct sils_os_job* jobs;
  struct sils_os_task* tasks;
  unsigned task_count;
  struct sils_os_isr* isrs;
  unsigned isr_count;
  struct sils_os_resource* resources;
  unsigned resource_count;
  struct sils_os_counter* counters;
  unsigned counter_count;
  struct sils_os_alarm* alarms;
  unsigned alarm_count;
  struct sils_os_schedule_table* tables;
  unsigned table_count;
};

extern const struct sils_os_configuration sils_os __attribute__((visibility("hidden")));

void sils_os_run_isr(ISRType id) __attribute__((visibility("hidden")));

#endif
