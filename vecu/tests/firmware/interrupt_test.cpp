// Handlers beside main: masking, enables, waking and resets.
#include "vecu/tests/firmware/firmware.hpp"

namespace sils::test {
namespace {

using testing::ElementsAre;

constexpr const char* kProcessorStubs = R"("stubs": {"delay_ms": {"arguments": [{"sleeps": "ms"}]},
    "irq_off": {"interrupts": false}, "irq_on": {"interrupts": true}})";
constexpr const char* kProcessorFunctions = "void delay_ms(int), irq_off(void), irq_on(void);\n";

class FirmwareInterrupt : public OnPlatform {};

TEST_P(FirmwareInterrupt, WakesAPollingLoopInTheSameTick) {
  write_target(firmware(R"(volatile int flag; void timer(void) { flag = 1; }
      int main(void) { for (;;) { while (!flag); flag = 0; ++out; } })",
                        "", R"({"call": "timer", "period": 0.002})"));
  EXPECT_THAT(first_samples(folder, 5), ElementsAre(1, 1, 2, 2, 3));
}

TEST_P(FirmwareInterrupt, WaitsOnceAndRunsAtTheMomentInterruptsAreOn) {
  write_target(firmware(kProcessorFunctions + std::string(R"(void timer(void) { ++out; }
      int main(void) { delay_ms(1); irq_off(); delay_ms(3); irq_on(); more = out; for (;;); })"),
                        kProcessorStubs, every_tick("timer")));
  EXPECT_THAT(first_samples(folder, 6), ElementsAre(1, 2, 2, 2, 3, 4));
  EXPECT_EQ(folder.samples("More").back(), 3);
}

INSTANTIATE_TEST_SUITE_P(All, FirmwareInterrupt, testing::Values(kGcc, kClang, kGcc32));

TEST(FirmwareHandler, RunsOnlyAfterTheFirstWaitOfMain) {
  const TargetFolder folder;
  const char* source = R"(int table[1000], *ready;
      void timer(void) { out += *ready; }
      int main(void) { static int one = 1; for (int i = 0; i < 20000; ++i) table[i % 1000] += i; ready = &one; for (;;) ++more; })";
  folder.write_target(firmware(source, "", every_tick("timer")));
  EXPECT_THAT(first_samples(folder, 3), ElementsAre(1, 2, 3));
  // With a clock, the calculation takes time.
  folder.write_target(firmware(source, R"("clock": 48e6)", every_tick("timer")));
  EXPECT_THAT(first_samples(folder, 5), ElementsAre(0, 0, 1, 2, 3));
}

TEST(FirmwareHandler, InterruptsAStartUpThatPollsWithACounter) {
  const TargetFolder folder;
  folder.write_target(firmware(R"(volatile int ticks; void timer(void) { out = ++ticks; }
      int main(void) { while (ticks < 3) ++more; })",
                               "", every_tick("timer")));
  EXPECT_THAT(first_samples(folder, 4), ElementsAre(1, 2, 3, 4)) << "and goes on after main has returned";
}

TEST(FirmwareHandler, FinishesALongCalculationButCanAlsoWait) {
  const TargetFolder folder;
  folder.write_target(
      firmware(R"(void timer(void) { for (int i = 0; i < 100000; ++i) more += i & 1; ++out; while (in); }
      int main(void) { for (;;); })",
               "", every_tick("timer")));
  EXPECT_THAT(first_samples(folder, 5, 2), ElementsAre(1, 2, 3, 3, 3));
  EXPECT_TRUE(ended_as(folder.run({{wait_time(0.002), set("In", 1), wait_time(0.01)}, {eq("Out", 0)}}),
                       "FAIL",
                       {"ecu: an interrupt handler was waiting in a loop on in since 0.002 s, and held an "
                        "interrupt back\n  at timer (ecu.c:2)\n  at main (ecu.c:3)"}));
}

TEST(FirmwareHandler, EndsASleepUntilTheNextInterruptEvenIfInterruptsAreOff) {
  const TargetFolder folder;
  const std::string timer = R"({"call": "timer", "period": 0.003, "offset": 0.001})";
  folder.write_target(
      firmware("void idle(void); void timer(void) {} int main(void) { for (;;) { idle(); ++out; } }",
               R"("stubs": {"idle": {"sleeps": true}})", timer));
  EXPECT_THAT(first_samples(folder, 6), ElementsAre(0, 1, 1, 1, 2, 2));
  folder.write_target(firmware(
      R"(void idle(void), on(void); void timer(void) { out *= 10; }
      int main(void) { for (;;) { idle(); ++out; on(); } })",
      R"("stubs": {"idle": {"interrupts": false, "sleeps": true}, "on": {"interrupts": true}})", timer));
  EXPECT_THAT(first_samples(folder, 6), ElementsAre(0, 10, 10, 10, 110, 110));
}

TEST(FirmwareHandler, IsDueOnlyWhileItIsEnabled) {
  const TargetFolder folder;
  const std::string source = R"(int is_on; void timer(void) { ++out; }
      void Step(void) { is_on = in; *(volatile unsigned*)0x40000004 = in ? 0x200 : 0x1FF; }
      int main(void) { for (;;) Step(); })";
  for (const char* enable : {R"("is_on")", R"({"address": "0x40000004", "type": "u32", "bit": 9})"}) {
    const std::string timer = every_tick("timer", fmt::format(R"("enabled": {})", enable));
    EcuTarget target = firmware(source, kMapped, timer);
    folder.write_target(target);
    EXPECT_THAT(first_samples(folder, 5, 2), ElementsAre(0, 0, 0, 1, 2)) << enable;
    target.ecu_keys = kMapped;
    target.tasks = timer + ", " + every_tick("Step");
    folder.write_target(target);
    EXPECT_THAT(first_samples(folder, 5, 2), ElementsAre(0, 0, 0, 1, 2)) << "without main";
  }
}

TEST(FirmwareHandler, CanBeAnEvent) {
  const TargetFolder folder;
  folder.write_target(firmware(
      kProcessorFunctions + std::string(R"(void edge(void) { ++out; }
      int main(void) { irq_off(); delay_ms(3); irq_on(); for (;;); })"),
      fmt::format(R"({}, "events": [{{"call": "edge", "when": {}}}])", kProcessorStubs, eq("In", 1))));
  EXPECT_THAT(first_samples(folder, 5, 1), ElementsAre(0, 0, 0, 1, 1));
}

TEST(FirmwareReset, RestartsAtTheNextTickAndKeepsOnlyNvm) {
  const TargetFolder folder;
  folder.write_target(firmware(
      R"(void delay_ms(int), reboot(void); int boots, laps;
      int main(void) { ++boots; for (;;) { out = 10 * boots + ++laps; if (laps == 2) { reboot(); out = -1; } delay_ms(1); } })",
      R"("nvm": ["boots"], "stubs": {"delay_ms": {"arguments": [{"sleeps": "ms"}]}, "reboot": {"resets": true}})"));
  EXPECT_THAT(first_samples(folder, 6), ElementsAre(11, 12, 21, 22, 31, 32));
}

TEST(FirmwarePower, StartsMainAgainWithInterruptsOnAlsoIfTheCodeUsesTheHeap) {
  const TargetFolder folder;
  for (const char* start : {"", "more = malloc(8) != 0;"}) {
    EcuTarget target = firmware(kProcessorFunctions + fmt::format(R"(#include <stdlib.h>
        void timer(void) {{ ++out; }}
        int main(void) {{ {} for (;;) {{ delay_ms(1); irq_off(); if (in) irq_on(); }} }})",
                                                                  start),
                                kProcessorStubs + std::string(R"(, "power": "Power")"), every_tick("timer"));
    target.signals += R"(, "Power": {"type": "bool", "initial": true})";
    folder.write_target(target);
    EXPECT_TRUE(passed(
        folder.run({{wait_time(0.003), set("Power", 0), wait_time(0.001), set("Power", 1), wait_time(0.002)},
                    {eq("Out", 2)}})));
    EXPECT_THAT(first_of(folder.samples("Out"), 7), ElementsAre(1, 2, 2, 0, 1, 2, 2)) << start;
  }
}

TEST(FirmwareRig, HasSeveralEcusWithTheSameSourceAndRegisters) {
  const TargetFolder folder;
  EcuTarget target = firmware(R"(void delay_ms(int);
      int main(void) { for (volatile int* count = (int*)0x40000000;;) { out = ++*count * (1 + in); delay_ms(1 + in); } })",
                              fmt::format("{}, {}", kMapped, kSleepStub));
  target.outputs = R"("Out": "out")";
  target.components =
      fmt::format(R"({{"name": "second", "kind": "vecu", "sources": "ecu.c", "main": "main", {}, {},
      "parameters": {{"in": 1}}, "outputs": {{"More": "out"}}}})",
                  kMapped, kSleepStub);
  folder.write_target(target);
  EXPECT_THAT(first_samples(folder, 5), ElementsAre(1, 2, 3, 4, 5));
  EXPECT_EQ(folder.samples("More").at(4), 6);
}

}  // namespace
}  // namespace sils::test
