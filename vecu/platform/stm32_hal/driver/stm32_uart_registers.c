/* Much firmware lets the HAL set a UART up, and then uses its data, flags and interrupts directly. */
#include "stm32_uart.h"

#define AT(name) offsetof(USART_TypeDef, name)

#define COUNT_UART(name, ...) +(name##_BASE != 0)
static struct uart uarts[0 UART_UNITS(COUNT_UART)];

static uint32_t status_of(const struct chip_uart* model) {
  // A loop that waits for the transmitter goes on within the tick.
  if (model->is_sending) sils_chip_follow_work();
  return model->status;
}

static uint32_t show(void* unit, unsigned offset, uint32_t stored) {
  struct chip_uart* model = unit;
  if (offset == AT(CR1)) return model->control;
#ifdef USART_SR_TXE
  if (offset == AT(SR)) return status_of(model);
  if (offset != AT(DR)) return stored;
  model->status &= ~(uint32_t)(SERIAL_ORE | SERIAL_IDLE);
  return sils_uart_read(model);
#else
  if (offset == AT(ISR)) return status_of(model);
  if (offset == AT(ICR) || offset == AT(RQR)) return 0;
  return offset == AT(RDR) ? sils_uart_read(model) : stored;
#endif
}

static void take(void* unit, unsigned offset, uint32_t value) {
  struct chip_uart* model = unit;
  if (offset == AT(BRR) || (model->character_ns == 0 && offset == AT(CR1) && value != 0))
    sils_driver_ignore_write("a UART", offset);
  if (offset == AT(CR1)) sils_uart_control(model, value, ~0U);
#ifdef USART_SR_TXE
  if (offset == AT(SR)) model->status &= value | ~(uint32_t)(SERIAL_TC | SERIAL_RXNE);
  if (offset == AT(DR)) sils_uart_write(model, value);
#else
  if (offset == AT(ICR)) model->status &= ~(value & (SERIAL_ORE | SERIAL_IDLE | SERIAL_TC));
  if (offset == AT(RQR) && (value & USART_RQR_RXFRQ) != 0) sils_uart_read(model);
  if (offset == AT(TDR)) sils_uart_write(model, value);
#endif
}

static void add_uart(struct uart** next, uintptr_t base, struct sils_serial* wires, unsigned number,
                     int irq) {
  if (base == 0) return;
  struct uart* uart = (*next)++;
  uart->model.wires = wires;
  uart->model.number = number;
  uart->model.irq = irq;
  sils_uart_add(&uart->model);
  sils_driver_watch((struct chip_window){base, sizeof(USART_TypeDef), uart, show, take});
}

static void start_uarts(void) {
  struct uart* next = uarts;
#define ADD_UART(name, wires, number, irq) add_uart(&next, name##_BASE, &hal.wires, number, irq);
  UART_UNITS(ADD_UART)
}
SILS_AT_POWER_UP(start_uarts);

struct uart* sils_uart_unit(const USART_TypeDef* instance) { return sils_driver_unit(instance, take); }

int sils_uart_has_clock(const USART_TypeDef* instance) {
  int is_enabled = 0;
#define ASK_RCC(name, ...) \
  is_enabled |= IS_CLOCKED(name##_BASE, instance, __HAL_RCC_##name##_IS_CLK_ENABLED());
  UART_UNITS(ASK_RCC)
  return sils_driver_has_clock(is_enabled, "a UART");
}
