#include "status_monitor.h"

#include "calibration.h"

void StatusMonitor_Init(StatusMonitor* monitor) { *monitor = (StatusMonitor){0}; }

bool StatusMonitor_Step(StatusMonitor* monitor, uint32_t frames) {
  /* The count does not restart at power-up, so the first cycle only takes note of it. */
  if (!monitor->has_count || frames != monitor->frames) {
    monitor->silence_ms = 0;
  } else if (monitor->silence_ms < body_cal.status_timeout_ms) {
    monitor->silence_ms += CYCLE_MS;
  }
  monitor->frames = frames;
  monitor->has_count = true;
  return monitor->silence_ms >= body_cal.status_timeout_ms;
}
