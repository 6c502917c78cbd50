/* Decides which interrupts are held back: for the OS itself, for resources, and for the interrupt services.
 */
#include "osek_kernel.h"

enum { NOTHING_MASKED = SILS_OS_LOWEST_ISR_LEVEL - 1, LAST_SUBPRIORITY = 1000 };

static unsigned lock_count;
/* These count the contexts' calls that are still in force. */
static unsigned all_off_count;
static unsigned os_off_count;
static int were_on;
static int resource_level;
static int applied_level = NOTHING_MASKED;

static void set_priorities(void) {
  sils_irq_set(SILS_OS_SWITCH_IRQ, SILS_IRQ_PRIORITY, SILS_LOWEST_PRIORITY);
  sils_irq_set(SILS_OS_SWITCH_IRQ, SILS_IRQ_SUBPRIORITY, LAST_SUBPRIORITY);
  sils_irq_set(SILS_OS_CLOCK_IRQ, SILS_IRQ_PRIORITY, SILS_OS_HIGHEST_LEVEL - sils_os.os_level);
  for (unsigned id = 0; id < sils_os.isr_count; ++id) {
    sils_irq_set(SILS_OS_FIRST_IRQ + (int)id, SILS_IRQ_PRIORITY,
                 SILS_OS_HIGHEST_LEVEL - sils_os.isrs[id].level);
  }
}

/* The limit is set only when it changes, so that the OS leaves the firmware's own limit alone. */
void sils_os_apply_lock(void) {
  int level = resource_level > NOTHING_MASKED ? resource_level : NOTHING_MASKED;
  if (lock_count != 0 || os_off_count != 0) level = sils_os.os_level;
  if (level == applied_level) return;
  applied_level = level;
  sils_set_priority_limit(SILS_OS_HIGHEST_LEVEL - level);
}

void sils_os_lock(void) { ++lock_count; }

void sils_os_unlock(void) {
  if (--lock_count == 0) sils_os_apply_lock();
}

bool sils_os_is_locked(void) { return lock_count != 0; }

int sils_os_mask_level(int level) {
  const int previous = resource_level;
  resource_level = level;
  return previous;
}

static void enable(int irq, sils_os_function handler) {
  sils_irq_set_default_handler(irq, handler);
  sils_irq_set(irq, SILS_IRQ_ENABLED, 1);
}

void sils_os_start_interrupts(void) {
  // Other handlers count as category 2, but the pack for a chip may have given them the highest priority.
  for (int irq = SILS_FIRST_IRQ + 1; irq < SILS_OS_FIRST_IRQ; ++irq) {
    if (sils_irq_get(irq, SILS_IRQ_PRIORITY) >= 0) sils_irq_set(irq, SILS_IRQ_PRIORITY, SILS_LOWEST_PRIORITY);
  }
  set_priorities();
  sils_os_apply_lock();
  enable(SILS_OS_CLOCK_IRQ, sils_os_handle_clock_interrupt);
  enable(SILS_OS_SWITCH_IRQ, sils_os_handle_switch_interrupt);
  for (unsigned id = 0; id < sils_os.isr_count; ++id)
    enable(SILS_OS_FIRST_IRQ + (int)id, sils_os.isrs[id].handler);
  sils_set_interrupts_on(1);
}

void sils_os_keep_priorities(void) {
  if (sils_os_is_started() && sils_irq_get(SILS_OS_SWITCH_IRQ, SILS_IRQ_PRIORITY) != SILS_LOWEST_PRIORITY)
    set_priorities();
}

void sils_os_raise(int irq) {
  sils_os_keep_priorities();
  sils_irq_set(irq, SILS_IRQ_PENDING, 1);
}

static void turn_all_off(unsigned* own_count) {
  ++*own_count;
  if (all_off_count++ != 0) return;
  were_on = sils_interrupts_are_on();
  sils_set_interrupts_on(0);
}

/* As AUTOSAR demands, this and the next function do nothing if the caller has not turned interrupts off. */
static void turn_all_on(unsigned* own_count) {
  if (*own_count == 0) return;
  --*own_count;
  if (--all_off_count == 0) sils_set_interrupts_on(were_on);
}

static void turn_os_on(unsigned* own_count) {
  if (*own_count == 0) return;
  --*own_count;
  --os_off_count;
  sils_os_apply_lock();
}

void DisableAllInterrupts(void) {
  struct sils_os_context* caller = sils_os_caller();
  if (caller->disable_count == 0) {
    turn_all_off(&caller->disable_count);
  } else {
    sils_warn("DisableAllInterrupts does not nest, so the first EnableAllInterrupts ends both calls",
              __builtin_return_address(0));
  }
}

void EnableAllInterrupts(void) { turn_all_on(&sils_os_caller()->disable_count); }
void SuspendAllInterrupts(void) { turn_all_off(&sils_os_caller()->suspend_all_count); }
void ResumeAllInterrupts(void) { turn_all_on(&sils_os_caller()->suspend_all_count); }

void SuspendOSInterrupts(void) {
  sils_os_keep_priorities();
  ++sils_os_caller()->suspend_os_count;
  ++os_off_count;
  sils_os_apply_lock();
}

void ResumeOSInterrupts(void) { turn_os_on(&sils_os_caller()->suspend_os_count); }

bool sils_os_has_disabled_interrupts(const struct sils_os_context* context) {
  return context->disable_count != 0 || context->suspend_all_count != 0 || context->suspend_os_count != 0;
}

bool sils_os_restore_interrupts(struct sils_os_context* context) {
  if (!sils_os_has_disabled_interrupts(context)) return false;
  sils_os_apply_lock();
  while (sils_os_has_disabled_interrupts(context)) {
    turn_os_on(&context->suspend_os_count);
    turn_all_on(&context->suspend_all_count);
    turn_all_on(&context->disable_count);
  }
  return true;
}
