/* Turns the settings of an ADC, which differ between the families, into those of the model. */
#ifndef SILS_STM32_ADC_SETUP_H
#define SILS_STM32_ADC_SETUP_H

#include "../stm32_adc.h"
#include "stm32_driver.h"

#ifdef HAL_ADC_MODULE_ENABLED

/* The F37x has the ADC of the F1. */
#if IS_F1 || (IS_F3 && defined(ADC_CR2_ADON))
#define HAS_F1_ADC 1
#else
#define HAS_F1_ADC 0
#endif
#define HAS_INJECTED_GROUP (!IS_M0)

struct adc {
  struct chip_adc model;
  uintptr_t base;
  int is_on;
  double cycle_ns;
  /* A conversion takes this many cycles after the sampling, and is repeated for oversampling. */
  double converting_cycles, repeats;
  /* The F0 and the G0 can convert a set of channels in the order of their numbers. */
  uint32_t selected;
  unsigned empty_callbacks;
};

void sils_adc_set_up(struct adc* adc, const ADC_HandleTypeDef* handle);
void sils_adc_set_channel(struct adc* adc, const ADC_HandleTypeDef* handle,
                          const ADC_ChannelConfTypeDef* settings);
#if HAS_INJECTED_GROUP
void sils_adc_set_injected(struct adc* adc, const ADC_HandleTypeDef* handle,
                           const ADC_InjectionConfTypeDef* settings);
/* Returns the rank from 0. */
unsigned sils_adc_injected_rank(uint32_t constant);
#endif

#endif

#endif
