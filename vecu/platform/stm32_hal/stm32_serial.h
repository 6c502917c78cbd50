/* The models of a UART and of an SPI master. */
#ifndef SILS_STM32_SERIAL_H
#define SILS_STM32_SERIAL_H

#include "stm32_chip.h"

#pragma GCC visibility push(hidden)

/* In all families, these are bits of a UART's status. From IDLE on, CR1 has their interrupts at the same
 * place. */
enum { SERIAL_ORE = 8, SERIAL_IDLE = 0x10, SERIAL_RXNE = 0x20, SERIAL_TC = 0x40, SERIAL_TXE = 0x80 };
/* These are other bits of CR1. */
enum { SERIAL_RE = 4, SERIAL_TE = 8, SERIAL_WAITING_BYTES = 512 };

struct chip_uart {
  struct chip_event sender, receiver, listener;
  struct sils_serial* wires;
  struct chip_uart* next_uart;
  unsigned number;
  int irq;
  /* This is 0 while the UART is off. */
  double character_ns;
  uint32_t data_mask;
  uint32_t control, status;
  uint32_t shifting, to_send, received;
  uint8_t is_sending;
  struct chip_stream* from;
  struct chip_stream* to;
  /* The first of the bytes on the wire is complete at this time. */
  double arrival;
  uint8_t wire[SERIAL_WAITING_BYTES];
  unsigned first_on_wire, count_on_wire;
  int awaits_idle;
  int32_t last_input;
};

void sils_uart_add(struct chip_uart* uart);
/* Turns the UART off if the time is 0. */
void sils_uart_turn_on(struct chip_uart* uart, double character_ns);
void sils_uart_control(struct chip_uart* uart, uint32_t set, uint32_t clear);
void sils_uart_write(struct chip_uart* uart, uint32_t character);
uint32_t sils_uart_read(struct chip_uart* uart);
/* Call this when a stream has started. */
void sils_uart_serve_streams(struct chip_uart* uart);

struct chip_spi {
  struct chip_event event;
  struct sils_serial* wires;
  unsigned number;
  int irq;
  /* This is 0 while the SPI is off. */
  double frame_ns;
  uint32_t data_mask;
  uint8_t is_busy;
  uint8_t interrupts_at_end;
  uint8_t has_warned;
  uint8_t frame_bits, sends_low_bit_first;
  uint32_t latest_bits;
  struct chip_stream* from;
  struct chip_stream* to;
};

/* Exchanges one frame at once. */
uint32_t sils_spi_shift(struct chip_spi* spi, uint32_t frame);
void sils_spi_start(struct chip_spi* spi);
void sils_spi_stop(struct chip_spi* spi);

#pragma GCC visibility pop

#endif
