/* Plausibility of the speed reading (REQ-014). */
#ifndef SPEED_MONITOR_H
#define SPEED_MONITOR_H

#include "cruise_types.h"

typedef struct {
  Speed speed;    /* the latest reading */
  int32_t change; /* 0.01 km/h, since the reading before */
  bool has_reading;
  bool fault; /* latched until the next power-up */
} SpeedMonitor;

void SpeedMonitor_Init(SpeedMonitor* monitor);
void SpeedMonitor_Step(SpeedMonitor* monitor, Speed speed);

#endif
