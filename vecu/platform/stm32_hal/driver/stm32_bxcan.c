/* The bxCAN controllers, with the calls that the HAL has had since 2018. */
#include "../stm32_can.h"
#include "stm32_driver.h"

#if defined(HAL_CAN_MODULE_ENABLED) && defined(CAN_TX_MAILBOX0)

typedef CAN_HandleTypeDef Handle;

#if USE_HAL_CAN_REGISTER_CALLBACKS
#define CALLBACK(name) REGISTERED(name, HAL_CAN_##name)
#define MSP(name) REGISTERED(name##Callback, HAL_CAN_##name)

HAL_StatusTypeDef HAL_CAN_RegisterCallback(Handle* handle, HAL_CAN_CallbackIDTypeDef id,
                                           void (*callback)(Handle*)) {
#define REGISTER_MAILBOX(n)                                                           \
  REGISTER_AS(HAL_CAN_TX_MAILBOX##n##_COMPLETE_CB_ID, TxMailbox##n##CompleteCallback) \
  REGISTER_AS(HAL_CAN_TX_MAILBOX##n##_ABORT_CB_ID, TxMailbox##n##AbortCallback)
#define REGISTER_FIFO(n)                                                             \
  REGISTER_AS(HAL_CAN_RX_FIFO##n##_MSG_PENDING_CB_ID, RxFifo##n##MsgPendingCallback) \
  REGISTER_AS(HAL_CAN_RX_FIFO##n##_FULL_CB_ID, RxFifo##n##FullCallback)
  switch (id) {
    REGISTER_MAILBOX(0)
    REGISTER_MAILBOX(1)
    REGISTER_MAILBOX(2)
    REGISTER_FIFO(0)
    REGISTER_FIFO(1)
    REGISTER_AS(HAL_CAN_ERROR_CB_ID, ErrorCallback)
    REGISTER_AS(HAL_CAN_MSPINIT_CB_ID, MspInitCallback)
    REGISTER_AS(HAL_CAN_MSPDEINIT_CB_ID, MspDeInitCallback)
    default: break;
  }
  return HAL_OK;
}

HAL_StatusTypeDef HAL_CAN_UnRegisterCallback(Handle* handle, HAL_CAN_CallbackIDTypeDef id) {
  return HAL_CAN_RegisterCallback(handle, id, 0);
}
#else
#define CALLBACK(name) HAL_CAN_##name
#define MSP(name) HAL_CAN_##name
#endif

#define MAILBOX_CALLBACKS(n)                                     \
  EMPTY_CALLBACK(HAL_CAN_TxMailbox##n##CompleteCallback, Handle) \
  EMPTY_CALLBACK(HAL_CAN_TxMailbox##n##AbortCallback, Handle)
#define FIFO_CALLBACKS(n)                                       \
  EMPTY_CALLBACK(HAL_CAN_RxFifo##n##MsgPendingCallback, Handle) \
  EMPTY_CALLBACK(HAL_CAN_RxFifo##n##FullCallback, Handle)
MAILBOX_CALLBACKS(0)
MAILBOX_CALLBACKS(1)
MAILBOX_CALLBACKS(2)
FIFO_CALLBACKS(0)
FIFO_CALLBACKS(1)
EMPTY_CALLBACK(HAL_CAN_ErrorCallback, Handle)
EMPTY_CALLBACK(HAL_CAN_MspInit, Handle)
EMPTY_CALLBACK(HAL_CAN_MspDeInit, Handle)

/* CAN1 and CAN2 share one set of filter banks. */
enum { DEPTH = 3, ALL_MAILBOXES = 7, OWN_BANKS = 14, SHARED_BANKS = 28 };
/* These are the bits of IER. Those of FIFO 1 are three bits higher. */
enum { ON_SENT = 1, ON_PENDING = 2, ON_FULL = 4, ON_OVERRUN = 8 };

struct bxcan {
  struct chip_can model;
  struct chip_frame frames[3][DEPTH];
  int irq;
  uint32_t interrupts, flags, sent, aborted;
  unsigned reads;
};

/* A chip with one controller may call it CAN. */
#define BASE_OF(n) ((n) == 1 && CAN1_BASE == 0 ? CAN_BASE : CAN##n##_BASE)
#define COUNT_BXCAN(n, irq) +(BASE_OF(n) != 0)
static struct bxcan controllers[0 BXCAN_UNITS(COUNT_BXCAN)];
static struct chip_bank banks[SHARED_BANKS + OWN_BANKS];
static unsigned first_bank_of_can2 = OWN_BANKS;

static int accept(struct chip_can* model, struct chip_frame* frame) {
  if (model->number == 1) return sils_can_match_banks(banks, first_bank_of_can2, frame);
  if (model->number == 2)
    return sils_can_match_banks(banks + first_bank_of_can2, SHARED_BANKS - first_bank_of_can2, frame);
  return sils_can_match_banks(banks + SHARED_BANKS, OWN_BANKS, frame);
}

/* Returns the bits of IER whose flags are set. */
static uint32_t causes(const struct bxcan* can) {
  return can->flags | ((can->sent | can->aborted) != 0 ? ON_SENT : 0U) |
         (can->model.fifo[0].count != 0 ? ON_PENDING : 0U) |
         (can->model.fifo[1].count != 0 ? ON_PENDING << 3U : 0U);
}

static void raise_interrupts(const struct bxcan* can, uint32_t causes) {
  causes &= can->interrupts;
  if ((causes & ON_SENT) != 0) sils_chip_raise(can->irq);
  if ((causes & 0x0EU) != 0) sils_chip_raise(can->irq + (IS_F0 ? 0 : 1));
  if ((causes & 0x70U) != 0) sils_chip_raise(can->irq + (IS_F0 ? 0 : 2));
}

static void notify(struct chip_can* model, uint32_t happened, uint32_t mailboxes) {
  struct bxcan* can = (struct bxcan*)model;
  if ((happened & NODE_SENT) != 0) can->sent |= mailboxes;
  if ((happened & NODE_ABORTED) != 0) can->aborted |= mailboxes;
  can->flags |= (happened & (NODE_FULL | NODE_LOST)) | (happened >> 4U & (NODE_FULL | NODE_LOST)) << 3U;
  raise_interrupts(can, causes(can));
}

static void set_interrupts(struct bxcan* can, uint32_t interrupts) {
  const uint32_t added = interrupts & ~can->interrupts;
  can->interrupts = interrupts;
  raise_interrupts(can, causes(can) & added);
  sils_chip_deliver();
}

enum { MSR = 0x04, TSR = 0x08, RF0R = 0x0C, RF1R = 0x10, IER = 0x14, ESR = 0x18 };

static uint32_t show(void* unit, unsigned offset, uint32_t stored) {
  const struct bxcan* can = unit;
  switch (offset) {
    case MSR: return !can->model.is_started;
    case TSR: return (~can->model.pending & ALL_MAILBOXES) << 26U;
    case RF0R: return can->model.fifo[0].count | (can->flags & (ON_FULL | ON_OVERRUN)) << 1U;
    case RF1R: return can->model.fifo[1].count | (can->flags >> 3U & (ON_FULL | ON_OVERRUN)) << 1U;
    case IER: return can->interrupts;
    case ESR: return 0;
    default: return stored;
  }
}

static void take(void* unit, unsigned offset, uint32_t value) {
  struct bxcan* can = unit;
  const uint32_t release = 0x20;
  if (offset == IER) {
    set_interrupts(can, value);
  } else if ((offset == RF0R || offset == RF1R) && (value & release) == 0) {
    can->flags &= ~((value >> 1U & (ON_FULL | ON_OVERRUN)) << (offset == RF0R ? 0U : 3U));
  } else if (offset != ESR && offset != MSR) {
    sils_driver_ignore_write("a bxCAN", offset);
  }
}

static void add_controller(uintptr_t base, struct sils_can* wires, unsigned number, int irq) {
  if (base == 0) return;
  struct bxcan* can = &controllers[(number - 1) % COUNT_OF(controllers)];
  can->irq = irq;
  can->model.wires = wires;
  can->model.number = number;
  can->model.accept = accept;
  can->model.notify = notify;
  can->model.mailbox = can->frames[2];
  can->model.fifo[0] = (struct chip_fifo){.frames = can->frames[0], .depth = DEPTH};
  can->model.fifo[1] = (struct chip_fifo){.frames = can->frames[1], .depth = DEPTH};
  sils_can_add(&can->model);
  sils_driver_watch((struct chip_window){base, sizeof(CAN_TypeDef), can, show, take});
}

static void start_bxcan(void){
#define ADD_BXCAN(n, irq) add_controller(BASE_OF(n), &hal.can##n, n, irq);
    BXCAN_UNITS(ADD_BXCAN)} SILS_AT_POWER_UP(start_bxcan);

static struct bxcan* can_of(const Handle* handle) { return sils_driver_unit(handle->Instance, take); }
static int is_initialised(const Handle* handle) {
  return handle->State == HAL_CAN_STATE_READY || handle->State == HAL_CAN_STATE_LISTENING;
}

static HAL_StatusTypeDef refuse(Handle* handle, uint32_t error) {
  handle->ErrorCode |= error;
  return HAL_ERROR;
}

static int has_clock(unsigned number) {
#if IS_F0 || IS_F3
  if (number == 1) return sils_driver_has_clock((RCC->APB1ENR & RCC_APB1ENR_CANEN) != 0, "CAN");
#endif
  if (number == 3) return sils_driver_has_clock(__HAL_RCC_CAN3_IS_CLK_ENABLED(), "CAN3");
  // CAN2 needs the clock of CAN1 too.
  return sils_driver_has_clock(__HAL_RCC_CAN1_IS_CLK_ENABLED(), "CAN1") &&
         (number == 1 || sils_driver_has_clock(__HAL_RCC_CAN2_IS_CLK_ENABLED(), "CAN2"));
}

HAL_StatusTypeDef HAL_CAN_Init(Handle* handle) {
  if (handle == 0) return HAL_ERROR;
  if (handle->State == HAL_CAN_STATE_RESET) MSP(MspInit)(handle);
  struct chip_can* model = &can_of(handle)->model;
  if (!has_clock(model->number)) {
    handle->State = HAL_CAN_STATE_ERROR;
    return refuse(handle, HAL_CAN_ERROR_TIMEOUT);
  }
  const CAN_InitTypeDef* init = &handle->Init;
  const uint32_t quanta = 3 + (init->TimeSeg1 >> 16U) + (init->TimeSeg2 >> 20U);
  sils_can_run(model, 0);
  sils_can_set_rates(model, sils_rcc_clocks().apb1 / (quanta * (((init->Prescaler - 1) & 0x3FFU) + 1)), 0);
  model->is_silent = (init->Mode & CAN_MODE_SILENT) != 0;
  model->loops_back = (init->Mode & CAN_MODE_LOOPBACK) != 0;
  model->sends_in_order = init->TransmitFifoPriority != DISABLE;
  model->fifo[0].replaces_newest = model->fifo[1].replaces_newest = init->ReceiveFifoLocked == DISABLE;
  handle->ErrorCode = 0;
  handle->State = HAL_CAN_STATE_READY;
  return HAL_OK;
}

HAL_StatusTypeDef HAL_CAN_DeInit(Handle* handle) {
  if (handle == 0) return HAL_ERROR;
  struct bxcan* can = can_of(handle);
  can->interrupts = 0;
  sils_can_clear(&can->model);
  can->flags = can->sent = can->aborted = 0;
  MSP(MspDeInit)(handle);
  handle->ErrorCode = 0;
  handle->State = HAL_CAN_STATE_RESET;
  return HAL_OK;
}

HAL_StatusTypeDef HAL_CAN_ConfigFilter(Handle* handle, CAN_FilterTypeDef* filter) {
  if (!is_initialised(handle)) return refuse(handle, HAL_CAN_ERROR_NOT_INITIALIZED);
  const int is_shared = CAN2_BASE != 0 && can_of(handle)->model.number != 3;
  if (is_shared) {
    first_bank_of_can2 =
        filter->SlaveStartFilterBank < SHARED_BANKS ? filter->SlaveStartFilterBank : SHARED_BANKS;
  }
  if (filter->FilterBank >= (is_shared ? SHARED_BANKS : OWN_BANKS)) {
    sils_warn("the CAN controller does not have this filter bank", CALLER);
    return HAL_OK;
  }
  const int is_wide = filter->FilterScale == CAN_FILTERSCALE_32BIT;
  const uint32_t id_high = filter->FilterIdHigh & 0xFFFFU;
  const uint32_t mask_low = filter->FilterMaskIdLow & 0xFFFFU;
  banks[filter->FilterBank + (can_of(handle)->model.number == 3 ? SHARED_BANKS : 0)] =
      (struct chip_bank){.word = {(is_wide ? id_high : mask_low) << 16U | (filter->FilterIdLow & 0xFFFFU),
                                  filter->FilterMaskIdHigh << 16U | (is_wide ? mask_low : id_high)},
                         .is_active = filter->FilterActivation == 1,
                         .is_list = filter->FilterMode != CAN_FILTERMODE_IDMASK,
                         .is_wide = (uint8_t)is_wide,
                         .fifo = filter->FilterFIFOAssignment != 0};
  return HAL_OK;
}

HAL_StatusTypeDef HAL_CAN_Start(Handle* handle) {
  if (handle->State != HAL_CAN_STATE_READY) return refuse(handle, HAL_CAN_ERROR_NOT_READY);
  handle->ErrorCode = 0;
  handle->State = HAL_CAN_STATE_LISTENING;
  sils_can_run(&can_of(handle)->model, 1);
  return HAL_OK;
}

HAL_StatusTypeDef HAL_CAN_Stop(Handle* handle) {
  if (handle->State != HAL_CAN_STATE_LISTENING) return refuse(handle, HAL_CAN_ERROR_NOT_STARTED);
  handle->State = HAL_CAN_STATE_READY;
  sils_can_run(&can_of(handle)->model, 0);
  return HAL_OK;
}

HAL_StatusTypeDef HAL_CAN_AddTxMessage(Handle* handle, CAN_TxHeaderTypeDef* header, uint8_t* data,
                                       uint32_t* mailbox) {
  if (!is_initialised(handle)) return refuse(handle, HAL_CAN_ERROR_NOT_INITIALIZED);
  struct bxcan* can = can_of(handle);
  if (can->model.pending == ALL_MAILBOXES) return refuse(handle, HAL_CAN_ERROR_PARAM);
  const unsigned index = (unsigned)__builtin_ctz(~can->model.pending);
  struct chip_frame* frame = &can->model.mailbox[index];
  frame->is_extended = header->IDE != CAN_ID_STD;
  frame->id = frame->is_extended ? header->ExtId & 0x1FFFFFFFU : header->StdId & 0x7FFU;
  frame->is_remote = header->RTR != CAN_RTR_DATA;
  frame->length = (uint8_t)((header->DLC & 15U) < 8 ? header->DLC & 15U : 8);
  if (!frame->is_remote) sils_chip_copy(frame->data, data, frame->length);
  can->sent &= ~(1U << index);
  can->aborted &= ~(1U << index);
  // On the chip, a write through a null pointer goes to the flash and is lost.
  if (mailbox != 0) *mailbox = 1U << index;
  sils_can_send(&can->model, 1U << index);
  return HAL_OK;
}

HAL_StatusTypeDef HAL_CAN_AbortTxRequest(Handle* handle, uint32_t mailboxes) {
  if (!is_initialised(handle)) return refuse(handle, HAL_CAN_ERROR_NOT_INITIALIZED);
  sils_can_abort(&can_of(handle)->model, mailboxes);
  return HAL_OK;
}

uint32_t HAL_CAN_GetTxMailboxesFreeLevel(Handle* handle) {
  return is_initialised(handle) ? DEPTH - (uint32_t)__builtin_popcount(can_of(handle)->model.pending) : 0;
}

uint32_t HAL_CAN_IsTxMessagePending(Handle* handle, uint32_t mailboxes) {
  return is_initialised(handle) && (can_of(handle)->model.pending & mailboxes) != 0;
}

uint32_t HAL_CAN_GetRxFifoFillLevel(Handle* handle, uint32_t fifo) {
  return is_initialised(handle) ? can_of(handle)->model.fifo[fifo != 0].count : 0;
}

HAL_StatusTypeDef HAL_CAN_GetRxMessage(Handle* handle, uint32_t fifo, CAN_RxHeaderTypeDef* header,
                                       uint8_t* data) {
  if (!is_initialised(handle)) return refuse(handle, HAL_CAN_ERROR_NOT_INITIALIZED);
  struct bxcan* can = can_of(handle);
  struct chip_frame frame;
  memset(frame.data, 0, 8);
  if (!sils_can_pop(&can->model, fifo != 0, &frame)) return refuse(handle, HAL_CAN_ERROR_PARAM);
  ++can->reads;
  header->IDE = frame.is_extended ? CAN_ID_EXT : CAN_ID_STD;
  *(frame.is_extended ? &header->ExtId : &header->StdId) = frame.id;
  header->RTR = CAN_RTR_DATA;
  header->DLC = frame.length;
  header->Timestamp = 0;
  header->FilterMatchIndex = frame.filter;
  // The HAL always writes eight bytes.
  memcpy(data, frame.data, 8);
  return HAL_OK;
}

HAL_StatusTypeDef HAL_CAN_ActivateNotification(Handle* handle, uint32_t interrupts) {
  if (!is_initialised(handle)) return refuse(handle, HAL_CAN_ERROR_NOT_INITIALIZED);
  set_interrupts(can_of(handle), can_of(handle)->interrupts | interrupts);
  return HAL_OK;
}

HAL_StatusTypeDef HAL_CAN_DeactivateNotification(Handle* handle, uint32_t interrupts) {
  if (!is_initialised(handle)) return refuse(handle, HAL_CAN_ERROR_NOT_INITIALIZED);
  can_of(handle)->interrupts &= ~interrupts;
  return HAL_OK;
}

HAL_CAN_StateTypeDef HAL_CAN_GetState(Handle* handle) { return handle->State; }
uint32_t HAL_CAN_GetError(Handle* handle) { return handle->ErrorCode; }

HAL_StatusTypeDef HAL_CAN_ResetError(Handle* handle) {
  if (!is_initialised(handle)) return refuse(handle, HAL_CAN_ERROR_NOT_INITIALIZED);
  handle->ErrorCode = 0;
  return HAL_OK;
}

static int take_bit(uint32_t* bits, uint32_t bit) {
  const int is_set = (*bits & bit) != 0;
  *bits &= ~bit;
  return is_set;
}

static void serve_mailboxes(Handle* handle, struct bxcan* can) {
#define SERVE_MAILBOX(n)                                                                 \
  if (take_bit(&can->sent, 1U << (n))) CALLBACK(TxMailbox##n##CompleteCallback)(handle); \
  if (take_bit(&can->aborted, 1U << (n))) CALLBACK(TxMailbox##n##AbortCallback)(handle);
  SERVE_MAILBOX(0)
  SERVE_MAILBOX(1)
  SERVE_MAILBOX(2)
}

/* Returns 1 after an overrun. */
static int serve_fifo(Handle* handle, struct bxcan* can, unsigned fifo, void (*full)(Handle*),
                      void (*pending)(Handle*)) {
  const unsigned shift = 3 * fifo;
  const int has_overrun = take_bit(&can->flags, can->interrupts & (uint32_t)ON_OVERRUN << shift);
  if (take_bit(&can->flags, can->interrupts & (uint32_t)ON_FULL << shift)) full(handle);
  const uint32_t cause = (uint32_t)ON_PENDING << shift;
  if ((causes(can) & can->interrupts & cause) == 0) return has_overrun;
  const unsigned reads = can->reads;
  pending(handle);
  if (can->reads != reads) {
    raise_interrupts(can, causes(can) & cause);
  } else if ((can->interrupts & cause) != 0) {
    sils_warn("a CAN callback has left its frame in the FIFO; on the chip it would run again and again", 0);
  }
  return has_overrun;
}

void HAL_CAN_IRQHandler(Handle* handle) {
  if (handle->Instance == 0) return;
  struct bxcan* can = can_of(handle);
  if ((can->interrupts & ON_SENT) != 0) serve_mailboxes(handle, can);
  uint32_t errors = 0;
  if (serve_fifo(handle, can, 0, CALLBACK(RxFifo0FullCallback), CALLBACK(RxFifo0MsgPendingCallback)))
    errors |= HAL_CAN_ERROR_RX_FOV0;
  if (serve_fifo(handle, can, 1, CALLBACK(RxFifo1FullCallback), CALLBACK(RxFifo1MsgPendingCallback)))
    errors |= HAL_CAN_ERROR_RX_FOV1;
  handle->ErrorCode |= errors;
  if (errors != 0) CALLBACK(ErrorCallback)(handle);
  sils_chip_deliver();
}

#endif
