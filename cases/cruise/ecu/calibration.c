#include "calibration.h"

Cruise_Calibration cruise_cal = {
    .min_target = KMH(40),
    .max_target = KMH(140),
    .low_speed = KMH(35),
    .cancel_deviation = KMH(20),
    .tap_step = KMH(1),
    .max_plausible_speed = KMH(250),
    .max_plausible_jump = KMH(20),
    .hold_time_ms = 500,

    /* Near the middle of REQ-007's 1 to 4 km/h/s, and within reach of top gear at 100 km/h. */
    .acc_acceleration = 240,
    /* Closes the widest gap that resume allows well inside REQ-011's 10 s. */
    .cruise_acceleration = 300,

    /* Full throttle is worth 3.3 km/h/s in top gear and 11 km/h/s in second. These gains damp the loop
     * about critically in the former; lower gears only add damping. */
    .speed_gain = 80,
    .acceleration_gain = 15,
    .load_gain = 60,
    .level_road_load = 30,
};
