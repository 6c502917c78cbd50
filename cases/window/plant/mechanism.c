#include "mechanism.h"

/* The motor's figures are as seen at the glass, through the gear. */
static const double STEP = 0.001;          /* s */
static const double TRAVEL = 400.0;        /* mm */
static const double NO_LOAD_SPEED = 125.0; /* mm/s */
static const double STALL_FORCE = 250.0;   /* N */
static const double STALL_CURRENT = 20.0;  /* A */
static const double INERTIA = 0.04;        /* N per mm/s^2 */
static const double FRICTION = 50.0;       /* N */
static const double STIFFNESS = 10.0;      /* N/mm, of the obstacle */

Mechanism_Inputs mechanism_in;
Mechanism_Outputs mechanism_out;

static double position;
static double speed;
static bool obstacle_placed;
static double obstacle_position;

static double sign(double value) {
  if (value > 0.0) return 1.0;
  return value < 0.0 ? -1.0 : 0.0;
}

/* An obstacle cannot appear inside the glass, so it waits until the edge is below it. */
static void place_obstacle(void) {
  if (!mechanism_in.obstacle) {
    obstacle_placed = false;
  } else if (position <= mechanism_in.obstacle_position) {
    obstacle_placed = true;
    obstacle_position = mechanism_in.obstacle_position;
  }
}

static double pinch_force(void) {
  return obstacle_placed && position > obstacle_position ? STIFFNESS * (position - obstacle_position) : 0.0;
}

/* As a share of the stall current. An undriven motor is shorted, so its own voltage brakes it. */
static double motor_load(void) {
  return mechanism_in.disconnected ? 0.0 : sign(mechanism_in.drive) - (speed / NO_LOAD_SPEED);
}

/* The gear locks itself: friction and the obstacle can stop the glass, but never turn it round. */
static void accelerate(void) {
  const double push = STALL_FORCE * motor_load();
  const double direction = speed != 0.0 ? sign(speed) : sign(push);
  const double resistance = FRICTION + (direction > 0.0 ? pinch_force() : 0.0);
  speed += (push - (direction * resistance)) / INERTIA * STEP;
  if (speed * direction <= 0.0) speed = 0.0;
}

static void move(void) {
  position += speed * STEP;
  if (position <= 0.0 || position >= TRAVEL) {
    position = position <= 0.0 ? 0.0 : TRAVEL;
    speed = 0.0;
  }
}

static void publish(void) {
  const double load = motor_load();
  mechanism_out.position = position;
  /* The sensor is in the supply line, which the braking current does not pass. */
  mechanism_out.current = mechanism_in.drive != 0 ? STALL_CURRENT * load * sign(load) : 0.0;
  mechanism_out.pinch_force = pinch_force();
}

void Mechanism_Init(void) {
  position = TRAVEL / 2.0;
  speed = 0.0;
  obstacle_placed = false;
  publish();
}

void Mechanism_Step(void) {
  place_obstacle();
  accelerate();
  move();
  publish();
}
