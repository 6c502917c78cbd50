/* What to ask of the door (WIN-001, WIN-002). */
#ifndef WINDOW_REQUEST_H
#define WINDOW_REQUEST_H

#include "body_types.h"

Request WindowRequest_FromSwitch(uint8_t window_switch, Speed speed);

#endif
