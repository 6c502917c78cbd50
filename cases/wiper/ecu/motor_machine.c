#include "motor_machine.h"

#include "calibration.h"

static uint16_t Start(MotorMachine* machine) {
  machine->status.state = STATE_WIPING;
  return wiper_cal.stall_ms;
}

/* WIP-003 */
static void CompleteWipe(MotorMachine* machine, Drive continuous) {
  ++machine->status.wipes;
  machine->stalls = 0;
  if (machine->wipes_owed > 0) --machine->wipes_owed;
  if (continuous == DRIVE_OFF && machine->wipes_owed == 0) machine->status.state = STATE_STOPPED;
}

/* WIP-010, WIP-011 */
static uint16_t Stall(MotorMachine* machine) {
  if (++machine->stalls < wiper_cal.stall_limit) {
    machine->status.state = STATE_RETRY_WAIT;
    return wiper_cal.retry_wait_ms;
  }
  machine->status.state = STATE_FAULT;
  return TIMER_UNCHANGED;
}

static uint16_t StepStopped(MotorMachine* machine, const MotorInputs* inputs) {
  const bool wanted = inputs->request.continuous != DRIVE_OFF || inputs->request.single_wipe;
  return wanted || !inputs->parked ? Start(machine) : TIMER_UNCHANGED;
}

static uint16_t StepWiping(MotorMachine* machine, const MotorInputs* inputs) {
  if (inputs->park_reached) CompleteWipe(machine, inputs->request.continuous);
  /* An edge proves that the arm moves, even if the timer expired at the same moment. */
  if (inputs->park_reached || inputs->park_left) return wiper_cal.stall_ms;
  return inputs->timer_expired ? Stall(machine) : TIMER_UNCHANGED;
}

/* WIP-011 */
static uint16_t StepFault(MotorMachine* machine, const MotorInputs* inputs) {
  machine->stalls = 0;
  machine->wipes_owed = 0;
  return inputs->request.lever_moved ? Start(machine) : TIMER_UNCHANGED;
}

static Drive DriveOf(MotorState state, Drive continuous) {
  if (state != STATE_WIPING) return DRIVE_OFF;
  return continuous == DRIVE_HIGH ? DRIVE_HIGH : DRIVE_LOW;
}

uint16_t MotorMachine_Step(MotorMachine* machine, const MotorInputs* inputs) {
  if (inputs->request.after_wipes) machine->wipes_owed = wiper_cal.after_wipes; /* WIP-009 */

  uint16_t timer_ms = TIMER_UNCHANGED;
  switch (machine->status.state) {
    case STATE_STOPPED: timer_ms = StepStopped(machine, inputs); break;
    case STATE_WIPING: timer_ms = StepWiping(machine, inputs); break;
    case STATE_RETRY_WAIT: timer_ms = inputs->timer_expired ? Start(machine) : TIMER_UNCHANGED; break;
    case STATE_FAULT: timer_ms = StepFault(machine, inputs); break;
  }
  machine->status.drive = DriveOf(machine->status.state, inputs->request.continuous);
  return timer_ms;
}
