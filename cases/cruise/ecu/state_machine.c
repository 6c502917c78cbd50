#include "state_machine.h"

#include "calibration.h"
#include "fixed_math.h"

static void CruiseAt(StateMachine* machine, int32_t target) {
  machine->state = STATE_CRUISE;
  machine->target = (Speed)Math_Clamp(target, cruise_cal.min_target, cruise_cal.max_target);
}

static bool IsFarFromTarget(const StateMachine* machine, Speed speed) {
  return Math_Distance(speed, machine->target) >= cruise_cal.cancel_deviation;
}

static void StepOff(StateMachine* machine, const SwitchCommands* commands, Speed speed) {
  const bool fast_enough = speed >= cruise_cal.min_target;
  const bool can_engage = fast_enough && speed <= cruise_cal.max_target;
  const bool can_resume = fast_enough && machine->target != NO_TARGET && !IsFarFromTarget(machine, speed);

  if (commands->on_pressed && can_engage) {
    CruiseAt(machine, speed); /* REQ-001, REQ-002 */
  } else if (commands->resume_pressed && can_resume) {
    machine->state = STATE_CRUISE; /* REQ-010 */
  }
}

static void StepCruise(StateMachine* machine, const SwitchCommands* commands, Speed speed) {
  if (IsFarFromTarget(machine, speed)) {
    machine->state = STATE_OFF; /* REQ-006 */
  } else if (commands->accelerate == GESTURE_HOLD) {
    machine->state = STATE_ACC; /* REQ-007 */
  } else if (commands->coast == GESTURE_HOLD) {
    machine->state = STATE_COAST; /* REQ-008 */
  } else if (commands->accelerate == GESTURE_TAP) {
    CruiseAt(machine, (int32_t)machine->target + cruise_cal.tap_step); /* REQ-009 */
  } else if (commands->coast == GESTURE_TAP) {
    CruiseAt(machine, (int32_t)machine->target - cruise_cal.tap_step); /* REQ-009 */
  }
}

/* ACC and COAST last as long as the press that began them (REQ-007, REQ-008, REQ-013). */
static void StepHolding(StateMachine* machine, Gesture gesture, Speed speed) {
  if (gesture != GESTURE_DOWN) CruiseAt(machine, speed);
}

void StateMachine_Init(StateMachine* machine) {
  *machine = (StateMachine){.state = STATE_OFF, .target = NO_TARGET}; /* REQ-015 */
}

void StateMachine_Step(StateMachine* machine, const SwitchCommands* commands, const SpeedMonitor* monitor,
                       bool braking) {
  const Speed speed = monitor->speed;

  /* First, since the target must be cleared even under braking (REQ-005, REQ-014). */
  if (monitor->fault || speed < cruise_cal.low_speed) {
    machine->state = STATE_OFF;
    machine->target = NO_TARGET;
    return;
  }

  /* No other switch is looked at, so a press or release in this cycle stores nothing (REQ-013). */
  if (braking || commands->cancel_held) {
    machine->state = STATE_OFF; /* REQ-003, REQ-004 */
    return;
  }

  switch (machine->state) {
    case STATE_OFF: StepOff(machine, commands, speed); break;
    case STATE_CRUISE: StepCruise(machine, commands, speed); break;
    case STATE_ACC: StepHolding(machine, commands->accelerate, speed); break;
    case STATE_COAST: StepHolding(machine, commands->coast, speed); break;
  }
}
