/* Fixed-point units and the types that the modules share. */
#ifndef CRUISE_TYPES_H
#define CRUISE_TYPES_H

#include <stdbool.h>
#include <stdint.h>

#define CYCLE_MS 10
#define CYCLES_PER_SECOND (1000 / CYCLE_MS)

typedef int16_t Speed; /* 0.01 km/h */
#define KMH(whole) ((Speed)((whole) * 100))
#define NO_TARGET KMH(0)

typedef uint16_t Travel; /* 0.0001 of full travel */
#define FULL_TRAVEL 10000

typedef enum { STATE_OFF = 0, STATE_CRUISE = 1, STATE_ACC = 2, STATE_COAST = 3 } Cruise_State;

typedef struct {
  bool on;
  bool cancel;
  bool resume;
  bool accelerate;
  bool coast;
} Cruise_Switches;

typedef struct {
  Speed speed;
  Travel accelerator;
  uint32_t brake; /* 0.000001 of full travel, since the lightest touch must cancel (REQ-003) */
  Cruise_Switches switches;
} Cruise_Inputs;

typedef struct {
  Travel throttle;
  Speed target;
  uint8_t state; /* a Cruise_State, at a width that no compiler option changes */
  bool fault;
} Cruise_Outputs;

#endif
