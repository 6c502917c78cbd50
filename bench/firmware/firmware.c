/* A 1 kHz timer filters an ADC register. The main loop polls for its flag, and controls a lamp every 10 ms.
 */
#include <stdint.h>

// NOLINTBEGIN(performance-no-int-to-ptr,*FixedAddressDereference): registers are at fixed addresses
#define STATUS (*(volatile uint32_t*)0x40000000UL)
#define ADC_DATA (*(volatile uint32_t*)0x40000004UL)
#define LAMP_DUTY (*(volatile uint32_t*)0x40000008UL)

enum { READY = 1, OVERFLOW = 2, CONTROL_PERIOD_MS = 10 };

void disable_interrupts(void);
void enable_interrupts(void);

static volatile uint32_t milliseconds;
static volatile int32_t filtered;

void timer_isr(void) {
  STATUS = OVERFLOW;
  filtered += (((int32_t)ADC_DATA * 16) - filtered) / 8;
  ++milliseconds;
}

int main(void) {
  uint32_t last = 0;
  while ((STATUS & READY) == 0) {
  }
  for (;;) {
    if (milliseconds - last < CONTROL_PERIOD_MS) continue;
    last += CONTROL_PERIOD_MS;
    disable_interrupts();
    const int32_t level = filtered / 16;
    enable_interrupts();
    LAMP_DUTY = (uint32_t)level + (last / 100 % 10);
  }
}
// NOLINTEND(performance-no-int-to-ptr,*FixedAddressDereference)
