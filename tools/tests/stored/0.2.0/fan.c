#include <stdint.h>

const float fan_limit = 100.0F;
int16_t coolant_raw;
uint8_t fan_on;

void fan_step(void) {
  const float coolant_celsius = (float)coolant_raw / 2.0F;
  fan_on = coolant_celsius >= fan_limit;
  if (coolant_raw == INT16_MIN) {
    fan_on = 1;
  }
}
