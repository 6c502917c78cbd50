/* The body controller's window function: everything that the rest of the ECU sees. */
#ifndef BODY_H
#define BODY_H

#include "body_types.h"

extern Body_Inputs body_in;
extern Body_Outputs body_out;

/* Call once at power-up. */
void Body_Init(void);

/* Call every CYCLE_MS, after filling body_in. Updates body_out. */
void Body_Step(void);

#endif
