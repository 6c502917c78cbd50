/* The pack finds the family by the names of this file and of its configuration. */
#include "stm32g4xx_hal_conf.h"

#define STAND_IN_G4
#include "../stand_in_calls.h"
