/* The firmware of the tests. A case chooses one scenario with a parameter, so that all share one build. */
#ifndef BOARD_H
#define BOARD_H

#include <sils/stm32.h>

#if __has_include("stm32f4xx_hal.h")
#include "stm32f4xx_hal.h"
#else
#include "stm32g4xx_hal.h"
#endif

// clang-format off
#define SCENARIOS(X) \
  X(pins) X(timer_interrupts) X(pwm) X(timer_inputs) X(adc_polled) X(adc_dma) X(uart_interrupts) X(uart_dma) \
  X(uart_blocking) X(spi) X(can) X(iwdg) X(wwdg) X(flash) X(crc_and_rng)
// clang-format on
#define DECLARE(name) void run_##name(void);
SCENARIOS(DECLARE)

/* A scenario has variants, and shows what it has found in `seen`. */
extern int variant;
extern volatile uint32_t seen[12];
extern DMA_HandleTypeDef first_dma, second_dma;
extern TIM_HandleTypeDef tim2;

/* The variant 1 leaves the interrupt off in the NVIC. */
void enable(int irq);
DMA_HandleTypeDef* link_dma(DMA_HandleTypeDef* dma, void* parent, uint32_t direction, uint32_t mode,
                            unsigned is_halfword);

#endif
