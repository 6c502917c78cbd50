#include "stm32_can.h"

/* Without a known rate, a frame takes as long as on the fastest classic bus. */
#define DEFAULT_BIT_NS 1000.0

static struct chip_can* controllers[NODE_UNITS + 1];

/* Stuff bits are not counted. */
static double duration_ns(const struct chip_can* can, const struct chip_frame* frame) {
  const double head_bits = frame->is_extended ? 50 : 30;
  const double data_bits = (8.0 * frame->length) + (frame->is_fd ? 27 : 17);
  return (head_bits * can->bit_ns) + (data_bits * (frame->switches_rate ? can->data_bit_ns : can->bit_ns));
}

static void copy_frame(struct chip_frame* to, const struct chip_frame* from) {
  sils_chip_copy(to, from, offsetof(struct chip_frame, data) + from->length);
}

/* Returns the flags that this sets. */
static uint32_t push(struct chip_can* can, unsigned number, const struct chip_frame* frame) {
  struct chip_fifo* fifo = &can->fifo[number];
  uint32_t happened = NODE_NEW;
  if (fifo->count == fifo->depth) {
    if (number != NODE_EVENT_FIFO) ++can->wires->lost;
    if (fifo->depth == 0 || !(fifo->replaces_oldest || fifo->replaces_newest))
      return (uint32_t)NODE_LOST << (4 * number);
    if (fifo->replaces_oldest) fifo->first = (fifo->first + 1) % fifo->depth;
    if (fifo->replaces_newest) happened |= NODE_LOST;
    --fifo->count;
  }
  copy_frame(&fifo->frames[(fifo->first + fifo->count++) % fifo->depth], frame);
  if (fifo->count == fifo->watermark) happened |= NODE_WATERMARK;
  if (fifo->count == fifo->depth) happened |= NODE_FULL;
  return happened << (4 * number);
}

static uint32_t store(struct chip_can* can, const struct chip_frame* frame) {
  return push(can, frame->fifo, frame) | (frame->has_priority ? NODE_PRIORITY : 0U);
}

/* The time model cannot tell whether polling code is fast enough, so a frame waits for room until the tick
 * ends. */
static int must_wait(const struct chip_can* can) {
  const struct chip_fifo* fifo = &can->fifo[can->wire[can->first_on_wire].fifo];
  return fifo->count == fifo->depth;
}

static void take_from_wire(struct chip_can* can) {
  const uint32_t happened = store(can, &can->wire[can->first_on_wire]);
  can->first_on_wire = (can->first_on_wire + 1) % NODE_WAITING_FRAMES;
  --can->count_on_wire;
  can->notify(can, happened, 0);
}

static void receive(struct chip_event* event) {
  struct chip_can* can = CHIP_OWNER(event, struct chip_can, receiver);
  can->is_blocked = can->count_on_wire > 0 && must_wait(can);
  if (can->count_on_wire > 0 && !can->is_blocked) take_from_wire(can);
  if (can->count_on_wire > 0 && !can->is_blocked) sils_chip_schedule(event, sils_chip_now);
}

int sils_can_pop(struct chip_can* can, unsigned fifo, struct chip_frame* frame) {
  struct chip_fifo* queue = &can->fifo[fifo];
  if (queue->count == 0) return 0;
  copy_frame(frame, &queue->frames[queue->first]);
  queue->first = (queue->first + 1) % queue->depth;
  --queue->count;
  while (can->is_blocked && can->count_on_wire > 0 && !must_wait(can)) take_from_wire(can);
  sils_chip_deliver();
  return 1;
}

void sils_can_take_from_bus(unsigned unit, const struct chip_frame* frame) {
  struct chip_can* can = unit <= NODE_UNITS ? controllers[unit] : 0;
  if (can == 0) {
    sils_fail("the chip does not have the CAN peripheral that the target names, or its HAL module is off");
    return;
  }
  if (!can->is_started || can->loops_back) return;
  if (frame->is_fd && !can->knows_fd) {
    sils_warn("a CAN FD frame has reached a controller for classic CAN, which would disturb the bus", 0);
    return;
  }
  if (can->count_on_wire == NODE_WAITING_FRAMES) {
    sils_fail("a CAN controller gets more than 64 frames in one tick; choose a shorter step");
    return;
  }
  struct chip_frame* waiting = &can->wire[(can->first_on_wire + can->count_on_wire) % NODE_WAITING_FRAMES];
  copy_frame(waiting, frame);
  waiting->switches_rate = frame->is_fd && can->data_bit_ns != can->bit_ns;
  if (!can->accept(can, waiting)) return;
  ++can->count_on_wire;
  if (!can->receiver.is_scheduled) sils_chip_schedule(&can->receiver, CHIP_NEXT_TICK);
}

static uint32_t rank_of(const struct chip_can* can, unsigned mailbox) {
  const struct chip_frame* frame = &can->mailbox[mailbox];
  if (can->sends_in_order) return can->request_number[mailbox];
  return frame->is_extended ? (frame->id << 1U) + 1 : frame->id << 19U;
}

static unsigned first_of(const struct chip_can* can, uint32_t mailboxes) {
  unsigned first = (unsigned)__builtin_ctz(mailboxes);
  for (; mailboxes != 0; mailboxes &= mailboxes - 1) {
    const unsigned mailbox = (unsigned)__builtin_ctz(mailboxes);
    if (rank_of(can, mailbox) < rank_of(can, first)) first = mailbox;
  }
  return first;
}

static void start_frame(struct chip_can* can) {
  if (can->pending == 0 || can->sender.is_scheduled || !can->is_started ||
      (can->is_silent && !can->loops_back))
    return;
  can->sending = first_of(can, can->handed_over != 0 ? can->handed_over : can->pending);
  sils_chip_schedule(&can->sender, sils_chip_now + duration_ns(can, &can->mailbox[can->sending]));
}

static void hand_over(struct chip_can* can, unsigned mailbox) {
  if ((can->handed_over >> mailbox & 1U) != 0) return;
  can->handed_over |= 1U << mailbox;
  if (can->mailbox[mailbox].is_remote) {
    sils_warn("remote frames are not modelled, and do not reach the bus", 0);
  } else if (!can->is_silent) {
    sils_can_put_on_bus(can->number, &can->mailbox[mailbox]);
  }
}

/* The bus adds the time of a frame itself, so it gets those that begin before the next tick now. */
static void hand_over_early(struct chip_can* can) {
  hand_over(can, can->sending);
  double start = can->sender.due;
  for (uint32_t rest = can->pending & ~(1U << can->sending);
       rest != 0 && start < sils_chip_tick_start + sils_chip_tick_length;) {
    const unsigned mailbox = first_of(can, rest);
    hand_over(can, mailbox);
    start += duration_ns(can, &can->mailbox[mailbox]);
    rest &= ~(1U << mailbox);
  }
}

static void end_tick(void) {
  for (unsigned unit = 1; unit <= NODE_UNITS; ++unit) {
    struct chip_can* can = controllers[unit];
    if (can == 0) continue;
    if (can->sender.is_scheduled) hand_over_early(can);
    if (can->count_on_wire == 0) continue;
    while (can->count_on_wire > 0) take_from_wire(can);
    can->is_blocked = 0;
    sils_chip_deliver();
  }
}

static void end_frame(struct chip_event* event) {
  struct chip_can* can = CHIP_OWNER(event, struct chip_can, sender);
  struct chip_frame* frame = &can->mailbox[can->sending];
  const uint32_t mailbox = 1U << can->sending;
  hand_over(can, can->sending);
  can->handed_over &= ~mailbox;
  can->pending &= ~mailbox;
  uint32_t happened = NODE_SENT | (can->pending == 0 ? NODE_EMPTY : 0U);
  if (frame->wants_event) happened |= push(can, NODE_EVENT_FIFO, frame);
  if (can->loops_back && !frame->is_remote && can->accept(can, frame)) happened |= store(can, frame);
  start_frame(can);
  can->notify(can, happened, mailbox);
}

void sils_can_send(struct chip_can* can, uint32_t mailboxes) {
  for (uint32_t rest = mailboxes; rest != 0; rest &= rest - 1)
    can->request_number[__builtin_ctz(rest)] = can->requests++;
  can->pending |= mailboxes;
  start_frame(can);
}

void sils_can_abort(struct chip_can* can, uint32_t mailboxes) {
  // A frame that has begun is sent.
  mailboxes &= can->pending & ~can->handed_over & ~(can->sender.is_scheduled ? 1U << can->sending : 0);
  can->pending &= ~mailboxes;
  if (mailboxes != 0) can->notify(can, NODE_ABORTED, mailboxes);
  sils_chip_deliver();
}

void sils_can_run(struct chip_can* can, int is_started) {
  can->is_started = 0;
  // The controller leaves the bus only between two frames.
  if (can->sender.is_scheduled) {
    sils_chip_cancel(&can->sender);
    end_frame(&can->sender);
  }
  can->count_on_wire = 0;
  can->is_started = (uint8_t)is_started;
  start_frame(can);
  sils_chip_deliver();
}

void sils_can_clear(struct chip_can* can) {
  sils_can_run(can, 0);
  can->pending = can->handed_over = 0;
  for (unsigned number = 0; number <= NODE_EVENT_FIFO; ++number)
    can->fifo[number].count = can->fifo[number].first = 0;
}

void sils_can_set_rates(struct chip_can* can, double bit_rate, double data_bit_rate) {
  can->wires->bit_rate = (uint32_t)(bit_rate + 0.5);
  can->bit_ns = bit_rate > 0 ? NS_IN_SECOND / bit_rate : DEFAULT_BIT_NS;
  can->data_bit_ns = data_bit_rate > 0 ? NS_IN_SECOND / data_bit_rate : can->bit_ns;
}

void sils_can_add(struct chip_can* can) {
  controllers[can->number] = can;
  if (can->number == 1) sils_after_each_tick(end_tick);
  can->sender.fire = end_frame;
  can->receiver.fire = receive;
}
