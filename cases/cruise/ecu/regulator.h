/* Works out the throttle that cruise control asks for (REQ-007, REQ-008, REQ-011, REQ-012).
 *
 * The speed error sets a wanted acceleration, and an integrator learns the load: whatever further throttle
 * it takes to get that acceleration. So neither the gear nor the slope has to be known, and because the
 * integrator sees a shortfall in acceleration, not in speed, a long approach does not wind it up. */
#ifndef REGULATOR_H
#define REGULATOR_H

#include "cruise_types.h"
#include "speed_monitor.h"

typedef struct {
  int32_t load; /* 0.000001 of full throttle: finer than Travel, so that small errors still add up */
} Regulator;

void Regulator_Init(Regulator* regulator);
Travel Regulator_Step(Regulator* regulator, Cruise_State state, Speed target, const SpeedMonitor* monitor);

#endif
