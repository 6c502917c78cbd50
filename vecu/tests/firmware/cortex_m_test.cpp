// The pack "cortex-m", under a small header in the style of CMSIS.
#include "vecu/tests/firmware/firmware.hpp"

namespace sils::test {
namespace {

using testing::ElementsAre;

constexpr const char* kCoreHeader = R"(#include <stdint.h>
#define INTRINSIC __attribute__((always_inline)) static inline
#define WORD(address) (*(volatile uint32_t*)(address))
typedef enum { SysTick_IRQn = -1, UART_IRQn = 5, ADC_IRQn, TIMER_IRQn = 0x21 } IRQn_Type;
INTRINSIC void disable_irq(void) { __asm volatile ("cpsid i" : : : "memory"); }
INTRINSIC uint32_t get_primask(void) { uint32_t r; __asm volatile ("MRS %0, primask" : "=r" (r)); return r; }
INTRINSIC void set_primask(uint32_t v) { __asm volatile ("MSR primask, %0" : : "r" (v) : "memory"); }
INTRINSIC void set_basepri(uint32_t v) { __asm volatile ("msr basepri, %[v]\n isb" : : [v] "l" (v) : "memory"); }
INTRINSIC uint32_t get_ipsr(void) { uint32_t r; __asm volatile ("MRS %0, ipsr" : "=r" (r)); return r; }
INTRINSIC void never_used(uint32_t v) { __asm volatile ("smlad %0, %0, %0, %0" : "+r" (v) : : "vfpcc"); }
#define WFI() __asm volatile ("wfi")
static inline void enable(IRQn_Type n) { WORD(0xE000E100 + 4UL * (n / 32)) = 1U << n % 32; }
static inline void disable(IRQn_Type n) { WORD(0xE000E180 + 4UL * (n / 32)) = 1U << n % 32; }
static inline void pend(IRQn_Type n) { WORD(0xE000E200 + 4UL * (n / 32)) = 1U << n % 32; }
static inline void prioritise(IRQn_Type n, int p) { *(volatile uint8_t*)(0xE000E400UL + n) = (uint8_t)(p << 4); }
static inline void start_systick(uint32_t n) { WORD(0xE000E014) = n - 1; WORD(0xE000E018) = 0; WORD(0xE000E010) = 7; }
extern int out;
static inline void note(int digit) { __asm volatile ("dsb 0xF":::"memory"); out = 10 * out + digit; }
)";

class CortexM : public OnPlatform {
 protected:
  void write_firmware(const std::string& source, const std::string& tasks = "",
                      const std::string& keys = "") const {
    folder.write("core.h", kCoreHeader);
    write_target(
        firmware("#include \"core.h\"\n" + source, R"("platform": ["cortex-m"])" + after_comma(keys), tasks));
  }
};

TEST_P(CortexM, RunsSysTickAtTheRateThatTheFirmwareSets) {
  write_firmware(R"(uint32_t SystemCoreClock = 72000000; volatile int ticks;
      void SysTick_Handler(void) { ++ticks; }
      int main(void) { start_systick(SystemCoreClock / 500); while (ticks < 2); start_systick(SystemCoreClock / 4000); for (;;) { out = ticks; WFI(); } })");
  EXPECT_THAT(first_samples(folder, 7), ElementsAre(0, 0, 0, 0, 2, 6, 10));
}

TEST_P(CortexM, StartsSysTickWithTheTickAlsoAfterAChangeOfTheClock) {
  write_firmware(R"(uint32_t SystemCoreClock = 8000000;
      void SysTick_Handler(void) { ++out; }
      int main(void) { for (more = 0; more < 500; ++more); start_systick(8000); SystemCoreClock = 72000000; start_systick(72000); for (;;) WFI(); })");
  EXPECT_THAT(first_samples(folder, 4), ElementsAre(0, 1, 2, 3));
}

TEST_P(CortexM, KeepsTheRegistersOfTwoEcusApart) {
  folder.write("other.c", R"(int out; int main(void) {
      volatile unsigned char* priority = (volatile unsigned char*)0xE000E405; volatile int* plain = (volatile int*)0xE0000F00;
      for (;;) { out = *priority + *plain; *plain = 100; } })");
  folder.write("core.h", kCoreHeader);
  EcuTarget target = firmware(R"(#include "core.h"
      void Isr(void) { ++WORD(0xE0000F00); out = (int)WORD(0xE0000F00); }
      int main(void) { prioritise(UART_IRQn, 3); for (;;) WFI(); })",
                              R"("platform": ["cortex-m"])", every_tick("Isr"));
  target.outputs = R"("Out": "out")";
  for (const char* keys :
       {R"("platform": ["cortex-m"])", R"("memory": [{"address": "0xE0000000", "size": 61440}])"}) {
    target.components = fmt::format(
        R"({{"name": "other", "kind": "vecu", "sources": ["other.c"], "main": "main", {}, {}, "outputs": {{"More": "out"}}}})",
        data_model(), keys);
    write_target(target);
    EXPECT_THAT(first_samples(folder, 3), ElementsAre(1, 2, 3));
    EXPECT_THAT(first_of(folder.samples("More"), 3), testing::Each(100));
  }
}

TEST_P(CortexM, RunsAListedHandlerOnlyWhileTheNvicEnablesIt) {
  write_firmware(R"(void TIMER_IRQHandler(void) { ++out; more = (int)get_ipsr(); }
      int main(void) { for (;;) { if (in && out < 2) enable(TIMER_IRQn); else disable(TIMER_IRQn); } })",
                 every_tick("TIMER_IRQHandler"));
  EXPECT_THAT(first_samples(folder, 6, 2), ElementsAre(0, 0, 1, 2, 2, 2));
  EXPECT_EQ(folder.samples("More").back(), 16 + 0x21);
}

TEST_P(CortexM, GoesBackToSleepAfterEachHandlerWithSleepOnExit) {
  write_firmware(R"(void Isr(void) { if (in) WORD(0xE000ED10) = 0; }
      int main(void) { WORD(0xE000ED10) = 2; for (;;) { WFI(); ++out; } })",
                 every_tick("Isr"));
  EXPECT_THAT(first_samples(folder, 5, 3), ElementsAre(0, 0, 0, 1, 2));
}

TEST_P(CortexM, NestsAndMasksByPriority) {
  write_firmware(R"(void UART_IRQHandler(void) { note(1); }
      void TIMER_IRQHandler(void) { note(3); }
      void ADC_IRQHandler(void) { pend(TIMER_IRQn); pend(UART_IRQn); note(2); }
      int main(void) {
        prioritise(UART_IRQn, 1); prioritise(ADC_IRQn, 2); prioritise(TIMER_IRQn, 3);
        enable(UART_IRQn); enable(ADC_IRQn); enable(TIMER_IRQn);
        pend(ADC_IRQn);
        set_basepri(2 << 4); pend(TIMER_IRQn); pend(UART_IRQn); note(4); set_basepri(0);
        const uint32_t saved = get_primask();
        disable_irq(); pend(UART_IRQn); note(4 + (int)get_primask()); more = (int)WORD(0xE000E200); set_primask(saved);
        for (;;);
      })");
  EXPECT_TRUE(passed(folder.run({{}, {eq("Out", 12314351), eq("More", 1 << 5)}})));
}

TEST_P(CortexM, CountsCyclesWithinATickAndAcrossTicks) {
  write_firmware(
      R"(static void wait(uint32_t cycles) { const uint32_t start = WORD(0xE0001004); while (WORD(0xE0001004) - start < cycles); }
      int main(void) { WORD(0xE0001000) |= 1; wait(80); out = 1; wait(20000); out = 2; for (;;); })",
      "", R"("clock": 8e6)");
  EXPECT_THAT(first_samples(folder, 4), ElementsAre(1, 1, 2, 2));
}

TEST_P(CortexM, ResetsOnlyWithTheKey) {
  write_firmware(R"(int boots;
      int main(void) { out = ++boots; WORD(0xE000ED0C) = 4; for (;;) if (in && boots == 1) { WORD(0xE000ED0C) = 0x05FA0004; for (;;) __asm("nop"); } })",
                 "", R"("nvm": ["boots"], "memory": [{"address": "0xE000E100", "size": 16}])");
  EXPECT_THAT(first_samples(folder, 5, 2), ElementsAre(1, 1, 1, 2, 2));
}

TEST_P(CortexM, ComputesTheDataInstructions) {
  write_firmware(
      R"(#define UNARY(text, value) ({ uint32_t r; __asm(text " %0, %1" : "=r"(r) : "r"(value)); r; })
      #define SATURATE(text, bits, value) ({ int32_t r; __asm(text " %0, %1, %2" : "=r"(r) : "I"(bits), "r"(value)); r; })
      static uint32_t store(uint32_t value, volatile uint32_t* place) {
        uint32_t failed; __asm volatile("strex %0, %2, %1" : "=&r"(failed), "=Q"(*place) : "r"(value)); return failed;
      }
      int main(void) {
        static volatile uint32_t word = 4; uint32_t old;
        note(UNARY("rev", 0x11223344) == 0x44332211 && UNARY("rev16", 0x11223344) == 0x22114433);
        note(UNARY("revsh", 0x1280) == 0xFFFF8012 && UNARY("rbit", 6) == 0x60000000 && UNARY("clz", 0x10000) == 15);
        note(SATURATE("ssat", 8, -200) == -128 && SATURATE("ssat", 32, 70000) == 70000 && SATURATE("usat", 8, 300) == 255);
        __asm volatile("ldrex %0, [%1]" : "=r"(old) : "r"(&word));
        note(store(old + 1, &word) == 0 && store(9, &word) == 1 && word == 5);
        __asm volatile("stlb %1, %0" : "=Q"(*(volatile uint8_t*)&word) : "r"(0x107));
        __asm volatile("ldrt %0, %1" : "=r"(old) : "Q"(word));
        note(old == 7);
        for (;;);
      })");
  EXPECT_TRUE(passed(folder.run({{}, {eq("Out", 11111)}})));
}

INSTANTIATE_TEST_SUITE_P(All, CortexM, testing::Values(kGcc, kClang, kGcc32));

TEST(CortexMHandler, WithoutANumberGetsAWarningAndTakesOneFromTheTarget) {
  const TargetFolder folder;
  folder.write("core.h", kCoreHeader);
  const std::string source =
      "#include \"core.h\"\nvoid OWN_IRQHandler(void) { ++out; } int main(void) { for (;;) if (in) "
      "enable(ADC_IRQn); }";
  folder.write_target(firmware(source, R"("platform": "cortex-m")", every_tick("OWN_IRQHandler")));
  EXPECT_TRUE(mentions(folder.sils({"build"}).err, {"the NVIC does not control it"}));
  for (const char* irq : {R"("irq": 6)", R"("irq": "ADC_IRQn")"}) {
    folder.write_target(firmware(source, R"("platform": "cortex-m")", every_tick("OWN_IRQHandler", irq)));
    EXPECT_THAT(first_samples(folder, 4, 2), ElementsAre(0, 0, 1, 2)) << irq;
  }
}

}  // namespace
}  // namespace sils::test
