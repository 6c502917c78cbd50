#include "stm32_adc_setup.h"

#ifdef HAL_ADC_MODULE_ENABLED

#define INTERNAL_REFERENCE_VOLTS 1.21F
#define VOLTS_AT_30_DEGREES (IS_F1_KIND ? 1.41F : 0.76F)

struct meaning {
  uint32_t constant;
  unsigned number;
};

static unsigned look_up(const struct meaning* table, size_t count, uint32_t constant, unsigned otherwise) {
  for (size_t index = 0; index < count; ++index) {
    if (table[index].constant == constant) return table[index].number;
  }
  return otherwise;
}
#define LOOK_UP(table, constant, otherwise) look_up(table, COUNT_OF(table), constant, otherwise)

static unsigned channel_number(uint32_t constant) {
  return (IS_F1_KIND || IS_F4_KIND ? constant : constant >> 26U) % CONVERTER_CHANNELS;
}

static void set_triggers(struct chip_adc_group* group, uint32_t constant, int is_injected) {
  enum {
    CC1 = TIMER_CC1,
    CC2 = CC1 << 1,
    CC3 = CC1 << 2,
    CC4 = CC1 << 3,
    TRGO = TIMER_TRGO,
    TRGO2 = TIMER_TRGO2
  };
  static const struct {
    uint32_t constant[2][2];
    uint8_t timer, output;
  } triggers[] = {
#define TRIGGER_ROW(n, source)                                                           \
  {{{ADC_EXTERNALTRIG_T##n##_##source, ADC_EXTERNALTRIGCONV_T##n##_##source},            \
    {ADC_EXTERNALTRIGINJEC_T##n##_##source, ADC_EXTERNALTRIGINJECCONV_T##n##_##source}}, \
   n,                                                                                    \
   source},
      ADC_TRIGGERS(TRIGGER_ROW)};
  memset(group->triggers, 0, sizeof group->triggers);
  int is_known = 0;
  for (size_t row = 0; group->waits_for_trigger && row < COUNT_OF(triggers); ++row) {
    if (triggers[row].constant[is_injected][0] != constant &&
        triggers[row].constant[is_injected][1] != constant)
      continue;
    group->triggers[triggers[row].timer] |= triggers[row].output;
    is_known = 1;
  }
  if (group->waits_for_trigger && !is_known)
    sils_warn("this trigger of an ADC is not modelled, and never comes", 0);
}

/* An ADC with its own clock source is taken to count the system clock, or 14 MHz in the F0. */
static double clock_of(const ADC_InitTypeDef* init) {
  const struct chip_clocks clocks = sils_rcc_clocks();
#if HAS_F1_ADC
  (void)init;
  return clocks.apb2 / (2 * ((RCC->CFGR >> 14U & 3U) + 1));
#else
#define BUS_ROW(n) {ADC_CLOCK_SYNC_PCLK_DIV##n, n},
#define OWN_ROW(n) {ADC_CLOCK_ASYNC_DIV##n, n},
  static const struct meaning of_bus[] = {ADC_DIVIDERS(BUS_ROW)};
  static const struct meaning of_own[] = {ADC_DIVIDERS(OWN_ROW)};
  const unsigned divider = LOOK_UP(of_bus, init->ClockPrescaler, 0);
  if (divider != 0) return (IS_F4_KIND || IS_M0 ? clocks.apb2 : clocks.ahb) / divider;
  return (IS_F0 ? 14e6 : clocks.system) / LOOK_UP(of_own, init->ClockPrescaler, 1);
#endif
}

static void set_scale(struct adc* adc, const ADC_InitTypeDef* init) {
  unsigned bits = 12;
#if !HAS_F1_ADC
#define RESOLUTION_ROW(n) {ADC_RESOLUTION_##n##B, n},
  static const struct meaning resolutions[] = {ADC_RESOLUTIONS(RESOLUTION_ROW)};
  bits = LOOK_UP(resolutions, init->Resolution, bits);
#endif
  adc->model.largest = (float)((1U << bits) - 1);
  adc->converting_cycles = (IS_H7 ? bits / 2.0 : bits) + (IS_F4_KIND ? 0 : 0.5);
  adc->repeats = 1;
#if IS_H7
  adc->model.gain = (float)(1U << (init->LeftBitShift >> 28U));
#else
  adc->model.gain =
      init->DataAlign == ADC_DATAALIGN_RIGHT ? 1.0F : (float)(1U << (bits == 6 ? 2 : 16 - bits));
#endif
#ifdef ADC_RIGHTBITSHIFT_1
  if (init->OversamplingMode == DISABLE) return;
  adc->repeats = IS_H7 ? init->Oversampling.Ratio : 2U << (init->Oversampling.Ratio / 4);
  if (IS_H7 && adc->base > 0x48000000U && bits <= 12)
    sils_warn("the oversampling of this ADC3 is not modelled exactly", 0);
  adc->model.gain = (IS_H7 ? adc->model.gain : 1.0F) * (float)adc->repeats /
                    (float)(1U << (init->Oversampling.RightBitShift / ADC_RIGHTBITSHIFT_1));
#endif
}

static int has_fixed_order(const ADC_InitTypeDef* init) {
#if IS_G0
  return init->ScanConvMode == ADC_SCAN_SEQ_FIXED || init->ScanConvMode == ADC_SCAN_SEQ_FIXED_BACKWARD;
#else
  return IS_F0 && init != 0;
#endif
}

void sils_adc_set_up(struct adc* adc, const ADC_HandleTypeDef* handle) {
  const ADC_InitTypeDef* init = &handle->Init;
  struct chip_adc* model = &adc->model;
  adc->cycle_ns = NS_IN_SECOND / clock_of(init);
  set_scale(adc, init);
  model->is_continuous = init->ContinuousConvMode != DISABLE;
  model->regular.waits_for_trigger = init->ExternalTrigConv != ADC_SOFTWARE_START;
#if !IS_F0
  if (!has_fixed_order(init))
    model->regular.count = init->ScanConvMode != 0 ? ((init->NbrOfConversion - 1) % 16) + 1 : 1;
#endif
#if IS_M0
  model->burst = init->DiscontinuousConvMode != DISABLE;
#else
  model->burst = init->DiscontinuousConvMode != DISABLE ? init->NbrOfDiscConversion : 0;
#endif
#if HAS_F1_ADC
  model->awaited = CONVERTED_SEQUENCE;
#else
  model->awaited = init->EOCSelection == ADC_EOC_SEQ_CONV ? CONVERTED_SEQUENCE : CONVERTED;
  if (init->ExternalTrigConvEdge == ADC_EXTERNALTRIGCONVEDGE_NONE) model->regular.waits_for_trigger = 0;
#if IS_H7
  model->feeds_stream_once = init->ConversionDataManagement == ADC_CONVERSIONDATA_DMA_ONESHOT;
#else
  model->feeds_stream_once = init->DMAContinuousRequests == DISABLE;
#endif
#endif
  // The older ADCs flag the end of each part of a discontinuous sequence.
  if (model->burst == 1 && (HAS_F1_ADC || IS_F4_KIND)) model->awaited = CONVERTED;
  set_triggers(&model->regular, init->ExternalTrigConv, 0);
  for (unsigned channel = 0; channel < CONVERTER_CHANNELS; ++channel) {
    if (model->conversion_ns[channel] == 0)
      model->conversion_ns[channel] = (float)(adc->cycle_ns * adc->converting_cycles);
  }
}

static int is_temperature_sensor(uint32_t constant) {
  static const struct meaning sensors[] = {{ADC_CHANNEL_TEMPSENSOR, 1}, {ADC_CHANNEL_TEMPSENSOR_ADC1, 1}};
  return LOOK_UP(sensors, constant, 0) != 0;
}

static uint8_t prepare_channel(struct adc* adc, uint32_t constant, uint32_t sampling) {
#define WHOLE_ROW(n) {ADC_SAMPLETIME_##n##CYCLES, 2 * (n)},
#define HALF_ROW(n) {ADC_SAMPLETIME_##n##CYCLES_5, (2 * (n)) + 1},
  static const struct meaning half_cycles[] = {ADC_WHOLE_CYCLES(WHOLE_ROW) ADC_HALF_CYCLES(HALF_ROW)};
  const unsigned channel = channel_number(constant);
  const double cycles = (LOOK_UP(half_cycles, sampling, 3) / 2.0) + adc->converting_cycles;
  adc->model.conversion_ns[channel] = (float)(cycles * adc->repeats * adc->cycle_ns);
  float* volts = &adc->model.wires->in[channel];
  if (constant == ADC_CHANNEL_VREFINT && *volts == 0) *volts = INTERNAL_REFERENCE_VOLTS;
  if (is_temperature_sensor(constant) && *volts == 0) *volts = VOLTS_AT_30_DEGREES;
  return (uint8_t)channel;
}

#if IS_M0
static void select_channel(struct adc* adc, unsigned channel, int is_selected, int is_backward) {
  struct chip_adc_group* group = &adc->model.regular;
  adc->selected = (adc->selected & ~(1U << channel)) | (uint32_t)is_selected << channel;
  group->count = 0;
  for (unsigned step = 0; step < CONVERTER_CHANNELS; ++step) {
    const unsigned next = is_backward ? CONVERTER_CHANNELS - 1 - step : step;
    if ((adc->selected >> next & 1U) != 0) group->channel[group->count++] = (uint8_t)next;
  }
}
#endif

void sils_adc_set_channel(struct adc* adc, const ADC_HandleTypeDef* handle,
                          const ADC_ChannelConfTypeDef* settings) {
  uint32_t sampling = settings->SamplingTime;
#if IS_G0
  sampling = sampling == ADC_SAMPLINGTIME_COMMON_1 ? handle->Init.SamplingTimeCommon1
                                                   : handle->Init.SamplingTimeCommon2;
#endif
#if IS_F0
  if (handle->Init.SamplingTimeCommon != 0) sampling = handle->Init.SamplingTimeCommon;
#endif
#if defined(ADC_DIFFERENTIAL_ENDED) && !IS_M0 && !HAS_F1_ADC
  if (settings->SingleDiff == ADC_DIFFERENTIAL_ENDED ||
      (settings->OffsetNumber != ADC_OFFSET_NONE && settings->Offset != 0))
    sils_warn("differential inputs and offsets of an ADC are not modelled", 0);
#endif
  const uint8_t channel = prepare_channel(adc, settings->Channel, sampling);
#if IS_M0
  if (has_fixed_order(&handle->Init)) {
    select_channel(adc, channel, settings->Rank != ADC_RANK_NONE,
                   handle->Init.ScanConvMode == ADC_SCAN_DIRECTION_BACKWARD);
    return;
  }
#endif
  (void)handle;
#define RANK_ROW(n) {ADC_REGULAR_RANK_##n, n},
  static const struct meaning ranks[] = {ADC_RANKS(RANK_ROW)};
  const unsigned rank = LOOK_UP(ranks, settings->Rank, 0);
  if (rank == 0)
    sils_warn("the Rank of an ADC channel is not a rank of this family, so the channel is not converted", 0);
  if (rank != 0) adc->model.regular.channel[rank - 1] = channel;
}

#if HAS_INJECTED_GROUP
unsigned sils_adc_injected_rank(uint32_t constant) {
  static const struct meaning ranks[] = {
      {ADC_INJECTED_RANK_2, 1}, {ADC_INJECTED_RANK_3, 2}, {ADC_INJECTED_RANK_4, 3}};
  return LOOK_UP(ranks, constant, 0);
}

void sils_adc_set_injected(struct adc* adc, const ADC_HandleTypeDef* handle,
                           const ADC_InjectionConfTypeDef* settings) {
  struct chip_adc_group* group = &adc->model.injected;
  if (settings->InjectedOffset != 0 || settings->InjectedDiscontinuousConvMode != DISABLE ||
      adc->model.gain != 1)
    sils_warn("offsets, alignment and the discontinuous mode of injected conversions are not modelled", 0);
  group->channel[sils_adc_injected_rank(settings->InjectedRank)] =
      prepare_channel(adc, settings->InjectedChannel, settings->InjectedSamplingTime);
  group->count = handle->Init.ScanConvMode != 0 ? ((settings->InjectedNbrOfConversion - 1) % 4) + 1 : 1;
  group->waits_for_trigger = settings->ExternalTrigInjecConv != ADC_INJECTED_SOFTWARE_START;
  adc->model.injects_after_sequence = settings->AutoInjectedConv != DISABLE;
  set_triggers(group, settings->ExternalTrigInjecConv, 1);
}
#endif

/* The factory has measured the internal reference, and the temperature sensor at 30 and at 110 or 130
 * degrees. */
static void store_calibration(void) {
#if IS_F1_KIND
  const uintptr_t places[] = {0x1FFFF7BA, 0x1FFFF7B8, 0x1FFFF7C2};
#elif defined(TEMPSENSOR_CAL1_ADDR) && defined(VREFINT_CAL_ADDR)
  const uintptr_t places[] = {(uintptr_t)VREFINT_CAL_ADDR, (uintptr_t)TEMPSENSOR_CAL1_ADDR,
                              (uintptr_t)TEMPSENSOR_CAL2_ADDR};
#else
  const uintptr_t first = IS_F7 && UID_BASE == 0x1FF0F420 ? 0x1FF0F44A : (UID_BASE & ~0xFFU) + 0x2A;
  const uintptr_t places[] = {first, first + 2, first + 4};
#endif
  const float supply = IS_F1_KIND || IS_F4_KIND || IS_H7 ? 3.3F : 3.0F;
  const float rise = (IS_F1_KIND ? -0.0043F : 0.0025F) * (IS_F1_KIND || IS_F4_KIND || IS_H7 ? 80 : 100);
  const float volts[] = {INTERNAL_REFERENCE_VOLTS, VOLTS_AT_30_DEGREES, VOLTS_AT_30_DEGREES + rise};
  for (unsigned index = 0; !IS_F1 && places[0] > 0xFF && index < COUNT_OF(places); ++index)
    *(volatile uint16_t*)places[index] = (uint16_t)(volts[index] / supply * (IS_H7 ? 65535 : 4095));
}
SILS_AT_POWER_UP(store_calibration);

#endif
