/* The model of an ADC. */
#ifndef SILS_STM32_ADC_H
#define SILS_STM32_ADC_H

#include "stm32_timer.h"

#pragma GCC visibility push(hidden)

enum { CONVERTER_CHANNELS = 32, CONVERTER_RANKS = 32 };
enum { CONVERTED = 1, CONVERTED_SEQUENCE = 2, CONVERTED_INJECTED = 4 };

/* The regular conversions are one group, and the injected ones are another. */
struct chip_adc_group {
  struct chip_event event;
  uint8_t channel[CONVERTER_RANKS];
  unsigned count;
  /* These are the outputs of each timer that start the group. */
  uint8_t triggers[TIMER_NUMBERS];
  uint8_t waits_for_trigger;
  uint8_t is_started;
  uint8_t is_converting;
};

struct chip_adc {
  struct chip_adc_group regular, injected;
  struct sils_adc* wires;
  struct chip_adc* next_adc;
  int irq;
  float conversion_ns[CONVERTER_CHANNELS];
  /* A result is the share of the reference times `largest`, times `gain`. */
  float largest, gain;
  uint8_t is_continuous;
  uint8_t injects_after_sequence;
  /* A start converts this many ranks. With 0 it converts all. */
  unsigned burst;
  unsigned rank, last_channel;
  /* Polling and the interrupt wait for this flag. */
  unsigned awaited;
  unsigned flags, interrupts;
  uint32_t data, injected_data[4];
  struct chip_stream* stream;
  uint8_t feeds_stream_once;
  /* No callback sees the transfers, so those of a tick can be done in one go. */
  uint8_t is_unobserved;
  double converted_until;
};

void sils_adc_add(struct chip_adc* adc);
void sils_adc_start(struct chip_adc* adc, struct chip_adc_group* group);
void sils_adc_stop(struct chip_adc* adc, struct chip_adc_group* group);
/* Ends the conversions that polling code waits for. They take no time. */
void sils_adc_hurry(struct chip_adc* adc, struct chip_adc_group* group);
uint32_t sils_adc_read(struct chip_adc* adc);
void sils_adc_trigger(unsigned timer, uint32_t triggers);

#pragma GCC visibility pop

#endif
