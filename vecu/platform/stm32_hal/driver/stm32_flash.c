/* The flash memory, as a store for data. The firmware's code and constants are not in it. */
#include "stm32_driver.h"

#define FLASH_START 0x08000000U
#define HAS_SECTORS (IS_F4_KIND || IS_H7)
/* Without error correction, a bit that is 1 can always be programmed to 0. */
#define CAN_OVERWRITE IS_F4_KIND

#if IS_H7
#define LOCK_BIT 1U
#define CONTROL_REGISTER CR1
#define STATUS_REGISTER SR1
#elif IS_L5
#define LOCK_BIT 0x80000000U
#define CONTROL_REGISTER NSCR
#define STATUS_REGISTER NSSR
#else
#define LOCK_BIT (IS_F1_KIND ? 0x80U : 0x80000000U)
#define CONTROL_REGISTER CR
#define STATUS_REGISTER SR
#endif
#define AT(name) offsetof(FLASH_TypeDef, name)
/* The option bytes are those of a new chip: no protection, and two banks if it can have two. */
#define TWO_BANKS (FLASH_OPTR_DBANK | FLASH_OPTR_DUALBANK | FLASH_OPTR_DUAL_BANK)
#define NO_READ_PROTECTION 0xAAU

enum { KILOBYTE = 1024, MOST_KILOBYTES = 2048, ERASED_AT_ONCE = 256 };

static int is_unlocked;
static uint32_t flash_bytes;

static uint32_t show(void* unit, unsigned offset, uint32_t stored) {
  (void)unit;
  if (offset == AT(CONTROL_REGISTER)) return is_unlocked ? stored & ~LOCK_BIT : stored | LOCK_BIT;
#if !HAS_SECTORS && !IS_F1_KIND
  if (offset == AT(OPTR)) return TWO_BANKS | NO_READ_PROTECTION;
  if (offset == AT(ECCR)) return 0;
#endif
  return offset == AT(STATUS_REGISTER) ? 0 : stored;
}

static void take(void* unit, unsigned offset, uint32_t value) {
  (void)unit;
  const uint32_t start_bit = IS_F1_KIND ? 0x40 : 0x10000U >> (IS_H7 ? 9U : 0U);
  if (offset != AT(CONTROL_REGISTER)) return;
  if ((value & start_bit) != 0) sils_warn("erasing the flash through its registers is not modelled", 0);
  if ((value & LOCK_BIT) != 0) is_unlocked = 0;
}

/* The headers of some families do not tell the size, because the chips of one type differ. */
static uint32_t default_kilobytes(void) {
  uint32_t end = FLASH_BANK2_END != 0 ? FLASH_BANK2_END : FLASH_BANK1_END;
  if (FLASH_END != 0) end = FLASH_END;
  if (end != 0) return (end + 1 - FLASH_START) / KILOBYTE;
  if (IS_G0 || IS_G4) return TWO_BANKS != 0 ? 512 : 128;
  return IS_L4 ? 1024 : 512;
}

static void start_flash(void) {
  if (hal.flash_kilobytes == 0) hal.flash_kilobytes = default_kilobytes();
  if (hal.flash_kilobytes > MOST_KILOBYTES) sils_fail("hal.flash_kilobytes can be 2048 at most");
  flash_bytes = hal.flash_kilobytes * KILOBYTE;
  if (FLASHSIZE_BASE != 0) *(volatile uint16_t*)FLASHSIZE_BASE = (uint16_t)hal.flash_kilobytes;
  sils_driver_watch((struct chip_window){(uintptr_t)FLASH, sizeof(FLASH_TypeDef), 0, show, take});
}
SILS_AT_POWER_UP(start_flash);

#ifdef HAL_FLASH_MODULE_ENABLED

#if IS_F1_KIND || !HAS_SECTORS
#define PROGRAMMING_ERROR HAL_FLASH_ERROR_PROG
#else
#define PROGRAMMING_ERROR HAL_FLASH_ERROR_WRP
#endif
#if IS_H7
typedef uint32_t Data;
#else
typedef uint64_t Data;
#endif

static void raise_interrupt(struct chip_event* event) {
  (void)event;
  sils_chip_raise(IRQ(4, 3, 6));
}

static uint32_t error_code;
/* An operation ends at once, and its interrupt tells of that in the next tick. */
static struct {
  struct chip_event event;
  int is_due;
  HAL_StatusTypeDef status;
  uint32_t value;
} ending = {.event.fire = raise_interrupt};

WEAK void HAL_FLASH_EndOfOperationCallback(uint32_t value) { (void)value; }
WEAK void HAL_FLASH_OperationErrorCallback(uint32_t value) { (void)value; }

static HAL_StatusTypeDef set_unlocked(int value) {
  sils_driver_finish_write();
  is_unlocked = value;
  return HAL_OK;
}

HAL_StatusTypeDef HAL_FLASH_Unlock(void) { return set_unlocked(1); }
HAL_StatusTypeDef HAL_FLASH_Lock(void) { return set_unlocked(0); }
uint32_t HAL_FLASH_GetError(void) { return error_code; }

static HAL_StatusTypeDef refuse(const char* reason) {
  sils_warn(reason, 0);
  error_code = PROGRAMMING_ERROR;
  return HAL_ERROR;
}

static HAL_StatusTypeDef check_access(uint32_t address, uint32_t size) {
  error_code = 0;
  if (!is_unlocked) return refuse("the code changes the flash while it is locked");
  if (address - FLASH_START >= flash_bytes || size > flash_bytes - (address - FLASH_START))
    return refuse("the code changes the flash outside its size, which is hal.flash_kilobytes");
  return HAL_OK;
}

/* The F0, F1 and F3 program two bytes at a time. */
static HAL_StatusTypeDef program(uint32_t address, const uint8_t* bytes, uint32_t size) {
  const uint32_t unit = IS_F1_KIND ? 2 : size;
  if (check_access(address, size) != HAL_OK) return HAL_ERROR;
  if (address % unit != 0 && !CAN_OVERWRITE)
    return refuse("the code programs the flash at an address that is not aligned");
  for (uint32_t done = 0; done < size; ++done) {
    uint8_t* cell = (uint8_t*)(uintptr_t)(address + done);
    if (!CAN_OVERWRITE && done % unit == 0 && !sils_chip_is_filled(cell, unit, 0xFF) &&
        !sils_chip_is_filled(bytes + done, unit, 0))
      return refuse("the code programs flash that is not erased");
    *cell &= bytes[done];
  }
  return HAL_OK;
}

HAL_StatusTypeDef HAL_FLASH_Program(uint32_t type, uint32_t address, Data data) {
#if IS_H7
  if (type == FLASH_TYPEPROGRAM_FLASHWORD)
    return program(address, (const uint8_t*)(uintptr_t)data, 4 * FLASH_NB_32BITWORD_IN_FLASHWORD);
#else
  if (type == FLASH_TYPEPROGRAM_BYTE) return program(address, (const uint8_t*)&data, 1);
  if (type == FLASH_TYPEPROGRAM_HALFWORD) return program(address, (const uint8_t*)&data, 2);
  if (type == FLASH_TYPEPROGRAM_WORD) return program(address, (const uint8_t*)&data, 4);
  if (type == FLASH_TYPEPROGRAM_DOUBLEWORD) return program(address, (const uint8_t*)&data, 8);
#endif
  return refuse("this type of flash programming is not modelled");
}

static HAL_StatusTypeDef erase(uint32_t offset, uint32_t size) {
  if (check_access(FLASH_START + offset, size) != HAL_OK) return HAL_ERROR;
  // Memory that has been written costs time when several ECUs take turns.
  for (uint32_t done = 0; done < size; done += ERASED_AT_ONCE) {
    uint8_t* part = (uint8_t*)(uintptr_t)(FLASH_START + offset + done);
    if (!sils_chip_is_filled(part, ERASED_AT_ONCE, 0xFF)) memset(part, 0xFF, ERASED_AT_ONCE);
  }
  return HAL_OK;
}

#if IS_F4_KIND
/* A bank has four small sectors, one of four times that size, and then sectors of eight times that size. */
static uint32_t start_of_sector(uint32_t sector) {
  const int has_large_sectors = IS_F7 && FLASH_END >= FLASH_START + 0xFFFFFU;
  const uint32_t small = (has_large_sectors ? 32 : 16) * KILOBYTE;
  const uint32_t index = sector % 12;
  return (sector / 12 * 64 * small) + (index <= 4 ? index * small : (index - 4) * 8 * small);
}
#endif

#if !IS_F1_KIND && !IS_F4_KIND
static uint32_t bank_bytes(void) {
  return (IS_H7 ? FLASH_BANK_2 : TWO_BANKS) != 0 ? flash_bytes / 2 : flash_bytes;
}
#endif

static HAL_StatusTypeDef erase_part(const FLASH_EraseInitTypeDef* what) {
#if IS_F1_KIND
  return erase((what->PageAddress - FLASH_START) / FLASH_PAGE_SIZE * FLASH_PAGE_SIZE,
               what->NbPages * FLASH_PAGE_SIZE);
#elif IS_F4_KIND
  const uint32_t end = start_of_sector(what->Sector + what->NbSectors);
  return erase(start_of_sector(what->Sector), end - start_of_sector(what->Sector));
#else
#if IS_G0 && !defined(FLASH_BANK_1)
  const uint32_t bank = 0;
#else
  const uint32_t bank = what->Banks == FLASH_BANK_2 ? bank_bytes() % flash_bytes : 0;
#endif
#if IS_H7
  return erase(bank + (what->Sector * FLASH_SECTOR_SIZE), what->NbSectors * FLASH_SECTOR_SIZE);
#else
  // The chip ignores the bits of the page's number that lead out of the bank.
  return erase(bank + (what->Page * FLASH_PAGE_SIZE % bank_bytes()), what->NbPages * FLASH_PAGE_SIZE);
#endif
#endif
}

HAL_StatusTypeDef HAL_FLASHEx_Erase(FLASH_EraseInitTypeDef* what, uint32_t* failed_part) {
#if HAS_SECTORS
  const int is_part = what->TypeErase == FLASH_TYPEERASE_SECTORS;
#else
  const int is_part = what->TypeErase == FLASH_TYPEERASE_PAGES;
#endif
  const HAL_StatusTypeDef status =
      is_part ? erase_part(what) : refuse("a mass erase is not modelled, because it would erase the code");
  if (failed_part != 0) *failed_part = status == HAL_OK ? ~0U : 0;
  return status;
}

/* These are internal to the HAL, but much firmware uses them. */
WEAK FLASH_ProcessTypeDef pFlash;

#if IS_F1_KIND
WEAK void FLASH_PageErase(uint32_t address) {
  erase_part(&(FLASH_EraseInitTypeDef){.PageAddress = address, .NbPages = 1});
}
#elif IS_F4_KIND
WEAK void FLASH_Erase_Sector(uint32_t sector, uint8_t voltage) {
  erase_part(&(FLASH_EraseInitTypeDef){.Sector = sector, .NbSectors = 1, .VoltageRange = voltage});
}
#elif IS_L4 || IS_L5 || IS_G4
WEAK void FLASH_PageErase(uint32_t page, uint32_t bank) {
  erase_part(&(FLASH_EraseInitTypeDef){.Banks = bank, .Page = page, .NbPages = 1});
}
#endif

static HAL_StatusTypeDef end_by_interrupt(HAL_StatusTypeDef status, uint32_t value) {
  ending.is_due = 1;
  ending.status = status;
  ending.value = value;
  sils_chip_schedule(&ending.event, CHIP_NEXT_TICK);
  return HAL_OK;
}

HAL_StatusTypeDef HAL_FLASH_Program_IT(uint32_t type, uint32_t address, Data data) {
  return ending.is_due ? HAL_BUSY : end_by_interrupt(HAL_FLASH_Program(type, address, data), address);
}

HAL_StatusTypeDef HAL_FLASHEx_Erase_IT(FLASH_EraseInitTypeDef* what) {
  if (ending.is_due) return HAL_BUSY;
#if HAS_SECTORS || IS_F1_KIND
  return end_by_interrupt(HAL_FLASHEx_Erase(what, 0), ~0U);
#else
  return end_by_interrupt(HAL_FLASHEx_Erase(what, 0), IS_L4 || IS_G4 ? ~0U : what->Page + what->NbPages - 1);
#endif
}

void HAL_FLASH_IRQHandler(void) {
  if (!ending.is_due) return;
  ending.is_due = 0;
  (ending.status == HAL_OK ? HAL_FLASH_EndOfOperationCallback
                           : HAL_FLASH_OperationErrorCallback)(ending.value);
}

void HAL_FLASHEx_OBGetConfig(FLASH_OBProgramInitTypeDef* options) {
  memset(options, 0, sizeof *options);
  options->RDPLevel = OB_RDP_LEVEL_0;
  options->USERConfig = TWO_BANKS;
}

#endif
