/* Decides the state and the target speed. */
#ifndef STATE_MACHINE_H
#define STATE_MACHINE_H

#include "cruise_types.h"
#include "speed_monitor.h"
#include "switches.h"

typedef struct {
  Cruise_State state;
  Speed target; /* NO_TARGET when none is stored */
} StateMachine;

void StateMachine_Init(StateMachine* machine);

/* Makes at most one transition, so that every state entered shows on the outputs. */
void StateMachine_Step(StateMachine* machine, const SwitchCommands* commands, const SpeedMonitor* monitor,
                       bool braking);

#endif
