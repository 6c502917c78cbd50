#include "pinch_detector.h"

#include "calibration.h"

#define DECAY_SCALE ((int32_t)256)

/* Solves (current - settled) = decay * (previous - settled). */
static int32_t SettledCurrent(Current previous, Current current) {
  const int32_t decay = door_cal.current_decay;
  return ((current * DECAY_SCALE) - (previous * decay)) / (DECAY_SCALE - decay);
}

void PinchDetector_Init(PinchDetector* detector) { *detector = (PinchDetector){0}; }

bool PinchDetector_Step(PinchDetector* detector, Drive drive, Current current) {
  if (drive != DRIVE_CLOSE) {
    PinchDetector_Init(detector);
    return false;
  }

  const bool overloaded =
      detector->has_previous && SettledCurrent(detector->previous, current) > door_cal.pinch_current;
  if (!overloaded) {
    detector->overloaded_cycles = 0;
  } else if (detector->overloaded_cycles < door_cal.pinch_cycles) {
    ++detector->overloaded_cycles;
  }
  detector->previous = current;
  detector->has_previous = true;
  return overloaded && detector->overloaded_cycles >= door_cal.pinch_cycles;
}
