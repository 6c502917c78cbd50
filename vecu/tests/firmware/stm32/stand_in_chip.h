/* A small stand-in for the header of a chip. It has only the registers that the pack and the tests name. */
#ifndef STAND_IN_CHIP_H
#define STAND_IN_CHIP_H

#include <stdint.h>

// clang-format off
#ifdef STAND_IN_F4
#define F4_OR_G4(f4, g4) (f4)
#else
#define F4_OR_G4(f4, g4) (g4)
#endif

typedef volatile uint32_t Register;
typedef enum {
  SysTick_IRQn = -1, WWDG_IRQn = 0, EXTI0_IRQn = 6, EXTI3_IRQn = 9, DMA1_First_IRQn = 11, DMA1_Second_IRQn, ADC_IRQn = 18,
  CAN_FIRST_IRQn = F4_OR_G4(19, 21), CAN_SECOND_IRQn, TIM2_IRQn = 28, TIM3_IRQn, SPI1_IRQn = 35, USART1_IRQn = 37
} IRQn_Type;
#define __NVIC_PRIO_BITS 4U
extern uint32_t SystemCoreClock;

typedef struct { Register MODER, OTYPER, OSPEEDR, PUPDR, IDR, ODR, BSRR, LCKR, AFR[2], BRR; } GPIO_TypeDef;
typedef struct {
  Register CR1, CR2, SMCR, DIER, SR, EGR, CCMR1, CCMR2, CCER, CNT, PSC, ARR, RCR, CCR1, CCR2, CCR3, CCR4, BDTR;
} TIM_TypeDef;
typedef struct { Register CR1, CR2, SR, DR; } SPI_TypeDef;
typedef struct { Register CR, SR, DR; } RNG_TypeDef;
typedef struct { Register DR, IDR, CR, unused, INIT, POL; } CRC_TypeDef;
typedef struct { Register control, counter; } DMA_Channel_TypeDef;
typedef struct { Register status, unused[14], JDR1, JDR2, JDR3, JDR4, DR; } ADC_TypeDef;
typedef struct { Register ACR, KEYR, SR, CR, ECCR, OPTR; } FLASH_TypeDef;
typedef struct { Register CR, PLLCFGR, CFGR, ENABLES, BDCR, CSR; } RCC_TypeDef;
typedef struct { Register MCR, MSR, TSR, RF0R, RF1R, IER, ESR, BTR; } CAN_TypeDef;
typedef struct { Register CCCR, IR, IE, RXF0S, RXF1S, TXFQS, TXBRP, TXBTO; } FDCAN_GlobalTypeDef;
#ifdef STAND_IN_F4
typedef struct { Register IMR, EMR, RTSR, FTSR, SWIER, PR; } EXTI_TypeDef;
typedef struct { Register SR, DR, BRR, CR1; } USART_TypeDef;
#define USART_SR_TXE 0x80U
#define CAN1_BASE 0x40006400U
#define FLASH_END 0x080FFFFFU
#else
typedef struct { Register IMR1, EMR1, RTSR1, FTSR1, SWIER1, PR1; } EXTI_TypeDef;
typedef struct { Register CR1, CR2, CR3, BRR, GTPR, RTOR, RQR, ISR, ICR, RDR, TDR; } USART_TypeDef;
#define USART_RQR_RXFRQ 8U
#define FDCAN1_BASE 0x40006400U
#define RCC_PLLCFGR_PLLR 0x6000000U
#endif

#define TIM2_BASE 0x40000000U
#define TIM3_BASE 0x40000400U
#define WWDG_BASE 0x40002C00U
#define IWDG_BASE 0x40003000U
#define PWR_BASE 0x40007000U
#define TIM1_BASE 0x40010000U
#define USART1_BASE 0x40011000U
#define ADC1_BASE 0x40012000U
#define SPI1_BASE 0x40013000U
#define EXTI_BASE 0x40013C00U
#define GPIOA_BASE 0x40020000U
#define GPIOB_BASE 0x40020400U
#define CRC_BASE 0x40023000U
#define RCC_BASE 0x40023800U
#define DMA1_BASE 0x40026000U
#define GPIOA ((GPIO_TypeDef*)GPIOA_BASE)
#define GPIOB ((GPIO_TypeDef*)GPIOB_BASE)
#define TIM1 ((TIM_TypeDef*)TIM1_BASE)
#define TIM2 ((TIM_TypeDef*)TIM2_BASE)
#define TIM3 ((TIM_TypeDef*)TIM3_BASE)
#define USART1 ((USART_TypeDef*)USART1_BASE)
#define CRC ((CRC_TypeDef*)CRC_BASE)
#define RCC ((RCC_TypeDef*)RCC_BASE)
#define FLASH ((FLASH_TypeDef*)0x40023C00U)
#define RNG ((RNG_TypeDef*)0x50060800U)
#define DMA1_CHANNEL(index) ((DMA_Channel_TypeDef*)(DMA1_BASE + F4_OR_G4(0x10 + 0x18 * (index), 8 + 20 * (index))))

#define RCC_CR_HSION 1U
#define RCC_CR_HSIRDY 2U
#define RCC_CR_HSEON 0x10000U
#define RCC_CR_HSERDY 0x20000U
#define RCC_CR_PLLON 0x1000000U
#define RCC_CR_PLLRDY 0x2000000U
#define RCC_CFGR_SW 3U
#define RCC_CFGR_SWS 0xCU
#define RCC_CFGR_HPRE 0xF0U
#define RCC_CFGR_PPRE1 0x700U
#define RCC_CFGR_PPRE2 0x3800U
#define RCC_PLLCFGR_PLLSRC F4_OR_G4(0x400000U, 3U)
#define RCC_PLLCFGR_PLLM F4_OR_G4(0x3FU, 0xF0U)
#define RCC_PLLCFGR_PLLN F4_OR_G4(0x7FC0U, 0x7F00U)
#define RCC_PLLCFGR_PLLP 0x30000U
#define RCC_PLLCFGR_PLLQ F4_OR_G4(0xF000000U, 0x600000U)
#define RCC_CSR_RMVF 0x1000000U
#define RCC_CSR_PINRSTF 0x4000000U
#define RCC_CSR_PORRSTF 0x8000000U
#define RCC_CSR_SFTRSTF 0x10000000U
#define RCC_CSR_IWDGRSTF 0x20000000U
#define RCC_CSR_WWDGRSTF 0x40000000U

/* Only these two peripherals need their clock. */
enum { CLOCK_OF_GPIOB = 1, CLOCK_OF_TIM3 = 2 };
#define __HAL_RCC_GPIOB_IS_CLK_ENABLED() ((RCC->ENABLES & CLOCK_OF_GPIOB) != 0)
#define __HAL_RCC_TIM3_IS_CLK_ENABLED() ((RCC->ENABLES & CLOCK_OF_TIM3) != 0)
// clang-format on

#endif
