#include "regulator.h"

#include "calibration.h"
#include "fixed_math.h"

/* With this scale, a gain in % times an acceleration in 0.01 km/h/s is one cycle's change of the load. */
#define LOAD_PER_TRAVEL ((int32_t)CYCLES_PER_SECOND)
#define FULL_LOAD (FULL_TRAVEL * LOAD_PER_TRAVEL)

/* In 0.01 km/h/s. It has no lower limit: well above the target, the throttle must close (REQ-012). */
static int32_t WantedAcceleration(Cruise_State state, Speed target, Speed speed) {
  if (state == STATE_ACC) return cruise_cal.acc_acceleration;

  const int32_t error = (int32_t)target - speed;
  return Math_Min(error * cruise_cal.speed_gain / 100, cruise_cal.cruise_acceleration);
}

/* The limits are the anti-windup. When the speed does not answer to the regulator, as in an override, the
 * load stops at an end of the throttle's range and leaves it as soon as the shortfall changes sign. */
static void SetLoad(Regulator* regulator, int32_t load) { regulator->load = Math_Clamp(load, 0, FULL_LOAD); }

void Regulator_Init(Regulator* regulator) { regulator->load = 0; }

Travel Regulator_Step(Regulator* regulator, Cruise_State state, Speed target, const SpeedMonitor* monitor) {
  if (state == STATE_OFF || state == STATE_COAST) {
    /* Stand by with a level road's load, so that the speed does not sag on entering CRUISE. */
    SetLoad(regulator, (int32_t)monitor->speed * cruise_cal.level_road_load * LOAD_PER_TRAVEL / 100);
    return 0;
  }

  const int32_t wanted = WantedAcceleration(state, target, monitor->speed);
  const int32_t measured = monitor->change * CYCLES_PER_SECOND;
  SetLoad(regulator, regulator->load + ((wanted - measured) * cruise_cal.load_gain));

  const int32_t throttle = (regulator->load / LOAD_PER_TRAVEL) + (wanted * cruise_cal.acceleration_gain);
  return (Travel)Math_Clamp(throttle, 0, FULL_TRAVEL);
}
