/* This table finds the peripheral that has an address. */
#include "stm32_chip.h"

enum { MOST_WINDOWS = 112 };

/* These are in the order of their addresses. */
static struct chip_window windows[MOST_WINDOWS];
static unsigned window_count;
/* Each call of the HAL looks for its unit. For most addresses, this has the place in `windows`. */
static uint8_t shortcuts[256];

/* Most peripherals are 1 KiB apart. */
static uint8_t shortcut_of(uintptr_t base) {
  return (uint8_t)((base >> 10U) + (base >> 19U) + (base % 1024 / 4));
}

void sils_chip_add_window(const struct chip_window* window) {
  if (window_count == MOST_WINDOWS) {
    sils_fail("the pack stm32-hal cannot model so many peripherals");
    return;
  }
  unsigned place = window_count++;
  for (; place > 0 && windows[place - 1].base > window->base; --place) windows[place] = windows[place - 1];
  windows[place] = *window;
  for (; place < window_count; ++place) shortcuts[shortcut_of(windows[place].base)] = (uint8_t)place;
}

const struct chip_window* sils_chip_window_at(uintptr_t address) {
  const struct chip_window* found = windows;
  for (unsigned count = window_count; count > 1; count -= count / 2) {
    if (found[count / 2].base <= address) found += count / 2;
  }
  return address - found->base < found->size ? found : 0;
}

void* sils_chip_unit_at(uintptr_t base, void (*take)(void*, unsigned, uint32_t)) {
  const struct chip_window* window = &windows[shortcuts[shortcut_of(base)]];
  if (window->base != base) window = sils_chip_window_at(base);
  if (window != 0 && window->take == take) return window->unit;
  sils_fail(base == 0 ? "the code calls the HAL with a handle that has no Instance"
                      : "the code calls the HAL with an Instance that the pack stm32-hal does not know");
  __builtin_trap();
}
