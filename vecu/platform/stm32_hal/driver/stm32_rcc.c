/* The clocks and the causes of a reset. Each oscillator is ready as soon as it is on. */
#include "stm32_clock_tree.h"

#if IS_H7
#define RESET_REGISTER RSR
#define RESET_FLAG(name) RCC_RSR_##name
#define POWER_FLAGS (RCC_RSR_PORRSTF | RCC_RSR_BORRSTF)
#define WATCHDOG_FLAG(kind) RCC_RSR_##kind##WDG1RSTF
#else
#define RESET_REGISTER CSR
#define RESET_FLAG(name) RCC_CSR_##name
#define POWER_FLAGS (RCC_CSR_PORRSTF | RCC_CSR_BORRSTF | RCC_CSR_PWRRSTF)
#define WATCHDOG_FLAG(kind) RCC_CSR_##kind##WDGRSTF
#endif
#ifdef RCC_RSR_SFT1RSTF
#define SOFTWARE_FLAG RCC_RSR_SFT1RSTF
#else
#define SOFTWARE_FLAG RESET_FLAG(SFTRSTF)
#endif

/* The file system_stm32*.c defines this, if the target has that file. */
WEAK uint32_t SystemCoreClock = IS_L4 || IS_L5 ? 4000000 : HSI_VALUE;

static uint32_t reset_flags SILS_NVM;
static int reset_cause SILS_NVM;
static uint32_t watchdog_resets SILS_NVM;
static uint32_t fdcan_source;
static uint32_t flash_latency;

void sils_rcc_reset_by(int cause) {
  reset_cause = cause;
  hal.watchdog_resets = ++watchdog_resets;
  sils_reset();
}

static uint32_t with_ready_bit(uint32_t bits, uint32_t on, uint32_t ready) {
  return (bits & on) != 0 ? bits | ready : bits & ~ready;
}

static uint32_t show(void* unit, unsigned offset, uint32_t bits) {
  (void)unit;
#define SHOW_READY(name) bits = with_ready_bit(bits, RCC_CR_##name##ON, RCC_CR_##name##RDY);
  if (offset == offsetof(RCC_TypeDef, CR)) {
    OSCILLATORS(SHOW_READY)
    return bits | RCC_CR_D1CKRDY | RCC_CR_D2CKRDY;
  }
  if (offset == offsetof(RCC_TypeDef, CFGR))
    return (bits & ~RCC_CFGR_SWS) | INTO_FIELD(bits & RCC_CFGR_SW, RCC_CFGR_SWS);
  if (offset == offsetof(RCC_TypeDef, BDCR)) return with_ready_bit(bits, 1, 2U | RCC_BDCR_LSESYSRDY);
  if (offset == offsetof(RCC_TypeDef, CSR)) bits = with_ready_bit(bits, 1, 2);
  if (offset == offsetof(RCC_TypeDef, RESET_REGISTER)) return (bits & 0xFFFFU) | reset_flags;
#ifdef RCC_CRRCR_HSI48ON
  if (offset == offsetof(RCC_TypeDef, CRRCR)) return with_ready_bit(bits, 1, 2);
#elif IS_F0
  if (offset == offsetof(RCC_TypeDef, CR2))
    return with_ready_bit(with_ready_bit(bits, 1, 2), 0x10000, 0x20000);
#endif
  return bits;
}

static void take(void* unit, unsigned offset, uint32_t bits) {
  (void)unit;
  if (offset == offsetof(RCC_TypeDef, RESET_REGISTER) && (bits & RESET_FLAG(RMVF)) != 0) reset_flags = 0;
  if (offset <= offsetof(RCC_TypeDef, CFGR)) sils_tim_follow_clocks();
}

/* The supply is always at the level that the code asks for. */
static uint32_t show_supply(void* unit, unsigned offset, uint32_t bits) {
  (void)unit;
  if (IS_H7 && (offset == 0x04 || offset == 0x18)) return bits | 0x2000U;
  return IS_F4_KIND && offset == 0x04 ? bits | 0x34000U : bits;
}

static void take_supply(void* unit, unsigned offset, uint32_t bits) { (void)unit, (void)offset, (void)bits; }

static void select_first_clock(void) {
  RCC->CFGR = IS_L4 || IS_L5 ? 0 : RCC_SYSCLKSOURCE_HSI;
  RCC->CR = IS_L4 || IS_L5 ? 0x60U | RCC_CR_MSION : RCC_CR_HSION;
}

static void start_rcc(void) {
  const uint32_t flag_of_cause[] = {SOFTWARE_FLAG, WATCHDOG_FLAG(I), WATCHDOG_FLAG(W)};
  reset_flags =
      RESET_FLAG(PINRSTF) | (sils_was_reset() ? reset_flags | flag_of_cause[reset_cause] : POWER_FLAGS);
  reset_cause = RESET_BY_SOFTWARE;
  hal.watchdog_resets = watchdog_resets;
  select_first_clock();
  sils_driver_watch((struct chip_window){RCC_BASE, sizeof(RCC_TypeDef), 0, show, take});
  sils_driver_watch_bits(RCC_BASE, sizeof(RCC_TypeDef));
  if (IS_H7 || IS_F4_KIND)
    sils_driver_watch((struct chip_window){PWR_BASE, 0x1C, 0, show_supply, take_supply});
}
SILS_AT_POWER_UP(start_rcc);

static int is_on_apb2(uintptr_t peripheral) { return peripheral >= 0x40010000U; }

double sils_rcc_bus_clock(uintptr_t peripheral) {
  const struct chip_clocks clocks = sils_rcc_clocks();
  return is_on_apb2(peripheral) ? clocks.apb2 : clocks.apb1;
}

double sils_rcc_timer_clock(uintptr_t timer) {
  const double bus = sils_rcc_bus_clock(timer);
  return bus < sils_rcc_clocks().ahb ? 2 * bus : bus;
}

static void turn(volatile uint32_t* word, uint32_t bit, int is_on) {
  *word = is_on ? *word | bit : *word & ~bit;
}

HAL_StatusTypeDef HAL_RCC_OscConfig(RCC_OscInitTypeDef* oscillators) {
  if (oscillators == 0) return HAL_ERROR;
  const uint32_t types = oscillators->OscillatorType;
  if ((types & RCC_OSCILLATORTYPE_HSE) != 0) turn(&RCC->CR, RCC_CR_HSEON, oscillators->HSEState != 0);
  if ((types & RCC_OSCILLATORTYPE_HSI) != 0) turn(&RCC->CR, RCC_CR_HSION, oscillators->HSIState != 0);
  if ((types & RCC_OSCILLATORTYPE_LSI) != 0) turn(&RCC->CSR, 1, oscillators->LSIState != 0);
  if ((types & RCC_OSCILLATORTYPE_LSE) != 0) turn(&RCC->BDCR, 1, oscillators->LSEState != 0);
  sils_tree_set_oscillators(oscillators);
  if (oscillators->PLL.PLLState == RCC_PLL_NONE) return HAL_OK;
  turn(&RCC->CR, RCC_CR_PLLON, 0);
  if (oscillators->PLL.PLLState != RCC_PLL_ON) return HAL_OK;
  sils_tree_set_pll(oscillators);
  if (sils_tree_pll_uses_hse() && (RCC->CR & RCC_CR_HSEON) == 0) return HAL_TIMEOUT;
  turn(&RCC->CR, RCC_CR_PLLON, 1);
  return HAL_OK;
}

static HAL_StatusTypeDef follow_system_clock(void) {
  sils_tim_follow_clocks();
  SystemCoreClock = (uint32_t)(sils_rcc_clocks().core + 0.5);
  return HAL_InitTick(uwTickPrio);
}

HAL_StatusTypeDef HAL_RCC_ClockConfig(RCC_ClkInitTypeDef* clocks, uint32_t latency) {
  if (clocks == 0) return HAL_ERROR;
  if ((clocks->ClockType & RCC_CLOCKTYPE_SYSCLK) != 0) {
    const uint32_t source = clocks->SYSCLKSource;
    if (source == RCC_SYSCLKSOURCE_HSE && (RCC->CR & RCC_CR_HSEON) == 0) return HAL_ERROR;
    if (source == RCC_SYSCLKSOURCE_PLLCLK && (RCC->CR & RCC_CR_PLLON) == 0) return HAL_ERROR;
    RCC->CFGR = (RCC->CFGR & ~RCC_CFGR_SW) | source;
  }
  sils_tree_set_dividers(clocks);
  flash_latency = latency;
  return follow_system_clock();
}

HAL_StatusTypeDef HAL_RCC_DeInit(void) {
  RCC_ClkInitTypeDef undivided = {.ClockType = ~0U};
  select_first_clock();
  sils_tree_set_dividers(&undivided);
  return follow_system_clock();
}

void HAL_RCC_GetClockConfig(RCC_ClkInitTypeDef* clocks, uint32_t* latency) {
  *clocks = (RCC_ClkInitTypeDef){.ClockType = RCC_CLOCKTYPE_SYSCLK | RCC_CLOCKTYPE_HCLK | RCC_CLOCKTYPE_PCLK1,
                                 .SYSCLKSource = RCC->CFGR & RCC_CFGR_SW};
#if !IS_M0
  clocks->ClockType |= RCC_CLOCKTYPE_PCLK2;
#endif
  sils_tree_get_dividers(clocks);
  *latency = flash_latency;
}

uint32_t HAL_RCC_GetSysClockFreq(void) { return (uint32_t)(sils_rcc_clocks().system + 0.5); }
uint32_t HAL_RCC_GetHCLKFreq(void) { return (uint32_t)(sils_rcc_clocks().ahb + 0.5); }
uint32_t HAL_RCC_GetPCLK1Freq(void) { return (uint32_t)(sils_rcc_clocks().apb1 + 0.5); }
uint32_t HAL_RCC_GetPCLK2Freq(void) { return (uint32_t)(sils_rcc_clocks().apb2 + 0.5); }

#ifdef RCC_RESET_FLAG_ALL
uint32_t HAL_RCC_GetResetSource(void) {
  const uint32_t flags = RCC->RESET_REGISTER & RCC_RESET_FLAG_ALL;
  reset_flags = 0;
  return flags;
}
#endif

static int changes_timer_clock(const RCC_PeriphCLKInitTypeDef* clocks) {
#if defined(RCC_PERIPHCLK_TIM)
  return (clocks->PeriphClockSelection & RCC_PERIPHCLK_TIM) != 0 && clocks->TIMPresSelection != 0;
#elif defined(RCC_PERIPHCLK_TIM1)
  return (clocks->PeriphClockSelection & RCC_PERIPHCLK_TIM1) != 0 && clocks->Tim1ClockSelection != 0;
#else
  return clocks == 0;
#endif
}

HAL_StatusTypeDef HAL_RCCEx_PeriphCLKConfig(RCC_PeriphCLKInitTypeDef* clocks) {
  if (changes_timer_clock(clocks))
    sils_warn("a timer's own clock source is not modelled: it counts the clock of its bus", CALLER);
#if IS_F1
  if ((clocks->PeriphClockSelection & RCC_PERIPHCLK_ADC) != 0)
    RCC->CFGR = (RCC->CFGR & ~RCC_CFGR_ADCPRE) | clocks->AdcClockSelection;
#endif
#ifdef RCC_PERIPHCLK_FDCAN
  if ((clocks->PeriphClockSelection & RCC_PERIPHCLK_FDCAN) == 0) return HAL_OK;
  fdcan_source = clocks->FdcanClockSelection;
#if IS_H7
  if (fdcan_source != RCC_FDCANCLKSOURCE_PLL2) return HAL_OK;
  RCC->PLLCKSELR =
      (RCC->PLLCKSELR & ~RCC_PLLCKSELR_DIVM2) | INTO_FIELD(clocks->PLL2.PLL2M, RCC_PLLCKSELR_DIVM2);
  RCC->PLL2DIVR = (clocks->PLL2.PLL2N - 1) | (clocks->PLL2.PLL2Q - 1) << 16U;
  RCC->PLL2FRACR = clocks->PLL2.PLL2FRACN << 3U;
#endif
#endif
  return HAL_OK;
}

double sils_rcc_fdcan_clock(void) {
#ifdef RCC_PERIPHCLK_FDCAN
  if (fdcan_source == RCC_FDCANCLKSOURCE_PLL) return sils_tree_pll_q(1);
  if (fdcan_source == RCC_FDCANCLKSOURCE_PLL2) return sils_tree_pll_q(2);
#endif
  if (fdcan_source == RCC_FDCANCLKSOURCE_PCLK1) return sils_rcc_clocks().apb1;
  return fdcan_source == RCC_FDCANCLKSOURCE_HSE ? HSE_VALUE : 0;
}
