/* What the drivers share: the firmware's own HAL headers, the family, and the windows of registers. */
#ifndef SILS_STM32_DRIVER_H
#define SILS_STM32_DRIVER_H

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../stm32_chip.h"
#include "stm32_units.h"

/* The versions of the HAL differ in which parameters are const, and in the types of these names. */
#define const
#define uwTickFreq uwTickFreq_of_header
#define HAL_SetTickFreq HAL_SetTickFreq_of_header
#define HAL_GetTickFreq HAL_GetTickFreq_of_header
#define HAL_RCC_DeInit HAL_RCC_DeInit_of_header

/* The application has the configuration of its own family only. */
#if __has_include("stm32f0xx_hal_conf.h")
#include "stm32f0xx_hal.h"
#define FAMILY 0xF0
#elif __has_include("stm32f1xx_hal_conf.h")
#include "stm32f1xx_hal.h"
#define FAMILY 0xF1
#elif __has_include("stm32f2xx_hal_conf.h")
#include "stm32f2xx_hal.h"
#define FAMILY 0xF2
#elif __has_include("stm32f3xx_hal_conf.h")
#include "stm32f3xx_hal.h"
#define FAMILY 0xF3
#elif __has_include("stm32f4xx_hal_conf.h")
#include "stm32f4xx_hal.h"
#define FAMILY 0xF4
#elif __has_include("stm32f7xx_hal_conf.h")
#include "stm32f7xx_hal.h"
#define FAMILY 0xF7
#elif __has_include("stm32g0xx_hal_conf.h")
#include "stm32g0xx_hal.h"
#define FAMILY 0x60
#elif __has_include("stm32g4xx_hal_conf.h")
#include "stm32g4xx_hal.h"
#define FAMILY 0x64
#elif __has_include("stm32l4xx_hal_conf.h")
#include "stm32l4xx_hal.h"
#define FAMILY 0x14
#elif __has_include("stm32l5xx_hal_conf.h")
#include "stm32l5xx_hal.h"
#define FAMILY 0x15
#elif __has_include("stm32h7xx_hal_conf.h")
#include "stm32h7xx_hal.h"
#define FAMILY 0x47
#else
#error "stm32-hal finds no stm32*xx_hal_conf.h of F0 F1 F2 F3 F4 F7 G0 G4 H7 L4 or L5 in the include folders"
#endif

#undef const
#undef uwTickFreq
#undef HAL_SetTickFreq
#undef HAL_GetTickFreq
#undef HAL_RCC_DeInit

#define IS_F0 (FAMILY == 0xF0)
#define IS_F1 (FAMILY == 0xF1)
#define IS_F3 (FAMILY == 0xF3)
#define IS_F7 (FAMILY == 0xF7)
#define IS_G0 (FAMILY == 0x60)
#define IS_G4 (FAMILY == 0x64)
#define IS_L4 (FAMILY == 0x14)
#define IS_L5 (FAMILY == 0x15)
#define IS_H7 (FAMILY == 0x47)
#define IS_M0 (IS_F0 || IS_G0)
#define IS_F1_KIND (IS_F0 || IS_F1 || IS_F3)
#define IS_F4_KIND (FAMILY == 0xF2 || FAMILY == 0xF4 || IS_F7)

#if IS_L5
#define IRQ(most, m0, l5) (l5)
#elif IS_M0
#define IRQ(most, m0, l5) (m0)
#else
#define IRQ(most, m0, l5) (most)
#endif

#define WEAK __attribute__((weak))
#define CALLER __builtin_return_address(0)
#define WORD_AT(address) (*(volatile uint32_t*)(uintptr_t)(address))
#define FIELD_OF(value, mask) (((value) & (mask)) / ((mask) & -(uint32_t)(mask)))
#define INTO_FIELD(value, mask) (((value) * ((mask) & -(uint32_t)(mask))) & (mask))
#define IS_CLOCKED(base, instance, is_enabled) ((uintptr_t)(base) == (uintptr_t)(instance) && (is_enabled))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Defines the HAL's empty callback, for firmware that does not have its own. */
#define EMPTY_CALLBACK(name, type) \
  WEAK void name(type* handle) { (void)handle; }
/* With USE_HAL_PPP_REGISTER_CALLBACKS, a pointer in the handle takes the place of the callback. */
#define REGISTERED(member, callback) (handle->member != 0 ? handle->member : (callback))
#define REGISTER_AS(id, member) \
  case id: handle->member = callback; break;

extern volatile uint32_t uwTick;
extern uint32_t uwTickPrio;
extern uint32_t uwTickFreq;

/* The last write to a register takes effect at the next write to memory. */
extern volatile char sils_driver_barrier;
#define sils_driver_finish_write() (sils_driver_barrier = 0)

void sils_driver_watch(struct chip_window window);
#define sils_driver_unit(instance, take) \
  (sils_driver_finish_write(), sils_chip_unit_at((uintptr_t)(instance), take))
/* Returns its first argument, and warns if that is 0. */
int sils_driver_has_clock(int is_enabled, const char* peripheral);
void sils_driver_ignore_write(const char* peripheral, unsigned offset);
/* A call that waits gives the time of its start. */
int sils_driver_has_timed_out(uint32_t start, uint32_t timeout);
/* The bit-band aliases of these registers act as on the chip. */
void sils_driver_watch_bits(uintptr_t base, uintptr_t size);

/* These are rates in Hz. */
struct chip_clocks {
  double system, core, ahb, apb1, apb2;
};
struct chip_clocks sils_rcc_clocks(void);
double sils_rcc_bus_clock(uintptr_t peripheral);
double sils_rcc_timer_clock(uintptr_t timer);
/* Returns 0 for a source that is not modelled. */
double sils_rcc_fdcan_clock(void);
void sils_tim_follow_clocks(void);
enum { RESET_BY_SOFTWARE, RESET_BY_IWDG, RESET_BY_WWDG };
void sils_rcc_reset_by(int cause);

#ifdef HAL_DMA_MODULE_ENABLED
/* Returns null if the channel is busy, or is not linked or initialised. */
struct chip_stream* sils_dma_start(DMA_HandleTypeDef* handle, uint32_t direction, void* memory,
                                   uint32_t length, void (*complete)(DMA_HandleTypeDef*),
                                   void (*half)(DMA_HandleTypeDef*));
void sils_dma_stop(DMA_HandleTypeDef* handle);
#endif

#endif
