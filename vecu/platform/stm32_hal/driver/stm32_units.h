/* These lists have the peripherals and constants that only some chips have.

   This file comes before the firmware's headers, and declares each name as an enumerator or a function. The
   headers then hide those that the chip has behind their macros. So a base address of 0 means that the chip
   does not have the peripheral, and no list needs an #if. */
#ifndef SILS_STM32_UNITS_H
#define SILS_STM32_UNITS_H

// clang-format off
/* The interrupts are given as IRQ(most families, F0 and G0, L5). */
#define TIMER_UNITS(X) /* The number, the channels, and the interrupts for the update and for the channels. */ \
  X(1, 4, IRQ(25, 13, 42), IRQ(27, 14, 44)) X(2, 4, IRQ(28, 15, 45), 0) X(3, 4, IRQ(29, 16, 46), 0) \
  X(4, 4, IRQ(30, 16, 47), 0) X(5, 4, IRQ(50, 0, 48), 0) X(6, 0, IRQ(54, 17, 49), 0) \
  X(7, 0, IRQ(55, 18, 50), 0) X(8, 4, IRQ(44, 0, 52), IRQ(46, 0, 54)) X(9, 2, 24, 0) X(10, 1, 25, 0) \
  X(11, 1, 26, 0) X(12, 2, 43, 0) X(13, 1, 44, 0) X(14, 1, IRQ(45, 19, 0), 0) \
  X(15, 2, IRQ(IS_H7 ? 116 : 24, 20, 69), 0) X(16, 1, IRQ(IS_H7 ? 117 : 25, 21, 70), 0) \
  X(17, 1, IRQ(IS_H7 ? 118 : 26, 22, 71), 0) X(20, 4, 78, 80) X(23, 4, 161, 0) X(24, 4, 162, 0)

#define GPIO_UNITS(X) \
  X(A, a) X(B, b) X(C, c) X(D, d) X(E, e) X(F, f) X(G, g) X(H, h) X(I, i) X(J, j) X(K, k)

#define ADC_UNITS(X) /* The number, the name of a shared clock, and the interrupt. */ \
  X(1, ADC12, IRQ(18, 12, 37)) X(2, ADC12, IRQ(18, 12, 37)) X(3, ADC34, IS_H7 ? 127 : IS_F4_KIND ? 18 : 47) \
  X(4, ADC34, 61) X(5, ADC345, 62)

#define SPI_UNITS(X) \
  X(1, IRQ(35, 25, 59)) X(2, IRQ(36, 26, 60)) X(3, IRQ(51, 26, 99)) X(4, 84) X(5, 85) X(6, 86)

#define UART_UNITS(X) /* The name, the name in `hal`, the number, and the interrupt. */ \
  X(USART1, usart1, 1, IRQ(37, 27, 61)) X(USART2, usart2, 2, IRQ(38, 28, 62)) \
  X(USART3, usart3, 3, IRQ(39, 29, 63)) X(UART4, uart4, 4, IRQ(52, 0, 64)) X(USART4, uart4, 4, 29) \
  X(UART5, uart5, 5, IRQ(53, 0, 65)) X(USART5, uart5, 5, 29) X(USART6, usart6, 6, IRQ(71, 29, 0)) \
  X(UART7, uart7, 7, 82) X(USART7, uart7, 7, 29) X(UART8, uart8, 8, 83) X(USART8, uart8, 8, 29) \
  X(LPUART1, lpuart1, SILS_LPUART1, IRQ(IS_H7 ? 142 : IS_G4 ? 91 : 70, 29, 66))

/* A bxCAN has four interrupts in a row, except in the F0. */
#define BXCAN_UNITS(X) X(1, IRQ(19, 30, 0)) X(2, IS_L4 ? 86 : 63) X(3, IS_F7 ? 104 : 74)

#define FDCAN_UNITS(X) /* The number, and the interrupts of the two lines. */ \
  X(1, IRQ(IS_H7 ? 19 : 21, 21, 39), IRQ(IS_H7 ? 21 : 22, 22, 40)) \
  X(2, IRQ(IS_H7 ? 20 : 86, 21, 0), IRQ(IS_H7 ? 22 : 87, 22, 0)) X(3, IS_H7 ? 159 : 88, IS_H7 ? 160 : 89)

#define OTHER_CLOCKS(X) \
  X(ADC) X(ADC12) X(ADC34) X(ADC345) X(FDCAN) X(DMA1) X(DMA2) X(BDMA) X(CRC) X(RNG) X(WWDG) X(WWDG1)

#define OSCILLATORS(X) \
  X(HSI) X(HSE) X(MSI) X(CSI) X(HSI48) X(PLL) X(PLL2) X(PLL3) X(PLLI2S) X(PLLSAI) X(PLLSAI1) X(PLLSAI2)

#define ZERO_IF_MISSING(X) \
  X(CAN_BASE) X(DMA2_BASE) X(RCC_CR_D1CKRDY) X(RCC_CR_D2CKRDY) X(RCC_BDCR_LSESYSRDY) X(RCC_CFGR_PPRE) \
  X(RCC_CFGR_PPRE1) X(RCC_CFGR_PPRE2) X(RCC_CSR_PORRSTF) X(RCC_CSR_BORRSTF) X(RCC_CSR_PWRRSTF) \
  X(FDCAN_IT_RX_FIFO0_WATERMARK) X(FDCAN_IT_RX_FIFO1_WATERMARK) X(FDCAN_IT_TX_EVT_FIFO_WATERMARK) \
  X(FLASH_OPTR_DBANK) X(FLASH_OPTR_DUALBANK) X(FLASH_OPTR_DUAL_BANK) X(FLASH_END) X(FLASH_BANK1_END) \
  X(FLASH_BANK2_END) X(FLASH_BANK_2) X(UID_BASE) X(FLASHSIZE_BASE) X(RCC_APB1ENR_CANEN)

/* The rest of the constants are MISSING if the chip does not have them. */
#define OTHER_CONSTANTS(X) \
  X(RCC_SYSCLKSOURCE_MSI) X(RCC_SYSCLKSOURCE_CSI) X(RCC_SYSCLKSOURCE_HSI48) X(RCC_SYSCLKSOURCE_PLLRCLK) \
  X(RCC_FDCANCLKSOURCE_HSE) X(RCC_FDCANCLKSOURCE_PLL) X(RCC_FDCANCLKSOURCE_PLL2) X(RCC_FDCANCLKSOURCE_PCLK1) \
  X(FLASH_TYPEPROGRAM_BYTE) X(FLASH_TYPEPROGRAM_HALFWORD) X(FLASH_TYPEPROGRAM_WORD) \
  X(FLASH_TYPEPROGRAM_DOUBLEWORD) X(FLASH_TYPEPROGRAM_FLASHWORD) X(ADC_EOC_SINGLE_CONV) X(ADC_CHANNEL_VREFINT) \
  X(ADC_CHANNEL_TEMPSENSOR) X(ADC_CHANNEL_TEMPSENSOR_ADC1) \
  X(ADC_INJECTED_SOFTWARE_START) X(ADC1_2_EXTERNALTRIG_T8_TRGO) X(ADC1_2_EXTERNALTRIGINJEC_T8_CC4)

#define ADC_RANKS(X) \
  X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15) X(16)
#define ADC_RESOLUTIONS(X) X(6) X(8) X(10) X(12) X(14) X(16)
#define ADC_DIVIDERS(X) X(1) X(2) X(4) X(6) X(8) X(10) X(12) X(16) X(32) X(64) X(128) X(256)
/* These sampling times are whole cycles, and those of the next list have half a cycle more. */
#define ADC_WHOLE_CYCLES(X) X(3) X(15) X(28) X(56) X(84) X(112) X(144) X(480)
#define ADC_HALF_CYCLES(X) \
  X(2) X(3) X(4) X(6) X(7) X(8) X(12) X(13) X(16) X(19) X(24) X(28) X(32) X(39) X(41) X(47) X(55) X(61) X(64) \
  X(71) X(79) X(92) X(160) X(181) X(239) X(247) X(387) X(601) X(640) X(810)
#define ADC_TRIGGERS_OF(X, n) X(n, CC1) X(n, CC2) X(n, CC3) X(n, CC4) X(n, TRGO) X(n, TRGO2)
#define ADC_TRIGGERS(X) \
  ADC_TRIGGERS_OF(X, 1) ADC_TRIGGERS_OF(X, 2) ADC_TRIGGERS_OF(X, 3) ADC_TRIGGERS_OF(X, 4) ADC_TRIGGERS_OF(X, 5) \
  ADC_TRIGGERS_OF(X, 8) ADC_TRIGGERS_OF(X, 20) X(6, TRGO) X(7, TRGO) X(15, TRGO) X(16, CC1)

enum { MISSING = 0x7EEEEEEE };

#define DECLARE_CLOCK(name) static inline int __HAL_RCC_##name##_IS_CLK_ENABLED(void) { return 1; }
/* Some headers have a macro for a clock, but not the bit that it names. */
#define DECLARE_UNIT(base, bit, clock) \
  enum { base = 0, RCC_APB1ENR_##bit = 0, RCC_APB2ENR_##bit = 0, RCC_AHB1ENR_##bit = 0, RCC_AHBENR_##bit = 0, \
         RCC_APB1ENR1_##bit = 0, RCC_APBENR1_##bit = 0 }; \
  DECLARE_CLOCK(clock)
#define DECLARE_TIMER(n, ...) DECLARE_UNIT(TIM##n##_BASE, TIM##n##EN, TIM##n)
#define DECLARE_GPIO(n, ...) DECLARE_UNIT(GPIO##n##_BASE, GPIO##n##EN, GPIO##n)
#define DECLARE_ADC(n, ...) DECLARE_UNIT(ADC##n##_BASE, ADC##n##EN, ADC##n)
#define DECLARE_SPI(n, ...) DECLARE_UNIT(SPI##n##_BASE, SPI##n##EN, SPI##n)
#define DECLARE_UART(name, ...) DECLARE_UNIT(name##_BASE, name##EN, name)
#define DECLARE_BXCAN(n, ...) DECLARE_UNIT(CAN##n##_BASE, CAN##n##EN, CAN##n)
#define DECLARE_FDCAN(n, ...) enum { FDCAN##n##_BASE = 0 };
#define DECLARE_OSCILLATOR(name) enum { RCC_CR_##name##ON = 0, RCC_CR_##name##RDY = 0 };
#define DECLARE_ZERO(name) enum { name = 0 };
#define DECLARE_MISSING(name) enum { name = MISSING };
#define DECLARE_RANK(n) enum { ADC_REGULAR_RANK_##n = (n), ADC_INJECTED_RANK_##n = MISSING };
#define DECLARE_RESOLUTION(n) DECLARE_MISSING(ADC_RESOLUTION_##n##B)
#define DECLARE_DIVIDER(n) DECLARE_MISSING(ADC_CLOCK_SYNC_PCLK_DIV##n) DECLARE_MISSING(ADC_CLOCK_ASYNC_DIV##n)
#define DECLARE_WHOLE_CYCLES(n) DECLARE_MISSING(ADC_SAMPLETIME_##n##CYCLES)
#define DECLARE_HALF_CYCLES(n) DECLARE_MISSING(ADC_SAMPLETIME_##n##CYCLES_5)
#define DECLARE_TRIGGER(n, source) \
  DECLARE_MISSING(ADC_EXTERNALTRIG_T##n##_##source) DECLARE_MISSING(ADC_EXTERNALTRIGCONV_T##n##_##source) \
  DECLARE_MISSING(ADC_EXTERNALTRIGINJEC_T##n##_##source) DECLARE_MISSING(ADC_EXTERNALTRIGINJECCONV_T##n##_##source)

TIMER_UNITS(DECLARE_TIMER) GPIO_UNITS(DECLARE_GPIO) ADC_UNITS(DECLARE_ADC) SPI_UNITS(DECLARE_SPI)
UART_UNITS(DECLARE_UART) BXCAN_UNITS(DECLARE_BXCAN) FDCAN_UNITS(DECLARE_FDCAN) OTHER_CLOCKS(DECLARE_CLOCK)
OSCILLATORS(DECLARE_OSCILLATOR) ZERO_IF_MISSING(DECLARE_ZERO) OTHER_CONSTANTS(DECLARE_MISSING)
ADC_RANKS(DECLARE_RANK) ADC_RESOLUTIONS(DECLARE_RESOLUTION) ADC_DIVIDERS(DECLARE_DIVIDER)
ADC_WHOLE_CYCLES(DECLARE_WHOLE_CYCLES) ADC_HALF_CYCLES(DECLARE_HALF_CYCLES) ADC_TRIGGERS(DECLARE_TRIGGER)
// clang-format on

#endif
