/* Thresholds and gains. They live in RAM and the software never writes them, so a calibration tool can. */
#ifndef CALIBRATION_H
#define CALIBRATION_H

#include "cruise_types.h"

typedef struct {
  Speed min_target;          /* also the lowest speed for engaging and resuming (REQ-001, REQ-010) */
  Speed max_target;          /* also the highest speed for engaging (REQ-001) */
  Speed low_speed;           /* below it the target is cleared (REQ-005) */
  Speed cancel_deviation;    /* from here on cruise control lets go (REQ-006, REQ-010) */
  Speed tap_step;            /* REQ-009 */
  Speed max_plausible_speed; /* REQ-014 */
  Speed max_plausible_jump;  /* between two readings (REQ-014) */
  uint16_t hold_time_ms;     /* divides a tap from a hold (REQ-007 to REQ-009) */

  int16_t acc_acceleration;    /* 0.01 km/h/s, in ACC (REQ-007) */
  int16_t cruise_acceleration; /* 0.01 km/h/s, the most that CRUISE uses to reach the target */

  /* Eight bits wide, so that no calibration can overflow the regulator's 32-bit arithmetic. */
  uint8_t speed_gain;        /* 0.01 km/h/s of acceleration per km/h of error */
  uint8_t acceleration_gain; /* % of throttle per km/h/s of wanted acceleration */
  uint8_t load_gain;         /* % of throttle per km/h that the car failed to gain */
  uint8_t level_road_load;   /* 0.01 % of throttle per km/h: the first guess at the load */
} Cruise_Calibration;

extern Cruise_Calibration cruise_cal;

#endif
