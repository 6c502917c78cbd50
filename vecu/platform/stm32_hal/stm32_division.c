#include "stm32_division.h"

uint32_t sils_reverse_bits(uint32_t value, unsigned group_bits) {
  uint32_t reversed = 0;
  for (unsigned bit = 0; bit < 32; ++bit) reversed |= (value >> bit & 1U) << (bit ^ (group_bits - 1));
  return reversed;
}

uint32_t sils_crc_divide(uint32_t remainder, uint32_t polynomial, unsigned polynomial_bits, uint32_t data,
                         unsigned data_bits) {
  while (data_bits-- > 0) {
    const uint32_t carry = (remainder >> (polynomial_bits - 1) ^ data >> data_bits) & 1U;
    remainder = remainder << 1U ^ (carry != 0 ? polynomial : 0);
  }
  return remainder & ~0U >> (32 - polynomial_bits);
}
