#include "loop.h"

struct PlantIo plant;

/* The vehicle has air drag, brakes harder than it accelerates, and does not roll backwards. */
void plant_step(void) {
  const double force = plant.command > 0 ? plant.command : 2.0 * plant.command;
  plant.acceleration = force - plant.load - (0.04 * plant.speed * plant.speed);
  plant.speed += LOOP_STEP_SECONDS * plant.acceleration;
  if (plant.speed < 0) plant.speed = 0;
}
