#include "loop.h"

struct ControllerIo controller;

static double limited(double value, double low, double high) {
  if (value < low) return low;
  return value > high ? high : value;
}

/* The integral stops while the command is at a limit. */
void controller_step(void) {
  const double error = controller.setpoint - controller.speed;
  const double wanted = (4.0 * error) + controller.integral;
  controller.command = limited(wanted, -30.0, 50.0);
  if (controller.command == wanted)
    controller.integral = limited(controller.integral + (8.0 * LOOP_STEP_SECONDS * error), -40.0, 40.0);
}
