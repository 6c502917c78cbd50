/* The counter of a timer. It moves only when the code looks at it, or when something depends on a flag. */
#include "stm32_timer.h"

#include "stm32_adc.h"

#define NEVER UINT64_MAX

static struct chip_timer* timers[TIMER_NUMBERS];

static int is_centred(const struct chip_timer* timer) { return (timer->reg[TIMER_CR1] & TIMER_CMS) != 0; }
static int is_down(const struct chip_timer* timer) { return (timer->reg[TIMER_CR1] & TIMER_DIR) != 0; }

static int has_internal_clock(const struct chip_timer* timer) {
  const uint32_t external_clock = 0x4000;
  const uint32_t mode = timer->reg[TIMER_SMCR] & (TIMER_SLAVE_MODE | external_clock);
  return mode == 0 || mode == TIMER_RESET_MODE;
}

static int is_counting(const struct chip_timer* timer) {
  return (timer->reg[TIMER_CR1] & TIMER_CEN) != 0 && timer->top != 0 && timer->hertz > 0 &&
         has_internal_clock(timer);
}

static uint64_t until_wrap(const struct chip_timer* timer) {
  const uint32_t count = timer->reg[TIMER_CNT];
  // A counter that is above its top goes on to the largest number.
  const uint32_t top = count > timer->top ? timer->largest : timer->top;
  const uint64_t distance = is_down(timer) ? count : top - count;
  return is_centred(timer) && distance != 0 ? distance : distance + 1;
}

static uint64_t until_match(const struct chip_timer* timer, unsigned channel, uint64_t wrap) {
  const uint32_t count = timer->reg[TIMER_CNT];
  const uint32_t compare = timer->reg[TIMER_CCR1 + channel];
  if (sils_timer_is_input(timer, channel)) return NEVER;
  if (is_down(timer) && compare < count) return count - compare;
  if (!is_down(timer) && compare > count) return compare - count < wrap ? compare - count : wrap;
  const int matches_at_wrap = is_down(timer) ? compare >= timer->top : compare == 0;
  return matches_at_wrap && !is_centred(timer) ? wrap : NEVER;
}

static void match(struct chip_timer* timer, unsigned channel) {
  const uint32_t mode = sils_timer_compare_mode(timer, channel);
  if (mode == COMPARE_SETS) timer->compare_levels |= 1U << channel;
  if (mode == COMPARE_CLEARS) timer->compare_levels &= ~(1U << channel);
  if (mode == COMPARE_TOGGLES) timer->compare_levels ^= 1U << channel;
  // With centred counting, one bit of CMS allows the flag on the way down, and the other on the way up.
  const uint32_t direction = is_down(timer) ? 0x20 : 0x40;
  if (!is_centred(timer) || (timer->reg[TIMER_CR1] & direction) != 0)
    timer->happened |= (uint32_t)TIMER_CC1 << channel;
}

static void load_shadows(struct chip_timer* timer) {
  timer->prescaler = timer->reg[TIMER_PSC];
  timer->top = timer->reg[TIMER_ARR];
  timer->repeats = timer->reg[TIMER_RCR];
}

static void roll_over(struct chip_timer* timer) {
  uint32_t* control = &timer->reg[TIMER_CR1];
  if (timer->repeats > 0) {
    --timer->repeats;
  } else if ((*control & TIMER_UDIS) == 0) {
    load_shadows(timer);
    timer->happened |= TIMER_UPDATE;
    if ((*control & TIMER_OPM) != 0) *control &= ~(uint32_t)TIMER_CEN;
  }
  if (is_centred(timer)) *control ^= TIMER_DIR;
  timer->reg[TIMER_CNT] = is_down(timer) ? timer->top : 0;
}

/* After a few periods all flags are set, and further pairs of periods change nothing. */
static uint64_t without_repeats(const struct chip_timer* timer, uint64_t steps) {
  const uint64_t period = is_centred(timer) ? 2 * (uint64_t)timer->top : (uint64_t)timer->top + 1;
  const uint64_t cycle = 2 * period * (timer->reg[TIMER_RCR] + 1);
  return steps > 2 * cycle && timer->top == timer->reg[TIMER_ARR] ? cycle + (steps % cycle) : steps;
}

static void count(struct chip_timer* timer, uint64_t steps) {
  while (steps > 0 && is_counting(timer)) {
    const uint64_t wrap = until_wrap(timer);
    for (unsigned channel = 0; channel < timer->channels; ++channel) {
      if (until_match(timer, channel, wrap) <= steps) match(timer, channel);
    }
    if (steps < wrap) {
      timer->reg[TIMER_CNT] += is_down(timer) ? -(uint32_t)steps : (uint32_t)steps;
      return;
    }
    roll_over(timer);
    steps -= wrap;
    if (steps > 0) steps = without_repeats(timer, steps);
  }
}

static void start_steps_now(struct chip_timer* timer) {
  timer->origin = sils_chip_now;
  timer->counted = 0;
}

static void take_steps(struct chip_timer* timer, uint64_t steps) {
  const uint32_t prescaler = timer->prescaler;
  timer->counted += (double)(int64_t)steps;
  count(timer, steps);
  if (timer->prescaler != prescaler) start_steps_now(timer);
}

void sils_timer_catch_up(struct chip_timer* timer) {
  if (!is_counting(timer)) {
    start_steps_now(timer);
    return;
  }
  // The small addition keeps a rounding error from losing a step.
  const double steps =
      ((sils_chip_now - timer->origin) * timer->hertz / ((timer->prescaler + 1.0) * NS_IN_SECOND)) + 1e-3 -
      timer->counted;
  if (steps >= 1) take_steps(timer, (uint64_t)(int64_t)steps);
}

/* Returns the flag that a selection of the master mode passes on. */
static uint32_t flag_of_trigger(uint32_t selection) {
  if (selection == 2) return TIMER_UPDATE;
  if (selection == 3) return TIMER_CC1;
  return selection >= 4 && selection <= 7 ? (uint32_t)TIMER_CC1 << (selection - 4) : 0;
}

static uint32_t flag_of_trgo(const struct chip_timer* timer) {
  return flag_of_trigger(timer->reg[TIMER_CR2] >> 4U & 7U);
}
static uint32_t flag_of_trgo2(const struct chip_timer* timer) {
  return flag_of_trigger(timer->reg[TIMER_CR2] >> 20U & 15U);
}

static void raise_interrupts(const struct chip_timer* timer, uint32_t flags) {
  if ((flags & TIMER_UPDATE) != 0) sils_chip_raise(timer->update_irq);
  if ((flags & TIMER_ALL_CC) != 0) sils_chip_raise(timer->compare_irq);
}

static void announce(struct chip_timer* timer) {
  const uint32_t happened = timer->happened;
  const uint32_t unserved = happened & timer->reg[TIMER_DIER] & timer->reg[TIMER_SR];
  if (unserved != 0)
    sils_chip_check_handler((unserved & TIMER_UPDATE) != 0 ? timer->update_irq : timer->compare_irq);
  timer->happened = 0;
  timer->reg[TIMER_SR] |= happened;
  raise_interrupts(timer, happened & timer->reg[TIMER_DIER]);
  if (timer->triggers == 0) return;
  const uint32_t triggers = (happened & TIMER_ALL_CC) |
                            ((happened & flag_of_trgo(timer)) != 0 ? TIMER_TRGO : 0U) |
                            ((happened & flag_of_trgo2(timer)) != 0 ? TIMER_TRGO2 : 0U);
  sils_adc_trigger(timer->number, triggers);
}

static uint32_t awaited_flags(const struct chip_timer* timer) {
  uint32_t flags = (timer->reg[TIMER_DIER] | timer->triggers) & (TIMER_UPDATE | TIMER_ALL_CC);
  if ((timer->triggers & TIMER_TRGO) != 0) flags |= flag_of_trgo(timer);
  if ((timer->triggers & TIMER_TRGO2) != 0) flags |= flag_of_trgo2(timer);
  if (timer->prescaler != timer->reg[TIMER_PSC]) flags |= TIMER_UPDATE;
  const int is_one_pulse = (timer->reg[TIMER_CR1] & TIMER_OPM) != 0;
  for (unsigned channel = 0; timer->reg[TIMER_CCER] >> (4 * channel) != 0 && channel < timer->channels;
       ++channel) {
    const int shows_level = is_one_pulse || sils_timer_compare_mode(timer, channel) - 1U < COMPARE_TOGGLES;
    if (sils_timer_enables(timer, channel) != 0 && shows_level) flags |= (uint32_t)TIMER_CC1 << channel;
  }
  return flags;
}

/* The next period is plain if it begins now, and if it is like each later one. */
static void find_plain_period(struct chip_timer* timer, uint32_t awaited) {
  const uint32_t* reg = timer->reg;
  timer->plain_period = 0;
  if (awaited != TIMER_UPDATE || timer->counted != 0 || timer->top != reg[TIMER_ARR] ||
      timer->prescaler != reg[TIMER_PSC])
    return;
  if ((reg[TIMER_CR1] & (TIMER_UDIS | TIMER_OPM | TIMER_DIR | TIMER_CMS)) != 0) return;
  if ((reg[TIMER_CNT] | reg[TIMER_CCER] | reg[TIMER_RCR] | timer->repeats | timer->triggers) != 0) return;
  const double period = timer->event.due - timer->origin;
  if (period != (double)(int64_t)period || timer->origin != (double)(int64_t)timer->origin) return;
  timer->plain_period = period;
  timer->plain_flags = TIMER_UPDATE;
  for (unsigned channel = 0; channel < timer->channels; ++channel) {
    if (!sils_timer_is_input(timer, channel)) timer->plain_flags |= (uint32_t)TIMER_CC1 << channel;
  }
}

void sils_timer_go_on(struct chip_timer* timer) {
  if (timer->happened != 0) announce(timer);
  const uint32_t flags = is_counting(timer) ? awaited_flags(timer) : 0;
  if (flags == 0) {
    sils_chip_cancel(&timer->event);
    return;
  }
  const uint64_t wrap = until_wrap(timer);
  timer->until_event = wrap;
  for (unsigned channel = 0; flags >> (channel + 1) != 0; ++channel) {
    const uint64_t steps =
        (flags & (uint32_t)TIMER_CC1 << channel) != 0 ? until_match(timer, channel, wrap) : NEVER;
    if (steps < timer->until_event) timer->until_event = steps;
  }
  const double steps = timer->counted + (double)(int64_t)timer->until_event;
  // The clock's rate divides last, so that a period of whole nanoseconds is exact.
  sils_chip_schedule(&timer->event,
                     timer->origin + (steps * (timer->prescaler + 1.0) * NS_IN_SECOND / timer->hertz));
  find_plain_period(timer, flags);
}

static void fire(struct chip_event* event) {
  struct chip_timer* timer = CHIP_OWNER(event, struct chip_timer, event);
  // A time base interrupts very often, so it takes a short way to the same result.
  if (timer->plain_period != 0 && (timer->reg[TIMER_SR] & TIMER_UPDATE) == 0) {
    timer->reg[TIMER_SR] |= timer->plain_flags;
    timer->origin = event->due;
    sils_chip_schedule(event, event->due + timer->plain_period);
    sils_chip_raise(timer->update_irq);
    return;
  }
  take_steps(timer, timer->until_event);
  if (event->due == (double)(int64_t)event->due) {
    timer->origin = event->due;
    timer->counted = 0;
  }
  if (timer->reg[TIMER_CCER] != 0) sils_timer_show_outputs(timer);
  sils_timer_go_on(timer);
}

void sils_timer_restart(struct chip_timer* timer) {
  uint32_t* control = &timer->reg[TIMER_CR1];
  if ((*control & TIMER_UDIS) == 0) load_shadows(timer);
  if ((*control & (TIMER_UDIS | TIMER_URS)) == 0) timer->happened |= TIMER_UPDATE;
  if (is_centred(timer)) *control &= ~(uint32_t)TIMER_DIR;
  timer->reg[TIMER_CNT] = is_down(timer) ? timer->top : 0;
  start_steps_now(timer);
}

uint32_t sils_timer_read(struct chip_timer* timer, unsigned index) {
  if ((index == TIMER_CNT || index == TIMER_SR || index == TIMER_CR1) && is_counting(timer)) {
    sils_timer_catch_up(timer);
    sils_timer_go_on(timer);
  }
  const uint32_t value = timer->reg[index];
  // Reading a captured value clears its flag.
  if (index >= TIMER_CCR1 && index < TIMER_BDTR && sils_timer_is_input(timer, index - TIMER_CCR1))
    timer->reg[TIMER_SR] &= ~((uint32_t)TIMER_CC1 << (index - TIMER_CCR1));
  sils_chip_deliver();
  return value;
}

static void check_slave_mode(const struct chip_timer* timer) {
  const uint32_t trigger = timer->reg[TIMER_SMCR] & 0x300070U;
  const int resets = (timer->reg[TIMER_SMCR] & TIMER_SLAVE_MODE) == TIMER_RESET_MODE;
  if (resets ? trigger != 0x50 && trigger != 0x60
             : !has_internal_clock(timer) && !sils_timer_is_encoder(timer))
    sils_warn("this slave mode or external clock of a timer is not modelled: its trigger never comes", 0);
}

static void store(struct chip_timer* timer, unsigned index, uint32_t value) {
  uint32_t* reg = timer->reg;
  switch (index) {
    case TIMER_CR1:
      // The hardware owns the direction of a centred counter.
      if (is_centred(timer) && (value & TIMER_CMS) != 0)
        value = (value & ~(uint32_t)TIMER_DIR) | (reg[index] & TIMER_DIR);
      reg[index] = timer->channels == 4 ? value : value & ~(uint32_t)(TIMER_DIR | TIMER_CMS);
      break;
    case TIMER_DIER:
      raise_interrupts(timer, value & ~reg[index] & reg[TIMER_SR]);
      reg[index] = value;
      break;
    case TIMER_EGR:
      if ((value & TIMER_UPDATE) != 0) sils_timer_restart(timer);
      timer->happened |= value & TIMER_ALL_CC;
      break;
    case TIMER_PSC: reg[index] = value & 0xFFFFU; break;
    case TIMER_RCR: reg[index] = timer->has_break ? value & 0xFFFFU : 0; break;
    default: reg[index] = index >= TIMER_CNT && index < TIMER_BDTR ? value & timer->largest : value;
  }
  if ((reg[TIMER_CR1] & TIMER_ARPE) == 0) timer->top = reg[TIMER_ARR];
  if (index == TIMER_SMCR) check_slave_mode(timer);
}

void sils_timer_write(struct chip_timer* timer, unsigned index, uint32_t value) {
  // A timer with an event has set each flag that matters in time.
  if (index == TIMER_SR && timer->event.is_scheduled && ((~value & timer->reg[TIMER_SR]) == ~value)) {
    timer->reg[TIMER_SR] &= value;
    return;
  }
  sils_timer_catch_up(timer);
  if (timer->happened != 0) announce(timer);
  store(timer, index, index == TIMER_SR ? value & timer->reg[TIMER_SR] : value);
  sils_timer_show_outputs(timer);
  sils_timer_follow_inputs(timer);
  sils_timer_go_on(timer);
  sils_chip_deliver();
}

uint32_t sils_timer_take_flags(struct chip_timer* timer) {
  const uint32_t flags = timer->reg[TIMER_SR] & timer->reg[TIMER_DIER] & (TIMER_UPDATE | TIMER_ALL_CC);
  timer->reg[TIMER_SR] &= ~flags;
  return flags;
}

void sils_timer_set_clock(struct chip_timer* timer, double hertz) {
  if (hertz == timer->hertz) return;
  sils_timer_catch_up(timer);
  timer->hertz = hertz;
  start_steps_now(timer);
  sils_timer_show_outputs(timer);
  sils_timer_go_on(timer);
}

void sils_timer_send_triggers(unsigned number, uint32_t triggers) {
  struct chip_timer* timer = timers[number];
  if (timer == 0 || (timer->triggers & triggers) == triggers) return;
  sils_timer_catch_up(timer);
  if (timer->happened != 0) announce(timer);
  timer->triggers |= triggers;
  sils_timer_go_on(timer);
}

void sils_timer_add(struct chip_timer* timer) {
  timers[timer->number] = timer;
  timer->event.fire = fire;
  timer->top = timer->reg[TIMER_ARR] = timer->largest;
}
