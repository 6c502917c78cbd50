#include "loop.h"

struct ControllerIo controller;

void controller_step(void) {
  const double error = controller.setpoint - controller.speed;
  controller.integral += 8.0 * LOOP_STEP_SECONDS * error;
  controller.command = (4.0 * error) + controller.integral;
}
