#include "washer.h"

#include "calibration.h"

void Washer_Step(Washer* washer, bool pressed) {
  const bool was_wiping = washer->wiping;
  washer->pump = pressed && washer->held_ms < wiper_cal.pump_limit_ms;
  washer->wiping = washer->pump && washer->held_ms >= wiper_cal.wash_delay_ms;
  washer->wiping_ended = was_wiping && !washer->wiping;

  /* The time stays at the limit until the switch is released, which keeps the pump off. */
  if (washer->pump) washer->held_ms += CONTROL_CYCLE_MS;
  if (!pressed) washer->held_ms = 0;
}
