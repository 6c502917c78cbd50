/* The ADCs. */
#include "stm32_adc_setup.h"

#ifdef HAL_ADC_MODULE_ENABLED

typedef ADC_HandleTypeDef Handle;

#if USE_HAL_ADC_REGISTER_CALLBACKS
#define CALLBACK(name) REGISTERED(name, HAL_ADC_##name)
#define INJECTED_CALLBACK REGISTERED(InjectedConvCpltCallback, HAL_ADCEx_InjectedConvCpltCallback)
#define MSP(name) REGISTERED(name##Callback, HAL_ADC_##name)

HAL_StatusTypeDef HAL_ADC_RegisterCallback(Handle* handle, HAL_ADC_CallbackIDTypeDef id,
                                           pADC_CallbackTypeDef callback) {
  switch (id) {
    REGISTER_AS(HAL_ADC_CONVERSION_COMPLETE_CB_ID, ConvCpltCallback)
    REGISTER_AS(HAL_ADC_CONVERSION_HALF_CB_ID, ConvHalfCpltCallback)
#if HAS_INJECTED_GROUP
    REGISTER_AS(HAL_ADC_INJ_CONVERSION_COMPLETE_CB_ID, InjectedConvCpltCallback)
#endif
    REGISTER_AS(HAL_ADC_MSPINIT_CB_ID, MspInitCallback)
    REGISTER_AS(HAL_ADC_MSPDEINIT_CB_ID, MspDeInitCallback)
    default: break;
  }
  return HAL_OK;
}

HAL_StatusTypeDef HAL_ADC_UnRegisterCallback(Handle* handle, HAL_ADC_CallbackIDTypeDef id) {
  return HAL_ADC_RegisterCallback(handle, id, 0);
}
#else
#define CALLBACK(name) HAL_ADC_##name
#define INJECTED_CALLBACK HAL_ADCEx_InjectedConvCpltCallback
#define MSP(name) HAL_ADC_##name
#endif

#define COUNT_ADC(n, ...) +(ADC##n##_BASE != 0)
static struct adc adcs[0 ADC_UNITS(COUNT_ADC)];

/* The status register comes first. */
static uint32_t status_of(const struct chip_adc* model) {
  const uint32_t injected = model->flags & CONVERTED_INJECTED;
  if (HAS_F1_ADC || IS_F4_KIND) return ((model->flags & model->awaited) != 0 ? 2U : 0U) | injected;
  return 1U | (model->flags & 3U) << 2U | (injected != 0 ? 0x60U : 0U);
}

/* In the older ADCs a zero clears a flag, and in the newer ones a one does. */
static unsigned flags_cleared_by(uint32_t value) {
  if (HAS_F1_ADC || IS_F4_KIND)
    return ((value & 2U) == 0 ? CONVERTED | CONVERTED_SEQUENCE : 0U) | (~value & CONVERTED_INJECTED);
  return (value >> 2U & 3U) | ((value & 0x60U) != 0 ? CONVERTED_INJECTED : 0U);
}

static uint32_t show(void* unit, unsigned offset, uint32_t stored) {
  struct chip_adc* model = unit;
  if (offset == offsetof(ADC_TypeDef, DR)) return sils_adc_read(model);
#if HAS_INJECTED_GROUP
  if (offset - offsetof(ADC_TypeDef, JDR1) < sizeof model->injected_data)
    return model->injected_data[(offset - offsetof(ADC_TypeDef, JDR1)) / 4];
#endif
  if (offset != 0) return stored;
  sils_adc_hurry(model, &model->regular);
  return status_of(model);
}

static void take(void* unit, unsigned offset, uint32_t value) {
  struct chip_adc* model = unit;
  if (offset == 0) model->flags &= ~flags_cleared_by(value);
  if (offset != 0) sils_driver_ignore_write("an ADC", offset);
}

static void add_adc(struct adc** next, uintptr_t base, struct sils_adc* wires, int irq) {
  if (base == 0) return;
  struct adc* adc = (*next)++;
  adc->base = base;
  adc->model.wires = wires;
  adc->model.irq = irq;
  sils_adc_add(&adc->model);
  sils_driver_watch(
      (struct chip_window){base, sizeof(ADC_TypeDef) < 0x100 ? sizeof(ADC_TypeDef) : 0x100, adc, show, take});
}

static void start_adcs(void) {
  struct adc* next = adcs;
#define ADD_ADC(n, shared, irq) add_adc(&next, ADC##n##_BASE, &hal.adc##n, irq);
  ADC_UNITS(ADD_ADC)
}
SILS_AT_POWER_UP(start_adcs);

static struct adc* adc_of(const Handle* handle) { return sils_driver_unit(handle->Instance, take); }

static void note_empty_callback(const Handle* handle, unsigned callback) {
  struct adc* adc = adc_of(handle);
  adc->empty_callbacks |= callback;
  adc->model.is_unobserved = adc->empty_callbacks == (STREAM_COMPLETE | STREAM_HALF);
}

WEAK void HAL_ADC_ConvCpltCallback(Handle* handle) { note_empty_callback(handle, STREAM_COMPLETE); }
WEAK void HAL_ADC_ConvHalfCpltCallback(Handle* handle) { note_empty_callback(handle, STREAM_HALF); }
EMPTY_CALLBACK(HAL_ADC_MspInit, Handle)
EMPTY_CALLBACK(HAL_ADC_MspDeInit, Handle)

static int has_clock(const Handle* handle) {
  int is_enabled = 0;
#define ASK_RCC(n, shared, irq)                                                                            \
  is_enabled |= IS_CLOCKED(ADC##n##_BASE, handle->Instance,                                                \
                           __HAL_RCC_ADC##n##_IS_CLK_ENABLED() && __HAL_RCC_##shared##_IS_CLK_ENABLED() && \
                               ((n) < 3 || __HAL_RCC_ADC345_IS_CLK_ENABLED()));
  ADC_UNITS(ASK_RCC)
  return sils_driver_has_clock(is_enabled && __HAL_RCC_ADC_IS_CLK_ENABLED(), "an ADC");
}

HAL_StatusTypeDef HAL_ADC_Init(Handle* handle) {
  if (handle == 0) return HAL_ERROR;
  if (handle->State == HAL_ADC_STATE_RESET) MSP(MspInit)(handle);
  struct adc* adc = adc_of(handle);
  adc->is_on = has_clock(handle);
  sils_adc_set_up(adc, handle);
  handle->ErrorCode = 0;
  handle->State = HAL_ADC_STATE_READY;
  return HAL_OK;
}

HAL_StatusTypeDef HAL_ADC_DeInit(Handle* handle) {
  if (handle == 0) return HAL_ERROR;
  HAL_ADC_Stop_IT(handle);
  adc_of(handle)->is_on = 0;
  adc_of(handle)->selected = 0;
  MSP(MspDeInit)(handle);
  handle->State = HAL_ADC_STATE_RESET;
  return HAL_OK;
}

HAL_StatusTypeDef HAL_ADC_ConfigChannel(Handle* handle, ADC_ChannelConfTypeDef* settings) {
  struct adc* adc = adc_of(handle);
  if (!adc->is_on) return HAL_OK;
  sils_adc_set_channel(adc, handle, settings);
  return HAL_OK;
}

static HAL_StatusTypeDef start(Handle* handle, unsigned interrupts) {
  struct adc* adc = adc_of(handle);
  if (!adc->is_on) return HAL_ERROR;
  handle->State = (handle->State & ~(HAL_ADC_STATE_READY | HAL_ADC_STATE_REG_EOC)) | HAL_ADC_STATE_REG_BUSY;
  adc->model.interrupts = (adc->model.interrupts & CONVERTED_INJECTED) | (interrupts & adc->model.awaited);
  sils_adc_start(&adc->model, &adc->model.regular);
  return HAL_OK;
}

HAL_StatusTypeDef HAL_ADC_Start(Handle* handle) { return start(handle, 0); }
HAL_StatusTypeDef HAL_ADC_Start_IT(Handle* handle) { return start(handle, ~0U); }

HAL_StatusTypeDef HAL_ADC_Stop(Handle* handle) {
  struct chip_adc* model = &adc_of(handle)->model;
  sils_adc_stop(model, &model->regular);
  sils_adc_stop(model, &model->injected);
  model->interrupts = 0;
  handle->State = (handle->State & ~(HAL_ADC_STATE_REG_BUSY | HAL_ADC_STATE_INJ_BUSY)) | HAL_ADC_STATE_READY;
  return HAL_OK;
}

HAL_StatusTypeDef HAL_ADC_Stop_IT(Handle* handle) { return HAL_ADC_Stop(handle); }

static void note_end(Handle* handle, const struct chip_adc* model) {
  handle->State |= HAL_ADC_STATE_REG_EOC;
  if (!model->regular.is_converting && !model->regular.waits_for_trigger)
    handle->State = (handle->State & ~HAL_ADC_STATE_REG_BUSY) | HAL_ADC_STATE_READY;
}

static HAL_StatusTypeDef poll(Handle* handle, struct chip_adc_group* group, unsigned flag, uint32_t timeout) {
  struct chip_adc* model = &adc_of(handle)->model;
  const uint32_t start_time = HAL_GetTick();
  for (sils_adc_hurry(model, group); (model->flags & flag) == 0; sils_adc_hurry(model, group)) {
    if (sils_driver_has_timed_out(start_time, timeout)) {
      handle->State |= HAL_ADC_STATE_TIMEOUT;
      return HAL_TIMEOUT;
    }
    sils_chip_wait(&group->event, 0);
  }
  model->flags &= flag == CONVERTED_INJECTED ? ~flag : CONVERTED_INJECTED;
  return HAL_OK;
}

HAL_StatusTypeDef HAL_ADC_PollForConversion(Handle* handle, uint32_t timeout) {
  struct chip_adc* model = &adc_of(handle)->model;
  const HAL_StatusTypeDef status = poll(handle, &model->regular, model->awaited, timeout);
  if (status == HAL_OK) note_end(handle, model);
  return status;
}

uint32_t HAL_ADC_GetValue(Handle* handle) { return sils_adc_read(&adc_of(handle)->model); }
uint32_t HAL_ADC_GetState(Handle* handle) { return handle->State; }
uint32_t HAL_ADC_GetError(Handle* handle) { return handle->ErrorCode; }

#ifdef HAL_DMA_MODULE_ENABLED
static void end_transfer(DMA_HandleTypeDef* dma) {
  Handle* handle = dma->Parent;
  note_end(handle, &adc_of(handle)->model);
  CALLBACK(ConvCpltCallback)(handle);
}

static void end_half_transfer(DMA_HandleTypeDef* dma) {
  Handle* handle = dma->Parent;
  CALLBACK(ConvHalfCpltCallback)(handle);
}

HAL_StatusTypeDef HAL_ADC_Start_DMA(Handle* handle, uint32_t* buffer, uint32_t length) {
  struct adc* adc = adc_of(handle);
  struct chip_stream* stream = sils_dma_start(handle->DMA_Handle, DMA_PERIPH_TO_MEMORY, buffer, length,
                                              end_transfer, end_half_transfer);
  if (stream != 0) {
    sils_adc_stop(&adc->model, &adc->model.regular);
    adc->model.stream = stream;
    adc->model.is_unobserved = 0;
    adc->empty_callbacks = 0;
  }
  const HAL_StatusTypeDef status = start(handle, 0);
  // The HAL of the older families does not tell that the DMA was busy.
  return stream != 0 || IS_F1_KIND || IS_F4_KIND ? status : HAL_BUSY;
}

HAL_StatusTypeDef HAL_ADC_Stop_DMA(Handle* handle) {
  sils_dma_stop(handle->DMA_Handle);
  adc_of(handle)->model.stream = 0;
  return HAL_ADC_Stop(handle);
}
#endif

#if HAS_INJECTED_GROUP
EMPTY_CALLBACK(HAL_ADCEx_InjectedConvCpltCallback, Handle)

HAL_StatusTypeDef HAL_ADCEx_InjectedConfigChannel(Handle* handle, ADC_InjectionConfTypeDef* settings) {
  sils_adc_set_injected(adc_of(handle), handle, settings);
  return HAL_OK;
}

static HAL_StatusTypeDef start_injected(Handle* handle, unsigned interrupt) {
  struct adc* adc = adc_of(handle);
  if (!adc->is_on) return HAL_ERROR;
  handle->State = (handle->State & ~HAL_ADC_STATE_INJ_EOC) | HAL_ADC_STATE_INJ_BUSY;
  adc->model.interrupts |= interrupt;
  if (!adc->model.injects_after_sequence) sils_adc_start(&adc->model, &adc->model.injected);
  return HAL_OK;
}

HAL_StatusTypeDef HAL_ADCEx_InjectedStart(Handle* handle) { return start_injected(handle, 0); }
HAL_StatusTypeDef HAL_ADCEx_InjectedStart_IT(Handle* handle) {
  return start_injected(handle, CONVERTED_INJECTED);
}

HAL_StatusTypeDef HAL_ADCEx_InjectedStop(Handle* handle) {
  struct chip_adc* model = &adc_of(handle)->model;
  sils_adc_stop(model, &model->injected);
  model->interrupts &= ~(unsigned)CONVERTED_INJECTED;
  handle->State &= ~HAL_ADC_STATE_INJ_BUSY;
  return HAL_OK;
}

HAL_StatusTypeDef HAL_ADCEx_InjectedStop_IT(Handle* handle) { return HAL_ADCEx_InjectedStop(handle); }

HAL_StatusTypeDef HAL_ADCEx_InjectedPollForConversion(Handle* handle, uint32_t timeout) {
  const HAL_StatusTypeDef status = poll(handle, &adc_of(handle)->model.injected, CONVERTED_INJECTED, timeout);
  if (status == HAL_OK) handle->State |= HAL_ADC_STATE_INJ_EOC;
  return status;
}

uint32_t HAL_ADCEx_InjectedGetValue(Handle* handle, uint32_t rank) {
  return adc_of(handle)->model.injected_data[sils_adc_injected_rank(rank)];
}
#endif

#ifdef ADC_MODE_INDEPENDENT
HAL_StatusTypeDef HAL_ADCEx_MultiModeConfigChannel(Handle* handle, ADC_MultiModeTypeDef* settings) {
  (void)handle;
  if (settings->Mode != ADC_MODE_INDEPENDENT)
    sils_warn("ADCs that work together are not modelled: each needs its own start", CALLER);
  return HAL_OK;
}
#endif

void HAL_ADC_IRQHandler(Handle* handle) {
  if (handle->Instance == 0) return;
  struct chip_adc* model = &adc_of(handle)->model;
  if ((model->flags & model->interrupts & model->awaited) != 0) {
    model->flags &= CONVERTED_INJECTED;
    note_end(handle, model);
    CALLBACK(ConvCpltCallback)(handle);
  }
#if HAS_INJECTED_GROUP
  if ((model->flags & model->interrupts & CONVERTED_INJECTED) == 0) return;
  model->flags &= ~(unsigned)CONVERTED_INJECTED;
  handle->State |= HAL_ADC_STATE_INJ_EOC;
  INJECTED_CALLBACK(handle);
#endif
}

#endif
