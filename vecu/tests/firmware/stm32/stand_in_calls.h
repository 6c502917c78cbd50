/* A small stand-in for the prototypes of the HAL. As in its newer versions, some parameters are const. */
#ifndef STAND_IN_CALLS_H
#define STAND_IN_CALLS_H

#include "stand_in_types.h"

// clang-format off
typedef HAL_StatusTypeDef Status;
Status HAL_Init(void), HAL_InitTick(uint32_t), HAL_PCD_Start(void*);
uint32_t HAL_GetTick(void), HAL_SYSTICK_Config(uint32_t), HAL_RCC_GetPCLK1Freq(void);
void HAL_SuspendTick(void);
void HAL_IncTick(void), HAL_Delay(uint32_t), HAL_NVIC_SetPriority(IRQn_Type, uint32_t, uint32_t), HAL_NVIC_EnableIRQ(IRQn_Type),
    HAL_NVIC_SystemReset(void);
Status HAL_RCC_OscConfig(const RCC_OscInitTypeDef*), HAL_RCC_ClockConfig(const RCC_ClkInitTypeDef*, uint32_t);

void HAL_GPIO_Init(GPIO_TypeDef*, const GPIO_InitTypeDef*), HAL_GPIO_WritePin(GPIO_TypeDef*, uint16_t, GPIO_PinState),
    HAL_GPIO_EXTI_IRQHandler(uint16_t);
GPIO_PinState HAL_GPIO_ReadPin(GPIO_TypeDef*, uint16_t);

Status HAL_DMA_Init(DMA_HandleTypeDef*);
void HAL_DMA_IRQHandler(DMA_HandleTypeDef*);

#define TIM TIM_HandleTypeDef*
Status HAL_TIM_Base_Init(TIM), HAL_TIM_Base_Start(TIM), HAL_TIM_Base_Start_IT(TIM), HAL_TIM_PWM_Start(TIM, uint32_t),
    HAL_TIM_PWM_Stop(TIM, uint32_t), HAL_TIMEx_PWMN_Start(TIM, uint32_t), HAL_TIM_OC_Start_IT(TIM, uint32_t),
    HAL_TIM_IC_Start(TIM, uint32_t), HAL_TIM_IC_Start_IT(TIM, uint32_t), HAL_TIM_Encoder_Start(TIM, uint32_t),
    HAL_TIM_OC_ConfigChannel(TIM, const TIM_OC_InitTypeDef*, uint32_t), HAL_TIM_IC_ConfigChannel(TIM, const TIM_IC_InitTypeDef*, uint32_t),
    HAL_TIM_Encoder_Init(TIM, const TIM_Encoder_InitTypeDef*), HAL_TIM_SlaveConfigSynchro(TIM, const TIM_SlaveConfigTypeDef*),
    HAL_TIMEx_MasterConfigSynchronization(TIM, const TIM_MasterConfigTypeDef*),
    HAL_TIMEx_ConfigBreakDeadTime(TIM, const TIM_BreakDeadTimeConfigTypeDef*);
uint32_t HAL_TIM_ReadCapturedValue(TIM, uint32_t);
void HAL_TIM_IRQHandler(TIM);
#undef TIM

#define ADC ADC_HandleTypeDef*
Status HAL_ADC_Init(ADC), HAL_ADC_ConfigChannel(ADC, const ADC_ChannelConfTypeDef*), HAL_ADC_Start(ADC), HAL_ADC_Start_IT(ADC),
    HAL_ADC_Stop_IT(ADC), HAL_ADC_PollForConversion(ADC, uint32_t), HAL_ADC_Start_DMA(ADC, uint32_t*, uint32_t),
    HAL_ADCEx_InjectedConfigChannel(ADC, const ADC_InjectionConfTypeDef*), HAL_ADCEx_InjectedStart(ADC),
    HAL_ADCEx_InjectedPollForConversion(ADC, uint32_t);
uint32_t HAL_ADC_GetValue(ADC), HAL_ADCEx_InjectedGetValue(ADC, uint32_t);
void HAL_ADC_IRQHandler(ADC);
#undef ADC

#define UART UART_HandleTypeDef*
Status HAL_UART_Init(UART), HAL_UART_Transmit(UART, const uint8_t*, uint16_t, uint32_t), HAL_UART_Receive(UART, uint8_t*, uint16_t, uint32_t),
    HAL_UART_Transmit_IT(UART, const uint8_t*, uint16_t), HAL_UART_Receive_IT(UART, uint8_t*, uint16_t), HAL_UART_AbortTransmit(UART),
    HAL_UART_Transmit_DMA(UART, const uint8_t*, uint16_t), HAL_UARTEx_ReceiveToIdle_DMA(UART, uint8_t*, uint16_t);
void HAL_UART_IRQHandler(UART), HAL_UARTEx_RxEventCallback(UART, uint16_t);
#undef UART

#define SPI SPI_HandleTypeDef*
Status HAL_SPI_Init(SPI), HAL_SPI_TransmitReceive(SPI, const uint8_t*, uint8_t*, uint16_t, uint32_t),
    HAL_SPI_Transmit_IT(SPI, const uint8_t*, uint16_t), HAL_SPI_TransmitReceive_DMA(SPI, const uint8_t*, uint8_t*, uint16_t);
void HAL_SPI_IRQHandler(SPI);
#undef SPI

Status HAL_IWDG_Init(IWDG_HandleTypeDef*), HAL_IWDG_Refresh(IWDG_HandleTypeDef*), HAL_WWDG_Init(WWDG_HandleTypeDef*),
    HAL_WWDG_Refresh(WWDG_HandleTypeDef*);
Status HAL_FLASH_Unlock(void), HAL_FLASH_Program(uint32_t, uint32_t, uint64_t), HAL_FLASHEx_Erase(const FLASH_EraseInitTypeDef*, uint32_t*);
Status HAL_CRC_Init(CRC_HandleTypeDef*), HAL_RNG_Init(RNG_HandleTypeDef*), HAL_RNG_GenerateRandomNumber(RNG_HandleTypeDef*, uint32_t*);
uint32_t HAL_CRC_Calculate(CRC_HandleTypeDef*, uint32_t*, uint32_t);

#ifdef STAND_IN_F4
#define CAN CAN_HandleTypeDef*
Status HAL_CAN_Init(CAN), HAL_CAN_Start(CAN), HAL_CAN_ConfigFilter(CAN, const CAN_FilterTypeDef*), HAL_CAN_ActivateNotification(CAN, uint32_t),
    HAL_CAN_AddTxMessage(CAN, const CAN_TxHeaderTypeDef*, const uint8_t*, uint32_t*),
    HAL_CAN_GetRxMessage(CAN, uint32_t, CAN_RxHeaderTypeDef*, uint8_t*), HAL_CAN_RegisterCallback(CAN, HAL_CAN_CallbackIDTypeDef, CanCallback*);
void HAL_CAN_IRQHandler(CAN);
#else
#define CAN FDCAN_HandleTypeDef*
Status HAL_FDCAN_Init(CAN), HAL_FDCAN_Start(CAN), HAL_FDCAN_ConfigFilter(CAN, const FDCAN_FilterTypeDef*),
    HAL_FDCAN_ConfigGlobalFilter(CAN, uint32_t, uint32_t, uint32_t, uint32_t), HAL_FDCAN_ActivateNotification(CAN, uint32_t, uint32_t),
    HAL_FDCAN_AddMessageToTxFifoQ(CAN, const FDCAN_TxHeaderTypeDef*, const uint8_t*),
    HAL_FDCAN_GetRxMessage(CAN, uint32_t, FDCAN_RxHeaderTypeDef*, uint8_t*);
void HAL_FDCAN_IRQHandler(CAN);
#endif
#undef CAN
// clang-format on

#endif
