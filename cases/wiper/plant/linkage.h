/* The wiper mechanism: a two-speed motor, a crank that swings the arm, the park switch, and snow. */
#ifndef LINKAGE_H
#define LINKAGE_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
  uint8_t drive; /* 1 is low speed and 2 is high speed. Any other value brakes. */
  bool snow;
  double snow_angle; /* deg */
} Linkage_Inputs;

typedef struct {
  double arm_angle; /* deg above the bottom of the windscreen */
  bool park_switch;
  uint32_t wipe_count;
} Linkage_Outputs;

extern Linkage_Inputs linkage_in;
extern Linkage_Outputs linkage_out;

void Linkage_Init(void);

/* Call every millisecond, after filling linkage_in. Updates linkage_out. */
void Linkage_Step(void);

#endif
