/* The task Input, which debounces the driver's switches (WIP-001). */
#ifndef INPUT_TASK_H
#define INPUT_TASK_H

#include "wiper_types.h"

/* Returns the confirmed switches, and reports each movement of the lever once. Needs SwitchData. */
Switches Input_Take(void);

#endif
