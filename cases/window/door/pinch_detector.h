/* Notices an obstacle by the motor's current (WIN-006).
 *
 * Ignoring the surge at a start would leave the door blind to an obstacle that is close. The surge decays at
 * a known rate, so two readings give the current at which it will settle, and that depends on the load alone.
 */
#ifndef PINCH_DETECTOR_H
#define PINCH_DETECTOR_H

#include "door_types.h"

typedef struct {
  Current previous;
  bool has_previous; /* a reading from this closing movement */
  uint8_t overloaded_cycles;
} PinchDetector;

void PinchDetector_Init(PinchDetector* detector);

/* Takes the drive under which the current was measured. Returns whether something is being pinched. */
bool PinchDetector_Step(PinchDetector* detector, Drive drive, Current current);

#endif
