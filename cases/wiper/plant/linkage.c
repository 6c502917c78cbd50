#include "linkage.h"

/* The motor's figures are as seen at the arm, through the crank. */
static const double STEP = 0.001;         /* s */
static const double SWEEP = 90.0;         /* deg */
static const double PARK_ANGLE = 8.0;     /* deg */
static const double LOW_SPEED = 300.0;    /* deg/s */
static const double HIGH_SPEED = 450.0;   /* deg/s */
static const double CREEP_SPEED = 5.0;    /* deg/s, below which friction holds an undriven motor */
static const double TIME_CONSTANT = 0.01; /* s */

Linkage_Inputs linkage_in;
Linkage_Outputs linkage_out;

/* The arm's travel in this turn of the crank. The arm rises up to SWEEP, and falls from there. */
static double travel;
static double speed;

static double settled_speed(void) {
  if (linkage_in.drive == 1) return LOW_SPEED;
  return linkage_in.drive == 2 ? HIGH_SPEED : 0.0;
}

static void accelerate(void) {
  const double settled = settled_speed();
  speed += (settled - speed) * STEP / TIME_CONSTANT;
  if (settled == 0.0 && speed < CREEP_SPEED) speed = 0.0;
}

static void move(void) {
  const bool below_snow = linkage_in.snow && travel <= linkage_in.snow_angle;
  travel += speed * STEP;
  if (below_snow && travel >= linkage_in.snow_angle) {
    travel = linkage_in.snow_angle;
    speed = 0.0;
  }
  if (travel >= 2.0 * SWEEP) travel -= 2.0 * SWEEP;
}

static void publish(void) {
  const bool was_parked = linkage_out.park_switch;
  linkage_out.arm_angle = travel <= SWEEP ? travel : (2.0 * SWEEP) - travel;
  linkage_out.park_switch = linkage_out.arm_angle <= PARK_ANGLE;
  if (linkage_out.park_switch && !was_parked) ++linkage_out.wipe_count;
}

void Linkage_Init(void) {
  travel = 0.0;
  speed = 0.0;
  linkage_out = (Linkage_Outputs){.arm_angle = 0.0, .park_switch = true, .wipe_count = 0};
}

void Linkage_Step(void) {
  accelerate();
  move();
  publish();
}
