/* Thresholds and times. They live in RAM and the software never writes them, so a calibration tool can. */
#ifndef CALIBRATION_H
#define CALIBRATION_H

#include "wiper_types.h"

typedef struct {
  uint8_t debounce_samples; /* how many samples in a row confirm a switch (WIP-001) */

  Speed town_speed; /* WIP-006: from here, and from road_speed, the pause is shorter */
  Speed road_speed;
  uint16_t standing_pause_ms;
  uint16_t town_pause_ms;
  uint16_t road_pause_ms;

  uint8_t drizzle; /* WIP-007: each kind of rain begins at this level */
  uint8_t light_rain;
  uint8_t steady_rain;
  uint8_t heavy_rain;
  uint8_t heavy_rain_end; /* heavy rain lasts until the level is below this */
  uint16_t drizzle_pause_ms;
  uint16_t light_rain_pause_ms;

  uint16_t pump_limit_ms; /* WIP-008 */
  uint16_t wash_delay_ms; /* WIP-009 */
  uint8_t after_wipes;    /* with the wipe that is under way (WIP-009) */

  uint16_t stall_ms;      /* WIP-010 */
  uint16_t retry_wait_ms; /* WIP-010 */
  uint8_t stall_limit;    /* WIP-011 */

  uint16_t receive_timeout_ms; /* WIP-012 */
  uint16_t fallback_pause_ms;  /* WIP-012 */
} Wiper_Calibration;

extern Wiper_Calibration wiper_cal;

#endif
