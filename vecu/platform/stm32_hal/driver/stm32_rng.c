/* The random number generator. Its numbers follow from hal.rng_seed, and go on after a reset. */
#include "stm32_driver.h"

#if defined(HAL_RNG_MODULE_ENABLED) && defined(RNG)

typedef RNG_HandleTypeDef Handle;

#define NUMBER_NS 10e3

#if USE_HAL_RNG_REGISTER_CALLBACKS
#define CALLBACK(member, name) REGISTERED(member, name)

HAL_StatusTypeDef HAL_RNG_RegisterCallback(Handle* handle, HAL_RNG_CallbackIDTypeDef id,
                                           pRNG_CallbackTypeDef callback) {
  if (id == HAL_RNG_MSPINIT_CB_ID) handle->MspInitCallback = callback;
  if (id == HAL_RNG_MSPDEINIT_CB_ID) handle->MspDeInitCallback = callback;
  return HAL_OK;
}

HAL_StatusTypeDef HAL_RNG_RegisterReadyDataCallback(Handle* handle, pRNG_ReadyDataCallbackTypeDef callback) {
  handle->ReadyDataCallback = callback;
  return HAL_OK;
}
#else
#define CALLBACK(member, name) name
#endif

EMPTY_CALLBACK(HAL_RNG_MspInit, Handle)
EMPTY_CALLBACK(HAL_RNG_MspDeInit, Handle)
WEAK void HAL_RNG_ReadyDataCallback(Handle* handle, uint32_t number) { (void)handle, (void)number; }

static uint32_t drawn SILS_NVM;
static int is_on;

/* This is SplitMix64, with the seed and the count as its state. */
static uint32_t draw(void) {
  uint64_t bits = ((uint64_t)hal.rng_seed << 32U | ++drawn) * 0x9E3779B97F4A7C15ULL;
  bits = (bits ^ bits >> 30U) * 0xBF58476D1CE4E5B9ULL;
  bits = (bits ^ bits >> 27U) * 0x94D049BB133111EBULL;
  return (uint32_t)((bits ^ bits >> 31U) >> 32U);
}

static uint32_t show(void* unit, unsigned offset, uint32_t stored) {
  (void)unit;
  if (offset == offsetof(RNG_TypeDef, SR)) return (uint32_t)is_on;
  return offset == offsetof(RNG_TypeDef, DR) && is_on ? draw() : stored;
}

static void take(void* unit, unsigned offset, uint32_t value) {
  (void)unit;
  const uint32_t enable = 4;
  if (offset == offsetof(RNG_TypeDef, CR))
    is_on = (value & enable) != 0 && sils_driver_has_clock(__HAL_RCC_RNG_IS_CLK_ENABLED(), "the RNG");
}

static void start_rng(void) { sils_driver_watch((struct chip_window){(uintptr_t)RNG, 12, 0, show, take}); }
SILS_AT_POWER_UP(start_rng);

HAL_StatusTypeDef HAL_RNG_Init(Handle* handle) {
  if (handle == 0) return HAL_ERROR;
  if (handle->State == HAL_RNG_STATE_RESET) CALLBACK(MspInitCallback, HAL_RNG_MspInit)(handle);
  handle->Instance->CR = 4;
  handle->State = HAL_RNG_STATE_READY;
  return HAL_OK;
}

HAL_StatusTypeDef HAL_RNG_DeInit(Handle* handle) {
  if (handle == 0) return HAL_ERROR;
  handle->Instance->CR = 0;
  CALLBACK(MspDeInitCallback, HAL_RNG_MspDeInit)(handle);
  handle->State = HAL_RNG_STATE_RESET;
  return HAL_OK;
}

HAL_StatusTypeDef HAL_RNG_GenerateRandomNumber(Handle* handle, uint32_t* number) {
  if (handle->State != HAL_RNG_STATE_READY || !is_on) return HAL_ERROR;
  *number = handle->RandomNumber = draw();
  return HAL_OK;
}

static void raise_interrupt(struct chip_event* event) {
  (void)event;
  sils_chip_raise(IRQ(IS_G4 ? 90 : 80, 31, 94));
}

static struct chip_event next_number = {.fire = raise_interrupt};

HAL_StatusTypeDef HAL_RNG_GenerateRandomNumber_IT(Handle* handle) {
  if (handle->State != HAL_RNG_STATE_READY) return HAL_ERROR;
  handle->State = HAL_RNG_STATE_BUSY;
  if (is_on) sils_chip_schedule(&next_number, sils_chip_now + NUMBER_NS);
  return HAL_OK;
}

void HAL_RNG_IRQHandler(Handle* handle) {
  if (handle->State != HAL_RNG_STATE_BUSY || next_number.is_scheduled || !is_on) return;
  handle->RandomNumber = draw();
  handle->State = HAL_RNG_STATE_READY;
  CALLBACK(ReadyDataCallback, HAL_RNG_ReadyDataCallback)(handle, handle->RandomNumber);
}

uint32_t HAL_RNG_ReadLastRandomNumber(Handle* handle) { return handle->RandomNumber; }
HAL_RNG_StateTypeDef HAL_RNG_GetState(Handle* handle) { return handle->State; }
#ifdef HAL_RNG_ERROR_NONE
uint32_t HAL_RNG_GetError(Handle* handle) { return handle->ErrorCode; }
#endif

#endif
