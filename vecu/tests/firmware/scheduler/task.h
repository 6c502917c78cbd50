#ifndef TEST_TASK_H
#define TEST_TASK_H

typedef struct Task* TaskHandle_t;
typedef enum { eRunning, eReady, eBlocked, eSuspended, eDeleted } eTaskState;

/* Returns null if the heap is used up. */
TaskHandle_t xTaskCreate(TaskFunction_t function, const char* name, void* argument, int priority);
void vTaskDelete(TaskHandle_t task);
void vTaskStartScheduler(void);
void vTaskDelay(TickType_t ticks);
void vTaskSuspendSelf(void);
BaseType_t xTaskResumeFromISR(TaskHandle_t task);

TickType_t xTaskGetTickCount(void);
BaseType_t xTaskIncrementTick(void);
void vTaskSwitchContext(void);
eTaskState eTaskGetState(TaskHandle_t task);
char* pcTaskGetName(TaskHandle_t task);
TaskHandle_t xTaskGetIdleTaskHandle(void);

#endif
