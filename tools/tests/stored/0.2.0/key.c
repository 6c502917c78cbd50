#include <stdint.h>

int pump_key(const uint8_t* seed, int size, uint8_t* key) {
  key[0] = (uint8_t)(seed[0] + 1);
  return size;
}
