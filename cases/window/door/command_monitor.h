/* Follows the stream of commands: its counter, its presses and its timeout (WIN-008, WIN-009). */
#ifndef COMMAND_MONITOR_H
#define COMMAND_MONITOR_H

#include "door_types.h"

typedef enum { COMMAND_NO_NEWS, COMMAND_PRESS, COMMAND_RELEASE } CommandEvent;

typedef struct {
  Request request; /* of the last accepted frame */
  uint8_t counter; /* of the same frame */
  bool has_frame;
  uint32_t silence_ms;
  bool lost;
} CommandMonitor;

void CommandMonitor_Init(CommandMonitor* monitor);

/* Call for each intact command. */
CommandEvent CommandMonitor_Receive(CommandMonitor* monitor, Request request, uint8_t counter);

/* Call once a cycle, after that cycle's commands. */
void CommandMonitor_Step(CommandMonitor* monitor);

#endif
