#include "stm32_pins.h"

struct chip_lines sils_lines;

__attribute__((weak)) void sils_gpio_changed(char port, unsigned pin, int level) {
  (void)port, (void)pin, (void)level;
}

static unsigned lowest_pin(uint32_t pins) { return (unsigned)__builtin_ctz(pins); }

static int level_of(const struct chip_port* port, unsigned pin) {
  const uint32_t bit = 1U << pin;
  const int is_latched = (port->latch & bit) != 0;
  const int is_output = (port->outputs & bit) != 0;
  if (is_output && (!is_latched || (port->open_drains & bit) == 0)) return is_latched;
  if (port->wires->in[pin] != SILS_OPEN) return port->wires->in[pin] != 0;
  // A line with an open drain has a pull-up resistor somewhere.
  return is_output || (port->pull_ups & bit) != 0;
}

uint32_t sils_port_read(const struct chip_port* port, uint32_t pins) {
  uint32_t levels = 0;
  for (pins &= ALL_PINS & ~port->analogs; pins != 0; pins &= pins - 1)
    levels |= (uint32_t)level_of(port, lowest_pin(pins)) << lowest_pin(pins);
  return levels;
}

uint32_t sils_port_floating(const struct chip_port* port, uint32_t pins) {
  uint32_t floating = 0;
  for (pins &= ALL_PINS & ~(port->outputs | port->pull_ups | port->pull_downs); pins != 0; pins &= pins - 1)
    floating |= (uint32_t)(port->wires->in[lowest_pin(pins)] == SILS_OPEN) << lowest_pin(pins);
  return floating;
}

void sils_lines_trigger(uint32_t rising, uint32_t falling) {
  sils_lines.has_risen |= rising;
  sils_lines.has_fallen |= falling;
  for (uint32_t lines = (rising | falling) & sils_lines.enabled & ALL_PINS; lines != 0; lines &= lines - 1) {
    sils_chip_raise(sils_lines.irq[lowest_pin(lines)]);
  }
  sils_chip_deliver();
}

static void find_edges(void) {
  uint32_t levels = sils_lines.levels;
  for (uint32_t lines = (sils_lines.on_rise | sils_lines.on_fall) & ALL_PINS; lines != 0;
       lines &= lines - 1) {
    const unsigned line = lowest_pin(lines);
    if (sils_lines.port[line] != 0)
      levels = (levels & ~(1U << line)) | sils_port_read(sils_lines.port[line], 1U << line);
  }
  const uint32_t changed = (levels ^ sils_lines.levels) & sils_lines.enabled;
  sils_lines.levels = levels;
  if (changed != 0)
    sils_lines_trigger(changed & levels & sils_lines.on_rise, changed & ~levels & sils_lines.on_fall);
}

static void sample_lines(struct chip_event* event) {
  sils_chip_schedule(event, CHIP_NEXT_TICK);
  for (uint32_t lines = (sils_lines.has_risen | sils_lines.has_fallen) & sils_lines.enabled & ALL_PINS;
       lines != 0; lines &= lines - 1)
    sils_chip_check_handler(sils_lines.irq[lowest_pin(lines)]);
  find_edges();
}

void sils_lines_connect(const struct chip_port* port, unsigned pin) {
  sils_lines.port[pin] = port;
  sils_lines.levels = (sils_lines.levels & ~(1U << pin)) | sils_port_read(port, 1U << pin);
  sils_lines.event.fire = sample_lines;
  sils_chip_schedule(&sils_lines.event, CHIP_NEXT_TICK);
}

void sils_port_drive(struct chip_port* port, uint32_t pins) {
  for (uint32_t rest = pins & ALL_PINS; rest != 0; rest &= rest - 1) {
    const unsigned pin = lowest_pin(rest);
    const uint8_t level = (port->outputs & port->latch) >> pin & 1U;
    const uint8_t is_output = port->outputs >> pin & 1U;
    const int has_changed = level != port->wires->out[pin] || is_output > port->wires->is_output[pin];
    port->wires->out[pin] = level;
    port->wires->is_output[pin] = is_output;
    if (has_changed) sils_gpio_changed(port->letter, pin, level);
  }
  if ((pins & port->outputs & sils_lines.enabled) != 0) find_edges();
}
