/* Moving data without hooks, and the model of a DMA channel. */
#include "stm32_chip.h"

/* Calls of memcpy have hooks, and a hook may run a handler. */
void sils_chip_copy(void* to, const void* from, size_t size) {
  for (size_t index = 0; index < size; ++index)
    ((volatile uint8_t*)to)[index] = ((const uint8_t*)from)[index];
}

int sils_chip_is_filled(const uint8_t* bytes, size_t size, uint8_t value) {
  while (size > 0 && bytes[size - 1] == value) --size;
  return size == 0;
}

void sils_stream_start(struct chip_stream* stream, void* memory, uint32_t length) {
  stream->memory = memory;
  stream->length = stream->left = length;
  stream->flags = 0;
  stream->is_on = length != 0;
}

static uint8_t* next_item(struct chip_stream* stream) {
  const uint32_t index = stream->length - stream->left--;
  const unsigned happened =
      (stream->left == 0 ? STREAM_COMPLETE : 0U) | (stream->left == stream->length / 2 ? STREAM_HALF : 0U);
  if (stream->left == 0) {
    stream->is_on = stream->is_circular;
    if (stream->is_circular) stream->left = stream->length;
  }
  stream->flags |= (uint8_t)happened;
  if ((happened & stream->interrupts) != 0) sils_chip_raise(stream->irq);
  return stream->memory + (stream->stays_in_place ? 0 : (size_t)index * stream->item_bytes);
}

void sils_stream_put(struct chip_stream* stream, uint32_t item) {
  sils_chip_copy(next_item(stream), &item, stream->item_bytes);
}

uint32_t sils_stream_get(struct chip_stream* stream) {
  uint32_t item = 0;
  sils_chip_copy(&item, next_item(stream), stream->item_bytes);
  return item;
}
