// What stands in for code that cannot run on a PC: functions, assembly, and the linker script.
#include "vecu/tests/firmware/firmware.hpp"

namespace sils::test {
namespace {

using testing::ElementsAre;

class Replacing : public OnPlatform {};

TEST_P(Replacing, TakesThePlaceOfEveryKindOfDefinition) {
  folder.write("vendor.h", R"(static inline int seconds(void);
      __attribute__((always_inline)) static inline int seconds(void) {
        register int value __asm__("r0");
        __asm__ volatile("svc #3" : "=l"(value) : : "r1");
        return value;
      })");
  folder.write("other.c", R"(#include "vendor.h"
      __attribute__((weak)) int hundreds(n) int n; { return n; }
      int other(void) { return 10 * seconds(); })");
  write_target({.source = R"(#include "vendor.h"
                    int in, out, other(void), hundreds(int);
                    static int thousands(void) { return 0; }
                    void Step(void) { out = seconds() + other() + hundreds(1) + thousands(); })",
                .code = R"("sources": ["*.c"])",
                .inputs = "",
                .ecu_keys = R"("stubs": {"seconds": {"replace": true, "returns": "In"},
                    "hundreds": {"replace": true, "returns": 300}, "thousands": {"replace": true, "returns": 4000}})"});
  EXPECT_TRUE(passed(folder.run({{set("In", 2)}, {eq("Out", 4322)}})));
}

TEST_P(Replacing, TakesThePlaceOfCxxMembers) {
  write_target(
      {.source = R"(int in, out;
                    struct Adc { int read(int channel); int scale() const { return 1; } };
                    struct Pin { int read() { return 5; } };
                    int Adc::read(int channel) { return channel; }
                    void Step() { out = Adc().read(0) * Adc().scale() + Pin().read(); })",
       .file = "ecu.cpp",
       .ecu_keys =
           R"("stubs": {"Adc::read": {"replace": true, "returns": 7}, "scale": {"replace": true, "returns": 10}})"});
  EXPECT_TRUE(passed(folder.run({{}, {eq("Out", 75)}})));
}

TEST_P(Replacing, IsProposedForAssemblyWithItsLine) {
  EcuTarget target = firmware(R"(#define sleep_cpu() __asm__ __volatile__("sleep" ::)
static int status(void) { char s; __asm__("in %0, __SREG__\n\tnop" : "=d"(s) : : "r24"); return s; }
__attribute__((signal)) void timer(void) { __asm__ volatile("" ::: "memory"); }
int main(void) { for (;;) { sleep_cpu(); out += status(); } })",
                              "", R"({"call": "timer", "period": 0.002})");
  write_target(target);
  EXPECT_TRUE(is_refused(folder, {R"(ecu.c:3: "in %0, __SREG__", in status)", R"(ecu.c:5: "sleep", in main)",
                                  R"("status": {"replace": true})", "asm_sleep"}));
  target.ecu_keys +=
      R"(, "stubs": {"status": {"replace": true, "returns": 2}, "asm_sleep": {"sleeps": true}})";
  write_target(target);
  EXPECT_THAT(first_samples(folder, 4), ElementsAre(2, 2, 4, 4));
}

TEST_P(Replacing, GivesTheLinkerScriptsSymbolsTheirValues) {
  EcuTarget target{.source = R"(extern char _sdata[], _edata; extern unsigned _flash[]; int in, out;
                       static unsigned* const second = &_flash[1];
                       void Step(void) { *second = 7; out = (int)(&_edata - _sdata) + *(unsigned*)0x40000004; })",
                   .ecu_keys = kMapped};
  write_target(target);
  EXPECT_TRUE(is_refused(folder, {R"("symbols": {)", R"("_sdata": "0x0")"}));
  target.ecu_keys +=
      R"(, "symbols": {"_sdata": "0x20000000", "_edata": "0x20000100", "_flash": "0x40000000"})";
  write_target(target);
  EXPECT_TRUE(passed(folder.run({{}, {eq("Out", 263)}})));
}

INSTANTIATE_TEST_SUITE_P(All, Replacing, testing::Values(kGcc, kClang, kGcc32));

TEST(ReplacedFunction, IsProposedAndBuiltAgainWhenTheTargetOrAHeaderChanges) {
  const TargetFolder folder;
  folder.write("value.h", "static inline int value(void) { return 1; }");
  EcuTarget target{.source =
                       "#include \"value.h\"\nint in, out; int zero(void) { return 0; } void Step(void) { "
                       "out = value() + zero(); }",
                   .ecu_keys = R"("stubs": {"zero": {}})"};
  folder.write_target(target);
  EXPECT_TRUE(is_refused(folder, {R"(add "replace": true)"}));
  target.ecu_keys = R"("stubs": {"value": {"replace": true, "returns": 2}})";
  folder.write_target(target);
  EXPECT_TRUE(passed(folder.run({{}, {eq("Out", 2)}})));
  target.ecu_keys = R"("stubs": {"zero": {"replace": true, "returns": 10}})";
  folder.write_target(target);
  EXPECT_TRUE(passed(folder.run({{}, {eq("Out", 11)}})));
  folder.replace("value.h", "1", "3");
  EXPECT_TRUE(passed(folder.run({{}, {eq("Out", 13)}})));
}

TEST(ForeignAssembly, InAStepFunctionGetsAdvice) {
  const TargetFolder folder;
  folder.write_target({.source = "int in, out;\nvoid Step(void) { __asm__(\"cpsid i\"); }"});
  EXPECT_TRUE(is_refused(folder, {"ecu.c:2", R"("replace": true)", "cortex-m"}));
}

TEST(ExcludedSource, IsNotCompiled) {
  const TargetFolder folder;
  folder.write("syscalls.c", "#error This is for newlib.\n");
  folder.write_target({.code = R"("sources": ["*.c"], "exclude": ["./sys*.c"])"});
  EXPECT_TRUE(passed(folder.run({{set("In", 1)}, {eq("Out", 1)}})));
}

}  // namespace
}  // namespace sils::test
