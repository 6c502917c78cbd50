/* Knows who calls a service, and runs the application's ISRs, hooks and callbacks. */
#include "osek_kernel.h"

/* This is the latest ISR, hook or callback that has not ended. None of them outlives a switch of tasks. */
static struct sils_os_context* innermost;
static struct sils_os_context main_context = {.kind = IN_MAIN};
/* The target can list handlers that the OIL file does not know. */
static struct sils_os_context other_handler = {.own_level = SILS_OS_LOWEST_ISR_LEVEL};

struct sils_os_context* sils_os_caller(void) {
  const int irq = sils_active_irq();
  if (innermost && innermost->irq == irq) return innermost;
  if (irq == SILS_FIRST_IRQ) return sils_os_running ? &sils_os_running->context : &main_context;
  // A handler that interrupts the locked OS has been given the priority of category 1.
  other_handler.kind = sils_os_is_locked() ? IN_ISR1 : IN_ISR2;
  if (!sils_os_is_started()) other_handler.kind = IN_MAIN;
  return &other_handler;
}

static void enter(struct sils_os_context* context) {
  context->irq = sils_active_irq();
  context->outer = innermost;
  innermost = context;
}

static const struct sils_os_context* find_context(int kinds) {
  const struct sils_os_context* context = innermost;
  while (context && (context->kind & kinds) == 0) context = context->outer;
  return context;
}

bool sils_os_is_in_error_hook(void) { return find_context(IN_ERROR_HOOK) != NULL; }

ISRType GetISRID(void) {
  const struct sils_os_context* isr = find_context(IN_ISR1 | IN_ISR2);
  return isr && isr->kind == IN_ISR2 && isr->irq == sils_active_irq() ? isr->isr : INVALID_ISR;
}

static void run_locked(const struct sils_os_code* code, int kind, StatusType status) {
  const sils_os_function function = function_of(code);
  if (!function) return;
  struct sils_os_context context = {.kind = kind};
  sils_os_lock();
  sils_os_apply_lock();
  enter(&context);
  if (kind == IN_ERROR_HOOK || kind == IN_SHUTDOWN_HOOK) {
    ((void (*)(StatusType))function)(status);
  } else {
    function();
  }
  if (sils_os_restore_interrupts(&context) && kind != IN_SHUTDOWN_HOOK)
    sils_warn("a hook or an alarm callback returned with interrupts disabled", start_of(code));
  innermost = context.outer;
  sils_os_unlock();
}

void sils_os_run_hook(enum sils_os_hook hook, StatusType status) {
  static const int kinds[] = {IN_STARTUP_HOOK, IN_SHUTDOWN_HOOK, IN_TASK_HOOK, IN_TASK_HOOK, IN_ERROR_HOOK};
  run_locked(&sils_os.hooks[hook], kinds[hook], status);
}

void sils_os_run_callback(const struct sils_os_code* callback) { run_locked(callback, IN_CALLBACK, E_OK); }

void sils_os_run_isr(ISRType id) {
  const struct sils_os_isr* isr = &sils_os.isrs[id];
  struct sils_os_context context = {
      .kind = isr->category == 1 ? IN_ISR1 : IN_ISR2, .own_level = isr->level, .isr = id};
  enter(&context);
  function_of (&isr->code)();
  // AUTOSAR cleans up after an ISR, and reports what the ISR has left.
  sils_os_lock();
  if (sils_os_restore_interrupts(&context)) {
    const struct sils_os_call call = {OSServiceId_EnableAllInterrupts, start_of(&isr->code), {0}};
    sils_os_error_of(isr->name, &call, E_OS_DISABLEDINT, "the ISR returned with interrupts disabled");
  }
  if (context.last_resource) {
    const struct sils_os_call call = {OSServiceId_ReleaseResource,
                                      start_of(&isr->code),
                                      {(uintptr_t)(context.last_resource - sils_os.resources)}};
    sils_os_release_all(&context);
    sils_os_error_of(isr->name, &call, E_OS_RESOURCE, "the ISR returned with a resource");
  }
  innermost = context.outer;
  sils_os_unlock();
}
