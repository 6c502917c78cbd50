/* Turns switch levels into what the driver means: presses, taps and holds. */
#ifndef SWITCHES_H
#define SWITCHES_H

#include "cruise_types.h"

typedef enum {
  GESTURE_NONE,  /* released, or counting as released */
  GESTURE_PRESS, /* for one cycle: just pressed */
  GESTURE_DOWN,  /* still down since that press */
  GESTURE_TAP,   /* for one cycle: released before the hold time */
  GESTURE_HOLD   /* for one cycle: down for the hold time in CRUISE */
} Gesture;

typedef struct {
  bool cancel_held;
  bool on_pressed;
  bool resume_pressed;
  Gesture accelerate;
  Gesture coast;
} SwitchCommands;

/* Follows the accelerate or the coast switch from a press to its release. */
typedef struct {
  bool active; /* there was a press, and neither a release nor a conflict has ended it */
  uint16_t since_press_ms;
  uint16_t in_cruise_ms;
} GestureTracker;

typedef struct {
  Cruise_Switches previous;
  GestureTracker accelerate;
  GestureTracker coast;
} Switches;

void Switches_Init(Switches* switches);

/* `state` is the one in force since the previous cycle. */
SwitchCommands Switches_Step(Switches* switches, const Cruise_Switches* levels, Cruise_State state);

#endif
