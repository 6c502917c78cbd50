/* Decides how the window moves (WIN-003 to WIN-007, WIN-009, WIN-010). */
#ifndef STATE_MACHINE_H
#define STATE_MACHINE_H

#include "door_types.h"

typedef struct {
  Door_State state;
  Position reversal_start;
} StateMachine;

/* All that outranks the driver's request. */
typedef struct {
  bool motor_fault;
  Position position;
  bool pinched;
  bool command_lost;
} Conditions;

void StateMachine_Init(StateMachine* machine);
void StateMachine_Press(StateMachine* machine, Request request);
void StateMachine_Release(StateMachine* machine);

/* Call once a cycle, after that cycle's presses and releases, which it may overrule. */
void StateMachine_Supervise(StateMachine* machine, const Conditions* conditions);

Drive StateMachine_Drive(const StateMachine* machine);

#endif
