#define GAIN_FILE "gain.h"
#include GAIN_FILE

int u, y;

void plant_step(void) { y = GAIN * u; }
