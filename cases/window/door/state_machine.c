#include "state_machine.h"

#include "calibration.h"

static Door_State MovementFor(Request request) {
  switch (request) {
    case REQUEST_CLOSE: return STATE_CLOSING;
    case REQUEST_OPEN: return STATE_OPENING;
    case REQUEST_AUTO_CLOSE: return STATE_AUTO_CLOSING;
    case REQUEST_AUTO_OPEN: return STATE_AUTO_OPENING;
    default: return STATE_IDLE;
  }
}

static bool IsAtEndStop(Drive drive, Position position) {
  return (drive == DRIVE_CLOSE && position >= FULLY_CLOSED) ||
         (drive == DRIVE_OPEN && position == FULLY_OPEN);
}

/* Both readings are rounded, so only one step more proves that the whole distance is covered (WIN-007). */
static bool IsReversalDone(const StateMachine* machine, Position position) {
  return (int32_t)machine->reversal_start - position > door_cal.reversal_distance;
}

static bool MustStop(const StateMachine* machine, const Conditions* conditions) {
  if (conditions->motor_fault) return true;                                        /* WIN-010 */
  if (IsAtEndStop(StateMachine_Drive(machine), conditions->position)) return true; /* WIN-005 */
  if (machine->state == STATE_REVERSING) return IsReversalDone(machine, conditions->position);
  return conditions->command_lost; /* WIN-009 */
}

void StateMachine_Init(StateMachine* machine) { *machine = (StateMachine){.state = STATE_IDLE}; }

void StateMachine_Press(StateMachine* machine, Request request) {
  if (machine->state == STATE_REVERSING) return; /* WIN-007 */

  const bool one_touch = machine->state == STATE_AUTO_CLOSING || machine->state == STATE_AUTO_OPENING;
  machine->state = one_touch ? STATE_IDLE : MovementFor(request); /* WIN-003, WIN-004 */
}

void StateMachine_Release(StateMachine* machine) {
  const bool manual = machine->state == STATE_CLOSING || machine->state == STATE_OPENING;
  if (manual) machine->state = STATE_IDLE; /* WIN-003 */
}

void StateMachine_Supervise(StateMachine* machine, const Conditions* conditions) {
  /* The end stop stalls the motor as an obstacle does, but is no reason to reverse (WIN-005, WIN-006). */
  if (conditions->pinched && conditions->position < FULLY_CLOSED) {
    machine->state = STATE_REVERSING;
    machine->reversal_start = conditions->position;
  }
  if (MustStop(machine, conditions)) machine->state = STATE_IDLE;
}

Drive StateMachine_Drive(const StateMachine* machine) {
  switch (machine->state) {
    case STATE_CLOSING:
    case STATE_AUTO_CLOSING: return DRIVE_CLOSE;
    case STATE_OPENING:
    case STATE_AUTO_OPENING:
    case STATE_REVERSING: return DRIVE_OPEN;
    default: return DRIVE_OFF;
  }
}
