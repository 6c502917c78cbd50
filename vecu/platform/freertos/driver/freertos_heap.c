/* The kernel's heap, for a target that does not list one of those in portable/MemMang. */
#include <sils_freertos_heap.h>
#include <stdlib.h>

#include "FreeRTOS.h"
#include "task.h"

#if !SILS_FIRMWARE_HAS_HEAP && configSUPPORT_DYNAMIC_ALLOCATION

#ifndef configTOTAL_HEAP_SIZE
#define configTOTAL_HEAP_SIZE (1U << 20U)
#endif

void vApplicationMallocFailedHook(void);

/* Each block starts with its size. */
enum { HEADER_BYTES = portBYTE_ALIGNMENT };

static size_t used;
static size_t most_used;

__attribute__((weak)) size_t xPortGetFreeHeapSize(void) { return configTOTAL_HEAP_SIZE - used; }
__attribute__((weak)) size_t xPortGetMinimumEverFreeHeapSize(void) {
  return configTOTAL_HEAP_SIZE - most_used;
}

__attribute__((weak)) void* pvPortMalloc(size_t xWantedSize) {
  const size_t bytes = xWantedSize + HEADER_BYTES;
  size_t* block = bytes > HEADER_BYTES && bytes <= configTOTAL_HEAP_SIZE - used ? malloc(bytes) : 0;
  if (block == 0) {
#if configUSE_MALLOC_FAILED_HOOK
    vApplicationMallocFailedHook();
#endif
    return 0;
  }
  *block = bytes;
  used += bytes;
  if (used > most_used) most_used = used;
  return (char*)block + HEADER_BYTES;
}

__attribute__((weak)) void vPortFree(void* pv) {
  if (pv == 0) return;
  size_t* block = (size_t*)((char*)pv - HEADER_BYTES);
  used -= *block;
  free(block);
}

#endif
