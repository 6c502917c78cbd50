/* The UARTs, and the USARTs in their asynchronous mode. */
#include "stm32_uart.h"

#ifdef HAL_UART_MODULE_ENABLED

typedef UART_HandleTypeDef Handle;

#ifdef HAL_UART_RECEPTION_TOIDLE
#define HAS_IDLE_EVENTS 1
#else
#define HAS_IDLE_EVENTS 0
#endif

#if USE_HAL_UART_REGISTER_CALLBACKS
#define CALLBACK(name) REGISTERED(name, HAL_UART_##name)
#define EVENT_CALLBACK REGISTERED(RxEventCallback, HAL_UARTEx_RxEventCallback)
#define MSP(name) REGISTERED(name##Callback, HAL_UART_##name)

HAL_StatusTypeDef HAL_UART_RegisterCallback(Handle* handle, HAL_UART_CallbackIDTypeDef id,
                                            pUART_CallbackTypeDef callback) {
  switch (id) {
    REGISTER_AS(HAL_UART_TX_HALFCOMPLETE_CB_ID, TxHalfCpltCallback)
    REGISTER_AS(HAL_UART_TX_COMPLETE_CB_ID, TxCpltCallback)
    REGISTER_AS(HAL_UART_RX_HALFCOMPLETE_CB_ID, RxHalfCpltCallback)
    REGISTER_AS(HAL_UART_RX_COMPLETE_CB_ID, RxCpltCallback)
    REGISTER_AS(HAL_UART_ERROR_CB_ID, ErrorCallback)
    REGISTER_AS(HAL_UART_ABORT_COMPLETE_CB_ID, AbortCpltCallback)
    REGISTER_AS(HAL_UART_ABORT_TRANSMIT_COMPLETE_CB_ID, AbortTransmitCpltCallback)
    REGISTER_AS(HAL_UART_ABORT_RECEIVE_COMPLETE_CB_ID, AbortReceiveCpltCallback)
    REGISTER_AS(HAL_UART_MSPINIT_CB_ID, MspInitCallback)
    REGISTER_AS(HAL_UART_MSPDEINIT_CB_ID, MspDeInitCallback)
    default: break;
  }
  return HAL_OK;
}

HAL_StatusTypeDef HAL_UART_UnRegisterCallback(Handle* handle, HAL_UART_CallbackIDTypeDef id) {
  return HAL_UART_RegisterCallback(handle, id, 0);
}

#if HAS_IDLE_EVENTS
HAL_StatusTypeDef HAL_UART_RegisterRxEventCallback(Handle* handle, pUART_RxEventCallbackTypeDef callback) {
  handle->RxEventCallback = callback;
  return HAL_OK;
}
#endif
#else
#define CALLBACK(name) HAL_UART_##name
#define EVENT_CALLBACK HAL_UARTEx_RxEventCallback
#define MSP(name) HAL_UART_##name
#endif

EMPTY_CALLBACK(HAL_UART_MspInit, Handle)
EMPTY_CALLBACK(HAL_UART_MspDeInit, Handle)
EMPTY_CALLBACK(HAL_UART_TxCpltCallback, Handle)
EMPTY_CALLBACK(HAL_UART_TxHalfCpltCallback, Handle)
EMPTY_CALLBACK(HAL_UART_RxCpltCallback, Handle)
EMPTY_CALLBACK(HAL_UART_RxHalfCpltCallback, Handle)
EMPTY_CALLBACK(HAL_UART_ErrorCallback, Handle)
EMPTY_CALLBACK(HAL_UART_AbortCpltCallback, Handle)
EMPTY_CALLBACK(HAL_UART_AbortTransmitCpltCallback, Handle)
EMPTY_CALLBACK(HAL_UART_AbortReceiveCpltCallback, Handle)

static struct uart* uart_of(const Handle* handle) { return sils_uart_unit(handle->Instance); }

static unsigned word_bits(const Handle* handle) {
  if (handle->Init.WordLength == UART_WORDLENGTH_8B) return 8;
  return handle->Init.WordLength == UART_WORDLENGTH_9B ? 9 : 7;
}

HAL_StatusTypeDef HAL_UART_Init(Handle* handle) {
  if (handle == 0 || handle->Init.BaudRate == 0) return HAL_ERROR;
  if (handle->gState == HAL_UART_STATE_RESET) MSP(MspInit)(handle);
  struct uart* uart = uart_of(handle);
  const unsigned bits = 1 + word_bits(handle) + (handle->Init.StopBits == UART_STOPBITS_2 ? 2 : 1);
  const int has_clock = sils_uart_has_clock(handle->Instance);
  if (handle->Init.HwFlowCtl != 0) sils_warn("the flow control of a UART is not modelled", CALLER);
  uart->model.data_mask = (1U << (word_bits(handle) - (handle->Init.Parity != UART_PARITY_NONE))) - 1;
  uart->model.wires->bit_rate = has_clock ? handle->Init.BaudRate : 0;
  uart->blocking.item_bytes = uart->model.data_mask > 0xFF ? 2 : 1;
  sils_uart_turn_on(&uart->model, has_clock ? bits * NS_IN_SECOND / handle->Init.BaudRate : 0);
  sils_uart_control(&uart->model, handle->Init.Mode, 0);
  handle->ErrorCode = 0;
  handle->gState = handle->RxState = HAL_UART_STATE_READY;
  return HAL_OK;
}

static HAL_StatusTypeDef init_single_wire(Handle* handle, const void* caller) {
  sils_warn("a UART on a single wire is modelled with two wires: it does not hear its own bytes", caller);
  return HAL_UART_Init(handle);
}

HAL_StatusTypeDef HAL_HalfDuplex_Init(Handle* handle) { return init_single_wire(handle, CALLER); }

HAL_StatusTypeDef HAL_LIN_Init(Handle* handle, uint32_t break_length) {
  (void)break_length;
  return init_single_wire(handle, CALLER);
}

static HAL_StatusTypeDef choose_direction(const Handle* handle, uint32_t direction) {
  sils_uart_control(&uart_of(handle)->model, direction, SERIAL_RE | SERIAL_TE);
  return HAL_OK;
}

HAL_StatusTypeDef HAL_HalfDuplex_EnableTransmitter(Handle* handle) {
  return choose_direction(handle, SERIAL_TE);
}
HAL_StatusTypeDef HAL_HalfDuplex_EnableReceiver(Handle* handle) {
  return choose_direction(handle, SERIAL_RE);
}

HAL_StatusTypeDef HAL_RS485Ex_Init(Handle* handle, uint32_t polarity, uint32_t lead_time, uint32_t lag_time) {
  (void)polarity, (void)lead_time, (void)lag_time;
  return HAL_UART_Init(handle);
}

HAL_StatusTypeDef HAL_UART_DeInit(Handle* handle) {
  if (handle == 0) return HAL_ERROR;
  sils_uart_turn_on(&uart_of(handle)->model, 0);
  MSP(MspDeInit)(handle);
  handle->gState = handle->RxState = HAL_UART_STATE_RESET;
  return HAL_OK;
}

HAL_UART_StateTypeDef HAL_UART_GetState(Handle* handle) {
  return (HAL_UART_StateTypeDef)(handle->gState | handle->RxState);
}
uint32_t HAL_UART_GetError(Handle* handle) { return handle->ErrorCode; }

static HAL_StatusTypeDef begin_sending(Handle* handle, uint8_t* data, uint16_t size) {
  if (handle->gState != HAL_UART_STATE_READY) return HAL_BUSY;
  if (data == 0 || size == 0) return HAL_ERROR;
  handle->gState = HAL_UART_STATE_BUSY_TX;
  handle->ErrorCode = 0;
  handle->pTxBuffPtr = data;
  handle->TxXferSize = handle->TxXferCount = size;
  return HAL_OK;
}

static void end_sending(Handle* handle) {
  struct chip_uart* model = &uart_of(handle)->model;
  model->from = 0;
  handle->gState = HAL_UART_STATE_READY;
  sils_uart_control(model, 0, SERIAL_TXE | SERIAL_TC);
}

HAL_StatusTypeDef HAL_UART_Transmit(Handle* handle, uint8_t* data, uint16_t size, uint32_t timeout) {
  const HAL_StatusTypeDef status = begin_sending(handle, data, size);
  if (status != HAL_OK) return status;
  struct uart* uart = uart_of(handle);
  const uint32_t start = HAL_GetTick();
  sils_stream_start(&uart->blocking, data, size);
  uart->model.from = &uart->blocking;
  sils_uart_serve_streams(&uart->model);
  while ((uart->blocking.is_on || uart->model.is_sending) && !sils_driver_has_timed_out(start, timeout))
    sils_chip_wait(&uart->model.sender, &uart->model.is_sending);
  handle->TxXferCount = (uint16_t)uart->blocking.left;
  const int is_sent = !uart->blocking.is_on && !uart->model.is_sending;
  end_sending(handle);
  return is_sent ? HAL_OK : HAL_TIMEOUT;
}

HAL_StatusTypeDef HAL_UART_Transmit_IT(Handle* handle, uint8_t* data, uint16_t size) {
  const HAL_StatusTypeDef status = begin_sending(handle, data, size);
  if (status == HAL_OK) sils_uart_control(&uart_of(handle)->model, SERIAL_TXE, 0);
  return status;
}

static void send_character(Handle* handle, struct uart* uart) {
  const uint8_t* data = handle->pTxBuffPtr;
  handle->pTxBuffPtr += uart->blocking.item_bytes;
  sils_uart_write(&uart->model, uart->blocking.item_bytes == 2 ? data[0] | (uint32_t)data[1] << 8U : data[0]);
  if (--handle->TxXferCount == 0) sils_uart_control(&uart->model, SERIAL_TC, SERIAL_TXE);
}

static HAL_StatusTypeDef begin_receiving(Handle* handle, uint8_t* data, uint16_t size, int ends_at_idle) {
  if (handle->RxState != HAL_UART_STATE_READY) return HAL_BUSY;
  if (data == 0 || size == 0) return HAL_ERROR;
  handle->RxState = HAL_UART_STATE_BUSY_RX;
  handle->ErrorCode = 0;
  handle->pRxBuffPtr = data;
  handle->RxXferSize = handle->RxXferCount = size;
  struct uart* uart = uart_of(handle);
  uart->ends_at_idle = ends_at_idle;
  if (ends_at_idle) uart->model.status &= ~(uint32_t)SERIAL_IDLE;
  return HAL_OK;
}

static void end_receiving(Handle* handle) {
  struct uart* uart = uart_of(handle);
#ifdef HAL_DMA_MODULE_ENABLED
  if (uart->model.to != 0) sils_dma_stop(handle->hdmarx);
#endif
  uart->model.to = 0;
  handle->RxState = HAL_UART_STATE_READY;
  sils_uart_control(&uart->model, 0, uart->ends_at_idle ? SERIAL_RXNE | SERIAL_IDLE : SERIAL_RXNE);
}

static void store_character(Handle* handle, struct uart* uart) {
  const uint32_t character = sils_uart_read(&uart->model);
  *handle->pRxBuffPtr++ = (uint8_t)character;
  if (uart->blocking.item_bytes == 2) *handle->pRxBuffPtr++ = (uint8_t)(character >> 8U);
  --handle->RxXferCount;
}

static HAL_StatusTypeDef receive(Handle* handle, uint8_t* data, uint16_t size, uint32_t timeout,
                                 int ends_at_idle) {
  HAL_StatusTypeDef status = begin_receiving(handle, data, size, ends_at_idle);
  if (status != HAL_OK) return status;
  struct uart* uart = uart_of(handle);
  const uint32_t start = HAL_GetTick();
  while (handle->RxXferCount > 0 && status == HAL_OK) {
    if ((uart->model.status & SERIAL_RXNE) != 0) {
      uart->model.status &= ~(uint32_t)(SERIAL_ORE | SERIAL_IDLE);
      store_character(handle, uart);
    } else if (ends_at_idle && (uart->model.status & SERIAL_IDLE) != 0 && handle->RxXferCount < size) {
      break;
    } else if (sils_driver_has_timed_out(start, timeout)) {
      status = HAL_TIMEOUT;
    } else {
      sils_chip_wait(&uart->model.receiver, 0);
    }
  }
  end_receiving(handle);
  return status;
}

static HAL_StatusTypeDef receive_by_interrupt(Handle* handle, uint8_t* data, uint16_t size,
                                              int ends_at_idle) {
  const HAL_StatusTypeDef status = begin_receiving(handle, data, size, ends_at_idle);
  if (status == HAL_OK)
    sils_uart_control(&uart_of(handle)->model, ends_at_idle ? SERIAL_RXNE | SERIAL_IDLE : SERIAL_RXNE, 0);
  return status;
}

HAL_StatusTypeDef HAL_UART_Receive(Handle* handle, uint8_t* data, uint16_t size, uint32_t timeout) {
  return receive(handle, data, size, timeout, 0);
}
HAL_StatusTypeDef HAL_UART_Receive_IT(Handle* handle, uint8_t* data, uint16_t size) {
  return receive_by_interrupt(handle, data, size, 0);
}

/* These are the numbers of HAL_UART_RxEventTypeTypeDef. */
enum { EVENT_COMPLETE, EVENT_HALF, EVENT_IDLE };

static void tell_of_reception(Handle* handle, uint32_t event, uint16_t size) {
#if HAS_IDLE_EVENTS
  if (uart_of(handle)->ends_at_idle) {
#ifdef HAL_UART_RXEVENT_IDLE
    handle->RxEventType = event;
#endif
    EVENT_CALLBACK(handle, size);
    return;
  }
#endif
  (void)size;
  if (event == EVENT_HALF) CALLBACK(RxHalfCpltCallback)(handle);
  if (event == EVENT_COMPLETE) CALLBACK(RxCpltCallback)(handle);
}

#ifdef HAL_DMA_MODULE_ENABLED
static void end_dma_sending(DMA_HandleTypeDef* dma) {
  Handle* handle = dma->Parent;
  if (dma->Init.Mode == DMA_CIRCULAR) {
    CALLBACK(TxCpltCallback)(handle);
    return;
  }
  // The transfer ends with the UART's own interrupt.
  handle->TxXferCount = 0;
  sils_uart_control(&uart_of(handle)->model, SERIAL_TC, 0);
}

static void end_half_dma_sending(DMA_HandleTypeDef* dma) {
  Handle* handle = dma->Parent;
  CALLBACK(TxHalfCpltCallback)(handle);
}

HAL_StatusTypeDef HAL_UART_Transmit_DMA(Handle* handle, uint8_t* data, uint16_t size) {
  const HAL_StatusTypeDef status = begin_sending(handle, data, size);
  if (status != HAL_OK) return status;
  struct chip_uart* model = &uart_of(handle)->model;
  model->from =
      sils_dma_start(handle->hdmatx, DMA_MEMORY_TO_PERIPH, data, size, end_dma_sending, end_half_dma_sending);
  if (model->from == 0) {
    end_sending(handle);
    return HAL_ERROR;
  }
  sils_uart_serve_streams(model);
  return HAL_OK;
}

static void end_dma_receiving(DMA_HandleTypeDef* dma) {
  Handle* handle = dma->Parent;
  if (dma->Init.Mode != DMA_CIRCULAR) {
    handle->RxXferCount = 0;
    end_receiving(handle);
  }
  tell_of_reception(handle, EVENT_COMPLETE, handle->RxXferSize);
}

static void end_half_dma_receiving(DMA_HandleTypeDef* dma) {
  Handle* handle = dma->Parent;
  tell_of_reception(handle, EVENT_HALF, handle->RxXferSize / 2);
}

static HAL_StatusTypeDef receive_by_dma(Handle* handle, uint8_t* data, uint16_t size, int ends_at_idle) {
  const HAL_StatusTypeDef status = begin_receiving(handle, data, size, ends_at_idle);
  if (status != HAL_OK) return status;
  struct chip_uart* model = &uart_of(handle)->model;
  model->to = sils_dma_start(handle->hdmarx, DMA_PERIPH_TO_MEMORY, data, size, end_dma_receiving,
                             end_half_dma_receiving);
  if (model->to == 0) {
    end_receiving(handle);
    return HAL_ERROR;
  }
  model->status &= ~(uint32_t)SERIAL_ORE;
  sils_uart_control(model, ends_at_idle ? SERIAL_IDLE : 0, 0);
  sils_uart_serve_streams(model);
  return HAL_OK;
}

HAL_StatusTypeDef HAL_UART_Receive_DMA(Handle* handle, uint8_t* data, uint16_t size) {
  return receive_by_dma(handle, data, size, 0);
}

HAL_StatusTypeDef HAL_UART_DMAStop(Handle* handle) {
  if (handle->gState == HAL_UART_STATE_BUSY_TX && uart_of(handle)->model.from != 0)
    HAL_UART_AbortTransmit(handle);
  if (handle->RxState == HAL_UART_STATE_BUSY_RX && uart_of(handle)->model.to != 0) end_receiving(handle);
  return HAL_OK;
}

#if HAS_IDLE_EVENTS
HAL_StatusTypeDef HAL_UARTEx_ReceiveToIdle_DMA(Handle* handle, uint8_t* data, uint16_t size) {
  return receive_by_dma(handle, data, size, 1);
}
#endif
#endif

#if HAS_IDLE_EVENTS
WEAK void HAL_UARTEx_RxEventCallback(Handle* handle, uint16_t size) { (void)handle, (void)size; }

HAL_StatusTypeDef HAL_UARTEx_ReceiveToIdle_IT(Handle* handle, uint8_t* data, uint16_t size) {
  return receive_by_interrupt(handle, data, size, 1);
}

HAL_StatusTypeDef HAL_UARTEx_ReceiveToIdle(Handle* handle, uint8_t* data, uint16_t size, uint16_t* received,
                                           uint32_t timeout) {
  const HAL_StatusTypeDef status = receive(handle, data, size, timeout, 1);
  if (status == HAL_OK || status == HAL_TIMEOUT) *received = (uint16_t)(size - handle->RxXferCount);
  return status;
}
#endif

#ifdef HAL_UART_RXEVENT_IDLE
HAL_UART_RxEventTypeTypeDef HAL_UARTEx_GetRxEventType(Handle* handle) { return handle->RxEventType; }
#endif

HAL_StatusTypeDef HAL_UART_AbortTransmit(Handle* handle) {
#ifdef HAL_DMA_MODULE_ENABLED
  sils_dma_stop(handle->hdmatx);
#endif
  end_sending(handle);
  handle->TxXferCount = 0;
  return HAL_OK;
}

HAL_StatusTypeDef HAL_UART_AbortReceive(Handle* handle) {
  end_receiving(handle);
  handle->RxXferCount = 0;
  return HAL_OK;
}

HAL_StatusTypeDef HAL_UART_Abort(Handle* handle) {
  HAL_UART_AbortTransmit(handle);
  return HAL_UART_AbortReceive(handle);
}

#define ABORT_WITH_CALLBACK(name)                          \
  HAL_StatusTypeDef HAL_UART_##name##_IT(Handle* handle) { \
    HAL_UART_##name(handle);                               \
    CALLBACK(name##CpltCallback)(handle);                  \
    return HAL_OK;                                         \
  }
ABORT_WITH_CALLBACK(Abort)
ABORT_WITH_CALLBACK(AbortTransmit)
ABORT_WITH_CALLBACK(AbortReceive)

static void serve_receiver(Handle* handle, struct uart* uart) {
  if ((uart->model.status & SERIAL_ORE) != 0) handle->ErrorCode |= HAL_UART_ERROR_ORE;
  uart->model.status &= ~(uint32_t)SERIAL_ORE;
  if ((uart->model.status & SERIAL_RXNE) != 0) store_character(handle, uart);
  if (handle->RxXferCount == 0) {
    end_receiving(handle);
    tell_of_reception(handle, EVENT_COMPLETE, handle->RxXferSize);
  }
  if (handle->ErrorCode == 0) return;
  end_receiving(handle);
  CALLBACK(ErrorCallback)(handle);
}

static void serve_idle_line(Handle* handle, struct uart* uart) {
  uart->model.status &= ~(uint32_t)SERIAL_IDLE;
  const struct chip_stream* stream = uart->model.to;
  if (stream != 0) handle->RxXferCount = (uint16_t)stream->left;
  if (handle->RxXferCount == 0 || handle->RxXferCount == handle->RxXferSize) return;
  if (stream == 0 || !stream->is_circular) end_receiving(handle);
  tell_of_reception(handle, EVENT_IDLE, (uint16_t)(handle->RxXferSize - handle->RxXferCount));
}

static int asks(const struct uart* uart, uint32_t flag) {
  return (uart->model.status & uart->model.control & flag) != 0;
}

void HAL_UART_IRQHandler(Handle* handle) {
  if (handle->Instance == 0) return;
  struct uart* uart = uart_of(handle);
  const int is_receiving = handle->RxState == HAL_UART_STATE_BUSY_RX;
  if (is_receiving && asks(uart, SERIAL_RXNE)) serve_receiver(handle, uart);
  if (is_receiving && uart->ends_at_idle && asks(uart, SERIAL_IDLE)) serve_idle_line(handle, uart);
  if (asks(uart, SERIAL_TXE) && handle->gState == HAL_UART_STATE_BUSY_TX) send_character(handle, uart);
  if (!asks(uart, SERIAL_TC)) return;
  end_sending(handle);
  CALLBACK(TxCpltCallback)(handle);
}

#endif
