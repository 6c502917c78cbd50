/* The port of FreeRTOS 10 and 11 to the processor that sils simulates. It behaves as the ports for a
   Cortex-M do: a yield takes effect when no critical section and no handler holds it back. */
#ifndef PORTMACRO_H
#define PORTMACRO_H

#include <stdint.h>

#if defined(configNUMBER_OF_CORES) && configNUMBER_OF_CORES > 1
#error "The pack freertos has one core. Set configNUMBER_OF_CORES to 1."
#endif
#if defined(configENABLE_MPU) && configENABLE_MPU == 1
#error "The pack freertos has no memory protection unit. Set configENABLE_MPU to 0."
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define portCHAR char
#define portSHORT short
#define portLONG long
#define portFLOAT float
#define portDOUBLE double
#define portBASE_TYPE long
#define portSTACK_TYPE uint32_t
#define portPOINTER_SIZE_TYPE uintptr_t

typedef long BaseType_t;
typedef unsigned long UBaseType_t;
typedef uint32_t StackType_t;

#if defined(configTICK_TYPE_WIDTH_IN_BITS) && configTICK_TYPE_WIDTH_IN_BITS == TICK_TYPE_WIDTH_64_BITS
typedef uint64_t TickType_t;
#define portMAX_DELAY ((TickType_t)UINT64_MAX)
#elif (defined(configUSE_16_BIT_TICKS) && configUSE_16_BIT_TICKS == 1) || \
    (defined(configTICK_TYPE_WIDTH_IN_BITS) && configTICK_TYPE_WIDTH_IN_BITS == TICK_TYPE_WIDTH_16_BITS)
typedef uint16_t TickType_t;
#define portMAX_DELAY ((TickType_t)UINT16_MAX)
#else
typedef uint32_t TickType_t;
#define portMAX_DELAY ((TickType_t)UINT32_MAX)
#endif

#define portARCH_NAME "sils"
#define portTICK_TYPE_IS_ATOMIC 1
#define portTICK_PERIOD_MS ((TickType_t)1000 / configTICK_RATE_HZ)
#define portSTACK_GROWTH (-1)
#define portBYTE_ALIGNMENT 8
#define portINLINE __inline
#define portFORCE_INLINE inline __attribute__((always_inline))
#define portDONT_DISCARD __attribute__((used))
#define portNOP() ((void)0)
#define portMEMORY_BARRIER() __atomic_signal_fence(__ATOMIC_SEQ_CST)
#define portTASK_FUNCTION_PROTO(function, parameter) void function(void*(parameter))
#define portTASK_FUNCTION(function, parameter) void function(void*(parameter))

void vPortYield(void);
void vPortEnterCritical(void);
void vPortExitCritical(void);
/* Masks the interrupts that may call the kernel, and returns the mask as it was. */
uint32_t ulPortRaiseBASEPRI(void);
void vPortSetBASEPRI(uint32_t mask);
BaseType_t xPortIsInsideInterrupt(void);
void vPortValidateInterruptPriority(void);
void sils_freertos_add_task(void* control_block);
void sils_freertos_remove_task(void* control_block);

#define portYIELD() vPortYield()
#define portYIELD_FROM_ISR(has_woken_task)   \
  do {                                       \
    if ((has_woken_task) != 0) vPortYield(); \
  } while (0)
#define portEND_SWITCHING_ISR(has_woken_task) portYIELD_FROM_ISR(has_woken_task)
#define vPortRaiseBASEPRI() ((void)ulPortRaiseBASEPRI())
#define portDISABLE_INTERRUPTS() vPortRaiseBASEPRI()
#define portENABLE_INTERRUPTS() vPortSetBASEPRI(0)
#define portSET_INTERRUPT_MASK_FROM_ISR() ulPortRaiseBASEPRI()
#define portCLEAR_INTERRUPT_MASK_FROM_ISR(mask) vPortSetBASEPRI((uint32_t)(mask))
#define portENTER_CRITICAL() vPortEnterCritical()
#define portEXIT_CRITICAL() vPortExitCritical()
#define portASSERT_IF_INTERRUPT_PRIORITY_INVALID() vPortValidateInterruptPriority()
#define portSETUP_TCB(control_block) sils_freertos_add_task(control_block)
#define portCLEAN_UP_TCB(control_block) sils_freertos_remove_task(control_block)

#if defined(configUSE_PORT_OPTIMISED_TASK_SELECTION) && configUSE_PORT_OPTIMISED_TASK_SELECTION == 1
#define portRECORD_READY_PRIORITY(priority, ready) ((ready) |= 1UL << (priority))
#define portRESET_READY_PRIORITY(priority, ready) ((ready) &= ~(1UL << (priority)))
#define portGET_HIGHEST_PRIORITY(top, ready) ((top) = 31UL - (UBaseType_t)__builtin_clz((uint32_t)(ready)))
#endif

/* The port needs these two functions to show the tasks. */
#undef INCLUDE_eTaskGetState
#define INCLUDE_eTaskGetState 1
#undef INCLUDE_xTaskGetIdleTaskHandle
#define INCLUDE_xTaskGetIdleTaskHandle 1

/* An idle task without a hook has nothing to do, so it sleeps. Only the kernel's own sources see that. */
#if defined(MPU_WRAPPERS_INCLUDED_FROM_API_FILE) && configUSE_IDLE_HOOK == 0
#undef configUSE_IDLE_HOOK
#define configUSE_IDLE_HOOK 1
#define vApplicationIdleHook sils_freertos_idle
#endif

#ifdef __cplusplus
}
#endif

#endif
