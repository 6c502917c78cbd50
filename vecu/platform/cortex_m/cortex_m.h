/* What the files of the pack "cortex-m" share. The addresses and bits are those of ARMv7-M. */
#ifndef SILS_CORTEX_M_H
#define SILS_CORTEX_M_H

#pragma GCC visibility push(hidden)

#include <sils/firmware.h>

#define REGISTER(address) (*(volatile uint32_t*)(uintptr_t)(address))

enum { NMI_IRQ = -14, SVCALL_IRQ = -5, PENDSV_IRQ = -2, SYSTICK_IRQ = -1 };

void sils_cortex_m_set_basepri(uint32_t priority);
uint32_t sils_cortex_m_basepri(void);
/* Returns the rate at which the timers count. */
uint64_t sils_cortex_m_hertz(void);

#endif
