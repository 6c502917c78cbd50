/* A small stand-in for the types and constants of the HAL. A name is a macro where the pack tests for it. */
#ifndef STAND_IN_TYPES_H
#define STAND_IN_TYPES_H

#include "stand_in_chip.h"

// clang-format off
#define HAL_ADC_MODULE_ENABLED
#define HAL_CRC_MODULE_ENABLED
#define HAL_DMA_MODULE_ENABLED
#define HAL_FLASH_MODULE_ENABLED
#define HAL_IWDG_MODULE_ENABLED
#define HAL_RNG_MODULE_ENABLED
#define HAL_SPI_MODULE_ENABLED
#define HAL_TIM_MODULE_ENABLED
#define HAL_UART_MODULE_ENABLED
#define HAL_WWDG_MODULE_ENABLED
#define HSE_VALUE 8000000U
#define HSI_VALUE 16000000U
#define TICK_INT_PRIORITY 0U
#define HAL_MAX_DELAY 0xFFFFFFFFU

typedef enum { HAL_OK, HAL_ERROR, HAL_BUSY, HAL_TIMEOUT } HAL_StatusTypeDef;
enum { DISABLE, ENABLE };

typedef struct { uint32_t PLLState, PLLSource, PLLM, PLLN, PLLP, PLLQ, PLLR; } RCC_PLLInitTypeDef;
typedef struct { uint32_t OscillatorType, HSEState, HSIState, LSEState, LSIState; RCC_PLLInitTypeDef PLL; } RCC_OscInitTypeDef;
typedef struct { uint32_t ClockType, SYSCLKSource, AHBCLKDivider, APB1CLKDivider, APB2CLKDivider; } RCC_ClkInitTypeDef;
typedef struct { uint32_t PeriphClockSelection, FdcanClockSelection; } RCC_PeriphCLKInitTypeDef;
enum { RCC_OSCILLATORTYPE_HSE = 1, RCC_OSCILLATORTYPE_HSI = 2, RCC_OSCILLATORTYPE_LSE = 4, RCC_OSCILLATORTYPE_LSI = 8,
       RCC_PLL_NONE = 0, RCC_PLL_ON = 2, RCC_PLLSOURCE_HSI = F4_OR_G4(0, 2), RCC_PLLSOURCE_HSE = RCC_PLLCFGR_PLLSRC,
       RCC_SYSCLKSOURCE_HSI = F4_OR_G4(0, 1), RCC_SYSCLKSOURCE_HSE, RCC_SYSCLKSOURCE_PLLCLK, RCC_HCLK_DIV2 = 0x400,
       RCC_CLOCKTYPE_SYSCLK = 1, RCC_CLOCKTYPE_HCLK = 2, RCC_CLOCKTYPE_PCLK1 = 4, RCC_CLOCKTYPE_PCLK2 = 8 };
#define RCC_FDCANCLKSOURCE_HSE 0U

typedef enum { GPIO_PIN_RESET, GPIO_PIN_SET } GPIO_PinState;
typedef struct { uint32_t Pin, Mode, Pull; } GPIO_InitTypeDef;
enum { GPIO_NOPULL, GPIO_PULLUP, GPIO_PULLDOWN, GPIO_MODE_INPUT = 0, GPIO_MODE_OUTPUT_PP, GPIO_MODE_IT_FALLING = 0x210000 };

typedef enum { HAL_DMA_STATE_RESET, HAL_DMA_STATE_READY, HAL_DMA_STATE_BUSY } HAL_DMA_StateTypeDef;
typedef struct DmaHandle {
  DMA_Channel_TypeDef* Instance; struct { uint32_t MemInc, PeriphDataAlignment, MemDataAlignment, Mode, Direction; } Init;
  volatile HAL_DMA_StateTypeDef State; uint32_t ErrorCode; void* Parent;
  void (*XferCpltCallback)(struct DmaHandle*); void (*XferHalfCpltCallback)(struct DmaHandle*);
} DMA_HandleTypeDef;
enum { DMA_PERIPH_TO_MEMORY, DMA_MEMORY_TO_PERIPH = 0x10, DMA_CIRCULAR = 0x20, DMA_PDATAALIGN_HALFWORD = 0x100, DMA_MDATAALIGN_HALFWORD = 0x400 };

typedef enum { HAL_TIM_STATE_RESET, HAL_TIM_STATE_READY, HAL_TIM_STATE_BUSY } HAL_TIM_StateTypeDef;
typedef enum { HAL_TIM_CHANNEL_STATE_RESET, HAL_TIM_CHANNEL_STATE_READY, HAL_TIM_CHANNEL_STATE_BUSY } HAL_TIM_ChannelStateTypeDef;
typedef enum { HAL_TIM_ACTIVE_CHANNEL_CLEARED, HAL_TIM_ACTIVE_CHANNEL_1, HAL_TIM_ACTIVE_CHANNEL_4 = 8 } HAL_TIM_ActiveChannel;
typedef struct {
  TIM_TypeDef* Instance; struct { uint32_t Prescaler, Period, CounterMode, ClockDivision, RepetitionCounter; } Init;
  HAL_TIM_ActiveChannel Channel; volatile HAL_TIM_StateTypeDef State;
  volatile HAL_TIM_ChannelStateTypeDef ChannelState[4], ChannelNState[4];
} TIM_HandleTypeDef;
typedef struct { uint32_t OCMode, Pulse, OCPolarity, OCNPolarity; } TIM_OC_InitTypeDef;
typedef struct { uint32_t ICPolarity, ICSelection, ICPrescaler; } TIM_IC_InitTypeDef;
typedef struct { uint32_t EncoderMode, IC1Polarity, IC1Selection, IC2Polarity, IC2Selection; } TIM_Encoder_InitTypeDef;
typedef struct { uint32_t ClockSource; } TIM_ClockConfigTypeDef;
typedef struct { uint32_t SlaveMode, InputTrigger, TriggerPolarity; } TIM_SlaveConfigTypeDef;
typedef struct { uint32_t MasterOutputTrigger; } TIM_MasterConfigTypeDef;
typedef struct { uint32_t DeadTime, BreakState; } TIM_BreakDeadTimeConfigTypeDef;
enum { TIM_CHANNEL_1 = 0, TIM_CHANNEL_2 = 4, TIM_CHANNEL_3 = 8, TIM_CHANNEL_4 = 12, TIM_CLOCKSOURCE_INTERNAL = 0x1000,
       TIM_OCMODE_TOGGLE = 0x30, TIM_OCMODE_PWM1 = 0x60, TIM_TRGO_UPDATE = 0x20, TIM_COUNTERMODE_CENTERALIGNED1 = 0x20 };
#define TIM_CHANNEL_STATE_SET

typedef struct {
  uint32_t ClockPrescaler, Resolution, DataAlign, ScanConvMode, EOCSelection, ContinuousConvMode, NbrOfConversion,
      DiscontinuousConvMode, NbrOfDiscConversion, ExternalTrigConv, ExternalTrigConvEdge, DMAContinuousRequests;
} ADC_InitTypeDef;
typedef struct { ADC_TypeDef* Instance; ADC_InitTypeDef Init; DMA_HandleTypeDef* DMA_Handle; volatile uint32_t State, ErrorCode; } ADC_HandleTypeDef;
typedef struct { uint32_t Channel, Rank, SamplingTime; } ADC_ChannelConfTypeDef;
typedef struct {
  uint32_t InjectedChannel, InjectedRank, InjectedSamplingTime, InjectedOffset, InjectedNbrOfConversion,
      InjectedDiscontinuousConvMode, AutoInjectedConv, ExternalTrigInjecConv;
} ADC_InjectionConfTypeDef;
enum { ADC_DATAALIGN_RIGHT = 0, ADC_SOFTWARE_START = 0, ADC_EXTERNALTRIGCONVEDGE_NONE = 0, ADC_EOC_SEQ_CONV = 8 };
#define HAL_ADC_STATE_RESET 0U
#define HAL_ADC_STATE_READY 1U
#define HAL_ADC_STATE_TIMEOUT 4U
#define HAL_ADC_STATE_REG_BUSY 0x100U
#define HAL_ADC_STATE_REG_EOC 0x200U
#define HAL_ADC_STATE_INJ_BUSY 0x1000U
#define HAL_ADC_STATE_INJ_EOC 0x2000U
#define ADC_CHANNEL(number) F4_OR_G4(number, (uint32_t)(number) << 26U)
#define ADC_RESOLUTION_10B 8U
#define ADC_CLOCK_SYNC_PCLK_DIV4 3U
#define ADC_SAMPLETIME_480CYCLES 7U
#define ADC_EXTERNALTRIG_T2_TRGO 11U
#define ADC_INJECTED_SOFTWARE_START 0U

typedef enum { HAL_UART_STATE_RESET, HAL_UART_STATE_READY = 0x20, HAL_UART_STATE_BUSY_TX, HAL_UART_STATE_BUSY_RX } HAL_UART_StateTypeDef;
typedef struct {
  USART_TypeDef* Instance; struct { uint32_t BaudRate, Mode, WordLength, StopBits, Parity, HwFlowCtl; } Init;
  const uint8_t* pTxBuffPtr; uint8_t* pRxBuffPtr; volatile uint16_t TxXferSize, TxXferCount, RxXferSize, RxXferCount;
  DMA_HandleTypeDef *hdmatx, *hdmarx; volatile HAL_UART_StateTypeDef gState, RxState; volatile uint32_t ErrorCode;
} UART_HandleTypeDef;
enum { UART_WORDLENGTH_8B = 0, UART_WORDLENGTH_9B = 0x1000, UART_STOPBITS_2 = 0x2000, UART_PARITY_NONE = 0,
       UART_MODE_TX_RX = 12, HAL_UART_ERROR_ORE = 8 };
#define HAL_UART_RECEPTION_TOIDLE 1U

typedef enum { HAL_SPI_STATE_RESET, HAL_SPI_STATE_READY, HAL_SPI_STATE_BUSY_TX = 3, HAL_SPI_STATE_BUSY_RX, HAL_SPI_STATE_BUSY_TX_RX } HAL_SPI_StateTypeDef;
typedef struct {
  SPI_TypeDef* Instance; struct { uint32_t Mode, DataSize, BaudRatePrescaler, Direction, FirstBit, CRCCalculation; } Init;
  const uint8_t* pTxBuffPtr; uint8_t* pRxBuffPtr; volatile uint16_t TxXferSize, TxXferCount, RxXferSize, RxXferCount;
  DMA_HandleTypeDef *hdmatx, *hdmarx; volatile HAL_SPI_StateTypeDef State; volatile uint32_t ErrorCode;
} SPI_HandleTypeDef;
enum { SPI_MODE_MASTER = 0x104, SPI_DATASIZE_8BIT = F4_OR_G4(0, 0x700), SPI_BAUDRATEPRESCALER_4 = 8,
       SPI_BAUDRATEPRESCALER_256 = 0x38, SPI_DIRECTION_2LINES = 0, HAL_SPI_ERROR_DMA = 0x10 };

typedef struct { void* Instance; struct { uint32_t Prescaler, Reload; } Init; } IWDG_HandleTypeDef;
typedef struct { void* Instance; struct { uint32_t Prescaler, Window, Counter, EWIMode; } Init; } WWDG_HandleTypeDef;

typedef struct { uint32_t TypeErase, Banks, Page, NbPages, Sector, NbSectors, VoltageRange; } FLASH_EraseInitTypeDef;
typedef struct { uint32_t RDPLevel, USERConfig; } FLASH_OBProgramInitTypeDef;
typedef struct { uint32_t ErrorCode; } FLASH_ProcessTypeDef;
enum { FLASH_TYPEERASE_PAGES = 0, FLASH_TYPEERASE_SECTORS = 0, FLASH_PAGE_SIZE = 0x800, OB_RDP_LEVEL_0 = 0xAA,
       HAL_FLASH_ERROR_PROG = 8, HAL_FLASH_ERROR_WRP = 16 };
#define FLASH_TYPEPROGRAM_DOUBLEWORD 3U

typedef enum { HAL_CRC_STATE_RESET, HAL_CRC_STATE_READY } HAL_CRC_StateTypeDef;
typedef struct {
  uint32_t DefaultPolynomialUse, DefaultInitValueUse, GeneratingPolynomial, CRCLength, InitValue,
      InputDataInversionMode, OutputDataInversionMode;
} CRC_InitTypeDef;
typedef struct { CRC_TypeDef* Instance; CRC_InitTypeDef Init; HAL_CRC_StateTypeDef State; uint32_t InputDataFormat; } CRC_HandleTypeDef;

typedef enum { HAL_RNG_STATE_RESET, HAL_RNG_STATE_READY, HAL_RNG_STATE_BUSY } HAL_RNG_StateTypeDef;
typedef struct { RNG_TypeDef* Instance; HAL_RNG_StateTypeDef State; uint32_t RandomNumber; } RNG_HandleTypeDef;

#ifdef STAND_IN_F4
typedef enum { HAL_CAN_STATE_RESET, HAL_CAN_STATE_READY, HAL_CAN_STATE_LISTENING, HAL_CAN_STATE_ERROR } HAL_CAN_StateTypeDef;
typedef struct { uint32_t Prescaler, TimeSeg1, TimeSeg2, Mode, ReceiveFifoLocked, TransmitFifoPriority; } CAN_InitTypeDef;
typedef struct CanHandle CAN_HandleTypeDef;
typedef void CanCallback(CAN_HandleTypeDef*);
struct CanHandle {
  CAN_TypeDef* Instance; CAN_InitTypeDef Init; volatile HAL_CAN_StateTypeDef State; volatile uint32_t ErrorCode;
  CanCallback *TxMailbox0CompleteCallback, *TxMailbox1CompleteCallback, *TxMailbox2CompleteCallback, *TxMailbox0AbortCallback,
      *TxMailbox1AbortCallback, *TxMailbox2AbortCallback, *RxFifo0MsgPendingCallback, *RxFifo1MsgPendingCallback,
      *RxFifo0FullCallback, *RxFifo1FullCallback, *ErrorCallback, *MspInitCallback, *MspDeInitCallback;
};
typedef enum {
  HAL_CAN_TX_MAILBOX0_COMPLETE_CB_ID, HAL_CAN_TX_MAILBOX1_COMPLETE_CB_ID, HAL_CAN_TX_MAILBOX2_COMPLETE_CB_ID,
  HAL_CAN_TX_MAILBOX0_ABORT_CB_ID, HAL_CAN_TX_MAILBOX1_ABORT_CB_ID, HAL_CAN_TX_MAILBOX2_ABORT_CB_ID,
  HAL_CAN_RX_FIFO0_MSG_PENDING_CB_ID, HAL_CAN_RX_FIFO0_FULL_CB_ID, HAL_CAN_RX_FIFO1_MSG_PENDING_CB_ID,
  HAL_CAN_RX_FIFO1_FULL_CB_ID, HAL_CAN_SLEEP_CB_ID, HAL_CAN_ERROR_CB_ID, HAL_CAN_MSPINIT_CB_ID, HAL_CAN_MSPDEINIT_CB_ID
} HAL_CAN_CallbackIDTypeDef;
typedef struct {
  uint32_t FilterIdHigh, FilterIdLow, FilterMaskIdHigh, FilterMaskIdLow, FilterFIFOAssignment, FilterBank, FilterMode,
      FilterScale, FilterActivation, SlaveStartFilterBank;
} CAN_FilterTypeDef;
typedef struct { uint32_t StdId, ExtId, IDE, RTR, DLC; } CAN_TxHeaderTypeDef;
typedef struct { uint32_t StdId, ExtId, IDE, RTR, DLC, Timestamp, FilterMatchIndex; } CAN_RxHeaderTypeDef;
enum { CAN_ID_STD = 0, CAN_ID_EXT = 4, CAN_RTR_DATA = 0, CAN_FILTERMODE_IDMASK = 0, CAN_FILTERSCALE_32BIT = 1,
       HAL_CAN_ERROR_RX_FOV0 = 1, HAL_CAN_ERROR_RX_FOV1 = 2, HAL_CAN_ERROR_TIMEOUT = 4, HAL_CAN_ERROR_NOT_INITIALIZED = 8,
       HAL_CAN_ERROR_NOT_READY = 16, HAL_CAN_ERROR_NOT_STARTED = 32, HAL_CAN_ERROR_PARAM = 64 };
#define CAN_MODE_LOOPBACK 0x40000000U
#define CAN_MODE_SILENT 0x80000000U
#define CAN_TX_MAILBOX0 1U
#else
typedef enum { HAL_FDCAN_STATE_RESET, HAL_FDCAN_STATE_READY, HAL_FDCAN_STATE_BUSY, HAL_FDCAN_STATE_ERROR } HAL_FDCAN_StateTypeDef;
typedef struct {
  uint32_t NominalPrescaler, NominalTimeSeg1, NominalTimeSeg2, StdFiltersNbr, ExtFiltersNbr, FrameFormat, Mode, ClockDivider,
      DataPrescaler, DataTimeSeg1, DataTimeSeg2, TxFifoQueueMode;
} FDCAN_InitTypeDef;
typedef struct {
  FDCAN_GlobalTypeDef* Instance; FDCAN_InitTypeDef Init; uint32_t LatestTxFifoQRequest;
  volatile HAL_FDCAN_StateTypeDef State; volatile uint32_t ErrorCode;
} FDCAN_HandleTypeDef;
typedef struct { uint32_t IdType, FilterIndex, FilterType, FilterConfig, FilterID1, FilterID2; } FDCAN_FilterTypeDef;
typedef struct {
  uint32_t Identifier, IdType, DataLength, FDFormat, TxFrameType, BitRateSwitch, TxEventFifoControl, MessageMarker, EventType,
      FilterIndex, IsFilterMatchingFrame;
} FDCAN_TxHeaderTypeDef, FDCAN_RxHeaderTypeDef, FDCAN_TxEventFifoTypeDef;
typedef struct { uint32_t Activity; } FDCAN_ProtocolStatusTypeDef;
typedef struct { uint32_t TxErrorCnt; } FDCAN_ErrorCountersTypeDef;
enum { FDCAN_STANDARD_ID = 0, FDCAN_EXTENDED_ID = 1, FDCAN_DATA_FRAME = 0, FDCAN_CLASSIC_CAN = 0, FDCAN_FD_CAN = 1,
       FDCAN_BRS_OFF = 0, FDCAN_BRS_ON = 1, FDCAN_NO_TX_EVENTS = 0, FDCAN_TX_EVENT = 1, FDCAN_DLC_BYTES_1 = 0x10000,
       FDCAN_FRAME_CLASSIC = 0, FDCAN_FRAME_FD_BRS = 0x300, FDCAN_MODE_NORMAL = 0, FDCAN_MODE_INTERNAL_LOOPBACK = 3,
       FDCAN_MODE_EXTERNAL_LOOPBACK, FDCAN_TX_FIFO_OPERATION = 0, FDCAN_FILTER_TO_RXFIFO1_HP = 6, FDCAN_COM_STATE_IDLE = 8,
       FDCAN_INTERRUPT_LINE0 = 1, FDCAN_RX_FIFO1 = 0x41, HAL_FDCAN_ERROR_TIMEOUT = 1, HAL_FDCAN_ERROR_NOT_INITIALIZED = 2,
       HAL_FDCAN_ERROR_NOT_READY = 4, HAL_FDCAN_ERROR_NOT_STARTED = 8, HAL_FDCAN_ERROR_PARAM = 32,
       HAL_FDCAN_ERROR_FIFO_EMPTY = 0x100, HAL_FDCAN_ERROR_FIFO_FULL = 0x200 };
enum { FDCAN_IT_RX_FIFO0_NEW_MESSAGE = 1, FDCAN_IT_RX_FIFO0_FULL = 2, FDCAN_IT_RX_FIFO0_MESSAGE_LOST = 4,
       FDCAN_IT_RX_FIFO1_NEW_MESSAGE = 8, FDCAN_IT_RX_FIFO1_FULL = 0x10, FDCAN_IT_RX_FIFO1_MESSAGE_LOST = 0x20,
       FDCAN_IT_RX_HIGH_PRIORITY_MSG = 0x40, FDCAN_IT_TX_COMPLETE = 0x80, FDCAN_IT_TX_ABORT_COMPLETE = 0x100,
       FDCAN_IT_TX_FIFO_EMPTY = 0x200, FDCAN_IT_TX_EVT_FIFO_NEW_DATA = 0x400, FDCAN_IT_TX_EVT_FIFO_FULL = 0x800,
       FDCAN_IT_TX_EVT_FIFO_ELT_LOST = 0x1000 };
#define FDCAN_RX_FIFO0 0x40U
#endif
// clang-format on

#endif
