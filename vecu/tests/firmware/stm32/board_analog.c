/* The scenarios for the timers and the ADC. */
#include "board.h"

TIM_HandleTypeDef tim2 = {TIM2, {.Prescaler = 79, .Period = 49}};
static TIM_HandleTypeDef tim3 = {TIM3, {.Prescaler = 79, .Period = 0xFFFF}};
static ADC_HandleTypeDef adc = {(ADC_TypeDef*)ADC1_BASE,
                                {ADC_CLOCK_SYNC_PCLK_DIV4, .ScanConvMode = 1, .NbrOfConversion = 2}};
static uint16_t samples[4];

void TIM2_IRQHandler(void) {
  if (variant != 3) HAL_TIM_IRQHandler(&tim2);
}
void TIM3_IRQHandler(void) { HAL_TIM_IRQHandler(&tim3); }
void ADC_IRQHandler(void) { HAL_ADC_IRQHandler(&adc); }

void HAL_TIM_Base_MspInit(TIM_HandleTypeDef* timer) {
  if (timer == &tim3 && variant != 2) RCC->ENABLES |= CLOCK_OF_TIM3;
}

void HAL_TIM_PeriodElapsedCallback(TIM_HandleTypeDef* timer) {
  (void)timer;
  ++seen[0];
  seen[1] = TIM3->CNT;
}

void HAL_TIM_OC_DelayElapsedCallback(TIM_HandleTypeDef* timer) {
  ++seen[2];
  timer->Instance->CCR1 += 300;
}

void run_timer_interrupts(void) {
  HAL_TIM_Base_Init(&tim2);
  HAL_TIM_Base_Init(&tim3);
  enable(TIM2_IRQn);
  enable(TIM3_IRQn);
  HAL_TIM_OC_ConfigChannel(&tim3, &(TIM_OC_InitTypeDef){TIM_OCMODE_TOGGLE, 300}, TIM_CHANNEL_1);
  HAL_TIM_OC_Start_IT(&tim3, TIM_CHANNEL_1);
  HAL_TIM_Base_Start_IT(&tim2);
  seen[3] = HAL_TIM_Base_Start_IT(&tim2);
  HAL_Delay(19);
  if (variant != 0) return;
  // This delay of 120 microseconds must end within the tick.
  for (const uint32_t start = TIM3->CNT; TIM3->CNT - start < 120;);
  seen[4] = HAL_GetTick();
}

void run_pwm(void) {
  static TIM_HandleTypeDef tim1 = {TIM1, {.Period = 2000, .CounterMode = TIM_COUNTERMODE_CENTERALIGNED1}};
  HAL_TIM_Base_Init(&tim1);
  HAL_TIM_OC_ConfigChannel(&tim1, &(TIM_OC_InitTypeDef){TIM_OCMODE_PWM1, 500}, TIM_CHANNEL_1);
  HAL_TIM_OC_ConfigChannel(&tim1, &(TIM_OC_InitTypeDef){TIM_OCMODE_PWM1, 500}, TIM_CHANNEL_2);
  HAL_TIM_OC_ConfigChannel(&tim1, &(TIM_OC_InitTypeDef){TIM_OCMODE_PWM1, 500, 2}, TIM_CHANNEL_3);
  HAL_TIMEx_ConfigBreakDeadTime(&tim1, &(TIM_BreakDeadTimeConfigTypeDef){40});
  HAL_TIM_PWM_Start(&tim1, TIM_CHANNEL_1);
  HAL_TIMEx_PWMN_Start(&tim1, TIM_CHANNEL_1);
  HAL_TIM_PWM_Start(&tim1, TIM_CHANNEL_3);
  HAL_Delay(4);
  TIM1->CCR1 = 1000;
  HAL_TIM_PWM_Stop(&tim1, TIM_CHANNEL_3);
}

/* TIM3 measures the period and the high time of its first pin, and TIM2 counts an encoder. */
void run_timer_inputs(void) {
  HAL_TIM_Base_Init(&tim3);
  HAL_TIM_IC_ConfigChannel(&tim3, &(TIM_IC_InitTypeDef){0, 1}, TIM_CHANNEL_1);
  HAL_TIM_IC_ConfigChannel(&tim3, &(TIM_IC_InitTypeDef){2, 2}, TIM_CHANNEL_2);
  HAL_TIM_SlaveConfigSynchro(&tim3, &(TIM_SlaveConfigTypeDef){4, 0x50});
  HAL_TIM_IC_Start(&tim3, TIM_CHANNEL_1);
  HAL_TIM_IC_Start(&tim3, TIM_CHANNEL_2);
  HAL_TIM_Encoder_Init(&tim2, &(TIM_Encoder_InitTypeDef){3, 0, 1, 0, 1});
  HAL_TIM_Encoder_Start(&tim2, 0x3C);
  for (;;) {
    seen[0] = HAL_TIM_ReadCapturedValue(&tim3, TIM_CHANNEL_1);
    seen[1] = TIM3->CCR2;
    seen[2] = TIM2->CNT;
    HAL_Delay(0);
  }
}

static void set_adc_up(void) {
  HAL_ADC_Init(&adc);
  HAL_ADC_ConfigChannel(&adc, &(ADC_ChannelConfTypeDef){ADC_CHANNEL(6), 1, ADC_SAMPLETIME_480CYCLES});
  HAL_ADC_ConfigChannel(&adc, &(ADC_ChannelConfTypeDef){ADC_CHANNEL(2), 2, ADC_SAMPLETIME_480CYCLES});
}

void run_adc_polled(void) {
  adc.Init.Resolution = ADC_RESOLUTION_10B;
  set_adc_up();
  seen[0] = HAL_ADC_PollForConversion(&adc, 2);
  HAL_ADC_Start(&adc);
  for (int rank = 1; rank <= 2; ++rank) {
    HAL_ADC_PollForConversion(&adc, 0);
    seen[rank] = HAL_ADC_GetValue(&adc);
  }
  HAL_ADCEx_InjectedConfigChannel(
      &adc, &(ADC_InjectionConfTypeDef){ADC_CHANNEL(6), 1, .InjectedNbrOfConversion = 1});
  HAL_ADCEx_InjectedStart(&adc);
  HAL_ADCEx_InjectedPollForConversion(&adc, 0);
  seen[3] = HAL_ADCEx_InjectedGetValue(&adc, 1);
  enable(ADC_IRQn);
  HAL_ADC_Start_IT(&adc);
}

void HAL_ADC_ConvHalfCpltCallback(ADC_HandleTypeDef* handle) { seen[4] += handle == &adc; }

void HAL_ADC_ConvCpltCallback(ADC_HandleTypeDef* handle) {
  seen[5] += handle == &adc;
  seen[6] = samples[2];
  seen[7] = samples[3];
}

/* The variant 0 converts without a pause, and 2 does so without continuous DMA requests. In the others, TIM2
   triggers each 100 microseconds, but in the variant 4 its trigger output is not set up. */
void run_adc_dma(void) {
  adc.Init.ContinuousConvMode = variant <= 2;
  adc.Init.DMAContinuousRequests = variant != 2;
  adc.Init.ExternalTrigConv = variant > 2 ? ADC_EXTERNALTRIG_T2_TRGO : ADC_SOFTWARE_START;
  adc.Init.ExternalTrigConvEdge = variant > 2;
  adc.DMA_Handle =
      link_dma(&first_dma, &adc, variant == 7 ? DMA_MEMORY_TO_PERIPH : DMA_PERIPH_TO_MEMORY, DMA_CIRCULAR, 1);
  set_adc_up();
  HAL_ADC_Start_DMA(&adc, (uint32_t*)samples, 4);
  tim2.Init.Period = 99;
  HAL_TIM_Base_Init(&tim2);
  if (variant != 4) HAL_TIMEx_MasterConfigSynchronization(&tim2, &(TIM_MasterConfigTypeDef){TIM_TRGO_UPDATE});
  HAL_TIM_Base_Start(&tim2);
}
