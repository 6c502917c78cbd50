/* The numbers that the OS shares with the generator of its tables. */
#ifndef SILS_OSEK_NUMBERS_H
#define SILS_OSEK_NUMBERS_H

/* Tasks and ISRs share one scale of levels, on which a higher number is more urgent. Tasks have the levels 1
   to SILS_OS_SCHEDULER_LEVEL. An ISR has SILS_OS_HIGHEST_LEVEL minus its priority in <sils/firmware.h>. */
enum { SILS_OS_SCHEDULER_LEVEL = 255, SILS_OS_LOWEST_ISR_LEVEL = 256, SILS_OS_HIGHEST_LEVEL = 511 };

/* No chip has interrupts with these numbers. The last two are the OS's own. Its clock is above all ISRs of
   category 2, so they see the counters of their tick. It switches tasks when all other handlers have ended.
 */
enum { SILS_OS_FIRST_IRQ = 243, SILS_OS_CLOCK_IRQ = 493, SILS_OS_SWITCH_IRQ = 494 };

#endif
