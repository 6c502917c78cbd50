/* CMSIS 6 builds its intrinsics on these functions of the compilers for ARM. */
#ifndef SILS_ARM_ACLE_H
#define SILS_ARM_ACLE_H

#include <stdint.h>

#define SILS_ACLE_UNARY(instruction, value)                                      \
  __extension__({                                                                \
    uint32_t sils_result;                                                        \
    __asm__(instruction " %0, %1" : "=r"(sils_result) : "r"((uint32_t)(value))); \
    sils_result;                                                                 \
  })
#define SILS_ACLE_PLAIN(instruction) __extension__({ __asm__ volatile(instruction); })

#define __nop() SILS_ACLE_PLAIN("nop")
#define __wfi() SILS_ACLE_PLAIN("wfi")
#define __wfe() SILS_ACLE_PLAIN("wfe")
#define __sev() SILS_ACLE_PLAIN("sev")
#define __isb(scope) SILS_ACLE_PLAIN("isb")
#define __dsb(scope) SILS_ACLE_PLAIN("dsb")
#define __dmb(scope) SILS_ACLE_PLAIN("dmb")
#define __rev(value) SILS_ACLE_UNARY("rev", value)
#define __rev16(value) SILS_ACLE_UNARY("rev16", value)
#define __revsh(value) ((int16_t)SILS_ACLE_UNARY("revsh", value))
#define __rbit(value) SILS_ACLE_UNARY("rbit", value)
#define __clz(value) SILS_ACLE_UNARY("clz", value)
#define __ror(value, bits) __builtin_rotateright32(value, bits)

/* No handler can come between these two, unless the code waits. */
#define __builtin_arm_ldrex(place) (*(place))
#define __builtin_arm_strex(value, place) (*(place) = (value), 0)
#define __builtin_arm_clrex() ((void)0)

#endif
