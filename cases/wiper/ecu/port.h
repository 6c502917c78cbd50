/* The driver of the port, to which the switches, the motor and the pump are wired. */
#ifndef PORT_H
#define PORT_H

#include "wiper_types.h"

void Port_Init(void);

/* Returns the lever's contacts as they are, from 0 to 7. */
uint8_t Port_Lever(void);
bool Port_Washer(void);
bool Port_Parked(void);

/* Only tasks that have the resource PortOutput may call these. */
void Port_SetMotor(Drive drive);
void Port_SetPump(bool on);

#endif
