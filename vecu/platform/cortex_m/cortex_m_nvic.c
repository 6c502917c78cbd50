/* The interrupt controller and the system control block of a Cortex-M. */
#include "cortex_m.h"

#define NVIC_ISER 0xE000E100U
#define NVIC_ICER 0xE000E180U
#define NVIC_ISPR 0xE000E200U
#define NVIC_ICPR 0xE000E280U
#define NVIC_IABR 0xE000E300U
#define NVIC_IPR 0xE000E400U
#define NVIC_STIR 0xE000EF00U
#define SCB_ICSR 0xE000ED04U
#define SCB_AIRCR 0xE000ED0CU
#define SCB_SHPR 0xE000ED18U
#define ITM_PORTS 0xE0000000U

enum { BANK_BYTES = 0x80, BIT_BYTES = 64, SHPR_FIRST_IRQ = -12 };

static uint32_t priority_group;
static uint32_t basepri;

/* Only the upper bits of a priority decide whether one handler interrupts another. */
static int group_priority(uint32_t priority) { return (int)(priority & (0xFEU << priority_group)); }

/* A handler can run just before more is masked, or just after less is. It must read the register as it is
 * then. */
void sils_cortex_m_set_basepri(uint32_t priority) {
  const uint32_t value = priority & 0xFFU;
  if (value == 0 || (basepri != 0 && value > basepri)) basepri = value;
  sils_set_priority_limit(value == 0 ? SILS_LOWEST_PRIORITY + 1 : group_priority(value));
  if (value != 0 && (basepri == 0 || value < basepri)) basepri = value;
}

uint32_t sils_cortex_m_basepri(void) { return basepri; }

static void take_priorities(uintptr_t address) {
  const int first =
      address >= SCB_SHPR ? SHPR_FIRST_IRQ + (int)(address - SCB_SHPR) : (int)(address - NVIC_IPR);
  for (int byte = 0; byte < 4; ++byte) {
    const uint32_t priority = (REGISTER(address) >> (8 * byte)) & 0xFFU;
    sils_irq_set(first + byte, SILS_IRQ_PRIORITY, group_priority(priority));
    sils_irq_set(first + byte, SILS_IRQ_SUBPRIORITY, (int)priority);
  }
}

static void take_all_priorities(void) {
  for (uintptr_t address = NVIC_IPR; address <= NVIC_IPR + SILS_LAST_IRQ; address += 4)
    take_priorities(address);
  for (uintptr_t address = SCB_SHPR; address < SCB_SHPR + 12; address += 4) take_priorities(address);
}

static enum sils_irq_property property_at(uintptr_t address) {
  if (address >= NVIC_IABR) return SILS_IRQ_ACTIVE;
  return address >= NVIC_ISPR ? SILS_IRQ_PENDING : SILS_IRQ_ENABLED;
}

static int first_irq_at(uintptr_t address) { return (int)(address % BANK_BYTES) * 8; }

static void show_bits(uintptr_t address) {
  uint32_t bits = 0;
  for (int bit = 0; bit < 32 && first_irq_at(address) + bit <= SILS_LAST_IRQ; ++bit)
    bits |= (uint32_t)(sils_irq_get(first_irq_at(address) + bit, property_at(address)) != 0) << bit;
  REGISTER(address) = bits;
}

/* A one sets the bit in the first bank of each pair, and clears it in the second. A zero does nothing. */
static void take_bits(uintptr_t address) {
  const int value = (address & BANK_BYTES) == 0;
  for (int bit = 0; bit < 32 && first_irq_at(address) + bit <= SILS_LAST_IRQ; ++bit) {
    if (((REGISTER(address) >> bit) & 1U) != 0)
      sils_irq_set(first_irq_at(address) + bit, property_at(address), value);
  }
  show_bits(address);
}

static void trigger(uintptr_t address) {
  const int irq = (int)(REGISTER(address) & 0x1FFU);
  if (irq <= SILS_LAST_IRQ) sils_irq_set(irq, SILS_IRQ_PENDING, 1);
}

static void show_state(uintptr_t address) {
  REGISTER(address) = (uint32_t)(sils_active_irq() - SILS_FIRST_IRQ) |
                      (uint32_t)(sils_irq_get(PENDSV_IRQ, SILS_IRQ_PENDING) != 0) << 28U |
                      (uint32_t)(sils_irq_get(SYSTICK_IRQ, SILS_IRQ_PENDING) != 0) << 26U;
}

static void take_state(uintptr_t address) {
  const uint32_t bits = REGISTER(address);
  if ((bits & 1U << 31U) != 0) sils_irq_set(NMI_IRQ, SILS_IRQ_PENDING, 1);
  if ((bits & 3U << 27U) != 0) sils_irq_set(PENDSV_IRQ, SILS_IRQ_PENDING, (bits & 1U << 27U) == 0);
  if ((bits & 3U << 25U) != 0) sils_irq_set(SYSTICK_IRQ, SILS_IRQ_PENDING, (bits & 1U << 25U) == 0);
  show_state(address);
}

/* A write without the key in the upper half is ignored. */
static void take_reset_control(uintptr_t address) {
  const uint32_t bits = REGISTER(address);
  const int has_key = bits >> 16U == 0x05FAU;
  if (has_key) priority_group = (bits >> 8U) & 7U;
  REGISTER(address) = 0xFA050000U | priority_group << 8U;
  if (!has_key) return;
  if ((bits & 4U) != 0) sils_reset();
  take_all_priorities();
  sils_cortex_m_set_basepri(basepri);
}

/* A trace port reads as 1 when it can take another word. */
static void show_port_ready(uintptr_t address) { REGISTER(address) = 1; }

static void start_nvic(void) {
  for (int irq = 0; irq <= SILS_LAST_IRQ; ++irq) sils_irq_set(irq, SILS_IRQ_ENABLED, 0);
  take_all_priorities();
  sils_irq_set(NMI_IRQ, SILS_IRQ_PRIORITY, -2);
  REGISTER(SCB_AIRCR) = 0xFA050000U;
  for (uintptr_t bank = NVIC_ISER; bank <= NVIC_ICPR; bank += BANK_BYTES)
    sils_watch(bank, BIT_BYTES, show_bits, take_bits);
  sils_watch(NVIC_IABR, BIT_BYTES, show_bits, 0);
  sils_watch(NVIC_IPR, SILS_LAST_IRQ + 1, 0, take_priorities);
  sils_watch(SCB_SHPR, 12, 0, take_priorities);
  sils_watch(NVIC_STIR, 4, 0, trigger);
  sils_watch(SCB_ICSR, 4, show_state, take_state);
  sils_watch(SCB_AIRCR, 4, 0, take_reset_control);
  sils_watch(ITM_PORTS, 128, show_port_ready, 0);
}
SILS_AT_POWER_UP(start_nvic);
