/* The target's keys name what this file defines. */
#include "../stm32_can.h"

#define OPEN_4 SILS_OPEN, SILS_OPEN, SILS_OPEN, SILS_OPEN
#define OPEN_PINS                            \
  {                                          \
    .in = { OPEN_4, OPEN_4, OPEN_4, OPEN_4 } \
  }
#define OPEN_WIRE {.in = SILS_OPEN}

// clang-format off
struct sils_hal hal = {
    .gpioa = OPEN_PINS, .gpiob = OPEN_PINS, .gpioc = OPEN_PINS, .gpiod = OPEN_PINS, .gpioe = OPEN_PINS,
    .gpiof = OPEN_PINS, .gpiog = OPEN_PINS, .gpioh = OPEN_PINS, .gpioi = OPEN_PINS, .gpioj = OPEN_PINS,
    .gpiok = OPEN_PINS,
    .spi1 = OPEN_WIRE, .spi2 = OPEN_WIRE, .spi3 = OPEN_WIRE, .spi4 = OPEN_WIRE, .spi5 = OPEN_WIRE,
    .spi6 = OPEN_WIRE,
    .usart1 = OPEN_WIRE, .usart2 = OPEN_WIRE, .usart3 = OPEN_WIRE, .uart4 = OPEN_WIRE, .uart5 = OPEN_WIRE,
    .usart6 = OPEN_WIRE, .uart7 = OPEN_WIRE, .uart8 = OPEN_WIRE, .lpuart1 = OPEN_WIRE,
    .vref = 3.3F, .rng_seed = 1};
// clang-format on

/* sils defines this function. */
void sils_can_transmit(unsigned unit, uint32_t id, const uint8_t* data, unsigned length, int extended,
                       int fd);

void sils_can_put_on_bus(unsigned unit, const struct chip_frame* frame) {
  sils_can_transmit(unit, frame->id, frame->data, frame->length, frame->is_extended, frame->is_fd);
}

void sils_can_receive(unsigned unit, uint32_t id, const uint8_t* data, unsigned length, int extended,
                      int fd) {
  struct chip_frame frame = {.id = id, .is_extended = extended != 0, .is_fd = fd != 0};
  frame.length = (uint8_t)(length < sizeof frame.data ? length : sizeof frame.data);
  sils_chip_copy(frame.data, data, frame.length);
  sils_can_take_from_bus(unit, &frame);
}

/* The HAL keeps its time in these. */
__attribute__((weak)) volatile uint32_t uwTick;
__attribute__((weak)) uint32_t uwTickPrio;
__attribute__((weak)) uint32_t uwTickFreq = 1;
