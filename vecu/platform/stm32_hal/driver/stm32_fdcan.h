/* An FDCAN controller. The H7 divides its message RAM as the firmware says, and the others have fixed sizes.
 */
#ifndef SILS_STM32_FDCAN_H
#define SILS_STM32_FDCAN_H

#include "../stm32_can.h"
#include "stm32_driver.h"

#if defined(HAL_FDCAN_MODULE_ENABLED) && defined(FDCAN_RX_FIFO0)

#if IS_H7
enum { DEPTH = 64, MAILBOXES = 32, STANDARD_FILTERS = 128, EXTENDED_FILTERS = 64 };
#else
enum { DEPTH = 3, MAILBOXES = 3, STANDARD_FILTERS = 28, EXTENDED_FILTERS = 8 };
#endif

struct fdcan {
  struct chip_can model;
  struct chip_frame frames[3][DEPTH], mailboxes[MAILBOXES];
  struct chip_filter standard[STANDARD_FILTERS], extended[EXTENDED_FILTERS];
  struct chip_filter_list lists[2];
  int irq[2];
  /* These have the bits of IR. */
  uint32_t flags, interrupts, on_second_line;
  /* These have one bit for each mailbox. */
  uint32_t sent, aborted, tells_of_sent, tells_of_aborted;
  /* These mailboxes are the FIFO or queue for sending. */
  unsigned first_queued, queued_count, next_queued;
};

#define FLAG_IF(bits, flag) ((uint32_t)((bits) != 0) * (uint32_t)(flag))

#define FIFO_FLAGS(happened, prefix, new, lost)               \
  (FLAG_IF((happened) & NODE_NEW, prefix##_##new) |           \
   FLAG_IF((happened) & NODE_WATERMARK, prefix##_WATERMARK) | \
   FLAG_IF((happened) & NODE_FULL, prefix##_FULL) | FLAG_IF((happened) & NODE_LOST, prefix##_##lost))
#define RECEIVING_FLAGS(happened, n) FIFO_FLAGS(happened, FDCAN_IT_RX_FIFO##n, NEW_MESSAGE, MESSAGE_LOST)
#define EVENT_FLAGS(happened) FIFO_FLAGS(happened, FDCAN_IT_TX_EVT_FIFO, NEW_DATA, ELT_LOST)

struct fdcan* sils_fdcan_unit(const FDCAN_GlobalTypeDef* instance);
void sils_fdcan_set_interrupts(struct fdcan* can, uint32_t interrupts);
/* Returns a bit for each free mailbox of the FIFO or queue. */
uint32_t sils_fdcan_free_queued(const struct fdcan* can);
uint32_t sils_fdcan_free_level(const struct fdcan* can);

#endif

#endif
