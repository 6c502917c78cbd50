/* Thresholds and times. They live in RAM and the software never writes them, so a calibration tool can. */
#ifndef CALIBRATION_H
#define CALIBRATION_H

#include "door_types.h"

typedef struct {
  uint16_t command_timeout_ms; /* WIN-009 */

  Current open_circuit_current; /* a driven motor that draws less is disconnected (WIN-010) */
  uint16_t open_circuit_ms;     /* WIN-010 */

  Current pinch_current;      /* a settled current above it means an obstacle (WIN-006) */
  uint8_t pinch_cycles;       /* how many cycles in a row must show that */
  uint8_t current_decay;      /* in 256ths: the share of a surge of current that is left after one cycle */
  Position reversal_distance; /* WIN-007 */
} Door_Calibration;

extern Door_Calibration door_cal;

#endif
