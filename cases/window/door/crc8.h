/* CRC-8 SAE J1850 (WIN-008). */
#ifndef CRC8_H
#define CRC8_H

#include <stdint.h>

uint8_t Crc8_SaeJ1850(const uint8_t* data, uint8_t length);

#endif
