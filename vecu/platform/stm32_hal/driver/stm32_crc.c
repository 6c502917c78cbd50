/* The CRC unit. Its registers act too, because ST's own EEPROM emulation uses them directly. */
#include "../stm32_division.h"
#include "stm32_driver.h"

#define IS_PROGRAMMABLE (!IS_F1 && (!IS_F4_KIND || IS_F7))
#define DEFAULT_POLYNOMIAL 0x04C11DB7U

enum { DATA = 0x00, CONTROL = 0x08, START_VALUE = 0x10, POLYNOMIAL = 0x14 };
enum { RESTART = 1, SIZE = 0x18, REVERSE_INPUT = 0x60, REVERSE_OUTPUT = 0x80 };

static uint32_t control;
static uint32_t start_value = ~0U;
static uint32_t polynomial = DEFAULT_POLYNOMIAL;
static uint32_t remainder_so_far = ~0U;
static unsigned written_bytes;
static int is_clocked;

static int has_clock(void) {
  if (!is_clocked) is_clocked = sils_driver_has_clock(__HAL_RCC_CRC_IS_CLK_ENABLED(), "the CRC unit");
  return is_clocked;
}

static unsigned polynomial_bits(void) {
  static const uint8_t bits[] = {32, 16, 8, 7};
  return bits[FIELD_OF(control, SIZE)];
}

static void feed(uint32_t data, unsigned bytes) {
  if (!has_clock()) return;
  const unsigned reversed_bytes = (1U << FIELD_OF(control, REVERSE_INPUT)) / 2;
  if (reversed_bytes != 0)
    data = sils_reverse_bits(data, 8 * (reversed_bytes < bytes ? reversed_bytes : bytes));
  remainder_so_far = sils_crc_divide(remainder_so_far, polynomial, polynomial_bits(), data, 8 * bytes);
}

static uint32_t result(void) {
  const unsigned unused = 32 - polynomial_bits();
  if (!has_clock()) return 0;
  return (control & REVERSE_OUTPUT) != 0 ? sils_reverse_bits(remainder_so_far, 32) >> unused
                                         : remainder_so_far << unused >> unused;
}

static uint32_t show(void* unit, unsigned offset, uint32_t stored) {
  (void)unit;
  if (offset == DATA) return result();
  if (offset == CONTROL) return control;
  if (offset == START_VALUE) return start_value;
  return offset == POLYNOMIAL ? polynomial : stored;
}

static void take(void* unit, unsigned offset, uint32_t value) {
  (void)unit;
  if (offset == DATA) feed(value, written_bytes != 0 ? written_bytes : 1);
  written_bytes = 0;
  if (offset == DATA || !has_clock()) return;
  if (offset == CONTROL) control = IS_PROGRAMMABLE ? value & ~(uint32_t)RESTART : 0;
  if (offset == START_VALUE) start_value = value;
  if (offset == POLYNOMIAL) polynomial = value;
  if (offset == START_VALUE || (offset == CONTROL && (value & RESTART) != 0)) remainder_so_far = start_value;
}

static void note_second_byte(uintptr_t address) { written_bytes = address != 0 ? 2 : 0; }
static void note_last_byte(uintptr_t address) { written_bytes = address != 0 ? 4 : 0; }

static void start_crc(void) {
  // The width of a write counts. It shows in which of these watches the write reaches before the window.
  sils_watch(CRC_BASE + 1, 1, 0, note_second_byte);
  sils_watch(CRC_BASE + 3, 1, 0, note_last_byte);
  sils_driver_watch((struct chip_window){CRC_BASE, sizeof(CRC_TypeDef), 0, show, take});
}
SILS_AT_POWER_UP(start_crc);

#ifdef HAL_CRC_MODULE_ENABLED

typedef CRC_HandleTypeDef Handle;

EMPTY_CALLBACK(HAL_CRC_MspInit, Handle)
EMPTY_CALLBACK(HAL_CRC_MspDeInit, Handle)

#if IS_PROGRAMMABLE
static HAL_StatusTypeDef change_control(uint32_t mask, uint32_t bits) {
  sils_driver_finish_write();
  control = (control & ~mask) | (bits & mask);
  return HAL_OK;
}

HAL_StatusTypeDef HAL_CRCEx_Polynomial_Set(Handle* handle, uint32_t coefficients, uint32_t size) {
  (void)handle;
  change_control(SIZE, size);
  polynomial = coefficients;
  return polynomial_bits() < 32 && coefficients >> polynomial_bits() != 0 ? HAL_ERROR : HAL_OK;
}

HAL_StatusTypeDef HAL_CRCEx_Input_Data_Reverse(Handle* handle, uint32_t mode) {
  (void)handle;
  return change_control(REVERSE_INPUT, mode);
}

HAL_StatusTypeDef HAL_CRCEx_Output_Data_Reverse(Handle* handle, uint32_t mode) {
  (void)handle;
  return change_control(REVERSE_OUTPUT, mode);
}
#endif

HAL_StatusTypeDef HAL_CRC_Init(Handle* handle) {
  if (handle == 0) return HAL_ERROR;
  if (handle->State == HAL_CRC_STATE_RESET) HAL_CRC_MspInit(handle);
#if IS_PROGRAMMABLE
  const CRC_InitTypeDef* init = &handle->Init;
  change_control(~0U, init->InputDataInversionMode | init->OutputDataInversionMode);
  polynomial = DEFAULT_POLYNOMIAL;
  // The small chips of the F0 have a fixed polynomial.
#if !IS_F0 || defined(CRC_POL_POL)
  if (init->DefaultPolynomialUse != 0 &&
      HAL_CRCEx_Polynomial_Set(handle, init->GeneratingPolynomial, init->CRCLength) != HAL_OK)
    return HAL_ERROR;
#endif
  remainder_so_far = start_value = init->DefaultInitValueUse != 0 ? init->InitValue : ~0U;
#endif
  handle->State = HAL_CRC_STATE_READY;
  return HAL_OK;
}

HAL_StatusTypeDef HAL_CRC_DeInit(Handle* handle) {
  if (handle == 0) return HAL_ERROR;
  remainder_so_far = start_value;
  HAL_CRC_MspDeInit(handle);
  is_clocked = 0;
  handle->State = HAL_CRC_STATE_RESET;
  return HAL_OK;
}

uint32_t HAL_CRC_Accumulate(Handle* handle, uint32_t* buffer, uint32_t length) {
  (void)sils_driver_unit(handle->Instance, take);
#if IS_PROGRAMMABLE
  if (handle->InputDataFormat - 1 > 2) return 0;
  const unsigned item_bytes = 1U << (handle->InputDataFormat - 1);
#else
  const unsigned item_bytes = 4;
#endif
  // The HAL packs small items into words, with the first one at the top. It writes the rest as narrow as it
  // is.
  const uint8_t* next = (const uint8_t*)buffer;
  for (uint32_t left = length * item_bytes; left > 0;) {
    unsigned bytes = left < 4 ? 2 : 4;
    if (left == 1) bytes = 1;
    uint32_t word = 0;
    for (unsigned index = 0; index < bytes; ++index) word = word << 8U | next[index ^ (item_bytes - 1)];
    feed(word, bytes);
    next += bytes;
    left -= bytes;
  }
  return result();
}

uint32_t HAL_CRC_Calculate(Handle* handle, uint32_t* buffer, uint32_t length) {
  sils_driver_finish_write();
  remainder_so_far = start_value;
  return HAL_CRC_Accumulate(handle, buffer, length);
}

HAL_CRC_StateTypeDef HAL_CRC_GetState(Handle* handle) { return handle->State; }

#endif
