/* Notices a driven motor that draws no current (WIN-010). */
#ifndef MOTOR_MONITOR_H
#define MOTOR_MONITOR_H

#include "door_types.h"

typedef struct {
  uint32_t low_current_ms;
} MotorMonitor;

void MotorMonitor_Init(MotorMonitor* monitor);

/* Takes the drive under which the current was measured. Returns whether the circuit is open. */
bool MotorMonitor_Step(MotorMonitor* monitor, Drive drive, Current current);

#endif
