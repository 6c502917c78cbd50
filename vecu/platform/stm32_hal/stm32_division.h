/* The arithmetic of the CRC unit. It has no hooks, so that it counts as no work of the processor. */
#ifndef SILS_STM32_DIVISION_H
#define SILS_STM32_DIVISION_H

#include <stdint.h>

/* Reverses the order of the bits within each group of 8, 16 or 32. */
uint32_t sils_reverse_bits(uint32_t value, unsigned group_bits);
/* Returns the remainder after the low `data_bits` of the data. */
uint32_t sils_crc_divide(uint32_t remainder, uint32_t polynomial, unsigned polynomial_bits, uint32_t data,
                         unsigned data_bits);

#endif
