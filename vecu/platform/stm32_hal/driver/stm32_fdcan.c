/* The calls of the HAL for an FDCAN. */
#include "stm32_fdcan.h"

#if defined(HAL_FDCAN_MODULE_ENABLED) && defined(FDCAN_RX_FIFO0)

typedef FDCAN_HandleTypeDef Handle;

/* These callbacks are told which flags or mailboxes are meant. */
#define CALLBACKS_WITH_BITS(X) X(RxFifo0) X(RxFifo1) X(TxEventFifo) X(TxBufferComplete) X(TxBufferAbort)

#if USE_HAL_FDCAN_REGISTER_CALLBACKS
#define CALLBACK(name) REGISTERED(name, HAL_FDCAN_##name)
#define MSP(name) REGISTERED(name##Callback, HAL_FDCAN_##name)

HAL_StatusTypeDef HAL_FDCAN_RegisterCallback(Handle* handle, HAL_FDCAN_CallbackIDTypeDef id,
                                             pFDCAN_CallbackTypeDef callback) {
  switch (id) {
    REGISTER_AS(HAL_FDCAN_TX_FIFO_EMPTY_CB_ID, TxFifoEmptyCallback)
    REGISTER_AS(HAL_FDCAN_HIGH_PRIO_MESSAGE_CB_ID, HighPriorityMessageCallback)
    REGISTER_AS(HAL_FDCAN_MSPINIT_CB_ID, MspInitCallback)
    REGISTER_AS(HAL_FDCAN_MSPDEINIT_CB_ID, MspDeInitCallback)
    default: break;
  }
  return HAL_OK;
}

HAL_StatusTypeDef HAL_FDCAN_UnRegisterCallback(Handle* handle, HAL_FDCAN_CallbackIDTypeDef id) {
  return HAL_FDCAN_RegisterCallback(handle, id, 0);
}

#define REGISTERING_CALLS(name)                                                               \
  HAL_StatusTypeDef HAL_FDCAN_Register##name##Callback(Handle* handle,                        \
                                                       void (*callback)(Handle*, uint32_t)) { \
    handle->name##Callback = callback;                                                        \
    return HAL_OK;                                                                            \
  }                                                                                           \
  HAL_StatusTypeDef HAL_FDCAN_UnRegister##name##Callback(Handle* handle) {                    \
    return HAL_FDCAN_Register##name##Callback(handle, 0);                                     \
  }
CALLBACKS_WITH_BITS(REGISTERING_CALLS)
REGISTERING_CALLS(ErrorStatus)
#else
#define CALLBACK(name) HAL_FDCAN_##name
#define MSP(name) HAL_FDCAN_##name
#endif

#define EMPTY_CALLBACK_WITH_BITS(name) \
  WEAK void HAL_FDCAN_##name##Callback(Handle* handle, uint32_t bits) { (void)handle, (void)bits; }
CALLBACKS_WITH_BITS(EMPTY_CALLBACK_WITH_BITS)
EMPTY_CALLBACK(HAL_FDCAN_TxFifoEmptyCallback, Handle)
EMPTY_CALLBACK(HAL_FDCAN_HighPriorityMessageCallback, Handle)
EMPTY_CALLBACK(HAL_FDCAN_MspInit, Handle)
EMPTY_CALLBACK(HAL_FDCAN_MspDeInit, Handle)

static const uint8_t length_of_code[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 12, 16, 20, 24, 32, 48, 64};

static struct fdcan* can_of(const Handle* handle) { return sils_fdcan_unit(handle->Instance); }
static int is_initialised(const Handle* handle) {
  return handle->State == HAL_FDCAN_STATE_READY || handle->State == HAL_FDCAN_STATE_BUSY;
}
static unsigned at_most(uint32_t count, unsigned limit) { return count < limit ? count : limit; }

static HAL_StatusTypeDef refuse(Handle* handle, uint32_t error) {
  handle->ErrorCode |= error;
  return HAL_ERROR;
}

#define REQUIRE_INITIALISED() \
  if (!is_initialised(handle)) return refuse(handle, HAL_FDCAN_ERROR_NOT_INITIALIZED)
#define REQUIRE_READY() \
  if (handle->State != HAL_FDCAN_STATE_READY) return refuse(handle, HAL_FDCAN_ERROR_NOT_READY)
#define REQUIRE_STARTED() \
  if (handle->State != HAL_FDCAN_STATE_BUSY) return refuse(handle, HAL_FDCAN_ERROR_NOT_STARTED)

static void divide_message_ram(struct fdcan* can, const FDCAN_InitTypeDef* init) {
#if IS_H7
  const uint32_t depths[] = {init->RxFifo0ElmtsNbr, init->RxFifo1ElmtsNbr, init->TxEventsNbr};
  can->first_queued = at_most(init->TxBuffersNbr, MAILBOXES);
  can->queued_count = at_most(init->TxFifoQueueElmtsNbr, MAILBOXES - can->first_queued);
#else
  const uint32_t depths[] = {DEPTH, DEPTH, DEPTH};
  can->queued_count = MAILBOXES;
#endif
  can->next_queued = 0;
  for (unsigned fifo = 0; fifo < COUNT_OF(depths); ++fifo) {
    can->model.fifo[fifo] =
        (struct chip_fifo){.frames = can->frames[fifo], .depth = at_most(depths[fifo], DEPTH)};
  }
  can->lists[0].count = at_most(init->StdFiltersNbr, STANDARD_FILTERS);
  can->lists[1].count = at_most(init->ExtFiltersNbr, EXTENDED_FILTERS);
  memset(can->standard, 0, sizeof can->standard);
  memset(can->extended, 0, sizeof can->extended);
}

static double bit_rate(const FDCAN_InitTypeDef* init, uint32_t prescaler, uint32_t quanta) {
#if IS_H7
  const uint32_t divider = init != 0 ? prescaler : 0;
#else
  const uint32_t divider = prescaler * (init->ClockDivider != 0 ? 2 * init->ClockDivider : 1);
#endif
  return divider != 0 ? sils_rcc_fdcan_clock() / divider / (1.0 + quanta) : 0;
}

HAL_StatusTypeDef HAL_FDCAN_Init(Handle* handle) {
  if (handle == 0) return HAL_ERROR;
  if (handle->State == HAL_FDCAN_STATE_RESET) MSP(MspInit)(handle);
  if (!sils_driver_has_clock(__HAL_RCC_FDCAN_IS_CLK_ENABLED(), "FDCAN")) {
    handle->State = HAL_FDCAN_STATE_ERROR;
    return refuse(handle, HAL_FDCAN_ERROR_TIMEOUT);
  }
  struct fdcan* can = can_of(handle);
  const FDCAN_InitTypeDef* init = &handle->Init;
  sils_can_clear(&can->model);
  divide_message_ram(can, init);
  sils_can_set_rates(&can->model,
                     bit_rate(init, init->NominalPrescaler, init->NominalTimeSeg1 + init->NominalTimeSeg2),
                     init->FrameFormat == FDCAN_FRAME_FD_BRS
                         ? bit_rate(init, init->DataPrescaler, init->DataTimeSeg1 + init->DataTimeSeg2)
                         : 0);
  can->model.knows_fd = init->FrameFormat != FDCAN_FRAME_CLASSIC;
  can->model.loops_back =
      init->Mode == FDCAN_MODE_INTERNAL_LOOPBACK || init->Mode == FDCAN_MODE_EXTERNAL_LOOPBACK;
  can->model.is_silent = init->Mode != FDCAN_MODE_NORMAL && init->Mode != FDCAN_MODE_EXTERNAL_LOOPBACK;
  can->model.sends_in_order = init->TxFifoQueueMode == FDCAN_TX_FIFO_OPERATION;
  handle->LatestTxFifoQRequest = handle->ErrorCode = 0;
  handle->State = HAL_FDCAN_STATE_READY;
  return HAL_OK;
}

HAL_StatusTypeDef HAL_FDCAN_DeInit(Handle* handle) {
  if (handle == 0) return HAL_ERROR;
  struct fdcan* can = can_of(handle);
  can->interrupts = 0;
  sils_can_clear(&can->model);
  can->flags = 0;
  MSP(MspDeInit)(handle);
  handle->ErrorCode = 0;
  handle->State = HAL_FDCAN_STATE_RESET;
  return HAL_OK;
}

HAL_StatusTypeDef HAL_FDCAN_ConfigFilter(Handle* handle, FDCAN_FilterTypeDef* filter) {
  REQUIRE_INITIALISED();
  const int is_extended = filter->IdType != FDCAN_STANDARD_ID;
  const struct chip_filter_list* list = &can_of(handle)->lists[is_extended];
  const uint32_t bits = is_extended ? 0x1FFFFFFFU : 0x7FFU;
  if (filter->FilterConfig > FDCAN_FILTER_TO_RXFIFO1_HP)
    sils_warn("the receive buffers of an FDCAN are not modelled, only its FIFOs", CALLER);
  if (filter->FilterIndex >= list->count) {
    sils_warn("this FDCAN filter has no effect, because Init asks for fewer filters", CALLER);
    return HAL_OK;
  }
  list->filters[filter->FilterIndex] =
      (struct chip_filter){filter->FilterID1 & bits, filter->FilterID2 & bits, (uint8_t)filter->FilterType,
                           (uint8_t)filter->FilterConfig};
  return HAL_OK;
}

HAL_StatusTypeDef HAL_FDCAN_ConfigGlobalFilter(Handle* handle, uint32_t standard, uint32_t extended,
                                               uint32_t standard_remote, uint32_t extended_remote) {
  (void)standard_remote, (void)extended_remote;
  REQUIRE_READY();
  can_of(handle)->lists[0].other_frames = standard;
  can_of(handle)->lists[1].other_frames = extended;
  return HAL_OK;
}

HAL_StatusTypeDef HAL_FDCAN_ConfigExtendedIdMask(Handle* handle, uint32_t mask) {
  REQUIRE_READY();
  can_of(handle)->lists[1].id_mask = mask;
  return HAL_OK;
}

HAL_StatusTypeDef HAL_FDCAN_ConfigRxFifoOverwrite(Handle* handle, uint32_t fifo, uint32_t mode) {
  REQUIRE_READY();
  can_of(handle)->model.fifo[fifo != FDCAN_RX_FIFO0].replaces_oldest = mode != 0;
  return HAL_OK;
}

HAL_StatusTypeDef HAL_FDCAN_Start(Handle* handle) {
  REQUIRE_READY();
  handle->ErrorCode = 0;
  handle->State = HAL_FDCAN_STATE_BUSY;
  sils_can_run(&can_of(handle)->model, 1);
  return HAL_OK;
}

HAL_StatusTypeDef HAL_FDCAN_Stop(Handle* handle) {
  REQUIRE_STARTED();
  handle->State = HAL_FDCAN_STATE_READY;
  handle->LatestTxFifoQRequest = can_of(handle)->next_queued = 0;
  sils_can_clear(&can_of(handle)->model);
  return HAL_OK;
}

static void fill_mailbox(struct fdcan* can, unsigned index, const FDCAN_TxHeaderTypeDef* header,
                         const uint8_t* data) {
  struct chip_frame* frame = &can->mailboxes[index];
  frame->is_extended = header->IdType != FDCAN_STANDARD_ID;
  frame->id = header->Identifier & (frame->is_extended ? 0x1FFFFFFFU : 0x7FFU);
  frame->is_remote = header->TxFrameType != FDCAN_DATA_FRAME;
  frame->is_fd = header->FDFormat != FDCAN_CLASSIC_CAN && can->model.knows_fd;
  frame->switches_rate = frame->is_fd && header->BitRateSwitch != FDCAN_BRS_OFF;
  frame->wants_event = header->TxEventFifoControl != FDCAN_NO_TX_EVENTS;
  frame->marker = (uint8_t)header->MessageMarker;
  // Versions of the HAL have the length code at different bits.
  frame->length =
      (uint8_t)at_most(length_of_code[header->DataLength / FDCAN_DLC_BYTES_1 % 16], frame->is_fd ? 64 : 8);
  if (!frame->is_remote) sils_chip_copy(frame->data, data, frame->length);
}

static HAL_StatusTypeDef request(struct fdcan* can, uint32_t mailboxes) {
  can->sent &= ~mailboxes;
  can->aborted &= ~mailboxes;
  sils_can_send(&can->model, mailboxes);
  return HAL_OK;
}

HAL_StatusTypeDef HAL_FDCAN_AddMessageToTxFifoQ(Handle* handle, FDCAN_TxHeaderTypeDef* header,
                                                uint8_t* data) {
  REQUIRE_STARTED();
  struct fdcan* can = can_of(handle);
  if (can->queued_count == 0) return refuse(handle, HAL_FDCAN_ERROR_PARAM);
  const uint32_t free_mailboxes = sils_fdcan_free_queued(can);
  if (free_mailboxes == 0) return refuse(handle, HAL_FDCAN_ERROR_FIFO_FULL);
  const uint32_t later = free_mailboxes & ~0U << (can->first_queued + can->next_queued);
  const unsigned index = (unsigned)__builtin_ctz(later != 0 ? later : free_mailboxes);
  can->next_queued = (index - can->first_queued + 1) % can->queued_count;
  fill_mailbox(can, index, header, data);
  handle->LatestTxFifoQRequest = 1U << index;
  return request(can, 1U << index);
}

#if IS_H7
HAL_StatusTypeDef HAL_FDCAN_AddMessageToTxBuffer(Handle* handle, FDCAN_TxHeaderTypeDef* header, uint8_t* data,
                                                 uint32_t mailbox) {
  REQUIRE_INITIALISED();
  struct fdcan* can = can_of(handle);
  if (mailbox == 0 || (unsigned)__builtin_ctz(mailbox) >= can->first_queued)
    return refuse(handle, HAL_FDCAN_ERROR_PARAM);
  if ((can->model.pending & mailbox) != 0) return refuse(handle, HAL_FDCAN_ERROR_PENDING);
  fill_mailbox(can, (unsigned)__builtin_ctz(mailbox), header, data);
  return HAL_OK;
}

HAL_StatusTypeDef HAL_FDCAN_EnableTxBufferRequest(Handle* handle, uint32_t mailboxes) {
  REQUIRE_STARTED();
  return request(can_of(handle), mailboxes);
}

HAL_StatusTypeDef HAL_FDCAN_ConfigFifoWatermark(Handle* handle, uint32_t fifo, uint32_t level) {
  REQUIRE_READY();
  can_of(handle)
      ->model.fifo[fifo == FDCAN_CFG_TX_EVENT_FIFO ? NODE_EVENT_FIFO : fifo != FDCAN_CFG_RX_FIFO0]
      .watermark = level;
  return HAL_OK;
}
#endif

HAL_StatusTypeDef HAL_FDCAN_AbortTxRequest(Handle* handle, uint32_t mailboxes) {
  REQUIRE_STARTED();
  sils_can_abort(&can_of(handle)->model, mailboxes);
  return HAL_OK;
}

static uint32_t code_of_length(unsigned length) {
  uint32_t code = at_most(length, 8);
  while (length_of_code[code] < length) ++code;
  return code * FDCAN_DLC_BYTES_1;
}

/* A received frame and the event of a sent frame have these members in common. */
#define DESCRIBE(frame)                                                                            \
  .Identifier = (frame).id, .IdType = (frame).is_extended ? FDCAN_EXTENDED_ID : FDCAN_STANDARD_ID, \
  .DataLength = code_of_length((frame).length),                                                    \
  .BitRateSwitch = FLAG_IF((frame).switches_rate, FDCAN_BRS_ON),                                   \
  .FDFormat = FLAG_IF((frame).is_fd, FDCAN_FD_CAN)

HAL_StatusTypeDef HAL_FDCAN_GetRxMessage(Handle* handle, uint32_t fifo, FDCAN_RxHeaderTypeDef* header,
                                         uint8_t* data) {
  REQUIRE_STARTED();
  if (fifo != FDCAN_RX_FIFO0 && fifo != FDCAN_RX_FIFO1) return refuse(handle, HAL_FDCAN_ERROR_PARAM);
  struct chip_frame frame;
  if (!sils_can_pop(&can_of(handle)->model, fifo != FDCAN_RX_FIFO0, &frame))
    return refuse(handle, HAL_FDCAN_ERROR_FIFO_EMPTY);
  *header = (FDCAN_RxHeaderTypeDef){DESCRIBE(frame), .FilterIndex = frame.filter,
                                    .IsFilterMatchingFrame = frame.has_no_filter};
  memcpy(data, frame.data, frame.length);
  return HAL_OK;
}

HAL_StatusTypeDef HAL_FDCAN_GetTxEvent(Handle* handle, FDCAN_TxEventFifoTypeDef* event) {
  REQUIRE_STARTED();
  struct chip_frame frame;
  if (!sils_can_pop(&can_of(handle)->model, NODE_EVENT_FIFO, &frame))
    return refuse(handle, HAL_FDCAN_ERROR_FIFO_EMPTY);
  *event =
      (FDCAN_TxEventFifoTypeDef){DESCRIBE(frame), .MessageMarker = frame.marker, .EventType = FDCAN_TX_EVENT};
  return HAL_OK;
}

/* The bus has no errors. */
HAL_StatusTypeDef HAL_FDCAN_GetProtocolStatus(Handle* handle, FDCAN_ProtocolStatusTypeDef* status) {
  *status = (FDCAN_ProtocolStatusTypeDef){
      .Activity = FLAG_IF(handle->State == HAL_FDCAN_STATE_BUSY, FDCAN_COM_STATE_IDLE)};
  return HAL_OK;
}

HAL_StatusTypeDef HAL_FDCAN_GetErrorCounters(Handle* handle, FDCAN_ErrorCountersTypeDef* counters) {
  (void)handle;
  memset(counters, 0, sizeof *counters);
  return HAL_OK;
}

uint32_t HAL_FDCAN_GetLatestTxFifoQRequestBuffer(Handle* handle) { return handle->LatestTxFifoQRequest; }
uint32_t HAL_FDCAN_IsTxBufferMessagePending(Handle* handle, uint32_t mailboxes) {
  return (can_of(handle)->model.pending & mailboxes) != 0;
}
uint32_t HAL_FDCAN_GetRxFifoFillLevel(Handle* handle, uint32_t fifo) {
  return can_of(handle)->model.fifo[fifo != FDCAN_RX_FIFO0].count;
}
uint32_t HAL_FDCAN_GetTxFifoFreeLevel(Handle* handle) { return sils_fdcan_free_level(can_of(handle)); }
uint32_t HAL_FDCAN_GetError(Handle* handle) { return handle->ErrorCode; }
HAL_FDCAN_StateTypeDef HAL_FDCAN_GetState(Handle* handle) { return handle->State; }

HAL_StatusTypeDef HAL_FDCAN_ConfigInterruptLines(Handle* handle, uint32_t interrupts, uint32_t line) {
  REQUIRE_INITIALISED();
#ifdef FDCAN_IT_GROUP_RX_FIFO0
#define FLAGS_OF_GROUP(name) FLAG_IF(interrupts& FDCAN_IT_GROUP_##name, FDCAN_IT_LIST_##name)
  interrupts = FLAGS_OF_GROUP(RX_FIFO0) | FLAGS_OF_GROUP(RX_FIFO1) | FLAGS_OF_GROUP(SMSG) |
               FLAGS_OF_GROUP(TX_FIFO_ERROR);
#endif
  struct fdcan* can = can_of(handle);
  can->on_second_line =
      (can->on_second_line & ~interrupts) | FLAG_IF(line != FDCAN_INTERRUPT_LINE0, interrupts);
  return HAL_OK;
}

HAL_StatusTypeDef HAL_FDCAN_ActivateNotification(Handle* handle, uint32_t interrupts, uint32_t mailboxes) {
  REQUIRE_INITIALISED();
  struct fdcan* can = can_of(handle);
  can->tells_of_sent |= FLAG_IF(interrupts & FDCAN_IT_TX_COMPLETE, mailboxes);
  can->tells_of_aborted |= FLAG_IF(interrupts & FDCAN_IT_TX_ABORT_COMPLETE, mailboxes);
  sils_fdcan_set_interrupts(can, can->interrupts | interrupts);
  return HAL_OK;
}

HAL_StatusTypeDef HAL_FDCAN_DeactivateNotification(Handle* handle, uint32_t interrupts) {
  REQUIRE_INITIALISED();
  struct fdcan* can = can_of(handle);
  if ((interrupts & FDCAN_IT_TX_COMPLETE) != 0) can->tells_of_sent = 0;
  if ((interrupts & FDCAN_IT_TX_ABORT_COMPLETE) != 0) can->tells_of_aborted = 0;
  can->interrupts &= ~interrupts;
  return HAL_OK;
}

void HAL_FDCAN_IRQHandler(Handle* handle) {
  if (handle->Instance == 0) return;
  struct fdcan* can = can_of(handle);
  const uint32_t flags = can->flags & can->interrupts;
  can->flags &= ~flags;
  if ((flags & FDCAN_IT_RX_HIGH_PRIORITY_MSG) != 0) CALLBACK(HighPriorityMessageCallback)(handle);
  if ((flags & FDCAN_IT_TX_ABORT_COMPLETE) != 0)
    CALLBACK(TxBufferAbortCallback)(handle, can->aborted & can->tells_of_aborted);
  if ((flags & EVENT_FLAGS(~0U)) != 0) CALLBACK(TxEventFifoCallback)(handle, flags & EVENT_FLAGS(~0U));
  if ((flags & RECEIVING_FLAGS(~0U, 0)) != 0)
    CALLBACK(RxFifo0Callback)(handle, flags & RECEIVING_FLAGS(~0U, 0));
  if ((flags & RECEIVING_FLAGS(~0U, 1)) != 0)
    CALLBACK(RxFifo1Callback)(handle, flags & RECEIVING_FLAGS(~0U, 1));
  if ((flags & FDCAN_IT_TX_FIFO_EMPTY) != 0) CALLBACK(TxFifoEmptyCallback)(handle);
  if ((flags & FDCAN_IT_TX_COMPLETE) != 0)
    CALLBACK(TxBufferCompleteCallback)(handle, can->sent & can->tells_of_sent);
}

#endif
