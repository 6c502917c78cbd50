/* The start of the HAL, its time base, and its calls for the processor. */
#include "stm32_driver.h"

#define SYST_CSR WORD_AT(0xE000E010U)
#define SYST_RVR WORD_AT(0xE000E014U)
#define SYST_CVR WORD_AT(0xE000E018U)
#define SCB_AIRCR WORD_AT(0xE000ED0CU)
#define SCB_SCR WORD_AT(0xE000ED10U)

enum { SYSTICK_ON = 1, SYSTICK_INTERRUPTS = 2, SYSTICK_ON_CORE_CLOCK = 4, SLEEP_ON_EXIT = 2 };

void asm_wfi(void);

WEAK void HAL_MspInit(void) {}
WEAK void HAL_MspDeInit(void) {}
WEAK void HAL_SYSTICK_Callback(void) {}

static void set_grouping(uint32_t grouping) { SCB_AIRCR = 0x05FA0000U | (grouping & 7U) << 8U; }

HAL_StatusTypeDef HAL_Init(void) {
  if (!IS_M0) set_grouping(3);
  if (IS_H7) SystemCoreClock = (uint32_t)sils_rcc_clocks().core;
  uwTickPrio = TICK_INT_PRIORITY;
  if (HAL_InitTick(TICK_INT_PRIORITY) != HAL_OK) return HAL_ERROR;
  HAL_MspInit();
  return HAL_OK;
}

WEAK HAL_StatusTypeDef HAL_InitTick(uint32_t priority) {
  if (HAL_SYSTICK_Config(SystemCoreClock / (1000 / uwTickFreq)) != 0 || priority >= 1U << __NVIC_PRIO_BITS)
    return HAL_ERROR;
  HAL_NVIC_SetPriority(SysTick_IRQn, priority, 0);
  uwTickPrio = priority;
  return HAL_OK;
}

WEAK void HAL_IncTick(void) { uwTick += uwTickFreq; }
WEAK uint32_t HAL_GetTick(void) { return uwTick; }
uint32_t HAL_GetTickPrio(void) { return uwTickPrio; }
uint32_t HAL_GetTickFreq(void) { return uwTickFreq; }
WEAK void HAL_SuspendTick(void) { SYST_CSR &= ~(uint32_t)SYSTICK_INTERRUPTS; }
WEAK void HAL_ResumeTick(void) { SYST_CSR |= SYSTICK_INTERRUPTS; }

HAL_StatusTypeDef HAL_SetTickFreq(uint32_t milliseconds) {
  uwTickFreq = milliseconds;
  return HAL_InitTick(uwTickPrio);
}

WEAK void HAL_Delay(uint32_t milliseconds) {
  const uint32_t start = HAL_GetTick();
  // The HAL adds one period, so that the wait is never too short.
  const uint32_t wait = milliseconds == HAL_MAX_DELAY ? milliseconds : milliseconds + uwTickFreq;
  // The longest period of the HAL's tick is 0.1 s.
  const uint64_t longest_pause_ns = 200000000;
  uint32_t counted = start;
  uint64_t counted_at_ns = sils_time_ns();
  for (uint32_t now = HAL_GetTick(); now - start < wait; now = HAL_GetTick()) {
    if (now != counted) counted_at_ns = sils_time_ns();
    counted = now;
    if (sils_time_ns() - counted_at_ns > longest_pause_ns)
      sils_warn("HAL_Delay does not end, because the HAL's tick stands still", __builtin_return_address(0));
    sils_sleep_ns(1);
  }
}

static volatile uint8_t* priority_of(int irq) {
  return (volatile uint8_t*)(irq < 0 ? 0xE000ED24U - (uintptr_t)-irq : 0xE000E400U + (uintptr_t)irq);
}

void HAL_NVIC_SetPriority(IRQn_Type irq, uint32_t priority, uint32_t subpriority) {
  const uint32_t grouping = SCB_AIRCR >> 8U & 7U;
  const uint32_t unused_bits = 8 - __NVIC_PRIO_BITS;
  const uint32_t low_bits = grouping + 1 > unused_bits ? grouping + 1 : unused_bits;
  *priority_of(irq) = (uint8_t)(priority << low_bits | (subpriority << unused_bits & ((1U << low_bits) - 1)));
}

static void set_irq(IRQn_Type irq, enum sils_irq_property property, int value) {
  if (irq >= 0) sils_irq_set(irq, property, value);
}

void HAL_NVIC_EnableIRQ(IRQn_Type irq) { set_irq(irq, SILS_IRQ_ENABLED, 1); }
void HAL_NVIC_DisableIRQ(IRQn_Type irq) { set_irq(irq, SILS_IRQ_ENABLED, 0); }
void HAL_NVIC_SetPendingIRQ(IRQn_Type irq) { set_irq(irq, SILS_IRQ_PENDING, 1); }
void HAL_NVIC_ClearPendingIRQ(IRQn_Type irq) { set_irq(irq, SILS_IRQ_PENDING, 0); }
uint32_t HAL_NVIC_GetPendingIRQ(IRQn_Type irq) { return sils_irq_get(irq, SILS_IRQ_PENDING) != 0; }
uint32_t HAL_NVIC_GetActive(IRQn_Type irq) { return sils_irq_get(irq, SILS_IRQ_ACTIVE) != 0; }
void HAL_NVIC_SetPriorityGrouping(uint32_t grouping) { set_grouping(grouping); }
uint32_t HAL_NVIC_GetPriorityGrouping(void) { return SCB_AIRCR >> 8U & 7U; }
void HAL_NVIC_SystemReset(void) { sils_reset(); }

uint32_t HAL_SYSTICK_Config(uint32_t cycles) {
  if (cycles - 1 > 0xFFFFFFU) return 1;
  SYST_RVR = cycles - 1;
  *priority_of(SysTick_IRQn) = (uint8_t)(0xFFU << (8 - __NVIC_PRIO_BITS));
  SYST_CVR = 0;
  SYST_CSR = SYSTICK_ON | SYSTICK_INTERRUPTS | SYSTICK_ON_CORE_CLOCK;
  return 0;
}

void HAL_SYSTICK_CLKSourceConfig(uint32_t source) {
  SYST_CSR = (SYST_CSR & ~(uint32_t)SYSTICK_ON_CORE_CLOCK) | (source & SYSTICK_ON_CORE_CLOCK);
}

void HAL_SYSTICK_IRQHandler(void) { HAL_SYSTICK_Callback(); }

void HAL_PWR_EnableSleepOnExit(void) { SCB_SCR |= SLEEP_ON_EXIT; }
void HAL_PWR_DisableSleepOnExit(void) { SCB_SCR &= ~(uint32_t)SLEEP_ON_EXIT; }

void HAL_PWR_EnterSLEEPMode(uint32_t regulator, uint8_t entry) {
  (void)regulator, (void)entry;
  asm_wfi();
}

static void report_missing_handler(void) {
  char message[160];
  (void)snprintf(
      message, sizeof message,
      "the interrupt %d is enabled and has come, but the sources have no handler for it; the chip would hang",
      sils_active_irq());
  sils_fail(message);
}

static void catch_interrupts(void) {
  const int most_interrupts = 168;
  for (int irq = 0; irq < most_interrupts; ++irq) sils_irq_set_default_handler(irq, report_missing_handler);
}
SILS_AT_POWER_UP(catch_interrupts);

static uint32_t unique_id(unsigned word) { return 0x53494C30U + word; }
uint32_t HAL_GetUIDw0(void) { return unique_id(0); }
uint32_t HAL_GetUIDw1(void) { return unique_id(1); }
uint32_t HAL_GetUIDw2(void) { return unique_id(2); }

static void store_unique_id(void) {
  for (unsigned word = 0; UID_BASE != 0 && word < 3; ++word) WORD_AT(UID_BASE + (4 * word)) = unique_id(word);
}
SILS_AT_POWER_UP(store_unique_id);
