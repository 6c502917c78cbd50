/* The DMA channels and streams that serve an ADC, an SPI or a UART. */
#include "stm32_driver.h"

#ifdef HAL_DMA_MODULE_ENABLED

typedef DMA_HandleTypeDef Handle;

/* Both kinds of controller begin each channel with these two registers. */
enum { CONTROL = 0, COUNTER = 4, ENABLE_BIT = 1, MOST_CHANNELS = 24 };

struct channel {
  struct chip_stream stream;
  uint32_t complete_bit;
  int is_configured;
};

static struct channel channels[MOST_CHANNELS];
static unsigned channel_count;

static int is_stream(uintptr_t address) { return IS_F4_KIND || (IS_H7 && address < 0x48000000U); }
static int is_of_dma2(uintptr_t address) { return DMA2_BASE != 0 && address - DMA2_BASE < 0x400; }

static int irq_of(uintptr_t address) {
  const int is_second = is_of_dma2(address);
  if (is_stream(address)) {
    const int stream = (int)((address % 0x400) - 0x10) / 0x18;
    if (is_second) return stream < 5 ? 56 + stream : 63 + stream;
    return stream < 7 ? 11 + stream : 47;
  }
  const int index = (int)((address % 0x400) - 8) / 20;
  if (IS_H7) return 129 + index;
  if (IS_L5) return (is_second ? 80 : 29) + index;
  if (IS_M0 && is_second) return IS_F0 && index < 2 ? 10 : 11;
  if (IS_M0) return 9 + (index >= 1) + (index >= 3);
  if (!is_second) return index < 7 ? 11 + index : 96;
#if IS_F1 && !defined(CAN2)
  if (index == 4) return 59;
#endif
  if (index < 5) return 56 + index;
  return (IS_G4 ? 92 : 63) + index;
}

static uint32_t show(void* unit, unsigned offset, uint32_t stored) {
  const struct channel* channel = unit;
  const uint32_t complete = channel->complete_bit;
  const uint32_t half = complete == 2 ? 4 : 8;
  if (offset == COUNTER) return channel->stream.left;
  return (stored & ~(ENABLE_BIT | complete | half)) | channel->stream.is_on |
         ((channel->stream.interrupts & STREAM_COMPLETE) != 0 ? complete : 0) |
         ((channel->stream.interrupts & STREAM_HALF) != 0 ? half : 0);
}

static void take(void* unit, unsigned offset, uint32_t value) {
  struct channel* channel = unit;
  struct chip_stream* stream = &channel->stream;
  if (offset == COUNTER) {
    if (!stream->is_on) stream->left = stream->length = value & 0xFFFFU;
    return;
  }
  const uint32_t half = channel->complete_bit == 2 ? 4 : 8;
  stream->interrupts = (uint8_t)(((value & channel->complete_bit) != 0 ? STREAM_COMPLETE : 0) |
                                 ((value & half) != 0 ? STREAM_HALF : 0));
  if ((value & ENABLE_BIT) != 0 && stream->memory == 0)
    sils_warn("a DMA transfer that the HAL has not started is not modelled", 0);
  stream->is_on =
      (value & ENABLE_BIT) != 0 && stream->memory != 0 && stream->left != 0 && channel->is_configured;
}

static struct channel* channel_of(const Handle* handle) { return sils_driver_unit(handle->Instance, take); }

static int has_clock(uintptr_t address) {
  if (IS_H7 && !is_stream(address)) return sils_driver_has_clock(__HAL_RCC_BDMA_IS_CLK_ENABLED(), "BDMA");
  if (is_of_dma2(address)) return sils_driver_has_clock(__HAL_RCC_DMA2_IS_CLK_ENABLED(), "DMA2");
  return sils_driver_has_clock(__HAL_RCC_DMA1_IS_CLK_ENABLED(), "DMA1");
}

static uint8_t item_bytes(const Handle* handle) {
  // A stream writes items of the peripheral's size, or packs them.
  if (is_stream((uintptr_t)handle->Instance))
    return (uint8_t)(1U << (handle->Init.PeriphDataAlignment / DMA_PDATAALIGN_HALFWORD));
  return (uint8_t)(1U << (handle->Init.MemDataAlignment / DMA_MDATAALIGN_HALFWORD));
}

HAL_StatusTypeDef HAL_DMA_Init(Handle* handle) {
  if (handle == 0 || handle->Instance == 0) return HAL_ERROR;
  const uintptr_t address = (uintptr_t)handle->Instance;
  if (sils_chip_window_at(address) == 0 && channel_count < MOST_CHANNELS)
    sils_driver_watch((struct chip_window){address, 8, &channels[channel_count++], show, take});
  struct channel* channel = channel_of(handle);
  channel->is_configured = has_clock(address);
  channel->complete_bit = is_stream(address) ? 0x10 : 2;
  channel->stream = (struct chip_stream){.irq = irq_of(address),
                                         .item_bytes = item_bytes(handle),
                                         .stays_in_place = handle->Init.MemInc == 0,
                                         .is_circular = handle->Init.Mode == DMA_CIRCULAR};
  handle->ErrorCode = 0;
  handle->State = HAL_DMA_STATE_READY;
  return HAL_OK;
}

struct chip_stream* sils_dma_start(Handle* handle, uint32_t direction, void* memory, uint32_t length,
                                   void (*complete)(Handle*), void (*half)(Handle*)) {
  if (handle == 0 || handle->State == HAL_DMA_STATE_RESET)
    sils_warn("a transfer needs a DMA handle that is linked and initialised", 0);
  if (handle == 0 || handle->State != HAL_DMA_STATE_READY) return 0;
  struct channel* channel = channel_of(handle);
  handle->State = HAL_DMA_STATE_BUSY;
  handle->XferCpltCallback = complete;
  handle->XferHalfCpltCallback = half;
  channel->stream.interrupts = half != 0 ? STREAM_COMPLETE | STREAM_HALF : STREAM_COMPLETE;
  const int has_direction = handle->Init.Direction == direction;
  if (!has_direction) sils_warn("a DMA transfer does nothing, because its Direction is wrong", 0);
  sils_stream_start(&channel->stream, memory, channel->is_configured && has_direction ? length & 0xFFFFU : 0);
  return &channel->stream;
}

void sils_dma_stop(Handle* handle) {
  if (handle == 0 || handle->State != HAL_DMA_STATE_BUSY) return;
  struct chip_stream* stream = &channel_of(handle)->stream;
  stream->is_on = stream->flags = stream->interrupts = 0;
  handle->State = HAL_DMA_STATE_READY;
}

HAL_StatusTypeDef HAL_DMA_Abort(Handle* handle) {
  if (handle->State != HAL_DMA_STATE_BUSY) return HAL_ERROR;
  sils_dma_stop(handle);
  return HAL_OK;
}

HAL_StatusTypeDef HAL_DMA_DeInit(Handle* handle) {
  if (handle == 0) return HAL_ERROR;
  sils_dma_stop(handle);
  handle->State = HAL_DMA_STATE_RESET;
  return HAL_OK;
}

HAL_DMA_StateTypeDef HAL_DMA_GetState(Handle* handle) { return handle->State; }
uint32_t HAL_DMA_GetError(Handle* handle) { return handle->ErrorCode; }

void HAL_DMA_IRQHandler(Handle* handle) {
  if (handle->State == HAL_DMA_STATE_RESET) return;
  struct chip_stream* stream = &channel_of(handle)->stream;
  const unsigned flags = stream->flags & stream->interrupts;
  stream->flags &= (uint8_t)~flags;
  if ((flags & STREAM_HALF) != 0 && handle->XferHalfCpltCallback != 0) handle->XferHalfCpltCallback(handle);
  if ((flags & STREAM_COMPLETE) == 0) return;
  if (!stream->is_circular) handle->State = HAL_DMA_STATE_READY;
  if (handle->XferCpltCallback != 0) handle->XferCpltCallback(handle);
}

#endif
