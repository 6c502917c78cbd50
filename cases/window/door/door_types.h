/* Fixed-point units and the types that the door's modules share. */
#ifndef DOOR_TYPES_H
#define DOOR_TYPES_H

#include <stdbool.h>
#include <stdint.h>

#define CYCLE_MS 5U

typedef uint16_t Position; /* 0.1 mm above fully open */
#define MM(whole) ((Position)((whole) * 10))
#define FULLY_OPEN MM(0)
#define FULLY_CLOSED MM(400)

typedef uint16_t Current; /* 0.01 A, without sign */
#define AMPERES(whole) ((Current)((whole) * 100))

typedef enum {
  REQUEST_NONE = 0,
  REQUEST_CLOSE = 1,
  REQUEST_OPEN = 2,
  REQUEST_AUTO_CLOSE = 3,
  REQUEST_AUTO_OPEN = 4
} Request;

typedef enum {
  STATE_IDLE = 0,
  STATE_CLOSING = 1,
  STATE_OPENING = 2,
  STATE_AUTO_CLOSING = 3,
  STATE_AUTO_OPENING = 4,
  STATE_REVERSING = 5
} Door_State;

typedef enum { DRIVE_OPEN = -1, DRIVE_OFF = 0, DRIVE_CLOSE = 1 } Drive;

typedef struct {
  Position position;
  Current current;
} Door_Inputs;

/* The enums are held at widths that no compiler option changes. */
typedef struct {
  int8_t drive;  /* a Drive */
  uint8_t state; /* a Door_State */
  bool command_lost;
  bool motor_fault;
} Door_Outputs;

/* Survives an ignition cycle. All zeros is the state of a new ECU. */
typedef struct {
  bool motor_fault; /* WIN-011 */
} Door_Nvm;

#endif
