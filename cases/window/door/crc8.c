#include "crc8.h"

#define POLYNOMIAL 0x1DU
#define INITIAL_VALUE 0xFFU
#define FINAL_XOR 0xFFU
#define TOP_BIT 0x80U

uint8_t Crc8_SaeJ1850(const uint8_t* data, uint8_t length) {
  uint8_t crc = INITIAL_VALUE;
  for (uint8_t byte = 0; byte < length; ++byte) {
    crc ^= data[byte];
    for (uint8_t bit = 0; bit < 8U; ++bit) {
      const uint8_t shifted = (uint8_t)(crc << 1U);
      crc = (uint8_t)((crc & TOP_BIT) != 0U ? shifted ^ POLYNOMIAL : shifted);
    }
  }
  return (uint8_t)(crc ^ FINAL_XOR);
}
