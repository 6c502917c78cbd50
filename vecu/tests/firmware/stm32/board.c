#include "board.h"

#define NAME(name) name,
#define CALL(name) \
  if (scenario == (name)) run_##name();

enum { SCENARIOS(NAME) } scenario;
int variant;
volatile uint32_t seen[12];
DMA_HandleTypeDef first_dma, second_dma;

void SysTick_Handler(void) { HAL_IncTick(); }
void DMA1_First_IRQHandler(void) { HAL_DMA_IRQHandler(&first_dma); }
void DMA1_Second_IRQHandler(void) { HAL_DMA_IRQHandler(&second_dma); }

void enable(int irq) {
  if (variant != 1) HAL_NVIC_EnableIRQ((IRQn_Type)irq);
}

DMA_HandleTypeDef* link_dma(DMA_HandleTypeDef* dma, void* parent, uint32_t direction, uint32_t mode,
                            unsigned is_halfword) {
  *dma = (DMA_HandleTypeDef){
      DMA1_CHANNEL(dma == &second_dma),
      {1, DMA_PDATAALIGN_HALFWORD * is_halfword, DMA_MDATAALIGN_HALFWORD * is_halfword, mode, direction},
      .Parent = parent};
  HAL_DMA_Init(dma);
  HAL_NVIC_EnableIRQ(dma == &second_dma ? DMA1_Second_IRQn : DMA1_First_IRQn);
  return dma;
}

/* The core and the timers get 80 MHz, and APB1 gets 40 MHz. */
int main(void) {
  HAL_Init();
  HAL_RCC_OscConfig(&(RCC_OscInitTypeDef){RCC_OSCILLATORTYPE_HSE, 1,
                                          .PLL = {RCC_PLL_ON, RCC_PLLSOURCE_HSE, 2, 40, 2, 2, 2}});
  HAL_RCC_ClockConfig(&(RCC_ClkInitTypeDef){15, RCC_SYSCLKSOURCE_PLLCLK, 0, RCC_HCLK_DIV2, 0}, 0);
  while ((RCC->CR & RCC_CR_PLLRDY) == 0);
  for (;;) {
    if (variant == 8) HAL_SuspendTick();
    if (variant != 8) {
      SCENARIOS(CALL)
    }
    HAL_Delay(HAL_MAX_DELAY);
  }
}

void EXTI3_IRQHandler(void) {
  if (variant != 4) HAL_GPIO_EXTI_IRQHandler(1 << 3);
}
void HAL_GPIO_EXTI_Callback(uint16_t pin) { seen[0] += pin; }

void run_pins(void) {
  if (variant != 2) RCC->ENABLES |= CLOCK_OF_GPIOB;
  HAL_GPIO_Init(GPIOA, &(GPIO_InitTypeDef){1 << 3, GPIO_MODE_IT_FALLING, GPIO_PULLUP});
  HAL_GPIO_Init(GPIOA, &(GPIO_InitTypeDef){1 << 4, GPIO_MODE_INPUT, GPIO_PULLUP});
  HAL_GPIO_Init(GPIOB, &(GPIO_InitTypeDef){3 << 5, GPIO_MODE_OUTPUT_PP});
  enable(EXTI3_IRQn);
  seen[2] = SystemCoreClock;
  seen[3] = HAL_RCC_GetPCLK1Freq();
  HAL_Delay(4);
  seen[4] = HAL_GetTick();
  if (variant == 2) HAL_PCD_Start(0);
  if (variant == 3) HAL_GPIO_Init(GPIOA, &(GPIO_InitTypeDef){1, GPIO_MODE_IT_FALLING, GPIO_PULLUP});
  enable(EXTI0_IRQn);
  for (;;) {
    const GPIO_PinState door = HAL_GPIO_ReadPin(GPIOA, 1 << 3);
    HAL_GPIO_WritePin(GPIOB, 1 << 5 | 1 << 7, door);
    GPIOB->BSRR = door ? 1 << (16 + 6) : 1 << 6;
    seen[1] = GPIOA->IDR;
  }
}

void run_iwdg(void) {
  IWDG_HandleTypeDef watchdog = {(void*)IWDG_BASE, {3, 19}};
  seen[0] = RCC->CSR;
  RCC->CSR |= RCC_CSR_RMVF;
  if (hal.watchdog_resets == 0) HAL_IWDG_Init(&watchdog);
  while (HAL_GetTick() < 30) HAL_IWDG_Refresh(&watchdog), HAL_Delay(9);
}

/* A count takes 0.8192 ms. The window opens after 16 counts, and the reset comes after 32. */
void run_wwdg(void) {
  WWDG_HandleTypeDef watchdog = {(void*)WWDG_BASE, {3 << 7, 0x4F, 0x5F}};
  seen[0] = RCC->CSR;
  if (hal.watchdog_resets != 0) return;
  HAL_WWDG_Init(&watchdog);
  for (;;) HAL_Delay((uint32_t)variant), HAL_WWDG_Refresh(&watchdog);
}

void run_flash(void) {
  const volatile uint32_t* words = (uint32_t*)0x08004000;
  const uint32_t address = (uint32_t)words;
  seen[0] = words[0];
  seen[1] = HAL_FLASH_Program(FLASH_TYPEPROGRAM_DOUBLEWORD, address, 1);
  HAL_FLASH_Unlock();
  if (words[0] == ~0U) {
    HAL_FLASH_Program(FLASH_TYPEPROGRAM_DOUBLEWORD, address, 0x700000006);
    HAL_FLASH_Program(FLASH_TYPEPROGRAM_DOUBLEWORD, address - 8, 5);
    HAL_Delay(2);
    HAL_NVIC_SystemReset();
  }
  seen[2] = HAL_FLASH_Program(FLASH_TYPEPROGRAM_DOUBLEWORD, address, 0x300000003);
  seen[3] = words[1];
  uint32_t failed = 0;
  HAL_FLASHEx_Erase(&(FLASH_EraseInitTypeDef){.Page = 8, .NbPages = 1, .Sector = 1, .NbSectors = 1}, &failed);
  seen[4] = words[1] & failed;
  seen[5] = words[-2];
  seen[6] = RCC->CSR & RCC_CSR_SFTRSTF;
}

void run_crc_and_rng(void) {
  CRC_HandleTypeDef crc = {CRC, .InputDataFormat = 3};
  HAL_CRC_Init(&crc);
  seen[0] = HAL_CRC_Calculate(&crc, &(uint32_t){0x12345678}, 1);
  RNG_HandleTypeDef rng = {RNG};
  HAL_RNG_Init(&rng);
  HAL_RNG_GenerateRandomNumber(&rng, (uint32_t*)&seen[1]);
  HAL_RNG_GenerateRandomNumber(&rng, (uint32_t*)&seen[2]);
#ifdef STAND_IN_G4
  crc = (CRC_HandleTypeDef){
      CRC, {.InputDataInversionMode = 0x20, .OutputDataInversionMode = 0x80}, .InputDataFormat = 1};
  HAL_CRC_Init(&crc);
  seen[3] = ~HAL_CRC_Calculate(&crc, (uint32_t*)"123456789", 9);
  CRC->POL = 0x8005;
  CRC->INIT = 0;
  CRC->CR = 9;
  CRC->DR = 0x31323334;
  *(volatile uint16_t*)&CRC->DR = 0x3536;
  for (const char* digit = "789"; *digit != 0; ++digit) *(volatile uint8_t*)&CRC->DR = (uint8_t)*digit;
  seen[4] = CRC->DR;
#endif
}
