/* The window mechanism: a DC motor, a self-locking gear, the glass and an elastic obstacle. */
#ifndef MECHANISM_H
#define MECHANISM_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
  int8_t drive; /* Positive closes, negative opens, and zero brakes. */
  bool disconnected;
  bool obstacle;
  double obstacle_position; /* mm */
} Mechanism_Inputs;

typedef struct {
  double position;    /* mm above fully open */
  double current;     /* A, without sign */
  double pinch_force; /* N */
} Mechanism_Outputs;

extern Mechanism_Inputs mechanism_in;
extern Mechanism_Outputs mechanism_out;

void Mechanism_Init(void);

/* Call every millisecond, after filling mechanism_in. Updates mechanism_out. */
void Mechanism_Step(void);

#endif
