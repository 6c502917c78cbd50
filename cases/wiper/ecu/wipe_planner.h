/* Decides from the lever, the speed and the rain when to wipe, and how fast. */
#ifndef WIPE_PLANNER_H
#define WIPE_PLANNER_H

#include "wiper_types.h"

/* All zero is the state at power-up. */
typedef struct {
  bool heavy_rain;
  bool intermittent;
  uint16_t paused_ms;
} WipePlanner;

/* Call every CONTROL_CYCLE_MS. The result leaves out the washer. */
MotorRequest WipePlanner_Step(WipePlanner* planner, const Switches* switches, const Vehicle* vehicle,
                              MotorState state);

#endif
