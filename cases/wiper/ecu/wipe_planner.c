#include "wipe_planner.h"

#include "calibration.h"

/* A demand is continuous, or intermittent with a pause, or neither. */
typedef struct {
  Drive continuous;
  uint16_t pause_ms;
} Demand;

static Demand Continuous(Drive drive) { return (Demand){.continuous = drive, .pause_ms = 0}; }

static Demand Intermittent(uint16_t pause_ms) {
  return (Demand){.continuous = DRIVE_OFF, .pause_ms = pause_ms};
}

/* WIP-006 */
static Demand DemandOfSpeed(const Vehicle* vehicle) {
  if (!vehicle->speed_known) return Intermittent(wiper_cal.fallback_pause_ms); /* WIP-012 */
  if (vehicle->speed >= wiper_cal.road_speed) return Intermittent(wiper_cal.road_pause_ms);
  if (vehicle->speed >= wiper_cal.town_speed) return Intermittent(wiper_cal.town_pause_ms);
  return Intermittent(wiper_cal.standing_pause_ms);
}

/* WIP-007 */
static Demand DemandOfRain(const Vehicle* vehicle, bool heavy_rain) {
  if (!vehicle->rain_known) return Continuous(DRIVE_LOW); /* WIP-012 */
  if (heavy_rain) return Continuous(DRIVE_HIGH);
  if (vehicle->rain >= wiper_cal.steady_rain) return Continuous(DRIVE_LOW);
  if (vehicle->rain >= wiper_cal.light_rain) return Intermittent(wiper_cal.light_rain_pause_ms);
  if (vehicle->rain >= wiper_cal.drizzle) return Intermittent(wiper_cal.drizzle_pause_ms);
  return Continuous(DRIVE_OFF);
}

static Demand DemandOfLever(Lever lever, const Vehicle* vehicle, bool heavy_rain) {
  switch (lever) {
    case LEVER_INT: return DemandOfSpeed(vehicle);
    case LEVER_AUTO: return DemandOfRain(vehicle, heavy_rain);
    case LEVER_LOW: return Continuous(DRIVE_LOW);
    case LEVER_HIGH: return Continuous(DRIVE_HIGH);
    default: return Continuous(DRIVE_OFF);
  }
}

/* WIP-005 */
static bool IsWipeDue(WipePlanner* planner, uint16_t pause_ms, MotorState state) {
  const bool was_intermittent = planner->intermittent;
  planner->intermittent = pause_ms != 0;
  const bool pausing = planner->intermittent && state == STATE_STOPPED;
  const bool due = pausing && (!was_intermittent || planner->paused_ms >= pause_ms);
  planner->paused_ms = pausing ? (uint16_t)(planner->paused_ms + CONTROL_CYCLE_MS) : 0U;
  return due;
}

MotorRequest WipePlanner_Step(WipePlanner* planner, const Switches* switches, const Vehicle* vehicle,
                              MotorState state) {
  const uint8_t heavy_level = planner->heavy_rain ? wiper_cal.heavy_rain_end : wiper_cal.heavy_rain;
  planner->heavy_rain = vehicle->rain_known && vehicle->rain >= heavy_level;

  const Demand demand = DemandOfLever(switches->lever, vehicle, planner->heavy_rain);
  const bool due = IsWipeDue(planner, demand.pause_ms, state);
  const bool mist = switches->lever_moved && switches->lever == LEVER_MIST; /* WIP-004 */
  return (MotorRequest){
      .continuous = demand.continuous, .single_wipe = due || mist, .lever_moved = switches->lever_moved};
}
