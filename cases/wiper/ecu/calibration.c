#include "calibration.h"

Wiper_Calibration wiper_cal = {
    /* These samples, 1 ms apart, span 20 ms. With fewer, a short gap could be missed. */
    .debounce_samples = 21,

    .town_speed = KMH(10),
    .road_speed = KMH(60),
    .standing_pause_ms = 1500,
    .town_pause_ms = 1000,
    .road_pause_ms = 500,

    .drizzle = 10,
    .light_rain = 25,
    .steady_rain = 40,
    .heavy_rain = 70,
    .heavy_rain_end = 60,
    .drizzle_pause_ms = 1200,
    .light_rain_pause_ms = 600,

    .pump_limit_ms = 2000,
    .wash_delay_ms = 200,
    .after_wipes = 3,

    .stall_ms = 1000,
    .retry_wait_ms = 500,
    .stall_limit = 3,

    /* Sampling adds up to a cycle, which keeps the time in the middle of its range. */
    .receive_timeout_ms = 260,
    .fallback_pause_ms = 1000,
};
