/* The model of the GPIO ports, and of their 16 external interrupt lines. */
#ifndef SILS_STM32_PINS_H
#define SILS_STM32_PINS_H

#include "stm32_chip.h"

#pragma GCC visibility push(hidden)

enum { PINS_IN_PORT = 16, ALL_PINS = 0xFFFF };

/* Each mask has one bit for each pin. */
struct chip_port {
  struct sils_gpio* wires;
  char letter;
  uint32_t latch;
  uint32_t outputs, open_drains, analogs, pull_ups, pull_downs;
};

struct chip_lines {
  struct chip_event event;
  const struct chip_port* port[PINS_IN_PORT];
  int irq[PINS_IN_PORT];
  uint32_t enabled, on_rise, on_fall;
  uint32_t levels, has_risen, has_fallen;
};
extern struct chip_lines sils_lines;

uint32_t sils_port_read(const struct chip_port* port, uint32_t pins);
/* Returns those of the pins that nothing drives or pulls. */
uint32_t sils_port_floating(const struct chip_port* port, uint32_t pins);
/* Call this after a change of the latch or the modes of these pins. */
void sils_port_drive(struct chip_port* port, uint32_t pins);

void sils_lines_connect(const struct chip_port* port, unsigned pin);
void sils_lines_trigger(uint32_t rising, uint32_t falling);

#pragma GCC visibility pop

#endif
