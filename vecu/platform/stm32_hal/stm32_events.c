/* The time of the peripherals. At the start of a tick they catch up with it, one event after the other. After
   an event that raises an interrupt they stop, so that the handler runs before the next event does. A handler
   of the lowest priority then lets them go on. */
#include "stm32_chip.h"

/* This is the number of the reset, which no firmware uses as an interrupt. */
enum { GO_ON_IRQ = -15, MOST_RAISED = 16 };

double sils_chip_now;
double sils_chip_tick_start;
/* The second tick shows the true length. */
double sils_chip_tick_length = 1e6;

static struct chip_event* first_event;
/* The events up to this time are due. */
static double horizon;
static int has_ticked;
static int is_following_work;
static uint64_t followed_ns;
static int is_firing;
static int raised[MOST_RAISED];
static int raised_count;

void sils_chip_cancel(struct chip_event* event) {
  if (!event->is_scheduled) return;
  struct chip_event** link = &first_event;
  while (*link != event) link = &(*link)->next;
  *link = event->next;
  event->next = 0;
  event->is_scheduled = 0;
}

void sils_chip_schedule(struct chip_event* event, double due) {
  sils_chip_cancel(event);
  struct chip_event** link = &first_event;
  while (*link != 0 && (*link)->due <= due) link = &(*link)->next;
  event->due = due;
  event->next = *link;
  event->is_scheduled = 1;
  *link = event;
}

void sils_chip_raise(int irq) {
  for (int index = 0; index < raised_count; ++index) {
    if (raised[index] == irq) return;
  }
  if (irq != CHIP_NO_IRQ && raised_count < MOST_RAISED) raised[raised_count++] = irq;
}

void sils_chip_deliver(void) {
  while (!is_firing && raised_count > 0) sils_irq_set(raised[--raised_count], SILS_IRQ_PENDING, 1);
}

void sils_chip_check_handler(int irq) {
  if (!sils_irq_get(irq, SILS_IRQ_ENABLED) || sils_irq_get(irq, SILS_IRQ_PENDING) ||
      sils_irq_get(irq, SILS_IRQ_ACTIVE))
    return;
  sils_warn("an interrupt handler has left its flag set; on the chip it would run again and again", 0);
}

static int can_reach_handler(void) {
  for (int index = 0; index < raised_count; ++index) {
    if (sils_irq_get(raised[index], SILS_IRQ_ENABLED)) return 1;
  }
  return 0;
}

/* Returns the event, or null if none is due until then. */
static inline const struct chip_event* fire_next(double until) {
  struct chip_event* event = first_event;
  if (event == 0 || event->due > until) {
    if (until > sils_chip_now) sils_chip_now = until;
    return 0;
  }
  first_event = event->next;
  event->next = 0;
  event->is_scheduled = 0;
  if (event->due > sils_chip_now) sils_chip_now = event->due;
  is_firing = 1;
  event->fire(event);
  is_firing = 0;
  return event;
}

static void go_on(void) {
  while (fire_next(horizon) != 0) {
    is_following_work = 0;
    sils_chip_deliver();
  }
  is_following_work = 0;
}

static void advance(double until) {
  if (until > horizon) horizon = until;
  for (const struct chip_event* event = fire_next(until); event != 0; event = fire_next(until)) {
    const int has_more = sils_chip_now < until || (event->is_scheduled && event->due <= until);
    const int stops = has_more && can_reach_handler();
    sils_chip_deliver();
    if (!stops) continue;
    sils_irq_set(GO_ON_IRQ, SILS_IRQ_PENDING, 1);
    return;
  }
}

void sils_chip_follow_work(void) {
  if (is_firing) return;
  const uint64_t time = sils_time_ns();
  const double until = sils_chip_now + (is_following_work ? (double)(int64_t)(time - followed_ns) : 0);
  const double last = sils_chip_tick_start + sils_chip_tick_length - 1;
  is_following_work = 1;
  followed_ns = time;
  if (until > sils_chip_now) advance(until < last ? until : last);
}

void sils_chip_wait(const struct chip_event* event, const uint8_t* is_busy) {
  while (event->is_scheduled && event->due < sils_chip_tick_start + sils_chip_tick_length) {
    advance(event->due);
    if (is_busy == 0 || !*is_busy) return;
  }
  sils_sleep_ns(1);
}

static void wake_events_of_tick(void) {
  struct chip_event** link = &first_event;
  while (*link != 0 && (*link)->due < CHIP_NEXT_TICK) link = &(*link)->next;
  struct chip_event* event = *link;
  *link = 0;
  while (event != 0) {
    struct chip_event* next = event->next;
    event->is_scheduled = 0;
    sils_chip_schedule(event, sils_chip_tick_start);
    event = next;
  }
}

static void start_tick(void) {
  // If the interrupts were off for a whole tick, the peripherals have not waited for their handlers.
  if (sils_chip_now < horizon || (first_event != 0 && first_event->due <= horizon)) go_on();
  is_following_work = 0;
  if (has_ticked) {
    const double time = (double)(int64_t)sils_time_ns();
    sils_chip_tick_length = time - sils_chip_tick_start;
    sils_chip_tick_start = time;
  }
  has_ticked = 1;
  wake_events_of_tick();
  advance(sils_chip_tick_start);
}

static void start_events(void) {
  sils_irq_set_default_handler(GO_ON_IRQ, go_on);
  sils_at_each_tick(start_tick);
}
SILS_AT_POWER_UP(start_events);
