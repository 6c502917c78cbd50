/* The services for alarms. */
#include "osek_kernel.h"

const char sils_os_value_is_too_large[] = "the value is above the counter's MAXALLOWEDVALUE";

void sils_os_expire_alarm(struct sils_os_alarm* alarm) {
  if (alarm->cycle != 0) sils_os_set_timer(&alarm->timer, alarm->cycle);
  sils_os_run_action(&alarm->action, &alarm->timer);
}

static StatusType set_alarm(const struct sils_os_call* call, TickType value, TickType cycle) {
  const StatusType status = sils_os_check(call);
  if (status != E_OK) return status;
  struct sils_os_alarm* alarm = &sils_os.alarms[call->arguments[0]];
  const struct sils_os_counter* counter = alarm->timer.counter;
  const bool is_relative = call->service == OSServiceId_SetRelAlarm;
  // OSEK leaves an increment of 0 to the implementation, and AUTOSAR refuses it.
  if (is_relative && value == 0 && !sils_os.is_plain_osek)
    return sils_os_error(call, E_OS_VALUE, "the increment is 0");
  if (value > counter->base.maxallowedvalue)
    return sils_os_error(call, E_OS_VALUE, sils_os_value_is_too_large);
  if (cycle != 0 && (cycle < counter->base.mincycle || cycle > counter->base.maxallowedvalue)) {
    return sils_os_error(call, E_OS_VALUE,
                         "the cycle is not between the counter's MINCYCLE and MAXALLOWEDVALUE");
  }
  if (alarm->timer.is_set) return sils_os_error(call, E_OS_STATE, "the alarm is already set");
  if (is_relative && value == 0) {
    sils_warn("SetRelAlarm takes the increment 0 as 1, but OSEK lets your kernel treat it differently",
              call->place);
    value = 1;
  }
  alarm->cycle = cycle;
  sils_os_set_timer(&alarm->timer, is_relative ? value : sils_os_ticks_until(counter, value));
  return E_OK;
}

StatusType SetRelAlarm(AlarmType AlarmID, TickType increment, TickType cycle) {
  const struct sils_os_call call = CALL(SetRelAlarm, AlarmID, increment, cycle);
  return set_alarm(&call, increment, cycle);
}

StatusType SetAbsAlarm(AlarmType AlarmID, TickType start, TickType cycle) {
  const struct sils_os_call call = CALL(SetAbsAlarm, AlarmID, start, cycle);
  return set_alarm(&call, start, cycle);
}

static StatusType check_is_set(const struct sils_os_call* call) {
  const StatusType status = sils_os_check(call);
  if (status != E_OK || sils_os.alarms[call->arguments[0]].timer.is_set) return status;
  return sils_os_error(call, E_OS_NOFUNC, "the alarm is not set");
}

StatusType CancelAlarm(AlarmType AlarmID) {
  const struct sils_os_call call = CALL(CancelAlarm, AlarmID);
  const StatusType status = check_is_set(&call);
  if (status == E_OK) sils_os.alarms[AlarmID].timer.is_set = false;
  return status;
}

StatusType GetAlarm(AlarmType AlarmID, TickRefType Tick) {
  const struct sils_os_call call = CALL(GetAlarm, AlarmID, (uintptr_t)Tick);
  const StatusType status = check_is_set(&call);
  if (status != E_OK) return status;
  const struct sils_os_timer* timer = &sils_os.alarms[AlarmID].timer;
  *Tick = (TickType)(timer->expiry - sils_os_ticks(timer->counter));
  return E_OK;
}

StatusType GetAlarmBase(AlarmType AlarmID, AlarmBaseRefType Info) {
  const struct sils_os_call call = CALL(GetAlarmBase, AlarmID, (uintptr_t)Info);
  const StatusType status = sils_os_check(&call);
  if (status == E_OK) *Info = sils_os.alarms[AlarmID].timer.counter->base;
  return status;
}
