/* The model of a CAN controller. bxCAN and FDCAN differ in their filters, sizes and flags. */
#ifndef SILS_STM32_CAN_H
#define SILS_STM32_CAN_H

#include "stm32_chip.h"

#pragma GCC visibility push(hidden)

struct chip_frame {
  uint32_t id;
  uint8_t length, is_extended, is_fd, switches_rate, is_remote;
  /* These belong to a received frame. */
  uint8_t fifo, filter, has_no_filter, has_priority;
  /* These belong to a frame that is sent. */
  uint8_t marker, wants_event;

  uint8_t data[64];
};

struct chip_fifo {
  struct chip_frame* frames;
  unsigned depth, watermark, first, count;
  /* A full FIFO drops the new frame, unless it has one of these. */
  uint8_t replaces_oldest, replaces_newest;
};

/* The flags of FIFO n are these, shifted left by 4 n. FIFO 2 has the events of sent frames. */
enum { NODE_NEW = 1, NODE_WATERMARK = 2, NODE_FULL = 4, NODE_LOST = 8, NODE_EVENT_FIFO = 2 };
enum { NODE_SENT = 0x1000, NODE_ABORTED = 0x2000, NODE_EMPTY = 0x4000, NODE_PRIORITY = 0x8000 };
enum { NODE_UNITS = 3, NODE_WAITING_FRAMES = 64, NODE_MAILBOXES = 32 };

struct chip_can {
  struct chip_event sender, receiver;
  struct sils_can* wires;
  unsigned number;
  /* Returns 1 if the filters accept the frame, and sets its FIFO and filter. */
  int (*accept)(struct chip_can*, struct chip_frame*);
  /* `mailboxes` has a bit for each mailbox that is meant. */
  void (*notify)(struct chip_can*, uint32_t happened, uint32_t mailboxes);
  uint8_t is_started, is_silent, loops_back, knows_fd, sends_in_order;
  double bit_ns, data_bit_ns;
  struct chip_frame* mailbox;
  /* The bus already has these of the pending frames. */
  uint32_t handed_over;
  uint32_t pending, requests, request_number[NODE_MAILBOXES];
  unsigned sending;
  struct chip_fifo fifo[3];
  /* The bus delivers the frames of a tick at once. They wait here, and come in one after the other. */
  struct chip_frame wire[NODE_WAITING_FRAMES];
  unsigned first_on_wire, count_on_wire;
  int is_blocked;
};

void sils_can_add(struct chip_can* can);
/* A rate of 0 is not known. */
void sils_can_set_rates(struct chip_can* can, double bit_rate, double data_bit_rate);
/* Leaves the bus, and drops all frames. */
void sils_can_clear(struct chip_can* can);
void sils_can_run(struct chip_can* can, int is_started);
void sils_can_send(struct chip_can* can, uint32_t mailboxes);
void sils_can_abort(struct chip_can* can, uint32_t mailboxes);
/* Returns 0 if the FIFO is empty. */
int sils_can_pop(struct chip_can* can, unsigned fifo, struct chip_frame* frame);

void sils_can_put_on_bus(unsigned unit, const struct chip_frame* frame);
void sils_can_take_from_bus(unsigned unit, const struct chip_frame* frame);

struct chip_bank {
  uint32_t word[2];
  uint8_t is_active, is_list, is_wide, fifo;
};
int sils_can_match_banks(const struct chip_bank* banks, unsigned count, struct chip_frame* frame);

/* `type` and `action` have the numbers of the FDCAN's filter elements. */
struct chip_filter {
  uint32_t first, second;
  uint8_t type, action;
};
struct chip_filter_list {
  struct chip_filter* filters;
  unsigned count;
  uint32_t id_mask;
  /* This is the FIFO for the frames that match no filter. A larger number rejects them. */
  unsigned other_frames;
};
int sils_can_match_list(const struct chip_filter_list* list, struct chip_frame* frame);

#pragma GCC visibility pop

#endif
