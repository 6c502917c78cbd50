/* The door's window function: everything that the rest of the ECU sees. */
#ifndef DOOR_H
#define DOOR_H

#include "door_types.h"

extern Door_Inputs door_in;
extern Door_Outputs door_out;
extern Door_Nvm door_nvm;

/* Call once at power-up, after restoring door_nvm. */
void Door_Init(void);

/* Call for each received frame, but never while Door_Step runs. */
void Door_Receive(uint32_t id, const uint8_t* data, uint8_t length);

/* Call every CYCLE_MS, after filling door_in. Updates door_out and door_nvm. */
void Door_Step(void);

#endif
