/* Critical sections. With the pack cortex-m they use BASEPRI or PRIMASK, which CMSIS-RTOS reads. */
#include "freertos_pack.h"

#define OF_CORTEX_M __attribute__((weak, visibility("hidden")))
void sils_cortex_m_set_basepri(uint32_t priority) OF_CORTEX_M;
uint32_t sils_cortex_m_basepri(void) OF_CORTEX_M;
void asm_msr_primask(unsigned long value) OF_CORTEX_M;

static unsigned nesting;
static int has_started;
static int is_inspecting;

int sils_freertos_has_cortex_m(void) { return sils_cortex_m_set_basepri != 0; }

static int uses_basepri(void) { return sils_freertos_has_cortex_m() && sils_freertos_syscall_priority != 0; }

static void set_primask(uint32_t mask) {
  if (sils_freertos_has_cortex_m()) {
    asm_msr_primask(mask != 0);
  } else {
    sils_set_interrupts_on(mask == 0);
  }
}

void vPortSetBASEPRI(uint32_t mask) {
  if (uses_basepri()) {
    sils_cortex_m_set_basepri(mask);
  } else {
    set_primask(mask);
  }
}

uint32_t ulPortRaiseBASEPRI(void) {
  const uint32_t before = uses_basepri() ? sils_cortex_m_basepri() : !sils_interrupts_are_on();
  vPortSetBASEPRI(uses_basepri() ? sils_freertos_syscall_priority : 1);
  return before;
}

void vPortEnterCritical(void) {
  if (is_inspecting) return;
  (void)ulPortRaiseBASEPRI();
  ++nesting;
  if (nesting == 1 && sils_active_irq() != SILS_FIRST_IRQ && sils_freertos_has_cortex_m()) {
    sils_warn("an interrupt handler calls a function of FreeRTOS whose name does not end in FromISR",
              __builtin_return_address(0));
  }
}

void vPortExitCritical(void) {
  if (is_inspecting) return;
  if (nesting == 0) sils_fail("the code leaves a critical section that it has not entered");
  // The ports for a Cortex-M keep the interrupts masked until the scheduler starts.
  if (--nesting == 0 && (has_started || !sils_freertos_has_cortex_m())) vPortSetBASEPRI(0);
}

void sils_freertos_unmask_for_task(void) {
  if (has_started) return;
  has_started = 1;
  nesting = 0;
  set_primask(0);
  vPortSetBASEPRI(0);
}

enum sils_thread_state sils_freertos_inspect(void* control_block) {
  is_inspecting = 1;
  const enum sils_thread_state state = (enum sils_thread_state)sils_freertos_state_of(control_block);
  is_inspecting = 0;
  return state;
}

long xPortIsInsideInterrupt(void) { return sils_active_irq() != SILS_FIRST_IRQ; }

/* On the chip, such a handler can corrupt the kernel's lists. */
void vPortValidateInterruptPriority(void) {
  const int irq = sils_active_irq();
  if (!uses_basepri() || irq < 0 || irq == SILS_LAST_IRQ) return;
  if ((uint32_t)sils_irq_get(irq, SILS_IRQ_SUBPRIORITY) < sils_freertos_syscall_priority) {
    sils_fail(
        "an interrupt whose priority is above configMAX_SYSCALL_INTERRUPT_PRIORITY calls a function of "
        "FreeRTOS");
  }
}
