#include "calibration.h"

Door_Calibration door_cal = {
    /* Both times are in the middle of their ranges, since sampling shifts them by up to a cycle. */
    .command_timeout_ms = 110,
    .open_circuit_current = AMPERES(1),
    .open_circuit_ms = 210,

    /* 4 A of running current and 3 A for 37.5 N, which leaves room to both 20 N and 100 N. */
    .pinch_current = AMPERES(7),
    /* A jump in the current, as from a loose contact, spoils only one estimate. */
    .pinch_cycles = 2,
    /* A cycle of 5 ms against the motor's time constant of 20 ms. */
    .current_decay = 199,
    .reversal_distance = MM(100),
};
