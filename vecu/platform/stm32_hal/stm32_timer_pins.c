/* The pins of a timer: PWM and compare outputs, captured inputs, and the encoder. */
#include "stm32_timer.h"

/* Each edge of an input is an event. */
#define HIGHEST_INPUT_HERTZ 1e6

static double steps_in_period(const struct chip_timer* timer) {
  const double top = timer->reg[TIMER_ARR];
  return (timer->reg[TIMER_CR1] & TIMER_CMS) != 0 ? 2 * top : top + 1;
}

static int is_periodic(const struct chip_timer* timer) {
  return (timer->reg[TIMER_CR1] & (TIMER_CEN | TIMER_OPM)) == TIMER_CEN && timer->reg[TIMER_ARR] != 0 &&
         (timer->reg[TIMER_SMCR] & TIMER_SLAVE_MODE & ~(uint32_t)TIMER_RESET_MODE) == 0;
}

static double share_below_compare(const struct chip_timer* timer, unsigned channel) {
  const uint32_t compare = timer->reg[TIMER_CCR1 + channel];
  if (!is_periodic(timer)) return timer->reg[TIMER_CNT] < compare;
  const uint32_t counting = timer->reg[TIMER_CR1] & (TIMER_CMS | TIMER_DIR);
  const double steps =
      (counting & TIMER_CMS) != 0 ? 2.0 * compare : compare + (double)(counting == TIMER_DIR);
  return steps < steps_in_period(timer) ? steps / steps_in_period(timer) : 1;
}

/* Returns the share of the time in which the channel is active. */
static double active_share(struct chip_timer* timer, unsigned channel) {
  const uint32_t mode = sils_timer_compare_mode(timer, channel);
  if (mode == COMPARE_PWM1) return share_below_compare(timer, channel);
  if (mode == COMPARE_PWM2) return 1 - share_below_compare(timer, channel);
  if (mode > COMPARE_PWM2)
    sils_warn("the combined, asymmetric and retriggered modes of a timer are not modelled", 0);
  if (mode == COMPARE_LOW) timer->compare_levels &= ~(1U << channel);
  if (mode == COMPARE_HIGH) timer->compare_levels |= 1U << channel;
  return timer->compare_levels >> channel & 1U;
}

static double without_dead_time(const struct chip_timer* timer, double share) {
  const uint32_t code = timer->reg[TIMER_BDTR] & 0xFFU;
  if (share <= 0 || share >= 1 || code == 0) return share;
  uint32_t cycles = code;
  if (code >= 0x80) cycles = (64 + (code & 0x3FU)) * 2;
  if (code >= 0xC0) cycles = (32 + (code & 0x1FU)) * (code >= 0xE0 ? 16 : 8);
  cycles <<= (timer->reg[TIMER_CR1] & TIMER_CKD) >> 8U;
  const double dead = cycles / ((timer->reg[TIMER_PSC] + 1.0) * steps_in_period(timer));
  return share > dead ? share - dead : 0;
}

static void show_channel(struct chip_timer* timer, unsigned channel) {
  const uint32_t enables = sils_timer_enables(timer, channel);
  double* duty = &timer->wires->duty[channel + 1];
  double* duty_n = &timer->wires->duty_n[channel + 1];
  *duty = *duty_n = 0;
  if ((enables & (TIMER_CCE | TIMER_CCNE)) == 0 || sils_timer_is_input(timer, channel)) return;
  if (timer->has_break && (timer->reg[TIMER_BDTR] & TIMER_MOE) == 0) return;
  double share = active_share(timer, channel);
  // The second output is the complement only while both outputs are on.
  double share_n = share;
  if (timer->has_break && (enables & TIMER_CCE) != 0 && (enables & TIMER_CCNE) != 0) {
    share_n = without_dead_time(timer, 1 - share);
    share = without_dead_time(timer, share);
  }
  if ((enables & TIMER_CCE) != 0) *duty = (enables & TIMER_CCP) != 0 ? 1 - share : share;
  if ((enables & TIMER_CCNE) != 0 && timer->has_break)
    *duty_n = (enables & TIMER_CCNP) != 0 ? 1 - share_n : share_n;
}

void sils_timer_show_outputs(struct chip_timer* timer) {
  timer->wires->frequency =
      is_periodic(timer) ? timer->hertz / ((timer->reg[TIMER_PSC] + 1.0) * steps_in_period(timer)) : 0;
  for (unsigned channel = 0; channel < timer->channels; ++channel) show_channel(timer, channel);
}

static int selects_edge(const struct chip_timer* timer, unsigned channel, int is_rising) {
  const uint32_t polarity = sils_timer_enables(timer, channel) & (TIMER_CCP | TIMER_CCNP);
  return polarity == (TIMER_CCP | TIMER_CCNP) || is_rising == (polarity == 0);
}

static void take_edge(struct chip_timer* timer, unsigned input, int is_rising) {
  for (unsigned channel = 0; channel < timer->channels; ++channel) {
    // A channel captures its own pin, or that of its neighbour.
    const uint32_t mode = sils_timer_mode(timer, channel);
    const int has_input =
        ((mode & 3U) == 1 && channel == input) || ((mode & 3U) == 2 && (channel ^ 1U) == input);
    if (!has_input || (sils_timer_enables(timer, channel) & TIMER_CCE) == 0 ||
        !selects_edge(timer, channel, is_rising))
      continue;
    if (++timer->edges[channel] < 1U << (mode >> 2U & 3U)) continue;
    timer->edges[channel] = 0;
    timer->reg[TIMER_CCR1 + channel] = timer->reg[TIMER_CNT];
    timer->happened |= (uint32_t)TIMER_CC1 << channel;
  }
  const uint32_t reset_by_input = TIMER_RESET_MODE | (5 + input) << 4U;
  if (input < 2 && (timer->reg[TIMER_SMCR] & 0x310077U) == reset_by_input &&
      selects_edge(timer, input, is_rising))
    sils_timer_restart(timer);
}

static double next_edge(const struct chip_timer* timer, unsigned input) {
  const double hertz = timer->wires->in_frequency[input + 1];
  const double duty = timer->wires->in_duty[input + 1];
  if (!(hertz > 0)) return CHIP_NEXT_TICK;
  if (hertz > HIGHEST_INPUT_HERTZ) sils_fail("the input of a timer has more than 1 MHz");
  const double high_share = duty > 0 && duty < 1 ? duty : 0.5;
  const double share = (timer->input_levels >> input & 1U) != 0 ? high_share : 1;
  return timer->last_rise[input] + (share * NS_IN_SECOND / hertz);
}

static void turn_encoder(struct chip_timer* timer) {
  const int32_t position = timer->wires->encoder;
  // The modes that count on one input see every second edge.
  const int shift = (timer->reg[TIMER_SMCR] & TIMER_SLAVE_MODE) == TIMER_LAST_ENCODER_MODE ? 0 : 1;
  int64_t steps = (int64_t)(position >> shift) - (timer->encoder >> shift);
  timer->encoder = position;
  if (steps == 0) return;
  if (((sils_timer_enables(timer, 0) ^ sils_timer_enables(timer, 1)) & TIMER_CCP) != 0) steps = -steps;
  const int64_t period = (int64_t)timer->top + 1;
  const int64_t count = timer->reg[TIMER_CNT] + steps;
  if (count < 0 || count >= period) timer->happened |= TIMER_UPDATE;
  timer->reg[TIMER_CNT] = (uint32_t)(((count % period) + period) % period);
  timer->reg[TIMER_CR1] = (timer->reg[TIMER_CR1] & ~(uint32_t)TIMER_DIR) | (steps < 0 ? TIMER_DIR : 0U);
}

static void sample_inputs(struct chip_event* event) {
  struct chip_timer* timer = CHIP_OWNER(event, struct chip_timer, input_event);
  sils_timer_catch_up(timer);
  if (sils_timer_is_encoder(timer)) turn_encoder(timer);
  double due = CHIP_NEXT_TICK;
  for (unsigned input = 0; input < timer->channels; ++input) {
    if (next_edge(timer, input) <= sils_chip_now) {
      timer->input_levels ^= 1U << input;
      const int is_rising = (timer->input_levels >> input & 1U) != 0;
      if (is_rising) timer->last_rise[input] = sils_chip_now;
      take_edge(timer, input, is_rising);
    }
    if (next_edge(timer, input) < due) due = next_edge(timer, input);
  }
  // The frequency may change in each tick.
  const double latest =
      sils_chip_tick_start + (sils_chip_now < sils_chip_tick_start ? 0 : sils_chip_tick_length);
  sils_chip_schedule(event, due < latest ? due : latest);
  sils_timer_go_on(timer);
}

void sils_timer_follow_inputs(struct chip_timer* timer) {
  const int has_inputs =
      ((timer->reg[TIMER_CCMR1] | timer->reg[TIMER_CCMR2]) & 0x303U) != 0 || timer->reg[TIMER_SMCR] != 0;
  if (!has_inputs || (timer->reg[TIMER_CR1] & TIMER_CEN) == 0) {
    sils_chip_cancel(&timer->input_event);
  } else if (!timer->input_event.is_scheduled) {
    timer->encoder = timer->wires->encoder;
    timer->input_event.fire = sample_inputs;
    sils_chip_schedule(&timer->input_event, CHIP_NEXT_TICK);
  }
}
