/* The flags, interrupts and registers of an FDCAN. */
#include "stm32_fdcan.h"

#if defined(HAL_FDCAN_MODULE_ENABLED) && defined(FDCAN_RX_FIFO0)

#define COUNT_FDCAN(n, ...) +(FDCAN##n##_BASE != 0)
static struct fdcan controllers[0 FDCAN_UNITS(COUNT_FDCAN)];

static int accept(struct chip_can* model, struct chip_frame* frame) {
  return sils_can_match_list(&((struct fdcan*)model)->lists[frame->is_extended], frame);
}

static void raise_interrupts(const struct fdcan* can, uint32_t flags) {
  flags &= can->interrupts;
  if ((flags & ~can->on_second_line) != 0) sils_chip_raise(can->irq[0]);
  if ((flags & can->on_second_line) != 0) sils_chip_raise(can->irq[1]);
}

static void notify(struct chip_can* model, uint32_t happened, uint32_t mailboxes) {
  struct fdcan* can = (struct fdcan*)model;
  const uint32_t sent = FLAG_IF(happened & NODE_SENT, mailboxes);
  const uint32_t aborted = FLAG_IF(happened & NODE_ABORTED, mailboxes);
  const uint32_t flags = RECEIVING_FLAGS(happened, 0) | RECEIVING_FLAGS(happened >> 4U, 1) |
                         EVENT_FLAGS(happened >> 8U) |
                         FLAG_IF(sent & can->tells_of_sent, FDCAN_IT_TX_COMPLETE) |
                         FLAG_IF(aborted & can->tells_of_aborted, FDCAN_IT_TX_ABORT_COMPLETE) |
                         FLAG_IF(happened & NODE_EMPTY, FDCAN_IT_TX_FIFO_EMPTY) |
                         FLAG_IF(happened & NODE_PRIORITY, FDCAN_IT_RX_HIGH_PRIORITY_MSG);
  can->sent |= sent;
  can->aborted |= aborted;
  can->flags |= flags;
  raise_interrupts(can, flags);
}

void sils_fdcan_set_interrupts(struct fdcan* can, uint32_t interrupts) {
  const uint32_t added = interrupts & ~can->interrupts;
  can->interrupts = interrupts;
  raise_interrupts(can, can->flags & added);
  sils_chip_deliver();
}

uint32_t sils_fdcan_free_queued(const struct fdcan* can) {
  return can->queued_count == 0
             ? 0
             : (~0U >> (32 - can->queued_count) << can->first_queued) & ~can->model.pending;
}

/* The chip gives 0 for a queue. */
uint32_t sils_fdcan_free_level(const struct fdcan* can) {
  return can->model.sends_in_order ? (uint32_t)__builtin_popcount(sils_fdcan_free_queued(can)) : 0;
}

#define AT(name) offsetof(FDCAN_GlobalTypeDef, name)

static uint32_t show(void* unit, unsigned offset, uint32_t stored) {
  const struct fdcan* can = unit;
  switch (offset) {
    case AT(CCCR): return can->model.is_started ? 0 : 3;
    case AT(IR): return can->flags;
    case AT(IE): return can->interrupts;
    case AT(RXF0S): return can->model.fifo[0].count;
    case AT(RXF1S): return can->model.fifo[1].count;
    case AT(TXFQS): return sils_fdcan_free_level(can) | (sils_fdcan_free_queued(can) == 0 ? 1U << 21U : 0);
    case AT(TXBRP): return can->model.pending;
    case AT(TXBTO): return can->sent;
    default: return stored;
  }
}

static void take(void* unit, unsigned offset, uint32_t value) {
  struct fdcan* can = unit;
  if (offset == AT(IR)) {
    can->flags &= ~value;
  } else if (offset == AT(IE)) {
    sils_fdcan_set_interrupts(can, value);
  } else if (offset != AT(CCCR) || value != show(unit, offset, 0)) {
    sils_driver_ignore_write("an FDCAN", offset);
  }
}

static void add_controller(uintptr_t base, struct sils_can* wires, unsigned number, int first_irq,
                           int second_irq) {
  if (base == 0) return;
  struct fdcan* can = &controllers[(number - 1) % COUNT_OF(controllers)];
  can->irq[0] = first_irq;
  can->irq[1] = second_irq;
  can->model.wires = wires;
  can->model.number = number;
  can->model.accept = accept;
  can->model.notify = notify;
  can->model.mailbox = can->mailboxes;
  can->lists[0] = (struct chip_filter_list){.filters = can->standard, .id_mask = ~0U};
  can->lists[1] = (struct chip_filter_list){.filters = can->extended, .id_mask = ~0U};
  sils_can_add(&can->model);
  sils_driver_watch((struct chip_window){base, sizeof(FDCAN_GlobalTypeDef), can, show, take});
}

static void start_fdcan(void){
#define ADD_FDCAN(n, ...) add_controller(FDCAN##n##_BASE, &hal.can##n, n, __VA_ARGS__);
    FDCAN_UNITS(ADD_FDCAN)} SILS_AT_POWER_UP(start_fdcan);

struct fdcan* sils_fdcan_unit(const FDCAN_GlobalTypeDef* instance) {
  return sils_driver_unit(instance, take);
}

#endif
