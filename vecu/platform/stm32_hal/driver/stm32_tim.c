/* The timers. Each call of the HAL sets the registers of the model, as the firmware itself may do. */
#include "../stm32_timer.h"
#include "stm32_driver.h"

struct timer {
  struct chip_timer model;
  uintptr_t base;
  int has_clock;
};

#define COUNT_TIMER(n, ...) +(TIM##n##_BASE != 0)
static struct timer timers[0 TIMER_UNITS(COUNT_TIMER)];

static int has_clock(struct timer* timer) {
  if (timer->has_clock) return 1;
  int is_enabled = 0;
#define ASK_RCC(n, ...) \
  is_enabled |= IS_CLOCKED(TIM##n##_BASE, timer->base, __HAL_RCC_TIM##n##_IS_CLK_ENABLED());
  TIMER_UNITS(ASK_RCC)
  char name[16];
  (void)snprintf(name, sizeof name, "TIM%u", timer->model.number);
  timer->has_clock = sils_driver_has_clock(is_enabled, name);
  if (is_enabled) sils_timer_set_clock(&timer->model, sils_rcc_timer_clock(timer->base));
  return is_enabled;
}

void sils_tim_follow_clocks(void) {
  for (struct timer* timer = timers; timer < timers + COUNT_OF(timers); ++timer) {
    if (timer->has_clock) sils_timer_set_clock(&timer->model, sils_rcc_timer_clock(timer->base));
  }
}

static uint32_t show(void* unit, unsigned offset, uint32_t stored) {
  struct timer* timer = unit;
  (void)stored;
  if (offset / 4 == TIMER_CNT || offset / 4 == TIMER_SR) sils_chip_follow_work();
  return sils_timer_read(&timer->model, offset / 4);
}

static void take(void* unit, unsigned offset, uint32_t value) {
  struct timer* timer = unit;
  if (!has_clock(timer)) return;
  if (offset / 4 == TIMER_CNT) sils_chip_follow_work();
  if (offset / 4 == TIMER_DIER && (value & 0x7F00U) != 0)
    sils_warn("the DMA requests of a timer are not modelled", 0);
  sils_timer_write(&timer->model, offset / 4, value);
}

static void add_timer(struct timer** next, uintptr_t base, struct sils_timer* wires, unsigned number,
                      unsigned channels, int update_irq, int compare_irq) {
  if (base == 0) return;
  struct timer* timer = (*next)++;
  timer->base = base;
  timer->model.wires = wires;
  timer->model.number = number;
  timer->model.channels = channels;
  timer->model.has_break = number == 1 || number == 8 || (number >= 15 && number <= 20);
  timer->model.largest = !IS_F1 && (number == 2 || number == 5 || number > 20) ? ~0U : 0xFFFFU;
  timer->model.update_irq = update_irq;
  timer->model.compare_irq = compare_irq != 0 ? compare_irq : update_irq;
  sils_timer_add(&timer->model);
  sils_driver_watch((struct chip_window){base, sizeof timer->model.reg, timer, show, take});
}

static void start_timers(void) {
  struct timer* next = timers;
#define ADD_TIMER(n, ...) add_timer(&next, TIM##n##_BASE, &hal.tim##n, n, __VA_ARGS__);
  TIMER_UNITS(ADD_TIMER)
}
SILS_AT_POWER_UP(start_timers);

#ifdef HAL_TIM_MODULE_ENABLED

typedef TIM_HandleTypeDef Handle;

#if USE_HAL_TIM_REGISTER_CALLBACKS
#define CALLBACK(name) REGISTERED(name, HAL_TIM_##name)
#define MSP(name) REGISTERED(name##Callback, HAL_TIM_##name)

HAL_StatusTypeDef HAL_TIM_RegisterCallback(Handle* handle, HAL_TIM_CallbackIDTypeDef id,
                                           pTIM_CallbackTypeDef callback) {
#define REGISTER_MSP(id, kind)                                      \
  REGISTER_AS(HAL_TIM_##id##_MSPINIT_CB_ID, kind##_MspInitCallback) \
  REGISTER_AS(HAL_TIM_##id##_MSPDEINIT_CB_ID, kind##_MspDeInitCallback)
  switch (id) {
    REGISTER_MSP(BASE, Base)
    REGISTER_MSP(IC, IC)
    REGISTER_MSP(OC, OC)
    REGISTER_MSP(PWM, PWM)
    REGISTER_MSP(ONE_PULSE, OnePulse)
    REGISTER_MSP(ENCODER, Encoder)
    REGISTER_AS(HAL_TIM_PERIOD_ELAPSED_CB_ID, PeriodElapsedCallback)
    REGISTER_AS(HAL_TIM_IC_CAPTURE_CB_ID, IC_CaptureCallback)
    REGISTER_AS(HAL_TIM_OC_DELAY_ELAPSED_CB_ID, OC_DelayElapsedCallback)
    REGISTER_AS(HAL_TIM_PWM_PULSE_FINISHED_CB_ID, PWM_PulseFinishedCallback)
    default: break;
  }
  return HAL_OK;
}

HAL_StatusTypeDef HAL_TIM_UnRegisterCallback(Handle* handle, HAL_TIM_CallbackIDTypeDef id) {
  return HAL_TIM_RegisterCallback(handle, id, 0);
}
#else
#define CALLBACK(name) HAL_TIM_##name
#define MSP(name) HAL_TIM_##name
#endif

EMPTY_CALLBACK(HAL_TIM_PeriodElapsedCallback, Handle)
EMPTY_CALLBACK(HAL_TIM_IC_CaptureCallback, Handle)
EMPTY_CALLBACK(HAL_TIM_OC_DelayElapsedCallback, Handle)
EMPTY_CALLBACK(HAL_TIM_PWM_PulseFinishedCallback, Handle)

static struct timer* timer_of(const Handle* handle) { return sils_driver_unit(handle->Instance, take); }

static HAL_StatusTypeDef change(const Handle* handle, unsigned index, uint32_t clear, uint32_t set) {
  struct timer* timer = timer_of(handle);
  if (has_clock(timer))
    sils_timer_write(&timer->model, index, (sils_timer_read(&timer->model, index) & ~clear) | set);
  return HAL_OK;
}

#ifdef TIM_CHANNEL_STATE_SET
/* Since this version of the HAL, it is an error to start what is not ready. */
enum { CHECKS_STATES = 1 };

static void set_channel_states(Handle* handle, int is_ready) {
  const HAL_TIM_ChannelStateTypeDef state =
      is_ready ? HAL_TIM_CHANNEL_STATE_READY : HAL_TIM_CHANNEL_STATE_RESET;
  for (unsigned index = 0; index < COUNT_OF(handle->ChannelState); ++index)
    handle->ChannelState[index] = handle->ChannelNState[index % 4] = state;
}

static int mark_channel(Handle* handle, uint32_t channel, uint32_t output, int is_busy) {
  volatile HAL_TIM_ChannelStateTypeDef* state =
      (output == TIMER_CCE ? handle->ChannelState : handle->ChannelNState) + (channel / 4);
  if (is_busy && *state != HAL_TIM_CHANNEL_STATE_READY) return 0;
  *state = is_busy ? HAL_TIM_CHANNEL_STATE_BUSY : HAL_TIM_CHANNEL_STATE_READY;
  return 1;
}

HAL_TIM_ChannelStateTypeDef HAL_TIM_GetChannelState(Handle* handle, uint32_t channel) {
  return handle->ChannelState[channel / 4];
}
HAL_TIM_ActiveChannel HAL_TIM_GetActiveChannel(Handle* handle) { return handle->Channel; }
#else
enum { CHECKS_STATES = 0 };
#define set_channel_states(handle, is_ready) ((void)0)
#define mark_channel(handle, channel, output, is_busy) 1
#endif

static HAL_StatusTypeDef init(Handle* handle, void (*init_board)(Handle*)) {
  if (handle->State == HAL_TIM_STATE_RESET) init_board(handle);
  uint32_t control = handle->Init.CounterMode | handle->Init.ClockDivision;
#ifdef TIM_AUTORELOAD_PRELOAD_ENABLE
  control |= handle->Init.AutoReloadPreload;
#endif
  change(handle, TIMER_CR1, TIMER_DIR | TIMER_CMS | TIMER_CKD | TIMER_ARPE, control | TIMER_URS);
  change(handle, TIMER_ARR, ~0U, handle->Init.Period);
  change(handle, TIMER_PSC, ~0U, handle->Init.Prescaler);
  change(handle, TIMER_RCR, ~0U, handle->Init.RepetitionCounter);
  change(handle, TIMER_EGR, ~0U, TIMER_UPDATE);
  change(handle, TIMER_CR1, TIMER_URS, 0);
  set_channel_states(handle, 1);
  handle->State = HAL_TIM_STATE_READY;
  return HAL_OK;
}

/* A timer whose channels are in use goes on. */
static HAL_StatusTypeDef stop_if_unused(const Handle* handle) {
  if ((timer_of(handle)->model.reg[TIMER_CCER] & 0x5555U) != 0) return HAL_OK;
  change(handle, TIMER_BDTR, TIMER_MOE, 0);
  return change(handle, TIMER_CR1, TIMER_CEN, 0);
}

static HAL_StatusTypeDef deinit(Handle* handle, void (*deinit_board)(Handle*)) {
  stop_if_unused(handle);
  deinit_board(handle);
  set_channel_states(handle, 0);
  handle->State = HAL_TIM_STATE_RESET;
  return HAL_OK;
}

#define KIND_OF_USE(kind)                                     \
  EMPTY_CALLBACK(HAL_TIM_##kind##_MspInit, Handle)            \
  EMPTY_CALLBACK(HAL_TIM_##kind##_MspDeInit, Handle)          \
  HAL_StatusTypeDef HAL_TIM_##kind##_DeInit(Handle* handle) { \
    return deinit(handle, MSP(kind##_MspDeInit));             \
  }                                                           \
  HAL_TIM_StateTypeDef HAL_TIM_##kind##_GetState(Handle* handle) { return handle->State; }
#define PLAIN_KIND_OF_USE(kind)                                         \
  KIND_OF_USE(kind)                                                     \
  HAL_StatusTypeDef HAL_TIM_##kind##_Init(Handle* handle) {             \
    return handle != 0 ? init(handle, MSP(kind##_MspInit)) : HAL_ERROR; \
  }

PLAIN_KIND_OF_USE(Base)
PLAIN_KIND_OF_USE(PWM)
PLAIN_KIND_OF_USE(OC)
PLAIN_KIND_OF_USE(IC)
KIND_OF_USE(OnePulse)
KIND_OF_USE(Encoder)

HAL_StatusTypeDef HAL_TIM_OnePulse_Init(Handle* handle, uint32_t mode) {
  init(handle, MSP(OnePulse_MspInit));
  return change(handle, TIMER_CR1, TIMER_OPM, mode);
}

static HAL_StatusTypeDef start_counter(Handle* handle, uint32_t interrupts) {
  if (CHECKS_STATES && handle->State != HAL_TIM_STATE_READY) return HAL_ERROR;
  if (CHECKS_STATES) handle->State = HAL_TIM_STATE_BUSY;
  change(handle, TIMER_DIER, 0, interrupts);
  return change(handle, TIMER_CR1, 0, TIMER_CEN);
}

static HAL_StatusTypeDef stop_counter(Handle* handle, uint32_t interrupts) {
  change(handle, TIMER_DIER, interrupts, 0);
  handle->State = HAL_TIM_STATE_READY;
  return stop_if_unused(handle);
}

HAL_StatusTypeDef HAL_TIM_Base_Start(Handle* handle) { return start_counter(handle, 0); }
HAL_StatusTypeDef HAL_TIM_Base_Start_IT(Handle* handle) { return start_counter(handle, TIMER_UPDATE); }
HAL_StatusTypeDef HAL_TIM_Base_Stop(Handle* handle) { return stop_counter(handle, 0); }
HAL_StatusTypeDef HAL_TIM_Base_Stop_IT(Handle* handle) { return stop_counter(handle, TIMER_UPDATE); }

/* A TIM_CHANNEL constant is four times the index, which is also the place of the channel in CCER. */
static int is_modelled(uint32_t channel) {
  if (channel > TIM_CHANNEL_4)
    sils_warn("only the channels 1 to 4 of a timer are modelled, and only one in each call", 0);
  return channel <= TIM_CHANNEL_4;
}

static HAL_StatusTypeDef start_channel(Handle* handle, uint32_t channel, uint32_t output,
                                       uint32_t interrupt) {
  if (!is_modelled(channel)) return HAL_OK;
  if (!mark_channel(handle, channel, output, 1)) return HAL_ERROR;
  change(handle, TIMER_DIER, 0, interrupt << (channel / 4));
  change(handle, TIMER_CCER, 0, output << channel);
  if (!sils_timer_is_input(&timer_of(handle)->model, channel / 4)) change(handle, TIMER_BDTR, 0, TIMER_MOE);
  return change(handle, TIMER_CR1, 0, TIMER_CEN);
}

static HAL_StatusTypeDef stop_channel(Handle* handle, uint32_t channel, uint32_t output, uint32_t interrupt) {
  if (!is_modelled(channel)) return HAL_OK;
  change(handle, TIMER_DIER, interrupt << (channel / 4), 0);
  change(handle, TIMER_CCER, output << channel, 0);
  (void)mark_channel(handle, channel, output, 0);
  return stop_if_unused(handle);
}

#define CHANNEL_CALL(name, action, output, interrupt)        \
  HAL_StatusTypeDef name(Handle* handle, uint32_t channel) { \
    return action(handle, channel, output, interrupt);       \
  }
#define CHANNEL_CALLS(prefix, output)                               \
  CHANNEL_CALL(prefix##_Start, start_channel, output, 0)            \
  CHANNEL_CALL(prefix##_Start_IT, start_channel, output, TIMER_CC1) \
  CHANNEL_CALL(prefix##_Stop, stop_channel, output, 0)              \
  CHANNEL_CALL(prefix##_Stop_IT, stop_channel, output, TIMER_CC1)

CHANNEL_CALLS(HAL_TIM_PWM, TIMER_CCE)
CHANNEL_CALLS(HAL_TIM_OC, TIMER_CCE)
CHANNEL_CALLS(HAL_TIM_IC, TIMER_CCE)
CHANNEL_CALLS(HAL_TIMEx_PWMN, TIMER_CCNE)
CHANNEL_CALLS(HAL_TIMEx_OCN, TIMER_CCNE)

static HAL_StatusTypeDef run_encoder(Handle* handle, uint32_t channel, int runs, uint32_t interrupt) {
  if (interrupt != 0 && runs) sils_warn("the capture interrupts of an encoder are not modelled", 0);
  const uint32_t inputs = channel <= TIM_CHANNEL_2 ? 1U << channel : 0x11U;
  change(handle, TIMER_CCER, inputs, runs ? inputs : 0);
  return runs ? change(handle, TIMER_CR1, 0, TIMER_CEN) : stop_if_unused(handle);
}

CHANNEL_CALL(HAL_TIM_Encoder_Start, run_encoder, 1, 0)
CHANNEL_CALL(HAL_TIM_Encoder_Start_IT, run_encoder, 1, TIMER_CC1)
CHANNEL_CALL(HAL_TIM_Encoder_Stop, run_encoder, 0, 0)
CHANNEL_CALL(HAL_TIM_Encoder_Stop_IT, run_encoder, 0, TIMER_CC1)

/* This also turns the channel off. */
static HAL_StatusTypeDef configure(const Handle* handle, uint32_t channel, uint32_t mode, uint32_t polarity) {
  change(handle, TIMER_CCER, 15U << channel, polarity << channel);
  const unsigned shift = 2 * channel % 16;
  return change(handle, TIMER_CCMR1 + (channel / 8), 0x100FFU << shift, mode << shift);
}

HAL_StatusTypeDef HAL_TIM_OC_ConfigChannel(Handle* handle, TIM_OC_InitTypeDef* settings, uint32_t channel) {
  if (!is_modelled(channel)) return HAL_OK;
  const uint32_t polarity_n = timer_of(handle)->model.has_break ? settings->OCNPolarity & TIMER_CCNP : 0;
  configure(handle, channel, settings->OCMode, settings->OCPolarity | polarity_n);
  return change(handle, TIMER_CCR1 + (channel / 4), ~0U, settings->Pulse);
}

HAL_StatusTypeDef HAL_TIM_PWM_ConfigChannel(Handle* handle, TIM_OC_InitTypeDef* settings, uint32_t channel) {
  return HAL_TIM_OC_ConfigChannel(handle, settings, channel);
}

HAL_StatusTypeDef HAL_TIM_IC_ConfigChannel(Handle* handle, TIM_IC_InitTypeDef* settings, uint32_t channel) {
  if (!is_modelled(channel)) return HAL_ERROR;
  return configure(handle, channel, settings->ICSelection | settings->ICPrescaler, settings->ICPolarity);
}

HAL_StatusTypeDef HAL_TIM_Encoder_Init(Handle* handle, TIM_Encoder_InitTypeDef* settings) {
  init(handle, MSP(Encoder_MspInit));
  configure(handle, TIM_CHANNEL_1, settings->IC1Selection, settings->IC1Polarity);
  configure(handle, TIM_CHANNEL_2, settings->IC2Selection, settings->IC2Polarity);
  return change(handle, TIMER_SMCR, ~0U, settings->EncoderMode);
}

HAL_StatusTypeDef HAL_TIM_ConfigClockSource(Handle* handle, TIM_ClockConfigTypeDef* settings) {
  const uint32_t external_clock = 7;
  return change(handle, TIMER_SMCR, ~0U,
                settings->ClockSource == TIM_CLOCKSOURCE_INTERNAL ? 0 : external_clock);
}

HAL_StatusTypeDef HAL_TIM_SlaveConfigSynchro(Handle* handle, TIM_SlaveConfigTypeDef* settings) {
  // The trigger of a pin shares its polarity with the channel of that pin.
  const uint32_t channel = (settings->InputTrigger - 0x50) / 4;
  if (channel <= TIM_CHANNEL_2) {
    change(handle, TIMER_CCER, (uint32_t)(TIMER_CCP | TIMER_CCNP) << channel,
           settings->TriggerPolarity << channel);
  }
  return change(handle, TIMER_SMCR, ~0U, settings->SlaveMode | settings->InputTrigger);
}

HAL_StatusTypeDef HAL_TIMEx_MasterConfigSynchronization(Handle* handle, TIM_MasterConfigTypeDef* settings) {
#ifdef TIM_TRGO2_UPDATE
  change(handle, TIMER_CR2, 0xF00000U, settings->MasterOutputTrigger2 & 0xF00000U);
#endif
  return change(handle, TIMER_CR2, 0x70U, settings->MasterOutputTrigger);
}

HAL_StatusTypeDef HAL_TIMEx_ConfigBreakDeadTime(Handle* handle, TIM_BreakDeadTimeConfigTypeDef* settings) {
  if (settings->BreakState != 0)
    sils_warn("the break input of a timer is not modelled, and never stops the outputs", CALLER);
  return change(handle, TIMER_BDTR, ~0U, settings->DeadTime);
}

HAL_StatusTypeDef HAL_TIM_GenerateEvent(Handle* handle, uint32_t events) {
  return change(handle, TIMER_EGR, ~0U, events);
}

uint32_t HAL_TIM_ReadCapturedValue(Handle* handle, uint32_t channel) {
  return is_modelled(channel) ? sils_timer_read(&timer_of(handle)->model, TIMER_CCR1 + (channel / 4)) : 0;
}

static void serve_channels(Handle* handle, const struct chip_timer* model, uint32_t flags) {
  for (unsigned index = 0; index < 4; ++index) {
    if ((flags & (uint32_t)TIMER_CC1 << index) == 0) continue;
    handle->Channel = (HAL_TIM_ActiveChannel)(1U << index);
    if (sils_timer_is_input(model, index)) {
      CALLBACK(IC_CaptureCallback)(handle);
    } else {
      CALLBACK(OC_DelayElapsedCallback)(handle);
      CALLBACK(PWM_PulseFinishedCallback)(handle);
    }
    handle->Channel = HAL_TIM_ACTIVE_CHANNEL_CLEARED;
  }
}

void HAL_TIM_IRQHandler(Handle* handle) {
  // Timers share interrupts, so a handler may ask one that is not set up yet.
  const TIM_TypeDef* instance = handle->Instance;
  if (instance == 0) return;
  struct timer* timer = sils_driver_unit(instance, take);
  const uint32_t flags = sils_timer_take_flags(&timer->model);
  if (flags > TIMER_UPDATE) serve_channels(handle, &timer->model, flags);
  if ((flags & TIMER_UPDATE) != 0) CALLBACK(PeriodElapsedCallback)(handle);
}

#endif
