#include "stm32_clock_tree.h"

static double ahb_divider(uint32_t code) { return code < 8 ? 1 : 2U << (code - 8 + (code >= 12)); }
static double apb_divider(uint32_t code) { return code < 4 ? 1 : 2U << (code - 4); }

static void set_field(volatile uint32_t* word, uint32_t mask, uint32_t bits) {
  *word = (*word & ~mask) | (bits & mask);
}

static double hsi(void) {
#if IS_H7
  return (double)HSI_VALUE / (1U << FIELD_OF(RCC->CR, RCC_CR_HSIDIV));
#else
  return HSI_VALUE;
#endif
}

/* This is the MSI or the CSI. */
static double small_oscillator(void) {
#ifdef RCC_CR_MSIRANGE
  static const uint16_t kilohertz[16] = {100,  200,  400,   800,   1000,  2000,
                                         4000, 8000, 16000, 24000, 32000, 48000};
  return 1e3 * kilohertz[FIELD_OF(RCC->CR, RCC_CR_MSIRANGE)];
#else
  return 4e6;
#endif
}

void sils_tree_set_oscillators(const RCC_OscInitTypeDef* oscillators) {
  const uint32_t types = oscillators->OscillatorType;
  (void)types;
#if IS_H7
  if ((types & RCC_OSCILLATORTYPE_HSI) != 0) set_field(&RCC->CR, RCC_CR_HSIDIV, oscillators->HSIState);
  if ((types & RCC_OSCILLATORTYPE_CSI) != 0) set_field(&RCC->CR, RCC_CR_CSION, oscillators->CSIState);
#elif IS_G0
  if ((types & RCC_OSCILLATORTYPE_HSI) != 0) set_field(&RCC->CR, RCC_CR_HSIDIV, oscillators->HSIDiv);
#elif defined(RCC_CR_MSIRANGE)
  if ((types & RCC_OSCILLATORTYPE_MSI) != 0 && oscillators->MSIState != RCC_MSI_OFF)
    set_field(&RCC->CR, RCC_CR_MSIRANGE | RCC_CR_MSIRGSEL, oscillators->MSIClockRange | RCC_CR_MSIRGSEL);
#endif
}

#if IS_F1_KIND

enum { PLL_SOURCE = 0x18000, PLL_FACTOR = 0x3C0000, FROM_HALF_HSI = 0, FROM_HSI, FROM_HSE };

void sils_tree_set_pll(const RCC_OscInitTypeDef* oscillators) {
  set_field(&RCC->CFGR, PLL_SOURCE | PLL_FACTOR, oscillators->PLL.PLLSource | oscillators->PLL.PLLMUL);
#if IS_F0 || defined(RCC_CFGR_PLLSRC_HSI_PREDIV)
  RCC->CFGR2 = oscillators->PLL.PREDIV;
#elif defined(RCC_CFGR2_PREDIV1SRC)
  RCC->CFGR2 = oscillators->HSEPredivValue | oscillators->Prediv1Source | oscillators->PLL2.HSEPrediv2Value |
               oscillators->PLL2.PLL2MUL;
#elif IS_F3 || defined(RCC_CFGR2_PREDIV1)
  RCC->CFGR2 = oscillators->HSEPredivValue;
#else
  set_field(&RCC->CFGR, RCC_CFGR_PLLXTPRE, oscillators->HSEPredivValue);
#endif
}

int sils_tree_pll_uses_hse(void) { return FIELD_OF(RCC->CFGR, PLL_SOURCE) == FROM_HSE; }

static double pll_output(void) {
  const double sources[] = {hsi(), hsi(), HSE_VALUE, 48e6};
  const uint32_t source = FIELD_OF(RCC->CFGR, PLL_SOURCE);
  const uint32_t code = FIELD_OF(RCC->CFGR, PLL_FACTOR);
  double factor = code == 15 ? 16 : code + 2;
#if IS_F1 && !defined(RCC_CFGR2_PREDIV1)
  double divider = FIELD_OF(RCC->CFGR, RCC_CFGR_PLLXTPRE) + 1;
#else
  double divider = (RCC->CFGR2 & 15U) + 1;
#endif
#ifdef RCC_CFGR2_PREDIV1SRC
  if (code == 13) factor = 6.5;
  if ((RCC->CFGR2 & RCC_CFGR2_PREDIV1SRC) != 0 && source == FROM_HSE) {
    const uint32_t second_code = FIELD_OF(RCC->CFGR2, RCC_CFGR2_PLL2MUL);
    factor *= second_code == 15 ? 20 : second_code + 2;
    divider *= FIELD_OF(RCC->CFGR2, RCC_CFGR2_PREDIV2) + 1;
  }
#endif
  return sources[source] * factor / (source == FROM_HALF_HSI ? 2 : divider);
}

#elif IS_H7

int sils_tree_pll_uses_hse(void) { return (RCC->PLLCKSELR & 3U) == RCC_PLLSOURCE_HSE; }

void sils_tree_set_pll(const RCC_OscInitTypeDef* oscillators) {
  const RCC_PLLInitTypeDef* pll = &oscillators->PLL;
  set_field(&RCC->PLLCKSELR, 3U | RCC_PLLCKSELR_DIVM1,
            pll->PLLSource | INTO_FIELD(pll->PLLM, RCC_PLLCKSELR_DIVM1));
  RCC->PLL1DIVR = (pll->PLLN - 1) | (pll->PLLP - 1) << 9U | ((pll->PLLQ - 1) & 0x7FU) << 16U |
                  ((pll->PLLR - 1) & 0x7FU) << 24U;
  RCC->PLL1FRACR = pll->PLLFRACN << 3U;
  RCC->PLLCFGR |= RCC_PLLCFGR_PLL1FRACEN;
}

static double pll_rate(unsigned pll, unsigned place_of_divider) {
  const double sources[] = {hsi(), small_oscillator(), HSE_VALUE, 0};
  const uint32_t dividers = pll == 1 ? RCC->PLL1DIVR : RCC->PLL2DIVR;
  const double factor =
      (dividers & 0x1FFU) + 1 + (((pll == 1 ? RCC->PLL1FRACR : RCC->PLL2FRACR) >> 3U) / 8192.0);
  const uint32_t input_divider = RCC->PLLCKSELR >> (pll == 1 ? 4U : 12U) & 0x3FU;
  if (input_divider == 0) return 0;
  return sources[RCC->PLLCKSELR & 3U] * factor /
         (input_divider * ((dividers >> place_of_divider & 0x7FU) + 1));
}

static double pll_output(void) { return pll_rate(1, 9); }
double sils_tree_pll_q(unsigned pll) { return pll_rate(pll, 16); }

#else

int sils_tree_pll_uses_hse(void) { return (RCC->PLLCFGR & RCC_PLLCFGR_PLLSRC) == RCC_PLLSOURCE_HSE; }

void sils_tree_set_pll(const RCC_OscInitTypeDef* oscillators) {
  const RCC_PLLInitTypeDef* pll = &oscillators->PLL;
  uint32_t bits = pll->PLLSource | INTO_FIELD(pll->PLLN, RCC_PLLCFGR_PLLN);
#if IS_F4_KIND
  bits |=
      pll->PLLM | INTO_FIELD((pll->PLLP / 2) - 1, RCC_PLLCFGR_PLLP) | INTO_FIELD(pll->PLLQ, RCC_PLLCFGR_PLLQ);
#ifdef RCC_PLLCFGR_PLLR
  bits |= INTO_FIELD(pll->PLLR, RCC_PLLCFGR_PLLR);
#endif
#elif IS_G0
  bits |= pll->PLLM | pll->PLLR;
#ifdef RCC_PLLQ_SUPPORT
  bits |= pll->PLLQ;
#endif
#else
  bits |= INTO_FIELD(pll->PLLM - 1, RCC_PLLCFGR_PLLM) | INTO_FIELD((pll->PLLQ / 2) - 1, RCC_PLLCFGR_PLLQ) |
          INTO_FIELD((pll->PLLR / 2) - 1, RCC_PLLCFGR_PLLR);
#endif
  RCC->PLLCFGR = bits;
}

static double pll_divided_by(uint32_t divider) {
  double source = (RCC->PLLCFGR & RCC_PLLCFGR_PLLSRC) == RCC_PLLSOURCE_HSI ? hsi() : small_oscillator();
  if (sils_tree_pll_uses_hse()) source = HSE_VALUE;
  divider *= FIELD_OF(RCC->PLLCFGR, RCC_PLLCFGR_PLLM) + (IS_F4_KIND ? 0 : 1);
  const uint32_t factor = FIELD_OF(RCC->PLLCFGR, RCC_PLLCFGR_PLLN);
  return divider != 0 ? source * factor / divider : 0;
}

#if IS_F4_KIND
static double pll_output(void) {
  const uint32_t source = RCC->CFGR & RCC_CFGR_SW;
  if (source == RCC_SYSCLKSOURCE_PLLRCLK) return pll_divided_by(RCC->PLLCFGR >> 28U & 7U);
  return pll_divided_by(2 * (FIELD_OF(RCC->PLLCFGR, RCC_PLLCFGR_PLLP) + 1));
}
#else
static double pll_output(void) {
  return pll_divided_by((IS_G0 ? 1 : 2) * (FIELD_OF(RCC->PLLCFGR, RCC_PLLCFGR_PLLR) + 1));
}
#ifdef RCC_PLLCFGR_PLLQ
double sils_tree_pll_q(unsigned pll) {
  return pll == 1 ? pll_divided_by((IS_G0 ? 1 : 2) * (FIELD_OF(RCC->PLLCFGR, RCC_PLLCFGR_PLLQ) + 1)) : 0;
}
#endif
#endif

#endif

static double system_clock(void) {
  const uint32_t source = RCC->CFGR & RCC_CFGR_SW;
  if (source == RCC_SYSCLKSOURCE_HSE) return HSE_VALUE;
  if (source == RCC_SYSCLKSOURCE_PLLCLK || source == RCC_SYSCLKSOURCE_PLLRCLK) return pll_output();
  if (source == RCC_SYSCLKSOURCE_HSI48) return 48e6;
  if (source != RCC_SYSCLKSOURCE_HSI && IS_G0)
    sils_fail("the LSI and the LSE are not modelled as the system clock");
  if (source != RCC_SYSCLKSOURCE_HSI) return small_oscillator();
#if IS_G0
  return hsi() / (1U << FIELD_OF(RCC->CR, RCC_CR_HSIDIV));
#else
  return hsi();
#endif
}

#if IS_H7

/* The chips of this family have different names for these two registers. */
#define CORE_DIVIDERS WORD_AT(RCC_BASE + 0x18)
#define APB_DIVIDERS WORD_AT(RCC_BASE + 0x1C)
enum { AHB_FIELD = 0xF, CORE_FIELD = 0xF00, APB1_FIELD = 0x70, APB2_FIELD = 0x700 };

void sils_tree_set_dividers(const RCC_ClkInitTypeDef* clocks) {
  if ((clocks->ClockType & RCC_CLOCKTYPE_SYSCLK) != 0)
    set_field(&CORE_DIVIDERS, CORE_FIELD, clocks->SYSCLKDivider);
  if ((clocks->ClockType & RCC_CLOCKTYPE_HCLK) != 0)
    set_field(&CORE_DIVIDERS, AHB_FIELD, clocks->AHBCLKDivider);
  if ((clocks->ClockType & RCC_CLOCKTYPE_PCLK1) != 0)
    set_field(&APB_DIVIDERS, APB1_FIELD, clocks->APB1CLKDivider);
  if ((clocks->ClockType & RCC_CLOCKTYPE_PCLK2) != 0)
    set_field(&APB_DIVIDERS, APB2_FIELD, clocks->APB2CLKDivider);
}

void sils_tree_get_dividers(RCC_ClkInitTypeDef* clocks) {
  clocks->SYSCLKDivider = CORE_DIVIDERS & CORE_FIELD;
  clocks->AHBCLKDivider = CORE_DIVIDERS & AHB_FIELD;
  clocks->APB1CLKDivider = APB_DIVIDERS & APB1_FIELD;
  clocks->APB2CLKDivider = APB_DIVIDERS & APB2_FIELD;
}

struct chip_clocks sils_rcc_clocks(void) {
  struct chip_clocks clocks = {.system = system_clock()};
  clocks.core = clocks.system / ahb_divider(FIELD_OF(CORE_DIVIDERS, CORE_FIELD));
  clocks.ahb = clocks.core / ahb_divider(CORE_DIVIDERS & AHB_FIELD);
  clocks.apb1 = clocks.ahb / apb_divider(FIELD_OF(APB_DIVIDERS, APB1_FIELD));
  clocks.apb2 = clocks.ahb / apb_divider(FIELD_OF(APB_DIVIDERS, APB2_FIELD));
  return clocks;
}

#else

/* A Cortex-M0 has one APB. Other chips have the field of APB2 three bits above that of APB1. */
#define APB1_FIELD (RCC_CFGR_PPRE | RCC_CFGR_PPRE1)
#define APB2_FIELD (RCC_CFGR_PPRE | RCC_CFGR_PPRE2)

void sils_tree_set_dividers(const RCC_ClkInitTypeDef* clocks) {
  if ((clocks->ClockType & RCC_CLOCKTYPE_HCLK) != 0)
    set_field(&RCC->CFGR, RCC_CFGR_HPRE, clocks->AHBCLKDivider);
  if ((clocks->ClockType & RCC_CLOCKTYPE_PCLK1) != 0)
    set_field(&RCC->CFGR, APB1_FIELD, clocks->APB1CLKDivider);
#if !IS_M0
  if ((clocks->ClockType & RCC_CLOCKTYPE_PCLK2) != 0)
    set_field(&RCC->CFGR, APB2_FIELD, clocks->APB2CLKDivider << 3U);
#endif
}

void sils_tree_get_dividers(RCC_ClkInitTypeDef* clocks) {
  clocks->AHBCLKDivider = RCC->CFGR & RCC_CFGR_HPRE;
  clocks->APB1CLKDivider = RCC->CFGR & APB1_FIELD;
#if !IS_M0
  clocks->APB2CLKDivider = (RCC->CFGR & APB2_FIELD) >> 3U;
#endif
}

struct chip_clocks sils_rcc_clocks(void) {
  struct chip_clocks clocks = {.system = system_clock()};
  clocks.core = clocks.ahb = clocks.system / ahb_divider(FIELD_OF(RCC->CFGR, RCC_CFGR_HPRE));
  clocks.apb1 = clocks.ahb / apb_divider(FIELD_OF(RCC->CFGR, APB1_FIELD));
  clocks.apb2 = clocks.ahb / apb_divider(FIELD_OF(RCC->CFGR, APB2_FIELD));
  return clocks;
}

#endif
