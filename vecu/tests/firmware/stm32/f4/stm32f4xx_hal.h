/* The pack finds the family by the names of this file and of its configuration. */
#include "stm32f4xx_hal_conf.h"

#define STAND_IN_F4
#include "../stand_in_calls.h"
