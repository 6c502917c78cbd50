/* The pins and wires of the pack "stm32-hal". The page "STM32 HAL" of the manual explains each member. */
#ifndef SILS_STM32_H
#define SILS_STM32_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* An input has this value while nothing drives it. */
#define SILS_OPEN (-1)

/* The index is the number of the pin. */
struct sils_gpio {
  int8_t in[16];
  uint8_t out[16];
  uint8_t is_output[16];
};

/* The index is the number of the channel. The unit is the volt. */
struct sils_adc {
  float in[32];
};

/* The index is the number of the channel, from 1 to 4. A duty is between 0 and 1. A frequency is in Hz. */
struct sils_timer {
  double duty[5];
  double duty_n[5];
  double frequency;
  float in_frequency[5];
  float in_duty[5];
  int32_t encoder;
};

struct sils_serial {
  int32_t in;
  uint32_t sent;
  uint32_t sent_count;
  uint32_t bit_rate;
  /* An SPI shows its latest bits here, as a chain of shift registers would. Bit 0 was sent last. */
  uint8_t shifted[32];
};

struct sils_can {
  uint32_t bit_rate;
  uint32_t lost;
};

struct sils_hal {
  struct sils_gpio gpioa, gpiob, gpioc, gpiod, gpioe, gpiof, gpiog, gpioh, gpioi, gpioj, gpiok;
  struct sils_adc adc1, adc2, adc3, adc4, adc5;
  struct sils_timer tim1, tim2, tim3, tim4, tim5, tim6, tim7, tim8, tim9, tim10, tim11, tim12, tim13, tim14,
      tim15, tim16, tim17, tim20, tim23, tim24;
  struct sils_serial spi1, spi2, spi3, spi4, spi5, spi6;
  struct sils_serial usart1, usart2, usart3, uart4, uart5, usart6, uart7, uart8, lpuart1;
  struct sils_can can1, can2, can3;
  float vref;
  uint32_t rng_seed;
  uint32_t flash_kilobytes;
  uint32_t watchdog_resets;
};

extern struct sils_hal hal;

/* Define any of the next three functions to play a device on the board. They must not wait or call the HAL.
 */

/* An output pin has changed. `port` is 'A' to 'K'. */
void sils_gpio_changed(char port, unsigned pin, int level);
/* SPI number `unit` has sent a frame. Return the frame that it receives, or SILS_OPEN if no device answers.
 */
int32_t sils_spi_exchange(unsigned unit, uint32_t sent);
/* UART or USART number `unit` has sent a character. */
void sils_uart_sent(unsigned unit, unsigned character);

#define SILS_LPUART1 11

/* Sends bytes to a UART. They arrive one after the other, at its baud rate. */
void sils_uart_receive(unsigned unit, const void* bytes, unsigned count);

#ifdef __cplusplus
}
#endif

#endif
