/* The model of a timer. Its registers are the same in all families. */
#ifndef SILS_STM32_TIMER_H
#define SILS_STM32_TIMER_H

#include "stm32_chip.h"

#pragma GCC visibility push(hidden)

enum {
  TIMER_CR1,
  TIMER_CR2,
  TIMER_SMCR,
  TIMER_DIER,
  TIMER_SR,
  TIMER_EGR,
  TIMER_CCMR1,
  TIMER_CCMR2,
  TIMER_CCER,
  TIMER_CNT,
  TIMER_PSC,
  TIMER_ARR,
  TIMER_RCR,
  TIMER_CCR1,
  TIMER_CCR2,
  TIMER_CCR3,
  TIMER_CCR4,
  TIMER_BDTR,
  TIMER_REGISTERS
};
/* These are the bits of CR1, and one of BDTR. */
enum {
  TIMER_CEN = 1,
  TIMER_UDIS = 2,
  TIMER_URS = 4,
  TIMER_OPM = 8,
  TIMER_DIR = 0x10,
  TIMER_CMS = 0x60,
  TIMER_ARPE = 0x80,
  TIMER_CKD = 0x300,
  TIMER_MOE = 0x8000
};
/* These are the bits of SR, DIER and EGR. The flag of a channel is TIMER_CC1 << channel, counted from 0. */
enum { TIMER_UPDATE = 1, TIMER_CC1 = 2, TIMER_ALL_CC = 0x1E };
/* Each channel has four bits in CCER. */
enum { TIMER_CCE = 1, TIMER_CCP = 2, TIMER_CCNE = 4, TIMER_CCNP = 8 };
/* A timer triggers an ADC with the flag of a channel, or with one of these. */
enum { TIMER_TRGO = 0x20, TIMER_TRGO2 = 0x40, TIMER_NUMBERS = 25 };
enum { TIMER_SLAVE_MODE = 0x10007, TIMER_LAST_ENCODER_MODE = 3, TIMER_RESET_MODE = 4 };

struct chip_timer {
  struct chip_event event;
  struct chip_event input_event;
  struct sils_timer* wires;
  unsigned number;
  unsigned channels;
  int has_break;
  int update_irq, compare_irq;
  uint32_t largest;
  double hertz;
  uint32_t reg[TIMER_REGISTERS];
  /* An update copies these from PSC, ARR and RCR. */
  uint32_t prescaler, top, repeats;
  /* The counter has made `counted` steps since `origin`, and the event is `until_event` steps later. */
  double origin, counted;
  uint64_t until_event;
  /* If a timer only raises its update interrupt, these are the time and the flags of each period. */
  double plain_period;
  uint32_t plain_flags;
  uint32_t happened;
  /* These are the triggers that an ADC waits for. */
  uint32_t triggers;
  /* These have one bit for each channel. */
  uint32_t compare_levels, input_levels;
  double last_rise[4];
  uint32_t edges[4];
  int32_t encoder;
};

void sils_timer_add(struct chip_timer* timer);
uint32_t sils_timer_read(struct chip_timer* timer, unsigned index);
void sils_timer_write(struct chip_timer* timer, unsigned index, uint32_t value);
/* Returns the flags that ask for an interrupt, and clears them. */
uint32_t sils_timer_take_flags(struct chip_timer* timer);
void sils_timer_set_clock(struct chip_timer* timer, double hertz);
void sils_timer_send_triggers(unsigned number, uint32_t triggers);

/* The files of the model share the rest. A change of a timer stands between these two calls. */
void sils_timer_catch_up(struct chip_timer* timer);
void sils_timer_go_on(struct chip_timer* timer);
void sils_timer_restart(struct chip_timer* timer);
void sils_timer_show_outputs(struct chip_timer* timer);
void sils_timer_follow_inputs(struct chip_timer* timer);

static inline uint32_t sils_timer_mode(const struct chip_timer* timer, unsigned channel) {
  return timer->reg[TIMER_CCMR1 + (channel / 2)] >> (8 * (channel % 2)) & 0x100FFU;
}
static inline int sils_timer_is_input(const struct chip_timer* timer, unsigned channel) {
  return (sils_timer_mode(timer, channel) & 3U) != 0;
}
static inline uint32_t sils_timer_enables(const struct chip_timer* timer, unsigned channel) {
  return timer->reg[TIMER_CCER] >> (4 * channel) & 0xFU;
}
static inline int sils_timer_is_encoder(const struct chip_timer* timer) {
  return (timer->reg[TIMER_SMCR] & TIMER_SLAVE_MODE) - 1U < TIMER_LAST_ENCODER_MODE;
}

enum {
  COMPARE_FROZEN,
  COMPARE_SETS,
  COMPARE_CLEARS,
  COMPARE_TOGGLES,
  COMPARE_LOW,
  COMPARE_HIGH,
  COMPARE_PWM1,
  COMPARE_PWM2
};
static inline uint32_t sils_timer_compare_mode(const struct chip_timer* timer, unsigned channel) {
  return sils_timer_mode(timer, channel) >> 4U;
}

#pragma GCC visibility pop

#endif
