#include "body.h"

#include "status_monitor.h"
#include "window_request.h"

Body_Inputs body_in;
Body_Outputs body_out;

static StatusMonitor monitor;

void Body_Init(void) {
  StatusMonitor_Init(&monitor);
  body_out = (Body_Outputs){.request = REQUEST_NONE, .warning_lamp = false};
}

void Body_Step(void) {
  const bool door_silent = StatusMonitor_Step(&monitor, body_in.status_frames);

  body_out.request = (uint8_t)WindowRequest_FromSwitch(body_in.window_switch, body_in.speed);
  body_out.warning_lamp = door_silent || body_in.motor_fault; /* WIN-014 */
}
