/* Thresholds. They live in RAM and the software never writes them, so a calibration tool can. */
#ifndef CALIBRATION_H
#define CALIBRATION_H

#include "body_types.h"

typedef struct {
  Speed max_opening_speed;    /* WIN-002 */
  uint16_t status_timeout_ms; /* WIN-014 */
} Body_Calibration;

extern Body_Calibration body_cal;

#endif
