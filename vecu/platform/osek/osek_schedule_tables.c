/* The schedule tables of AUTOSAR OS. */
#include "osek_kernel.h"

static const char is_not_stopped[] = "the schedule table is not stopped";
static const char does_not_run[] = "the schedule table does not run";

static void show_running(struct sils_os_schedule_table* table) {
  const int64_t precision = table->precision;
  const bool is_synchronous =
      table->synchronisation == SILS_OS_IMPLICIT ||
      (table->is_synchronising && table->deviation >= -precision && table->deviation <= precision);
  table->status = is_synchronous ? SCHEDULETABLE_RUNNING_AND_SYNCHRONOUS : SCHEDULETABLE_RUNNING;
}

static void start(struct sils_os_schedule_table* table, uint64_t ticks_from_now) {
  table->next_point = 0;
  sils_os_set_timer(&table->timer, ticks_from_now + table->points[0].offset);
  show_running(table);
}

static void stop(struct sils_os_schedule_table* table) {
  table->status = SCHEDULETABLE_STOPPED;
  table->timer.is_set = table->is_synchronising = false;
  table->deviation = table->start_change = 0;
  table->next_table = NULL;
}

/* Returns the delay before the point, changed as far as the point allows to reduce the deviation. */
static uint64_t adjust(struct sils_os_schedule_table* table, const struct sils_os_expiry_point* point,
                       uint64_t delay) {
  int64_t change = table->deviation;
  if (change > (int64_t)point->most_lengthened) change = point->most_lengthened;
  if (change < -(int64_t)point->most_shortened) change = -(int64_t)point->most_shortened;
  if (change < 0 && (int64_t)delay + change < 1) change = delay == 0 ? 0 : 1 - (int64_t)delay;
  table->deviation -= change;
  return (uint64_t)((int64_t)delay + change);
}

/* Returns the delay to the end of the round. The delay after that takes as much of the change as it can. */
static uint64_t adjust_next_round(struct sils_os_schedule_table* table, uint64_t final_delay) {
  const struct sils_os_expiry_point* first = (table->next_table ? table->next_table : table)->points;
  const uint64_t whole_delay = adjust(table, first, final_delay + first->offset);
  const uint64_t delay = whole_delay < final_delay ? whole_delay : final_delay;
  table->start_change = (int64_t)(whole_delay - delay) - first->offset;
  return delay;
}

static void end_round(struct sils_os_schedule_table* table) {
  struct sils_os_schedule_table* next = table->next_table;
  const int64_t change = table->start_change;
  table->start_change = 0;
  if (next) {
    next->is_synchronising = table->is_synchronising;
    next->deviation = table->deviation;
    next->status = table->status;
  }
  if (next || !table->repeats) stop(table);
  if (!next && !table->repeats) return;
  if (!next) next = table;
  const int64_t delay = next->points[0].offset + change;
  next->next_point = 0;
  sils_os_set_timer(&next->timer, delay > 0 ? (uint64_t)delay : 0);
}

void sils_os_expire_table(struct sils_os_schedule_table* table) {
  if (table->next_point == table->point_count) {
    end_round(table);
    return;
  }
  // The change to the delay before this point has now taken effect.
  show_running(table);
  const struct sils_os_expiry_point* point = &table->points[table->next_point++];
  uint64_t delay = table->duration - point->offset;
  if (table->next_point != table->point_count) {
    delay = adjust(table, point + 1, point[1].offset - point->offset);
  } else if (table->next_table || table->repeats) {
    delay = adjust_next_round(table, delay);
  }
  sils_os_set_timer(&table->timer, delay);
  for (unsigned index = 0; index < point->action_count; ++index)
    sils_os_run_action(&point->actions[index], &table->timer);
}

/* The counter is 0 when the OS starts, so an absolute value and a relative one are the same. */
void sils_os_autostart_table(struct sils_os_schedule_table* table) {
  if (table->autostart_waits) {
    table->status = SCHEDULETABLE_WAITING;
  } else {
    start(table, table->timer.autostart_ticks);
  }
}

StatusType StartScheduleTableRel(ScheduleTableType ScheduleTableID, TickType Offset) {
  const struct sils_os_call call = CALL(StartScheduleTableRel, ScheduleTableID, Offset);
  const StatusType status = sils_os_check(&call);
  if (status != E_OK) return status;
  struct sils_os_schedule_table* table = &sils_os.tables[ScheduleTableID];
  if (table->synchronisation == SILS_OS_IMPLICIT)
    return sils_os_error(&call, E_OS_ID, "a table with implicit synchronisation needs an absolute start");
  if (Offset == 0) return sils_os_error(&call, E_OS_VALUE, "the offset is 0");
  if ((uint64_t)Offset + table->points[0].offset > table->timer.counter->base.maxallowedvalue)
    return sils_os_error(&call, E_OS_VALUE, "the first expiry point is more than MAXALLOWEDVALUE ticks away");
  if (table->status != SCHEDULETABLE_STOPPED) return sils_os_error(&call, E_OS_STATE, is_not_stopped);
  start(table, Offset);
  return E_OK;
}

StatusType StartScheduleTableAbs(ScheduleTableType ScheduleTableID, TickType Start) {
  const struct sils_os_call call = CALL(StartScheduleTableAbs, ScheduleTableID, Start);
  const StatusType status = sils_os_check(&call);
  if (status != E_OK) return status;
  struct sils_os_schedule_table* table = &sils_os.tables[ScheduleTableID];
  if (Start > table->timer.counter->base.maxallowedvalue)
    return sils_os_error(&call, E_OS_VALUE, sils_os_value_is_too_large);
  if (table->status != SCHEDULETABLE_STOPPED) return sils_os_error(&call, E_OS_STATE, is_not_stopped);
  start(table, sils_os_ticks_until(table->timer.counter, Start));
  return E_OK;
}

StatusType StopScheduleTable(ScheduleTableType ScheduleTableID) {
  const struct sils_os_call call = CALL(StopScheduleTable, ScheduleTableID);
  const StatusType status = sils_os_check(&call);
  if (status != E_OK) return status;
  struct sils_os_schedule_table* table = &sils_os.tables[ScheduleTableID];
  if (table->status == SCHEDULETABLE_STOPPED) return sils_os_error(&call, E_OS_NOFUNC, does_not_run);
  for (unsigned id = 0; id < sils_os.table_count; ++id) {
    if (sils_os.tables[id].next_table == table) sils_os.tables[id].next_table = NULL;
  }
  if (table->next_table) stop(table->next_table);
  stop(table);
  return E_OK;
}

static bool is_started(const struct sils_os_schedule_table* table) {
  return table->status != SCHEDULETABLE_STOPPED && table->status != SCHEDULETABLE_NEXT;
}

StatusType NextScheduleTable(ScheduleTableType ScheduleTableID_From, ScheduleTableType ScheduleTableID_To) {
  const struct sils_os_call call = CALL(NextScheduleTable, ScheduleTableID_From, ScheduleTableID_To);
  const StatusType status = sils_os_check(&call);
  if (status != E_OK) return status;
  if (ScheduleTableID_To >= sils_os.table_count)
    return sils_os_error(&call, E_OS_ID, "the OIL file does not have the next table");
  struct sils_os_schedule_table* from = &sils_os.tables[ScheduleTableID_From];
  struct sils_os_schedule_table* to = &sils_os.tables[ScheduleTableID_To];
  if (from->timer.counter != to->timer.counter || from->synchronisation != to->synchronisation)
    return sils_os_error(&call, E_OS_ID, "the two tables differ in their counter or their synchronisation");
  if (!is_started(from)) return sils_os_error(&call, E_OS_NOFUNC, does_not_run);
  if (to->status != SCHEDULETABLE_STOPPED)
    return sils_os_error(&call, E_OS_STATE, "the next table is not stopped");
  if (from->next_table) stop(from->next_table);
  from->next_table = to;
  to->status = SCHEDULETABLE_NEXT;
  return E_OK;
}

StatusType GetScheduleTableStatus(ScheduleTableType ScheduleTableID,
                                  ScheduleTableStatusRefType ScheduleStatus) {
  const struct sils_os_call call = CALL(GetScheduleTableStatus, ScheduleTableID, (uintptr_t)ScheduleStatus);
  const StatusType status = sils_os_check(&call);
  if (status == E_OK) *ScheduleStatus = sils_os.tables[ScheduleTableID].status;
  return status;
}

static StatusType check_is_explicit(const struct sils_os_call* call) {
  const StatusType status = sils_os_check(call);
  if (status != E_OK || sils_os.tables[call->arguments[0]].synchronisation == SILS_OS_EXPLICIT) return status;
  return sils_os_error(call, E_OS_ID, "the schedule table has no explicit synchronisation");
}

StatusType StartScheduleTableSynchron(ScheduleTableType ScheduleTableID) {
  const struct sils_os_call call = CALL(StartScheduleTableSynchron, ScheduleTableID);
  const StatusType status = check_is_explicit(&call);
  if (status != E_OK) return status;
  struct sils_os_schedule_table* table = &sils_os.tables[ScheduleTableID];
  if (table->status != SCHEDULETABLE_STOPPED) return sils_os_error(&call, E_OS_STATE, is_not_stopped);
  table->status = SCHEDULETABLE_WAITING;
  return E_OK;
}

/* Returns the shorter way around the table from the synchronisation count to the table's own position. */
static int64_t deviation_from(const struct sils_os_schedule_table* table, TickType value) {
  const int64_t duration = (int64_t)table->duration;
  const int64_t goal =
      table->next_point == table->point_count ? duration : table->points[table->next_point].offset;
  const int64_t position = goal - (int64_t)(table->timer.expiry - sils_os_ticks(table->timer.counter));
  const int64_t ahead = (((position - value) % duration) + duration) % duration;
  return 2 * ahead < duration ? ahead : ahead - duration;
}

StatusType SyncScheduleTable(ScheduleTableType ScheduleTableID, TickType Value) {
  const struct sils_os_call call = CALL(SyncScheduleTable, ScheduleTableID, Value);
  const StatusType status = check_is_explicit(&call);
  if (status != E_OK) return status;
  struct sils_os_schedule_table* table = &sils_os.tables[ScheduleTableID];
  if (Value >= table->duration)
    return sils_os_error(&call, E_OS_VALUE, "the value is not below the duration");
  if (!is_started(table)) return sils_os_error(&call, E_OS_STATE, does_not_run);
  if (table->status == SCHEDULETABLE_WAITING) start(table, table->duration - Value);
  table->is_synchronising = true;
  table->start_change = 0;
  table->deviation = deviation_from(table, Value);
  show_running(table);
  return E_OK;
}

StatusType SetScheduleTableAsync(ScheduleTableType ScheduleTableID) {
  const struct sils_os_call call = CALL(SetScheduleTableAsync, ScheduleTableID);
  const StatusType status = check_is_explicit(&call);
  if (status != E_OK) return status;
  struct sils_os_schedule_table* table = &sils_os.tables[ScheduleTableID];
  if (!table->timer.is_set) return sils_os_error(&call, E_OS_STATE, does_not_run);
  table->is_synchronising = false;
  table->deviation = table->start_change = 0;
  show_running(table);
  return E_OK;
}
