#include "stm32_adc.h"

static struct chip_adc* first_adc;

static uint32_t sample(const struct chip_adc* adc, unsigned channel) {
  const float share = adc->wires->in[channel] / hal.vref;
  if (!(share > 0)) return 0;
  const int32_t code = (int32_t)((share < 1 ? share * adc->largest : adc->largest) + 0.5F);
  return (uint32_t)(int32_t)((float)code * adc->gain);
}

static void set_flags(struct chip_adc* adc, unsigned flags) {
  adc->flags |= flags;
  if ((flags & adc->interrupts) != 0) sils_chip_raise(adc->irq);
}

static double sequence_ns(const struct chip_adc* adc, const struct chip_adc_group* group) {
  double sum = 0;
  for (unsigned rank = 0; rank < group->count; ++rank) sum += adc->conversion_ns[group->channel[rank]];
  return sum;
}

static void convert_injected(struct chip_adc* adc) {
  for (unsigned rank = 0; rank < adc->injected.count; ++rank)
    adc->injected_data[rank] = sample(adc, adc->injected.channel[rank]);
  adc->injected.is_converting = 0;
  set_flags(adc, CONVERTED_INJECTED);
}

static void end_injected(struct chip_event* event) {
  convert_injected(CHIP_OWNER(event, struct chip_adc, injected.event));
}

static void feed_stream(struct chip_adc* adc) {
  const int is_last = adc->stream->left == 1;
  sils_stream_put(adc->stream, adc->data);
  if (is_last && adc->feeds_stream_once) adc->stream = 0;
}

static void convert(struct chip_adc* adc) {
  adc->last_channel = adc->regular.channel[adc->rank];
  adc->data = sample(adc, adc->last_channel);
  if (sils_stream_is_on(adc->stream)) feed_stream(adc);
  if (++adc->rank < adc->regular.count) {
    if (adc->burst != 0 && adc->rank % adc->burst == 0) adc->regular.is_converting = 0;
    set_flags(adc, CONVERTED);
    return;
  }
  adc->rank = 0;
  adc->regular.is_converting = adc->is_continuous;
  set_flags(adc, CONVERTED | CONVERTED_SEQUENCE);
  if (adc->injects_after_sequence) convert_injected(adc);
}

static int is_polled(const struct chip_adc* adc) {
  return (adc->interrupts & adc->awaited) == 0 && !sils_stream_is_on(adc->stream);
}

static void schedule_conversion(struct chip_adc* adc) {
  adc->converted_until = sils_chip_now;
  sils_chip_schedule(&adc->regular.event,
                     sils_chip_now + adc->conversion_ns[adc->regular.channel[adc->rank]]);
}

static void convert_for_tick(struct chip_adc* adc) {
  const double each_ns = sequence_ns(adc, &adc->regular) / adc->regular.count;
  uint32_t count = (uint32_t)(int32_t)((sils_chip_now - adc->converted_until) / each_ns);
  adc->converted_until += count * each_ns;
  // Whole rounds through the buffer only write the same values again.
  const uint32_t length = adc->stream->length;
  const uint32_t round = length % adc->regular.count == 0 ? length : length * adc->regular.count;
  if (count > length) count = length + ((count - length) % round);
  while (count-- > 0) convert(adc);
}

static void end_conversion(struct chip_event* event) {
  struct chip_adc* adc = CHIP_OWNER(event, struct chip_adc, regular.event);
  if (adc->is_unobserved && adc->is_continuous && adc->interrupts == 0 && sils_stream_is_on(adc->stream) &&
      adc->stream->is_circular && !adc->feeds_stream_once) {
    convert_for_tick(adc);
    sils_chip_schedule(event, CHIP_NEXT_TICK);
    return;
  }
  convert(adc);
  // The time model cannot tell whether polling code is fast enough, so the next result waits for it.
  if (adc->regular.is_converting && !(is_polled(adc) && (adc->flags & adc->awaited) != 0))
    schedule_conversion(adc);
}

static void begin(struct chip_adc* adc, struct chip_adc_group* group) {
  if (group->event.is_scheduled || group->count == 0) return;
  group->is_converting = 1;
  if (group == &adc->regular) {
    schedule_conversion(adc);
  } else {
    sils_chip_schedule(&group->event, sils_chip_now + sequence_ns(adc, group));
  }
}

void sils_adc_start(struct chip_adc* adc, struct chip_adc_group* group) {
  group->is_started = 1;
  adc->flags &= group == &adc->regular ? CONVERTED_INJECTED : CONVERTED | CONVERTED_SEQUENCE;
  if (adc->rank >= adc->regular.count) adc->rank = 0;
  if (!group->waits_for_trigger) begin(adc, group);
  for (unsigned timer = 0; group->waits_for_trigger && timer < TIMER_NUMBERS; ++timer)
    sils_timer_send_triggers(timer, group->triggers[timer]);
  sils_chip_deliver();
}

void sils_adc_stop(struct chip_adc* adc, struct chip_adc_group* group) {
  sils_chip_cancel(&group->event);
  group->is_started = group->is_converting = 0;
  if (group == &adc->regular) adc->rank = 0;
}

void sils_adc_hurry(struct chip_adc* adc, struct chip_adc_group* group) {
  if (!group->is_converting) return;
  if (group == &adc->injected) {
    sils_chip_cancel(&group->event);
    convert_injected(adc);
  } else if (is_polled(adc)) {
    sils_chip_cancel(&group->event);
    while (group->is_converting && (adc->flags & adc->awaited) == 0) convert(adc);
  }
  sils_chip_deliver();
}

uint32_t sils_adc_read(struct chip_adc* adc) {
  if (adc->is_continuous && adc->regular.is_converting && !adc->regular.event.is_scheduled)
    adc->data = sample(adc, adc->last_channel);
  adc->flags &= CONVERTED_INJECTED;
  return adc->data;
}

void sils_adc_trigger(unsigned timer, uint32_t triggers) {
  for (struct chip_adc* adc = first_adc; adc != 0; adc = adc->next_adc) {
    if (adc->regular.is_started && (adc->regular.triggers[timer] & triggers) != 0) begin(adc, &adc->regular);
    if (adc->injected.is_started && (adc->injected.triggers[timer] & triggers) != 0)
      begin(adc, &adc->injected);
  }
}

void sils_adc_add(struct chip_adc* adc) {
  adc->next_adc = first_adc;
  first_adc = adc;
  adc->regular.event.fire = end_conversion;
  adc->injected.event.fire = end_injected;
}
