/* Notices that the door has gone silent (WIN-014). */
#ifndef STATUS_MONITOR_H
#define STATUS_MONITOR_H

#include "body_types.h"

typedef struct {
  uint32_t frames; /* the count of delivered frames at the last cycle */
  uint32_t silence_ms;
  bool has_count;
} StatusMonitor;

void StatusMonitor_Init(StatusMonitor* monitor);

/* Returns whether DOOR_STATUS is overdue. */
bool StatusMonitor_Step(StatusMonitor* monitor, uint32_t frames);

#endif
