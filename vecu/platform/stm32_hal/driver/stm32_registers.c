/* Joins the registers that the firmware reads and writes with the models. */
#include "stm32_driver.h"

#define PERIPHERALS 0x40000000U
#define BIT_ALIASES 0x42000000U

volatile char sils_driver_barrier;

static void before_read(uintptr_t address) {
  const struct chip_window* window = sils_chip_window_at(address);
  if (window == 0) return;
  const uint32_t stored = WORD_AT(address);
  const uint32_t shown = window->show(window->unit, (unsigned)(address - window->base), stored);
  if (shown != stored) WORD_AT(address) = shown;
}

static void after_write(uintptr_t address) {
  const struct chip_window* window = sils_chip_window_at(address);
  if (window != 0) window->take(window->unit, (unsigned)(address - window->base), WORD_AT(address));
}

void sils_driver_watch(struct chip_window window) {
  sils_chip_add_window(&window);
  sils_watch(window.base, window.size, before_read, after_write);
}

static uintptr_t word_of_alias(uintptr_t alias) { return PERIPHERALS + ((alias - BIT_ALIASES) / 128 * 4); }

static void before_bit_read(uintptr_t alias) {
  before_read(word_of_alias(alias));
  WORD_AT(alias) = WORD_AT(word_of_alias(alias)) >> (alias / 4 % 32) & 1U;
}

static void after_bit_write(uintptr_t alias) {
  const uintptr_t address = word_of_alias(alias);
  const uint32_t bit = 1U << (alias / 4 % 32);
  before_read(address);
  WORD_AT(address) = (WORD_AT(address) & ~bit) | ((WORD_AT(alias) & 1U) != 0 ? bit : 0);
  after_write(address);
}

void sils_driver_watch_bits(uintptr_t base, uintptr_t size) {
  const int has_aliases = !IS_M0 && !IS_F7 && !IS_H7 && !IS_L5 && base - PERIPHERALS < 0x30000;
  if (has_aliases)
    sils_watch(BIT_ALIASES + ((base - PERIPHERALS) * 32), size * 32, before_bit_read, after_bit_write);
}

int sils_driver_has_clock(int is_enabled, const char* peripheral) {
  if (is_enabled) return 1;
  char message[128];
  (void)snprintf(message, sizeof message, "%s does nothing, because its clock is not enabled in the RCC",
                 peripheral);
  sils_warn(message, 0);
  return 0;
}

void sils_driver_ignore_write(const char* peripheral, unsigned offset) {
  char message[128];
  (void)snprintf(message, sizeof message, "a write to the register at offset 0x%X of %s is not modelled",
                 offset, peripheral);
  sils_warn(message, 0);
}

int sils_driver_has_timed_out(uint32_t start, uint32_t timeout) {
  return timeout != HAL_MAX_DELAY && (timeout == 0 || HAL_GetTick() - start > timeout);
}
