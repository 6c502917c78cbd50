/* The washer pump, and the wiping that goes with it (WIP-008, WIP-009). */
#ifndef WASHER_H
#define WASHER_H

#include "wiper_types.h"

/* All zero is the state at power-up. */
typedef struct {
  uint16_t held_ms;
  bool pump;
  bool wiping;
  bool wiping_ended; /* in this cycle */
} Washer;

/* Call every CONTROL_CYCLE_MS. */
void Washer_Step(Washer* washer, bool pressed);

#endif
