#define MPU_WRAPPERS_INCLUDED_FROM_API_FILE
#include "FreeRTOS.h"
#include "task.h"

enum { STACK_WORDS = 64, MOST_TASKS = 16 };

struct Task {
  StackType_t* top_of_stack;
  /* The first item's container is an element of `states`. */
  ListItem_t items[2];
  int priority;
  TickType_t wakes_at;
  char name[configMAX_TASK_NAME_LEN];
  StackType_t stack[STACK_WORDS];
};

void vApplicationIdleHook(void);

TaskHandle_t volatile pxCurrentTCB;

static const eTaskState states[] = {eRunning, eReady, eBlocked, eSuspended};
static TaskHandle_t tasks[MOST_TASKS];
static TaskHandle_t idle;
static int position;
static TickType_t now;

static void set_state(TaskHandle_t task, eTaskState state) { task->items[0].container = &states[state]; }
static int is_in(TaskHandle_t task, eTaskState state) {
  return task && task->items[0].container == &states[state];
}

TaskHandle_t xTaskCreate(TaskFunction_t function, const char* name, void* argument, int priority) {
  TaskHandle_t task = pvPortMalloc(sizeof *task);
  if (!task) return 0;
  *task = (struct Task){.priority = priority};
  for (int at = 0; at < configMAX_TASK_NAME_LEN - 1 && name[at]; ++at) task->name[at] = name[at];
  task->top_of_stack = pxPortInitialiseStack(task->stack + STACK_WORDS, function, argument);
  portENTER_CRITICAL();
  int place = 0;
  while (tasks[place]) ++place;
  tasks[place] = task;
  set_state(task, eReady);
  portSETUP_TCB(task);
  portEXIT_CRITICAL();
  if (pxCurrentTCB && priority > pxCurrentTCB->priority) portYIELD();
  return task;
}

void vTaskDelete(TaskHandle_t task) {
  for (int place = 0; place < MOST_TASKS; ++place) {
    if (tasks[place] == task) tasks[place] = 0;
  }
  portCLEAN_UP_TCB(task);
  vPortFree(task);
}

static portTASK_FUNCTION(run_idle, unused) {
  (void)unused;
  for (;;) {
#if configUSE_IDLE_HOOK
    vApplicationIdleHook();
#endif
  }
}

void vTaskStartScheduler(void) {
  idle = xTaskCreate(run_idle, "IDLE", 0, 0);
  if (!idle) return;
  portDISABLE_INTERRUPTS();
  position = MOST_TASKS - 1;
  vTaskSwitchContext();
  xPortStartScheduler();
}

static void leave(eTaskState state, TickType_t ticks) {
  portENTER_CRITICAL();
  pxCurrentTCB->wakes_at = now + ticks;
  set_state(pxCurrentTCB, state);
  portYIELD();
  portEXIT_CRITICAL();
}

void vTaskDelay(TickType_t ticks) { leave(eBlocked, ticks); }
void vTaskSuspendSelf(void) { leave(eSuspended, 0); }

BaseType_t xTaskResumeFromISR(TaskHandle_t task) {
  portASSERT_IF_INTERRUPT_PRIORITY_INVALID();
  const uint32_t mask = portSET_INTERRUPT_MASK_FROM_ISR();
  set_state(task, eReady);
  portCLEAR_INTERRUPT_MASK_FROM_ISR(mask);
  return task->priority > pxCurrentTCB->priority;
}

BaseType_t xTaskIncrementTick(void) {
  BaseType_t must_switch = pdFALSE;
  ++now;
  for (int place = 0; place < MOST_TASKS; ++place) {
    TaskHandle_t task = tasks[place];
    if (is_in(task, eBlocked) && task->wakes_at == now) set_state(task, eReady);
    if (is_in(task, eReady) && task != pxCurrentTCB && task->priority >= pxCurrentTCB->priority)
      must_switch = pdTRUE;
  }
  return must_switch;
}

/* Tasks of the same priority take turns. */
void vTaskSwitchContext(void) {
  int best = -1;
  for (int step = 1; step <= MOST_TASKS; ++step) {
    const int place = (position + step) % MOST_TASKS;
    if (is_in(tasks[place], eReady) && (best < 0 || tasks[place]->priority > tasks[best]->priority))
      best = place;
  }
  position = best;
  pxCurrentTCB = tasks[best];
}

eTaskState eTaskGetState(TaskHandle_t task) {
  portENTER_CRITICAL();
  const eTaskState state = task == pxCurrentTCB ? eRunning : *(const eTaskState*)task->items[0].container;
  portEXIT_CRITICAL();
  return state;
}

TickType_t xTaskGetTickCount(void) { return now; }
char* pcTaskGetName(TaskHandle_t task) { return task->name; }
TaskHandle_t xTaskGetIdleTaskHandle(void) { return idle; }
