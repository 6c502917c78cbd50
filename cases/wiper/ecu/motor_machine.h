/* The motor's state machine: it stops only at the park position, and protects a blocked motor. */
#ifndef MOTOR_MACHINE_H
#define MOTOR_MACHINE_H

#include "wiper_types.h"

/* All zero is the state at power-up. */
typedef struct {
  MotorStatus status;
  uint8_t wipes_owed; /* after a wash */
  uint8_t stalls;     /* since the arm last reached the park position */
} MotorMachine;

typedef struct {
  MotorRequest request;
  bool parked;
  bool park_reached; /* This and the next two are events since the last step. */
  bool park_left;
  bool timer_expired;
} MotorInputs;

#define TIMER_UNCHANGED 0U

/* Returns the milliseconds with which to restart the timer, or TIMER_UNCHANGED. */
uint16_t MotorMachine_Step(MotorMachine* machine, const MotorInputs* inputs);

#endif
