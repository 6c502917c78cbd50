/* This table finds the peripheral that has an address. */
#include "stm32_chip.h"

enum { MOST_WINDOWS = 112 };

/* These are in the order of their addresses. */
static struct chip_window windows[MOST_WINDOWS];
static unsigned window_count;

void sils_chip_add_window(const struct chip_window* window) {
  if (window_count == MOST_WINDOWS) {
    sils_fail("the pack stm32-hal cannot model so many peripherals");
    return;
  }
  unsigned place = window_count++;
  for (; place > 0 && windows[place - 1].base > window->base; --place) windows[place] = windows[place - 1];
  windows[place] = *window;
}

const struct chip_window* sils_chip_window_at(uintptr_t address) {
  const struct chip_window* found = windows;
  for (unsigned count = window_count; count > 1; count -= count / 2) {
    if (found[count / 2].base <= address) found += count / 2;
  }
  return address - found->base < found->size ? found : 0;
}
