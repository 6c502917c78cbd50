/* Cruise control: everything that the rest of the ECU sees. */
#ifndef CRUISE_H
#define CRUISE_H

#include "cruise_types.h"

extern Cruise_Inputs cruise_in;
extern Cruise_Outputs cruise_out;

/* Call once at power-up. */
void Cruise_Init(void);

/* Call every CYCLE_MS, after filling cruise_in. Updates cruise_out. */
void Cruise_Step(void);

#endif
