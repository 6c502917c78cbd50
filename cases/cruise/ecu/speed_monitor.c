#include "speed_monitor.h"

#include "calibration.h"
#include "fixed_math.h"

void SpeedMonitor_Init(SpeedMonitor* monitor) { *monitor = (SpeedMonitor){0}; }

void SpeedMonitor_Step(SpeedMonitor* monitor, Speed speed) {
  /* The ECU may power up in a moving car, so the first reading is never a jump (REQ-014). */
  const Speed previous = (Speed)(monitor->has_reading ? monitor->speed : speed);
  const bool too_high = speed > cruise_cal.max_plausible_speed;
  const bool jumped = Math_Distance(speed, previous) > cruise_cal.max_plausible_jump;

  if (too_high || jumped) monitor->fault = true;
  monitor->speed = speed;
  monitor->change = (int32_t)speed - previous;
  monitor->has_reading = true;
}
