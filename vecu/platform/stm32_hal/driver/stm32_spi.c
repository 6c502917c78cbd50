/* The SPIs, as masters. */
#include "../stm32_serial.h"
#include "stm32_driver.h"

#ifdef HAL_SPI_MODULE_ENABLED

typedef SPI_HandleTypeDef Handle;

#if USE_HAL_SPI_REGISTER_CALLBACKS
#define CALLBACK(name) REGISTERED(name, HAL_SPI_##name)
#define MSP(name) REGISTERED(name##Callback, HAL_SPI_##name)

HAL_StatusTypeDef HAL_SPI_RegisterCallback(Handle* handle, HAL_SPI_CallbackIDTypeDef id,
                                           pSPI_CallbackTypeDef callback) {
  switch (id) {
    REGISTER_AS(HAL_SPI_TX_COMPLETE_CB_ID, TxCpltCallback)
    REGISTER_AS(HAL_SPI_RX_COMPLETE_CB_ID, RxCpltCallback)
    REGISTER_AS(HAL_SPI_TX_RX_COMPLETE_CB_ID, TxRxCpltCallback)
    REGISTER_AS(HAL_SPI_TX_HALF_COMPLETE_CB_ID, TxHalfCpltCallback)
    REGISTER_AS(HAL_SPI_RX_HALF_COMPLETE_CB_ID, RxHalfCpltCallback)
    REGISTER_AS(HAL_SPI_TX_RX_HALF_COMPLETE_CB_ID, TxRxHalfCpltCallback)
    REGISTER_AS(HAL_SPI_MSPINIT_CB_ID, MspInitCallback)
    REGISTER_AS(HAL_SPI_MSPDEINIT_CB_ID, MspDeInitCallback)
    default: break;
  }
  return HAL_OK;
}

HAL_StatusTypeDef HAL_SPI_UnRegisterCallback(Handle* handle, HAL_SPI_CallbackIDTypeDef id) {
  return HAL_SPI_RegisterCallback(handle, id, 0);
}
#else
#define CALLBACK(name) HAL_SPI_##name
#define MSP(name) HAL_SPI_##name
#endif

EMPTY_CALLBACK(HAL_SPI_MspInit, Handle)
EMPTY_CALLBACK(HAL_SPI_MspDeInit, Handle)
EMPTY_CALLBACK(HAL_SPI_TxCpltCallback, Handle)
EMPTY_CALLBACK(HAL_SPI_RxCpltCallback, Handle)
EMPTY_CALLBACK(HAL_SPI_TxRxCpltCallback, Handle)
EMPTY_CALLBACK(HAL_SPI_TxHalfCpltCallback, Handle)
EMPTY_CALLBACK(HAL_SPI_RxHalfCpltCallback, Handle)
EMPTY_CALLBACK(HAL_SPI_TxRxHalfCpltCallback, Handle)

struct spi {
  struct chip_spi model;
  /* These serve the transfers without DMA. */
  struct chip_stream from, to;
  int waits_for_handler;
  uint32_t received;
  int has_received;
};

#define COUNT_SPI(n, ...) +(SPI##n##_BASE != 0)
static struct spi spis[0 SPI_UNITS(COUNT_SPI)];

/* Except in the H7, a write to the data register exchanges a frame at once. */
enum { STATUS = 0x08, DATA = 0x0C, RECEIVED = 1, CAN_SEND = 2, BUSY = 0x80 };

static uint32_t show(void* unit, unsigned offset, uint32_t stored) {
  struct spi* spi = unit;
  if (IS_H7 || spi->model.frame_ns == 0) return stored;
  if (offset == STATUS)
    return CAN_SEND | (spi->has_received ? RECEIVED : 0U) | (spi->model.is_busy ? BUSY : 0U);
  if (offset != DATA) return stored;
  spi->has_received = 0;
  return spi->received;
}

static void take(void* unit, unsigned offset, uint32_t value) {
  struct spi* spi = unit;
  const uint32_t interrupts_and_dma = 0xE3;
  if (IS_H7 ? offset != 0 : spi->model.frame_ns == 0 || (offset == 4 && (value & interrupts_and_dma) != 0)) {
    sils_driver_ignore_write("an SPI", offset);
  } else if (offset == DATA) {
    spi->received = sils_spi_shift(&spi->model, value);
    spi->has_received = 1;
  }
}

static void add_spi(struct spi** next, uintptr_t base, struct sils_serial* wires, unsigned number, int irq) {
  if (base == 0) return;
  struct spi* spi = (*next)++;
  spi->model.wires = wires;
  spi->model.number = number;
  spi->model.irq = irq;
  sils_driver_watch((struct chip_window){base, IS_H7 ? 0x24 : 0x10, spi, show, take});
}

static void start_spis(void) {
  struct spi* next = spis;
#define ADD_SPI(n, irq) add_spi(&next, SPI##n##_BASE, &hal.spi##n, n, irq);
  SPI_UNITS(ADD_SPI)
}
SILS_AT_POWER_UP(start_spis);

static struct spi* spi_of(const Handle* handle) { return sils_driver_unit(handle->Instance, take); }

static int has_clock(const Handle* handle) {
  int is_enabled = 0;
#define ASK_RCC(n, irq) \
  is_enabled |= IS_CLOCKED(SPI##n##_BASE, handle->Instance, __HAL_RCC_SPI##n##_IS_CLK_ENABLED());
  SPI_UNITS(ASK_RCC)
  return sils_driver_has_clock(is_enabled, "an SPI");
}

static unsigned frame_bits(uint32_t size) {
  if (IS_H7) return size + 1;
  if (SPI_DATASIZE_8BIT == 0) return size == 0 ? 8 : 16;
  return (size >> 8U) + 1;
}

HAL_StatusTypeDef HAL_SPI_Init(Handle* handle) {
  if (handle == 0) return HAL_ERROR;
  if (handle->State == HAL_SPI_STATE_RESET) MSP(MspInit)(handle);
  struct spi* spi = spi_of(handle);
  const unsigned bits = frame_bits(handle->Init.DataSize);
  const double rate = sils_rcc_bus_clock((uintptr_t)handle->Instance) /
                      (2U << (handle->Init.BaudRatePrescaler / SPI_BAUDRATEPRESCALER_4 % 8));
  const int is_master = handle->Init.Mode == SPI_MODE_MASTER;
  if (!is_master) sils_warn("an SPI slave is not modelled: no master ever selects it", CALLER);
  if (handle->Init.CRCCalculation != 0) sils_warn("the CRC of an SPI is not modelled", CALLER);
  sils_spi_stop(&spi->model);
  spi->model.frame_ns = has_clock(handle) && is_master ? bits * NS_IN_SECOND / rate : 0;
  spi->model.wires->bit_rate = spi->model.frame_ns != 0 ? (uint32_t)rate : 0;
  spi->model.frame_bits = (uint8_t)bits;
  spi->model.sends_low_bit_first = handle->Init.FirstBit != 0;
  spi->model.data_mask = ~0U >> (32 - bits);
  spi->from.item_bytes = spi->to.item_bytes = (uint8_t)(1U << ((bits > 8) + (bits > 16)));
  handle->ErrorCode = 0;
  handle->State = HAL_SPI_STATE_READY;
  return HAL_OK;
}

HAL_StatusTypeDef HAL_SPI_Abort(Handle* handle) {
  struct spi* spi = spi_of(handle);
#ifdef HAL_DMA_MODULE_ENABLED
  sils_dma_stop(handle->hdmatx);
  sils_dma_stop(handle->hdmarx);
#endif
  sils_spi_stop(&spi->model);
  spi->waits_for_handler = 0;
  handle->TxXferCount = handle->RxXferCount = 0;
  handle->State = HAL_SPI_STATE_READY;
  return HAL_OK;
}

HAL_StatusTypeDef HAL_SPI_DeInit(Handle* handle) {
  if (handle == 0) return HAL_ERROR;
  HAL_SPI_Abort(handle);
  spi_of(handle)->model.frame_ns = 0;
  MSP(MspDeInit)(handle);
  handle->State = HAL_SPI_STATE_RESET;
  return HAL_OK;
}

HAL_SPI_StateTypeDef HAL_SPI_GetState(Handle* handle) { return handle->State; }
uint32_t HAL_SPI_GetError(Handle* handle) { return handle->ErrorCode; }

/* A master that only receives sends what its buffer had before. */
static HAL_StatusTypeDef begin(Handle* handle, HAL_SPI_StateTypeDef state, uint8_t* from, uint8_t* to,
                               uint16_t size) {
  if (handle->State != HAL_SPI_STATE_READY) return HAL_BUSY;
  if (from == 0 || size == 0 || (to == 0 && state != HAL_SPI_STATE_BUSY_TX)) return HAL_ERROR;
  struct spi* spi = spi_of(handle);
  handle->State = state;
  handle->ErrorCode = 0;
  handle->pTxBuffPtr = from;
  handle->pRxBuffPtr = to;
  handle->TxXferSize = handle->TxXferCount = size;
  handle->RxXferSize = handle->RxXferCount = to != 0 ? size : 0;
  sils_stream_start(&spi->from, from, size);
  sils_stream_start(&spi->to, to, handle->RxXferSize);
  spi->model.from = &spi->from;
  spi->model.to = &spi->to;
  return HAL_OK;
}

static HAL_StatusTypeDef transfer(Handle* handle, HAL_SPI_StateTypeDef state, uint8_t* from, uint8_t* to,
                                  uint16_t size, uint32_t timeout) {
  HAL_StatusTypeDef status = begin(handle, state, from, to, size);
  if (status != HAL_OK) return status;
  struct chip_spi* model = &spi_of(handle)->model;
  const uint32_t start = HAL_GetTick();
  sils_spi_start(model);
  do {
    sils_chip_wait(&model->event, &model->is_busy);
  } while (model->is_busy && !sils_driver_has_timed_out(start, timeout));
  if (model->is_busy) status = HAL_TIMEOUT;
  HAL_SPI_Abort(handle);
  return status;
}

static HAL_StatusTypeDef transfer_by_interrupt(Handle* handle, HAL_SPI_StateTypeDef state, uint8_t* from,
                                               uint8_t* to, uint16_t size) {
  const HAL_StatusTypeDef status = begin(handle, state, from, to, size);
  if (status != HAL_OK) return status;
  struct spi* spi = spi_of(handle);
  spi->waits_for_handler = 1;
  sils_irq_set(spi->model.irq, SILS_IRQ_PENDING, 1);
  return HAL_OK;
}

static void tell_of_end(Handle* handle, HAL_SPI_StateTypeDef state) {
  if (state == HAL_SPI_STATE_BUSY_TX) CALLBACK(TxCpltCallback)(handle);
  if (state == HAL_SPI_STATE_BUSY_RX) CALLBACK(RxCpltCallback)(handle);
  if (state == HAL_SPI_STATE_BUSY_TX_RX) CALLBACK(TxRxCpltCallback)(handle);
}

static void finish(Handle* handle) {
  const HAL_SPI_StateTypeDef state = handle->State;
  sils_spi_stop(&spi_of(handle)->model);
  handle->TxXferCount = handle->RxXferCount = 0;
  handle->State = HAL_SPI_STATE_READY;
  tell_of_end(handle, state);
}

/* The first interrupt starts the transfer and the second ends it. The chip has one for each frame. */
void HAL_SPI_IRQHandler(Handle* handle) {
  if (handle->Instance == 0) return;
  struct spi* spi = spi_of(handle);
  if (spi->waits_for_handler) {
    spi->waits_for_handler = 0;
    spi->model.interrupts_at_end = 1;
    sils_spi_start(&spi->model);
  } else if (spi->model.interrupts_at_end && !spi->model.is_busy) {
    finish(handle);
  }
}

#define TRANSFER_CALLS(suffix, function)                                                        \
  HAL_StatusTypeDef HAL_SPI_Transmit##suffix(Handle* handle, uint8_t* data, uint16_t size) {    \
    return function(handle, HAL_SPI_STATE_BUSY_TX, data, 0, size);                              \
  }                                                                                             \
  HAL_StatusTypeDef HAL_SPI_Receive##suffix(Handle* handle, uint8_t* data, uint16_t size) {     \
    return function(handle, HAL_SPI_STATE_BUSY_RX, data, data, size);                           \
  }                                                                                             \
  HAL_StatusTypeDef HAL_SPI_TransmitReceive##suffix(Handle* handle, uint8_t* from, uint8_t* to, \
                                                    uint16_t size) {                            \
    return function(handle, HAL_SPI_STATE_BUSY_TX_RX, from, to, size);                          \
  }

TRANSFER_CALLS(_IT, transfer_by_interrupt)

HAL_StatusTypeDef HAL_SPI_Transmit(Handle* handle, uint8_t* data, uint16_t size, uint32_t timeout) {
  return transfer(handle, HAL_SPI_STATE_BUSY_TX, data, 0, size, timeout);
}

HAL_StatusTypeDef HAL_SPI_Receive(Handle* handle, uint8_t* data, uint16_t size, uint32_t timeout) {
  return transfer(handle, HAL_SPI_STATE_BUSY_RX, data, data, size, timeout);
}

HAL_StatusTypeDef HAL_SPI_TransmitReceive(Handle* handle, uint8_t* from, uint8_t* to, uint16_t size,
                                          uint32_t timeout) {
  return transfer(handle, HAL_SPI_STATE_BUSY_TX_RX, from, to, size, timeout);
}

#ifdef HAL_DMA_MODULE_ENABLED
static void end_dma(DMA_HandleTypeDef* dma) {
  Handle* handle = dma->Parent;
  if (dma->Init.Mode == DMA_CIRCULAR) {
    tell_of_end(handle, handle->State);
  } else if (IS_H7) {
    // In this family, the transfer ends with the SPI's own interrupt.
    spi_of(handle)->model.interrupts_at_end = 1;
    sils_irq_set(spi_of(handle)->model.irq, SILS_IRQ_PENDING, 1);
  } else {
    finish(handle);
  }
}

static void end_half_dma(DMA_HandleTypeDef* dma) {
  Handle* handle = dma->Parent;
  if (handle->State == HAL_SPI_STATE_BUSY_TX) CALLBACK(TxHalfCpltCallback)(handle);
  if (handle->State == HAL_SPI_STATE_BUSY_RX) CALLBACK(RxHalfCpltCallback)(handle);
  if (handle->State == HAL_SPI_STATE_BUSY_TX_RX) CALLBACK(TxRxHalfCpltCallback)(handle);
}

static HAL_StatusTypeDef transfer_by_dma(Handle* handle, HAL_SPI_StateTypeDef state, uint8_t* from,
                                         uint8_t* to, uint16_t size) {
  const HAL_StatusTypeDef status = begin(handle, state, from, to, size);
  if (status != HAL_OK) return status;
  struct chip_spi* model = &spi_of(handle)->model;
  const int sends =
      state != HAL_SPI_STATE_BUSY_RX || (!IS_H7 && handle->Init.Direction == SPI_DIRECTION_2LINES);
  // The callback of the receiving channel may start the next transfer before the sending channel's handler
  // runs.
  if (sends) sils_dma_stop(handle->hdmatx);
  model->to =
      to != 0 ? sils_dma_start(handle->hdmarx, DMA_PERIPH_TO_MEMORY, to, size, end_dma, end_half_dma) : 0;
  model->from = sends ? sils_dma_start(handle->hdmatx, DMA_MEMORY_TO_PERIPH, from, size,
                                       to != 0 ? 0 : end_dma, to != 0 ? 0 : end_half_dma)
                      : 0;
  if ((to != 0 && model->to == 0) || (sends && model->from == 0)) {
    HAL_SPI_Abort(handle);
    handle->ErrorCode = HAL_SPI_ERROR_DMA;
    return HAL_ERROR;
  }
  if (sils_stream_is_on(sends ? model->from : model->to)) sils_spi_start(model);
  return HAL_OK;
}

TRANSFER_CALLS(_DMA, transfer_by_dma)

HAL_StatusTypeDef HAL_SPI_DMAStop(Handle* handle) { return HAL_SPI_Abort(handle); }
#endif

#endif
