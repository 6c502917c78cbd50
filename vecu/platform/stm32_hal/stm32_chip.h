/* The pack "stm32-hal" has two layers. The files of this folder model the peripherals, and are the same for
   all families. They have no hooks, so nothing interrupts them. The files in driver/ are the HAL on top. */
#ifndef SILS_STM32_CHIP_H
#define SILS_STM32_CHIP_H

#include <sils/firmware.h>
#include <sils/stm32.h>
#include <stddef.h>

/* This makes the calls between the files direct. */
#pragma GCC visibility push(hidden)

#define NS_IN_SECOND 1e9
#define CHIP_NO_IRQ SILS_FIRST_IRQ
/* Returns the struct that has this member. */
#define CHIP_OWNER(pointer, type, member) ((type*)((char*)(pointer) - offsetof(type, member)))

/* An event is something that a peripheral does at a certain time. All times are nanoseconds since power-up.
 */
struct chip_event {
  double due;
  void (*fire)(struct chip_event*);
  struct chip_event* next;
  int is_scheduled;
};

/* The peripherals have come as far as this time. In a handler, it is the time of the interrupt. */
extern double sils_chip_now;
extern double sils_chip_tick_start;
extern double sils_chip_tick_length;

/* An event that is scheduled for this time fires at the start of the next tick. */
#define CHIP_NEXT_TICK 1e300
void sils_chip_schedule(struct chip_event* event, double due);
void sils_chip_cancel(struct chip_event* event);

/* Moves the time on by the work that the code has done since the last call. */
void sils_chip_follow_work(void);
/* Moves the time on to the event, and to its repeats while `*is_busy`. Sleeps if that leaves the tick. */
void sils_chip_wait(const struct chip_event* event, const uint8_t* is_busy);

/* A handler may run at once, so an interrupt is only noted at first, and delivered when the model is whole.
 */
void sils_chip_raise(int irq);
void sils_chip_deliver(void);
/* Call this if a flag that asks for this interrupt is still set when it is to be set again. */
void sils_chip_check_handler(int irq);

void sils_chip_copy(void* to, const void* from, size_t size);
int sils_chip_is_filled(const uint8_t* bytes, size_t size, uint8_t value);

/* A window is the registers of one peripheral. `show` returns what a read gives, and `take` follows a write.
 */
struct chip_window {
  uintptr_t base;
  uintptr_t size;
  void* unit;
  uint32_t (*show)(void* unit, unsigned offset, uint32_t stored);
  void (*take)(void* unit, unsigned offset, uint32_t value);
};
void sils_chip_add_window(const struct chip_window* window);
/* Returns null if no window has the address. */
const struct chip_window* sils_chip_window_at(uintptr_t address);
/* Returns the unit of the window that begins at this address, and has that function. Otherwise the case ends.
 */
void* sils_chip_unit_at(uintptr_t base, void (*take)(void*, unsigned, uint32_t));

/* A stream moves items between memory and a peripheral. It is a DMA channel, or the loop of a blocking call.
 */
enum { STREAM_COMPLETE = 1, STREAM_HALF = 2 };
struct chip_stream {
  uint8_t* memory;
  uint32_t length;
  uint32_t left;
  uint8_t item_bytes;
  uint8_t stays_in_place;
  uint8_t is_circular;
  uint8_t is_on;
  uint8_t flags;
  uint8_t interrupts;
  int irq;
};
void sils_stream_start(struct chip_stream* stream, void* memory, uint32_t length);
/* The stream must be on. */
void sils_stream_put(struct chip_stream* stream, uint32_t item);
uint32_t sils_stream_get(struct chip_stream* stream);
static inline int sils_stream_is_on(const struct chip_stream* stream) { return stream != 0 && stream->is_on; }

#pragma GCC visibility pop

#endif
