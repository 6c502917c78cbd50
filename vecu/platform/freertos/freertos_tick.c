/* The kernel's tick. With the pack cortex-m, SysTick makes it instead. */
#include "freertos_pack.h"

static const uint64_t nanoseconds_per_second = 1000000000;

static uint64_t rate;
static uint64_t tick_start_ns;
/* This is the part of a kernel tick that has passed, in billionths. */
static uint64_t fraction;

static uint64_t longest_pause_ns;
static uint64_t counted_at_ns;
static uint32_t last_tick_count;

static void count(void) {
  const uint64_t now = sils_time_ns();
  const uint64_t step_ns = now - tick_start_ns;
  tick_start_ns = now;
  if (step_ns * rate > nanoseconds_per_second) {
    sils_warn(
        "the target's \"step\" is longer than the tick of FreeRTOS, so the tasks do not run in each tick", 0);
  }
  if (longest_pause_ns != 0 && now - step_ns > counted_at_ns + longest_pause_ns) {
    sils_warn(
        "the tick count of FreeRTOS has stood still; its interrupt does not run, or the scheduler is "
        "suspended",
        0);
    longest_pause_ns = 0;
  }
  if (rate == 0 || sils_freertos_has_cortex_m()) return;
  fraction += step_ns * rate;
  if (fraction >= nanoseconds_per_second)
    sils_irq_set(SYSTICK_IRQ, SILS_IRQ_PENDING, (int)(fraction / nanoseconds_per_second));
  fraction %= nanoseconds_per_second;
}

void sils_freertos_start_tick(uint32_t hertz) { rate = hertz; }

void sils_freertos_watch_tick(uint32_t hertz) {
  longest_pause_ns = (nanoseconds_per_second / 10) + (2 * nanoseconds_per_second / hertz);
  counted_at_ns = tick_start_ns;
}

void sils_freertos_note_tick_count(uint32_t tick_count) {
  if (tick_count != last_tick_count) counted_at_ns = tick_start_ns;
  last_tick_count = tick_count;
}

static void start_counting(void) { sils_at_each_tick(count); }
SILS_AT_POWER_UP(start_counting);
