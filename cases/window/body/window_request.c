#include "window_request.h"

#include "calibration.h"

Request WindowRequest_FromSwitch(uint8_t window_switch, Speed speed) {
  if (window_switch > REQUEST_AUTO_OPEN) return REQUEST_NONE;

  const Request request = (Request)window_switch;
  const bool opens = request == REQUEST_OPEN || request == REQUEST_AUTO_OPEN;
  return opens && speed > body_cal.max_opening_speed ? REQUEST_NONE : request;
}
