/* The independent watchdog and the window watchdog. */
#include "stm32_driver.h"

#if IS_H7
#define INDEPENDENT_BASE IWDG1_BASE
#define WINDOW_BASE WWDG1_BASE
#else
#define INDEPENDENT_BASE IWDG_BASE
#define WINDOW_BASE WWDG_BASE
#endif
#ifndef LSI_VALUE
#define LSI_VALUE (IS_F1_KIND ? 40000 : 32000)
#endif

enum { KEY = 0x00, PRESCALER = 0x04, RELOAD = 0x08, WINDOW = 0x10, LARGEST_RELOAD = 0xFFF };
enum { KEY_UNLOCK = 0x5555, KEY_REFRESH = 0xAAAA, KEY_START = 0xCCCC };

static void reset_by(int cause, const char* message) {
  sils_warn(message, 0);
  sils_rcc_reset_by(cause);
}

static void expire_independent(struct chip_event* event) {
  (void)event;
  reset_by(RESET_BY_IWDG, "the watchdog IWDG has reset the ECU, because it was not refreshed in time");
}

static struct {
  struct chip_event event;
  uint32_t prescaler, reload, window;
  int is_unlocked;
} independent = {.event.fire = expire_independent, .reload = LARGEST_RELOAD, .window = LARGEST_RELOAD};

static double independent_count_ns(void) {
  return (4U << (independent.prescaler < 6 ? independent.prescaler : 6)) * (NS_IN_SECOND / LSI_VALUE);
}

static void load_independent(void) {
  sils_chip_schedule(&independent.event, sils_chip_now + ((independent.reload + 1) * independent_count_ns()));
}

static void take_key(uint32_t key) {
  independent.is_unlocked = key == KEY_UNLOCK;
  if (key == KEY_START && !independent.event.is_scheduled) load_independent();
  if (key != KEY_REFRESH || !independent.event.is_scheduled) return;
  if (independent.window < independent.reload &&
      independent.event.due - sils_chip_now > (independent.window + 1) * independent_count_ns()) {
    reset_by(RESET_BY_IWDG,
             "the watchdog IWDG has reset the ECU, because it was refreshed before its window");
  }
  load_independent();
}

static uint32_t show_independent(void* unit, unsigned offset, uint32_t stored) {
  (void)unit, (void)stored;
  const uint32_t registers[] = {0, independent.prescaler, independent.reload, 0, independent.window};
  return registers[offset / 4];
}

static void take_independent(void* unit, unsigned offset, uint32_t value) {
  (void)unit;
  if (offset == KEY) take_key(value & 0xFFFFU);
  if (!independent.is_unlocked) return;
  if (offset == PRESCALER) independent.prescaler = value & 7U;
  if (offset == RELOAD) independent.reload = value & LARGEST_RELOAD;
  if (offset != WINDOW) return;
  independent.window = value & LARGEST_RELOAD;
  if (independent.event.is_scheduled) load_independent();
}

enum {
  CONTROL = 0,
  CONFIGURATION = 4,
  STATUS = 8,
  COUNT = 0x7F,
  ACTIVE = 0x80,
  LAST_COUNT = 0x40,
  EARLY_WAKE_UP = 0x200
};

static struct {
  struct chip_event event;
  uint32_t configuration;
  double count_ns, reset_time;
  int is_waking;
} window = {.configuration = COUNT};

/* The event comes one count before the reset, and again at the reset. */
static void expire_window(struct chip_event* event) {
  if (event->due >= window.reset_time) {
    reset_by(RESET_BY_WWDG, "the watchdog WWDG has reset the ECU, because it was not refreshed in time");
    return;
  }
  window.is_waking = 1;
  if ((window.configuration & EARLY_WAKE_UP) != 0) sils_chip_raise(0);
  sils_chip_schedule(event, window.reset_time);
}

static uint32_t window_count(void) {
  if (!window.event.is_scheduled) return COUNT;
  return LAST_COUNT + (uint32_t)((window.reset_time - sils_chip_now - 1) / window.count_ns);
}

static void load_window(uint32_t count) {
  // The newer chips have a wider field for the prescaler, at another place.
  window.count_ns = (4096U << ((window.configuration >> 7U & 3U) | (window.configuration >> 11U & 7U))) *
                    NS_IN_SECOND / sils_rcc_clocks().apb1;
  window.reset_time = sils_chip_now + (((int)count - LAST_COUNT + 1) * window.count_ns);
  window.event.fire = expire_window;
  sils_chip_schedule(&window.event, window.reset_time - window.count_ns);
}

static uint32_t show_window(void* unit, unsigned offset, uint32_t stored) {
  (void)unit, (void)stored;
  if (offset == CONTROL) return window_count() | (window.event.is_scheduled ? ACTIVE : 0U);
  return offset == CONFIGURATION ? window.configuration : (uint32_t)window.is_waking;
}

static void take_window(void* unit, unsigned offset, uint32_t value) {
  (void)unit;
  if (!sils_driver_has_clock(IS_H7 ? __HAL_RCC_WWDG1_IS_CLK_ENABLED() : __HAL_RCC_WWDG_IS_CLK_ENABLED(),
                             "WWDG"))
    return;
  if (offset == CONFIGURATION) window.configuration = value;
  if (offset == STATUS && (value & 1U) == 0) window.is_waking = 0;
  if (offset != CONTROL || ((value & ACTIVE) == 0 && !window.event.is_scheduled)) return;
  if ((value & COUNT) < LAST_COUNT ||
      (window.event.is_scheduled && window_count() > (window.configuration & COUNT))) {
    reset_by(RESET_BY_WWDG,
             "the watchdog WWDG has reset the ECU, because it was refreshed before its window");
  }
  load_window(value & COUNT);
}

static void start_watchdogs(void) {
  sils_driver_watch(
      (struct chip_window){INDEPENDENT_BASE, WINDOW + 4, 0, show_independent, take_independent});
  sils_driver_watch((struct chip_window){WINDOW_BASE, STATUS + 4, 0, show_window, take_window});
}
SILS_AT_POWER_UP(start_watchdogs);

#ifdef HAL_IWDG_MODULE_ENABLED
HAL_StatusTypeDef HAL_IWDG_Init(IWDG_HandleTypeDef* handle) {
  if (handle == 0) return HAL_ERROR;
  independent.prescaler = handle->Init.Prescaler & 7U;
  independent.reload = handle->Init.Reload & LARGEST_RELOAD;
#ifdef IWDG_WINDOW_DISABLE
  independent.window = handle->Init.Window & LARGEST_RELOAD;
#endif
  load_independent();
  return HAL_OK;
}

HAL_StatusTypeDef HAL_IWDG_Refresh(IWDG_HandleTypeDef* handle) {
  if ((uintptr_t)handle->Instance == INDEPENDENT_BASE) take_key(KEY_REFRESH);
  return HAL_OK;
}
#endif

#ifdef HAL_WWDG_MODULE_ENABLED
typedef WWDG_HandleTypeDef Handle;

#if USE_HAL_WWDG_REGISTER_CALLBACKS
#define CALLBACK(member, name) REGISTERED(member, name)

HAL_StatusTypeDef HAL_WWDG_RegisterCallback(Handle* handle, HAL_WWDG_CallbackIDTypeDef id,
                                            pWWDG_CallbackTypeDef callback) {
  *(id == HAL_WWDG_EWI_CB_ID ? &handle->EwiCallback : &handle->MspInitCallback) = callback;
  return HAL_OK;
}
#else
#define CALLBACK(member, name) name
#endif

EMPTY_CALLBACK(HAL_WWDG_MspInit, Handle)
EMPTY_CALLBACK(HAL_WWDG_EarlyWakeupCallback, Handle)

HAL_StatusTypeDef HAL_WWDG_Init(Handle* handle) {
  if (handle == 0) return HAL_ERROR;
  CALLBACK(MspInitCallback, HAL_WWDG_MspInit)(handle);
  take_window(0, CONFIGURATION, handle->Init.EWIMode | handle->Init.Prescaler | handle->Init.Window);
  take_window(0, CONTROL, ACTIVE | handle->Init.Counter);
  return HAL_OK;
}

HAL_StatusTypeDef HAL_WWDG_Refresh(Handle* handle) {
  if ((uintptr_t)handle->Instance == WINDOW_BASE) take_window(0, CONTROL, handle->Init.Counter);
  return HAL_OK;
}

void HAL_WWDG_IRQHandler(Handle* handle) {
  if (!window.is_waking) return;
  window.is_waking = 0;
  CALLBACK(EwiCallback, HAL_WWDG_EarlyWakeupCallback)(handle);
}
#endif
