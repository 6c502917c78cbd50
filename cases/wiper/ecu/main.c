#include "Os.h"
#include "can_driver.h"
#include "port.h"
#include "registers.h"

static void StartClock(void) {
  CLOCK->control = CLOCK_PLL_ON;
  while ((CLOCK->status & CLOCK_PLL_LOCKED) == 0) {
  }
  CLOCK->control = CLOCK_PLL_ON | CLOCK_USE_PLL;
}

/* The drivers enable their interrupts, so they start only when the OS can take them. */
void StartupHook(void) {
  Port_Init();
  Can_Init();
}

int main(void) {
  StartClock();
  StartOS(Normal);
  return 0;
}
