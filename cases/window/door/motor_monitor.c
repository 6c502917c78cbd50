#include "motor_monitor.h"

#include "calibration.h"

void MotorMonitor_Init(MotorMonitor* monitor) { monitor->low_current_ms = 0; }

bool MotorMonitor_Step(MotorMonitor* monitor, Drive drive, Current current) {
  if (drive == DRIVE_OFF || current >= door_cal.open_circuit_current) {
    monitor->low_current_ms = 0;
    return false;
  }

  if (monitor->low_current_ms < door_cal.open_circuit_ms) monitor->low_current_ms += CYCLE_MS;
  return monitor->low_current_ms >= door_cal.open_circuit_ms;
}
