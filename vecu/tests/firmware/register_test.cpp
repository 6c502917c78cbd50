// Registers that act, and addresses that are not mapped.
#include "vecu/tests/firmware/firmware.hpp"

namespace sils::test {
namespace {

using testing::ElementsAre;

constexpr const char* kRegisterMacros = R"(#define SR (*(volatile unsigned*)0x40000000)
#define DR (*(volatile unsigned*)0x40000004)
)";

EcuTarget with_registers(const std::string& source, const std::string& registers) {
  return firmware(kRegisterMacros + source, fmt::format(R"({}, "registers": [{}])", kMapped, registers));
}

class ActingRegister : public OnPlatform {};

TEST_P(ActingRegister, HasFixedBits) {
  write_target(with_registers(
      R"(int main(void) { more = SR; SR = 0xF1; while (SR & 1); out = SR; for (;;); })",
      R"({"address": "0x40000000", "type": "u32", "reads_one": "0x102", "reads_zero": "0x1"})"));
  EXPECT_TRUE(passed(folder.run({{}, {eq("Out", 0x1F2, R"("at": 0)"), eq("More", 0x102)}})));
}

TEST_P(ActingRegister, ClearsOnlyTheFlagsThatGetAOne) {
  write_target(with_registers(R"(void raise_all(void) { SR = 0xF0F0; }
      union Bits { unsigned all; struct { unsigned low : 4, first : 1; } bit; } second = {0x20};
      static int is(unsigned value) { return SR == value; }
      int main(void) {
        DR = 1; SR = 0x11;                                     out = is(0xF0E1);
        DR = 1; SR = 0xF0F0;                                   out = 10 * out + is(0);
        DR = 1; *(volatile unsigned char*)0x40000001 = 0x80;   out = 10 * out + is(0x70F0);
        DR = 1; *(volatile union Bits*)0x40000000 = second;    out = 10 * out + is(0xF0D0);
        DR = 1; SR |= 1;                                       out = 10 * out + is(1);
        for (;;);
      })",
                              R"({"address": "0x40000000", "type": "u32", "write_one_clears": "0xF0F0"},
                                 {"address": "0x40000004", "type": "u32", "on_write": "raise_all"})"));
  EXPECT_TRUE(passed(folder.run({{}, {eq("Out", 11111)}})));
}

TEST_P(ActingRegister, CallsItsFunctionsOnceForEachAccess) {
  write_target(
      with_registers(R"(void read_data(void) { DR = ++more; }
      void start(void) { out = 10 * out + SR; }
      int main(void) { SR = 1; SR = 1; SR = SR + DR + DR; for (;;); })",
                     R"({"address": "0x40000000", "type": "u32", "reads_zero": 1, "on_write": "start"},
                                 {"address": "0x40000004", "type": "u32", "on_read": "read_data"})"));
  EXPECT_TRUE(passed(folder.run({{}, {eq("Out", 113, R"("at": 0)"), eq("More", 2)}})));
}

TEST_P(ActingRegister, WorksForStepFunctionsToo) {
  EcuTarget target = with_registers(R"(void init(void) { while (!(SR & 2)); }
      void count(void) { ++more; }
      void Step(void) { out = SR; DR = 1; })",
                                    R"({"address": "0x40000000", "type": "u32", "reads_one": 2},
                                       {"address": "0x40000004", "type": "u32", "on_write": "count"})");
  target.ecu_keys.replace(0, target.ecu_keys.find(','), R"("init": "init")");
  target.tasks = R"({"call": "Step", "period": 0.002})";
  write_target(target);
  EXPECT_THAT(first_samples(folder, 3), ElementsAre(2, 2, 2));
  EXPECT_THAT(first_of(folder.samples("More"), 3), ElementsAre(1, 1, 2));
}

TEST_P(ActingRegister, ThatIsNotMappedIsNamedWithTheEntryToPaste) {
  EcuTarget target = firmware("int main(void) {\n  for (;;) if (in) *(volatile unsigned*)0x40021004 = 1;\n}");
  write_target(target);
  const Case test{{wait_time(0.002), set("In", 1)}, {eq("Out", 0)}};
  const std::string entry = R"({"address": "0x40021000", "size": 4096})";
  EXPECT_TRUE(ended_as(folder.run(test), "EXCEPTION",
                       {"nothing is mapped at 0x40021004", "at main (ecu.c:3)", entry}));
  target.ecu_keys += fmt::format(R"(, "memory": [{}])", entry);
  write_target(target);
  EXPECT_TRUE(passed(folder.run(test)));
}

INSTANTIATE_TEST_SUITE_P(All, ActingRegister, testing::Values(kGcc, kClang, kGcc32));

TEST(LowRegister, IsAnExceptionThatGivesTheReason) {
  const TargetFolder folder;
  folder.write_target(firmware("int main(void) { for (;;) *(volatile char*)0x25 = 1; }"));
  EXPECT_TRUE(
      ended_as(folder.run({{}, {eq("Out", 0)}}), "EXCEPTION", {"0x25", "Linux maps nothing below 0x10000"}));
}

TEST(OwnPack, UsesTheInstalledHeader) {
  const TargetFolder folder;
  folder.write("pack.c", R"(#include <sils/firmware.h>
      static void show_time(uintptr_t address) { *(unsigned*)address = (unsigned)(sils_time_ns() / 1000000); }
      static void take_command(uintptr_t address) { if (*(unsigned*)address == 9) sils_fail("command 9 is not modelled"); }
      static void tick(void) { sils_irq_set(3, SILS_IRQ_ENABLED, sils_time_ns() >= 2000000); }
      static void start(void) { sils_watch(0x40000000, 4, show_time, take_command); sils_at_each_tick(tick); }
      SILS_AT_POWER_UP(start);)");
  EcuTarget target =
      firmware(kRegisterMacros +
                   std::string("void timer(void) { out = SR; } int main(void) { for (;;) if (in) SR = 9; }"),
               kMapped, every_tick("timer", R"("irq": 3)"));
  target.code = R"("sources": ["*.c"])";
  folder.write_target(target);
  EXPECT_THAT(first_samples(folder, 4), ElementsAre(0, 0, 2, 3));
  EXPECT_TRUE(ended_as(folder.run({{set("In", 1)}, {eq("Out", 0)}}), "COMPONENT_ERROR",
                       {"ecu: command 9 is not modelled"}));
}

}  // namespace
}  // namespace sils::test
