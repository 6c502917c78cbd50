/* The kernel's tick. With the pack cortex-m, SysTick makes it instead. */
#include "freertos_pack.h"

static const uint64_t nanoseconds_per_second = 1000000000;

static uint64_t rate;
static uint64_t tick_start_ns;
/* This is the part of a kernel tick that has passed, in billionths. */
static uint64_t fraction;

static void count(void) {
  const uint64_t now = sils_time_ns();
  const uint64_t step_ns = now - tick_start_ns;
  tick_start_ns = now;
  if (step_ns * rate > nanoseconds_per_second) {
    sils_warn(
        "the target's \"step\" is longer than the tick of FreeRTOS, so the tasks do not run in each tick", 0);
  }
  if (rate == 0 || sils_freertos_has_cortex_m()) return;
  fraction += step_ns * rate;
  if (fraction >= nanoseconds_per_second)
    sils_irq_set(SYSTICK_IRQ, SILS_IRQ_PENDING, (int)(fraction / nanoseconds_per_second));
  fraction %= nanoseconds_per_second;
}

void sils_freertos_start_tick(uint32_t hertz) { rate = hertz; }

static void start_counting(void) { sils_at_each_tick(count); }
SILS_AT_POWER_UP(start_counting);
