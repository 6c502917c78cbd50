/* Units and the types that the body controller's modules share. */
#ifndef BODY_TYPES_H
#define BODY_TYPES_H

#include <stdbool.h>
#include <stdint.h>

#define CYCLE_MS 10U

typedef uint16_t Speed; /* 0.01 km/h */
#define KMH(whole) ((Speed)((whole) * 100))

typedef enum {
  REQUEST_NONE = 0,
  REQUEST_CLOSE = 1,
  REQUEST_OPEN = 2,
  REQUEST_AUTO_CLOSE = 3,
  REQUEST_AUTO_OPEN = 4
} Request;

typedef struct {
  uint8_t window_switch; /* a Request, unless the switch is faulty */
  Speed speed;
  uint32_t status_frames; /* how many DOOR_STATUS frames have been delivered */
  bool motor_fault;       /* from the latest of them */
} Body_Inputs;

typedef struct {
  uint8_t request; /* a Request, at a width that no compiler option changes */
  bool warning_lamp;
} Body_Outputs;

#endif
