/* SysTick and the cycle counter of a Cortex-M. */
#include "cortex_m.h"

#define SYST_CSR 0xE000E010U
#define SYST_RVR 0xE000E014U
#define SYST_CVR 0xE000E018U
#define DWT_CTRL 0xE0001000U
#define DWT_CYCCNT 0xE0001004U

enum { ENABLE = 1, TICKINT = 2, CLKSOURCE = 4, COUNTFLAG = 1 << 16, LARGEST_COUNT = 0xFFFFFF };
/* Without CLKSOURCE, SysTick counts a clock that the chip's maker chooses. This divider is the STM32's. */
enum { REFERENCE_DIVIDER = 8 };

/* CMSIS keeps the processor's rate here. Firmware computes the reload value from it. */
extern uint32_t SystemCoreClock __attribute__((weak, visibility("default")));

static uint64_t counted_ns;
/* This is the part of a cycle that has not been counted yet, in billionths. */
static uint64_t cycle_fraction;
static uint64_t undivided_cycles;
static uint64_t tick_start_ns;
static uint32_t control;
static uint32_t reload;
static uint32_t count;
static int has_wrapped;
static int is_counting_cycles;
static uint32_t cycle_count;

static const uint64_t billion = 1000000000;

uint64_t sils_cortex_m_hertz(void) {
  return &SystemCoreClock != 0 && SystemCoreClock != 0 ? SystemCoreClock : sils_clock_hz();
}

static uint64_t take_elapsed_cycles(void) {
  const uint64_t hertz = sils_cortex_m_hertz();
  const uint64_t elapsed_ns = sils_time_ns() - counted_ns;
  counted_ns += elapsed_ns;
  cycle_fraction += elapsed_ns % billion * hertz;
  const uint64_t cycles = (elapsed_ns / billion * hertz) + (cycle_fraction / billion);
  cycle_fraction %= billion;
  return cycles;
}

/* Returns how often the counter went from 1 to 0. It takes the reload value one count later. */
static uint64_t count_down(uint64_t counts) {
  const uint64_t period = (uint64_t)reload + 1;
  if (counts == 0 || (count == 0 && reload == 0)) return 0;
  const uint64_t until_zero = count != 0 ? count : period;
  if (counts < until_zero) {
    count = (uint32_t)(until_zero - counts);
    return 0;
  }
  const uint64_t beyond = counts - until_zero;
  count = (uint32_t)((period - (beyond % period)) % period);
  return reload == 0 ? 1 : 1 + (beyond / period);
}

static void advance(void) {
  const uint64_t most_interrupts = 10000;
  uint64_t counts = take_elapsed_cycles();
  if (is_counting_cycles) cycle_count += (uint32_t)counts;
  if ((control & ENABLE) == 0) return;
  if ((control & CLKSOURCE) == 0) {
    undivided_cycles += counts;
    counts = undivided_cycles / REFERENCE_DIVIDER;
    undivided_cycles %= REFERENCE_DIVIDER;
  }
  const uint64_t wraps = count_down(counts);
  if (wraps == 0) return;
  has_wrapped = 1;
  if ((control & TICKINT) != 0)
    sils_irq_set(SYSTICK_IRQ, SILS_IRQ_PENDING, (int)(wraps < most_interrupts ? wraps : most_interrupts));
}

static void start_tick(void) {
  advance();
  tick_start_ns = counted_ns;
}

static void set_control(uint32_t value) {
  control = value & (ENABLE | TICKINT | CLKSOURCE);
  // The first period starts with the tick. Otherwise each interrupt would come almost a tick late.
  if ((control & ENABLE) == 0 || (control & TICKINT) == 0 || count != 0) return;
  const uint64_t cycles_in_tick =
      (((counted_ns - tick_start_ns) * sils_cortex_m_hertz()) + billion - 1) / billion;
  count_down(cycles_in_tick / ((control & CLKSOURCE) != 0 ? 1 : REFERENCE_DIVIDER));
}

static void show(uintptr_t address) {
  advance();
  if (address == SYST_CVR) REGISTER(address) = count;
  if (address == DWT_CYCCNT) REGISTER(address) = cycle_count;
  if (address != SYST_CSR) return;
  REGISTER(address) = control | (has_wrapped ? COUNTFLAG : 0);
  has_wrapped = 0;
}

static void take(uintptr_t address) {
  const uint32_t value = REGISTER(address);
  advance();
  if (address == SYST_RVR) REGISTER(address) = reload = value & LARGEST_COUNT;
  if (address == DWT_CTRL) is_counting_cycles = (value & ENABLE) != 0;
  if (address == DWT_CYCCNT) cycle_count = value;
  if (address == SYST_CSR) set_control(value);
  if (address != SYST_CVR) return;
  count = 0;
  has_wrapped = 0;
}

static void start_timers(void) {
  sils_at_each_tick(start_tick);
  sils_watch(SYST_CSR, 12, show, take);
  sils_watch(DWT_CTRL, 8, show, take);
}
SILS_AT_POWER_UP(start_timers);
