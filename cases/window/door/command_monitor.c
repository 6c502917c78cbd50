#include "command_monitor.h"

#include "calibration.h"

void CommandMonitor_Init(CommandMonitor* monitor) { *monitor = (CommandMonitor){.request = REQUEST_NONE}; }

CommandEvent CommandMonitor_Receive(CommandMonitor* monitor, Request request, uint8_t counter) {
  if (monitor->has_frame && counter == monitor->counter) return COMMAND_NO_NEWS;

  /* After power-up or a timeout the switch may have been held all along, so nothing counts as a change. */
  const bool changed = monitor->has_frame && !monitor->lost && request != monitor->request;
  *monitor = (CommandMonitor){
      .request = request, .counter = counter, .has_frame = true, .silence_ms = 0, .lost = false};

  if (!changed) return COMMAND_NO_NEWS;
  return request == REQUEST_NONE ? COMMAND_RELEASE : COMMAND_PRESS;
}

void CommandMonitor_Step(CommandMonitor* monitor) {
  monitor->lost = monitor->silence_ms >= door_cal.command_timeout_ms;
  if (!monitor->lost) monitor->silence_ms += CYCLE_MS;
}
