/* sils turns an instruction of inline assembly into a call of asm_NAME. These are the instructions that the
   CMSIS intrinsics use, without those of the DSP extension. */
#include "cortex_m.h"

typedef unsigned long word;

static word primask;
static word faultmask;
static word control;
static word main_stack;
static word process_stack;
static word fpscr;
static int has_event;
/* STREX fails if the word changed since LDREX, which only a handler can cause. */
static int is_exclusive;
static uint32_t exclusive_value;

/* A handler that runs just before the mask takes effect must not yet see it. */
static void set_mask(word* mask, word value) {
  if ((value & 1U) != 0) {
    sils_set_interrupts_on(0);
    *mask = 1;
  } else {
    *mask = 0;
    sils_set_interrupts_on(primask == 0 && faultmask == 0);
  }
}

void asm_cpsid_i(void) { set_mask(&primask, 1); }
void asm_cpsie_i(void) { set_mask(&primask, 0); }
void asm_cpsid_f(void) { set_mask(&faultmask, 1); }
void asm_cpsie_f(void) { set_mask(&faultmask, 0); }
void asm_msr_primask(word value) { set_mask(&primask, value); }
void asm_msr_faultmask(word value) { set_mask(&faultmask, value); }
word asm_mrs_faultmask(void) { return faultmask; }
/* A stub can also have turned the interrupts off. */
word asm_mrs_primask(void) { return faultmask != 0 ? primask : !sils_interrupts_are_on(); }

void asm_msr_basepri(word value) { sils_cortex_m_set_basepri((uint32_t)value); }
word asm_mrs_basepri(void) { return sils_cortex_m_basepri(); }

void asm_msr_basepri_max(word value) {
  const word now = sils_cortex_m_basepri();
  if ((value & 0xFFU) != 0 && (now == 0 || (value & 0xFFU) < now)) asm_msr_basepri(value);
}

word asm_mrs_ipsr(void) { return (word)(sils_active_irq() - SILS_FIRST_IRQ); }
word asm_mrs_xpsr(void) { return asm_mrs_ipsr(); }
word asm_mrs_apsr(void) { return 0; }

/* These registers keep their values, and have no effect. */
#define PLAIN_REGISTER(read, write, variable) \
  word read(void) { return variable; }        \
  void write(word value) { (variable) = value; }
PLAIN_REGISTER(asm_mrs_control, asm_msr_control, control)
PLAIN_REGISTER(asm_mrs_msp, asm_msr_msp, main_stack)
PLAIN_REGISTER(asm_mrs_psp, asm_msr_psp, process_stack)
PLAIN_REGISTER(asm_vmrs_fpscr, asm_vmsr_fpscr, fpscr)

/* With SLEEPONEXIT, the processor goes back to sleep after each handler. */
void asm_wfi(void) {
  const uintptr_t system_control = 0xE000ED10;
  do {
    sils_wait_for_interrupt();
  } while ((REGISTER(system_control) & 2U) != 0 && sils_interrupts_are_on() &&
           sils_active_irq() == SILS_FIRST_IRQ);
}

void asm_sev(void) { has_event = 1; }

void asm_wfe(void) {
  if (!has_event) sils_wait_for_interrupt();
  has_event = 0;
}

void asm_svc(void) { sils_irq_set(SVCALL_IRQ, SILS_IRQ_PENDING, 1); }
void asm_bkpt(void) { __builtin_trap(); }

/* A barrier lets the last write to a register take effect, as every request to the worker does. */
#define BARRIER(name) \
  void name(void) { (void)sils_interrupts_are_on(); }
BARRIER(asm_dsb)
BARRIER(asm_dsb_sy)
BARRIER(asm_dmb)
BARRIER(asm_dmb_sy)
BARRIER(asm_dmb_ish)
BARRIER(asm_isb)
BARRIER(asm_isb_sy)

word asm_mov(word value) { return value; }
word asm_rev(word value) { return __builtin_bswap32((uint32_t)value); }
word asm_rev16(word value) { return (value & 0xFF00FF00U) >> 8U | (value & 0x00FF00FFU) << 8U; }
word asm_revsh(word value) { return (word)(int16_t)__builtin_bswap16((uint16_t)value); }
word asm_clz(word value) { return (uint32_t)value == 0 ? 32 : (word)__builtin_clz((uint32_t)value); }

word asm_rbit(word value) {
  word reversed = 0;
  for (unsigned bit = 0; bit < 32; ++bit) reversed |= ((value >> bit) & 1U) << (31 - bit);
  return reversed;
}

static word saturate(word value, int64_t lowest, int64_t highest) {
  const int64_t number = (int32_t)value;
  if (number < lowest) return (word)lowest;
  return (word)(number > highest ? highest : number);
}

word asm_ssat(word bits, word value) {
  return saturate(value, -((int64_t)1 << (bits - 1)), ((int64_t)1 << (bits - 1)) - 1);
}

word asm_usat(word bits, word value) { return saturate(value, 0, ((int64_t)1 << bits) - 1); }

void asm_clrex(void) { is_exclusive = 0; }

#define EXCLUSIVE_ACCESS(load, store, type)                          \
  word load(const volatile type* place) {                            \
    is_exclusive = 1;                                                \
    return exclusive_value = *place;                                 \
  }                                                                  \
  word store(word value, volatile type* place) {                     \
    const int may_store = is_exclusive && *place == exclusive_value; \
    is_exclusive = 0;                                                \
    if (may_store) *place = (type)value;                             \
    return !may_store;                                               \
  }
EXCLUSIVE_ACCESS(asm_ldrexb, asm_strexb, uint8_t)
EXCLUSIVE_ACCESS(asm_ldrexh, asm_strexh, uint16_t)
EXCLUSIVE_ACCESS(asm_ldrex, asm_strex, uint32_t)
EXCLUSIVE_ACCESS(asm_ldaexb, asm_stlexb, uint8_t)
EXCLUSIVE_ACCESS(asm_ldaexh, asm_stlexh, uint16_t)
EXCLUSIVE_ACCESS(asm_ldaex, asm_stlex, uint32_t)

/* With one core and no memory protection, ordered and unprivileged accesses are plain ones. */
#define PLAIN_ACCESS(load, store, type)                    \
  word load(const volatile type* place) { return *place; } \
  void store(word value, volatile type* place) { *place = (type)value; }
PLAIN_ACCESS(asm_ldab, asm_stlb, uint8_t)
PLAIN_ACCESS(asm_ldah, asm_stlh, uint16_t)
PLAIN_ACCESS(asm_lda, asm_stl, uint32_t)
PLAIN_ACCESS(asm_ldrbt, asm_strbt, uint8_t)
PLAIN_ACCESS(asm_ldrht, asm_strht, uint16_t)
PLAIN_ACCESS(asm_ldrt, asm_strt, uint32_t)
