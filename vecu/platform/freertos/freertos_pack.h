/* What the files of the pack "freertos" share. Only those in driver/ see the firmware's kernel headers. The
   others run without hooks, which makes them fast. */
#ifndef SILS_FREERTOS_PACK_H
#define SILS_FREERTOS_PACK_H

#include <sils/firmware.h>

enum { PENDSV_IRQ = -2, SYSTICK_IRQ = -1 };

/* This is configMAX_SYSCALL_INTERRUPT_PRIORITY, or 0 if a critical section masks all interrupts. */
extern const uint32_t sils_freertos_syscall_priority;

int sils_freertos_has_cortex_m(void);
/* Ends the critical section that lasts from the first call of the kernel to its first task. */
void sils_freertos_unmask_for_task(void);
/* Asks the kernel without a critical section, for a hardware function. */
enum sils_thread_state sils_freertos_inspect(void* control_block);
/* Returns an `enum sils_thread_state`. The firmware's flags may give that type another size. */
int sils_freertos_state_of(void* control_block);

/* The task's state can only have changed if one of its two lists has changed. */
void sils_freertos_follow(int thread, void* control_block, void* const* state_list, void* const* event_list);
void sils_freertos_forget(int thread);
void sils_freertos_show_as_idle(int thread);
void sils_freertos_switch_to(int thread);

void sils_freertos_start_tick(uint32_t hertz);
/* From now on, a tick count that stands still gives a warning. */
void sils_freertos_watch_tick(uint32_t hertz);
void sils_freertos_note_tick_count(uint32_t tick_count);

#endif
