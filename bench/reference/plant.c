#include "loop.h"

struct PlantIo plant;

void plant_step(void) {
  plant.acceleration = plant.command - plant.load - plant.speed;
  plant.speed += LOOP_STEP_SECONDS * plant.acceleration;
}
