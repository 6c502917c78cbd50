/* What the calls of a UART share with its registers. */
#ifndef SILS_STM32_UART_H
#define SILS_STM32_UART_H

#include "../stm32_serial.h"
#include "stm32_driver.h"

struct uart {
  struct chip_uart model;
  struct chip_stream blocking;
  int ends_at_idle;
};

struct uart* sils_uart_unit(const USART_TypeDef* instance);
int sils_uart_has_clock(const USART_TypeDef* instance);

#endif
