#include "calibration.h"

Body_Calibration body_cal = {
    .max_opening_speed = KMH(120),
    /* A frame is noticed up to a cycle late, so the lamp lights after 260 to 270 ms. */
    .status_timeout_ms = 260,
};
