/* A small scheduler for the tests. It uses the port as the kernel of FreeRTOS does. */
#ifndef TEST_FREERTOS_H
#define TEST_FREERTOS_H

#include <stddef.h>

#include "FreeRTOSConfig.h"
#include "portmacro.h"

#define pdFALSE 0
#define pdTRUE 1

typedef void (*TaskFunction_t)(void*);
typedef struct {
  const void* container;
} ListItem_t;
#define listLIST_ITEM_CONTAINER(item) ((item)->container)
typedef struct {
  void* pxDummy1;
  ListItem_t xDummy3[2];
} StaticTask_t;

StackType_t* pxPortInitialiseStack(StackType_t* pxTopOfStack, TaskFunction_t pxCode, void* pvParameters);
BaseType_t xPortStartScheduler(void);
void vPortEndScheduler(void);
void* pvPortMalloc(size_t xWantedSize);
void vPortFree(void* pv);
size_t xPortGetFreeHeapSize(void);

#endif
