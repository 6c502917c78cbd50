/* The functions that the kernel needs of its port. */
#include "../freertos_pack.h"
#include "FreeRTOS.h"
#include "task.h"

#define REGISTER(address) (*(volatile uint32_t*)(address))

/* A processor with two priority bits is a Cortex-M0, which has no BASEPRI. */
#if defined(configMAX_SYSCALL_INTERRUPT_PRIORITY) && defined(configPRIO_BITS)
const uint32_t sils_freertos_syscall_priority =
    configPRIO_BITS > 2 ? configMAX_SYSCALL_INTERRUPT_PRIORITY : 0;
#elif defined(configMAX_SYSCALL_INTERRUPT_PRIORITY)
const uint32_t sils_freertos_syscall_priority = configMAX_SYSCALL_INTERRUPT_PRIORITY;
#else
const uint32_t sils_freertos_syscall_priority = 0;
#endif

/* The task runs on its thread's stack. The stack that the kernel gives it holds only this. */
struct __attribute__((packed)) task_start {
  TaskFunction_t function;
  void* argument;
  int thread;
};

/* The first member of a task's control block points to the top of its stack. */
extern struct task_start** volatile pxCurrentTCB;
uint64_t sils_cortex_m_hertz(void) __attribute__((weak, visibility("hidden")));

static struct task_start* start_of(void* control_block) { return *(struct task_start**)control_block; }

StackType_t* pxPortInitialiseStack(StackType_t* pxTopOfStack, TaskFunction_t pxCode, void* pvParameters) {
  struct task_start* start = (struct task_start*)pxTopOfStack - 1;
  *start = (struct task_start){pxCode, pvParameters, 0};
  return (StackType_t*)start;
}

static void run_task(void* control_block) {
  const struct task_start start = *start_of(control_block);
  sils_freertos_unmask_for_task();
  start.function(start.argument);
}

/* The public StaticTask_t has the layout of the kernel's private control block. */
void sils_freertos_add_task(void* control_block) {
  ListItem_t* items = (ListItem_t*)((StaticTask_t*)control_block)->xDummy3;
  const int thread = sils_thread_create(pcTaskGetName(control_block), run_task, control_block);
  start_of(control_block)->thread = thread;
  sils_freertos_follow(thread, control_block, (void* const*)&listLIST_ITEM_CONTAINER(&items[0]),
                       (void* const*)&listLIST_ITEM_CONTAINER(&items[1]));
}

void sils_freertos_remove_task(void* control_block) { sils_freertos_forget(start_of(control_block)->thread); }

int sils_freertos_state_of(void* control_block) {
  const eTaskState state = eTaskGetState(control_block);
  if (state == eBlocked) return SILS_THREAD_WAITING;
  return state == eRunning || state == eReady ? SILS_THREAD_READY : SILS_THREAD_SUSPENDED;
}

/* FreeRTOSConfig.h often gives these three handlers the names of CMSIS. */
void vPortSVCHandler(void) {}

void xPortPendSVHandler(void) {
  const uint32_t mask = ulPortRaiseBASEPRI();
  vTaskSwitchContext();
  vPortSetBASEPRI(mask);
  sils_freertos_switch_to((*pxCurrentTCB)->thread);
}

void xPortSysTickHandler(void) {
  const uint32_t mask = ulPortRaiseBASEPRI();
  if (xTaskIncrementTick() != pdFALSE) vPortYield();
  sils_freertos_note_tick_count((uint32_t)xTaskGetTickCount());
  vPortSetBASEPRI(mask);
}

/* The reload value comes from the rate at which SysTick counts here, which may not be configCPU_CLOCK_HZ. */
__attribute__((weak)) void vPortSetupTimerInterrupt(void) {
  const uintptr_t control = 0xE000E010;
  sils_freertos_start_tick(configTICK_RATE_HZ);
  if (!sils_freertos_has_cortex_m()) return;
  REGISTER(control) = 0;
  REGISTER(control + 4) = (uint32_t)(sils_cortex_m_hertz() / configTICK_RATE_HZ) - 1;
  REGISTER(control + 8) = 0;
  REGISTER(control) = 7;
}

BaseType_t xPortStartScheduler(void) {
  const uintptr_t system_priorities = 0xE000ED20;
  if (sils_freertos_has_cortex_m()) REGISTER(system_priorities) |= 0xFFFF0000U;
  sils_irq_set(PENDSV_IRQ, SILS_IRQ_PRIORITY, SILS_LOWEST_PRIORITY);
  sils_irq_set_default_handler(PENDSV_IRQ, xPortPendSVHandler);
  sils_irq_set_default_handler(SYSTICK_IRQ, xPortSysTickHandler);
  vPortSetupTimerInterrupt();
#if !configUSE_TICKLESS_IDLE
  sils_freertos_watch_tick(configTICK_RATE_HZ);
#endif
  sils_freertos_show_as_idle(start_of(xTaskGetIdleTaskHandle())->thread);
  sils_thread_switch((*pxCurrentTCB)->thread);
  return pdFALSE;
}

void vPortEndScheduler(void) {
  sils_warn("the code has ended the scheduler of FreeRTOS", __builtin_return_address(0));
  sils_thread_switch(SILS_MAIN_THREAD);
}
