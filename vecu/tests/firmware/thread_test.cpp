// Main in simulated time: sleeping, polling, and loops that never wait.
#include "vecu/tests/firmware/firmware.hpp"

namespace sils::test {
namespace {

using testing::ElementsAre;

class FirmwareThread : public OnPlatform {};

TEST_P(FirmwareThread, GoesOnAtTheFirstTickAtOrAfterItsSleep) {
  write_target(firmware(R"(void delay_ms(unsigned), delay_us(long), delay_s(float), delay_counts(int);
      int main(int argc, char** argv) {
        out = 1 + argc; delay_ms(2);
        out = 2; delay_us(1001);
        out = 3; delay_ms(0); delay_counts(-1);
        out = 4; delay_s(0.001f);
        out = 5; delay_counts(8);
        out = 6;
        return argv != 0;
      })",
                        R"("stubs": {"delay_ms": {"arguments": [{"sleeps": "ms"}]},
      "delay_us": {"arguments": [{"sleeps": "us"}]}, "delay_s": {"arguments": [{"sleeps": "s"}]},
      "delay_counts": {"arguments": [{"sleeps": 0.00025}]}})"));
  EXPECT_THAT(first_samples(folder, 9), ElementsAre(1, 1, 2, 2, 4, 5, 5, 6, 6));
}

TEST_P(FirmwareThread, SeesInputsAndShowsOutputsThatAreNotVolatile) {
  EcuTarget target = firmware(R"(static int own_in, own_out;
      int main(void) { own_out = 3; for (;;) { while (!own_in) {} own_out = 7; } })");
  target.inputs = R"("In": "own_in")";
  target.outputs = R"("Out": "own_out")";
  write_target(target);
  EXPECT_THAT(first_samples(folder, 5, 3), ElementsAre(3, 3, 3, 7, 7));
}

TEST_P(FirmwareThread, WaitsInEveryShapeOfLoop) {
  write_target(firmware(R"(unsigned millis(void);
      int main(void) {
        while (millis() < 1) continue;
        out = 1;
        do out = 2; while (millis() < 2);
        for (int polls = 0; millis() < 3; ++polls) out = 3;
      again:
        out = 4;
        if (millis() < 4) goto again;
        out = ({ while (millis() < 5); 5; });
        for (;;) if (millis() == 6) break;
      forever:
        out = 6;
        goto forever;
      })",
                        R"("stubs": {"millis": {"returns": {"time": "ms"}}})"));
  EXPECT_THAT(first_samples(folder, 8), ElementsAre(0, 2, 3, 4, 4, 5, 6, 6));
}

TEST_P(FirmwareThread, DoesTheWorkOfItsClockInALoopThatNeverWaits) {
  // A lap with one statement counts six cycles.
  const char* source = "int main(void) { for (;;) ++out; }";
  write_target(firmware(source, R"("clock": 6e6)"));
  EXPECT_THAT(first_samples(folder, 3), ElementsAre(999, 1999, 2999));
  write_target(firmware(source));
  EXPECT_THAT(first_samples(folder, 2), ElementsAre(7999, 15999));
}

TEST_P(FirmwareThread, NeverShowsHalfOfAShortCalculation) {
  for (const char* change : {"", "++more;"}) {
    write_target(
        firmware(fmt::format(R"(static void sum(void) {{ for (int i = 0; i < 50; ++i) out += in + 1; }}
        int main(void) {{ for (;;) {{ {} out = 0; for (int i = 0; i < 7; ++i) sum(); }} }})",
                             change)));
    EXPECT_THAT(first_samples(folder, 6, 3), ElementsAre(350, 350, 350, 700, 700, 700)) << change;
  }
}

TEST_P(FirmwareThread, SkipsOnlyALoopThatChangesNothing) {
  // With this clock, a loop that is not skipped would kick a million times in each tick.
  EcuTarget target = firmware(R"(#include <string.h>
      void kick(void);
      int busy; char text[300], copy[300];
      int main(void) {
        char local[40] = "";
        memset(text, 1, 299);
        while (text[0]) memmove(text, text + 1, 299);
        for (int left = 1000; left > 0;) --left;
        out = 1;
        for (;;) { busy = 1; kick(); memcpy(copy, text, 300); local[in] = 1; busy = local[2]; }
      })",
                              R"("clock": 1e10, "stubs": {"kick": {"calls": "More"}})");
  target.outputs = R"("Out": "out")";
  write_target(target);
  EXPECT_TRUE(passed(folder.run(
      {{wait_time(0.1)}, {always(eq("Out", 1)), compare("lt", "More", 500), compare("gt", "More", 100)}})));
}

TEST_P(FirmwareThread, NeverSkipsALoopWhoseWritesHaveNoHook) {
  for (const char* loop : {"while (state.count < 1000) state = next(state);",
                           R"(while (!text[200]) strcat(text, "x");)", "while (rand() % 500);"}) {
    write_target(firmware(fmt::format(R"(#include <stdlib.h>
        #include <string.h>
        struct State {{ int count; }} state; char text[300];
        struct State next(struct State s) {{ ++s.count; return s; }}
        int main(void) {{ {} out = 1; for (;;); }})",
                                      loop)));
    EXPECT_THAT(first_samples(folder, 1), ElementsAre(1)) << loop;
  }
}

TEST_P(FirmwareThread, ReturnsTheValuesOfAStubAfterItsSleep) {
  write_target(firmware(
      "int wait_and_read(int); int main(void) { for (;;) out = wait_and_read(3); }",
      R"("stubs": {"wait_and_read": {"arguments": [{"sleeps": "ms"}], "returns": {"time": "ms"}}})"));
  EXPECT_THAT(first_samples(folder, 7), ElementsAre(0, 0, 0, 3, 3, 3, 6));
}

TEST_P(FirmwareThread, RunsAfterInitWhichMayWaitToo) {
  write_target(firmware(R"(void delay_ms(int);
      void setup(void) { out = 1; delay_ms(2); out = 2; }
      int main(void) { for (;;) { out *= 10; delay_ms(2); } })",
                        fmt::format(R"("init": "setup", {})", kSleepStub)));
  EXPECT_THAT(first_samples(folder, 5), ElementsAre(1, 1, 20, 20, 200));
}

TEST_P(FirmwareThread, RunsCxxWithTemplatesLambdasAndAtomics) {
  EcuTarget target = firmware(R"(#include <atomic>
      #include <vector>
      namespace app {
      constexpr int twice(int n) { int sum = 0; for (int i = 0; i < 2; ++i) sum += n; return sum; }
      template <class T, int N = twice(1)> struct Waiter {
        Waiter() : first{N}, second(0) {}
        virtual ~Waiter() = default;
        bool operator()(const T& count) const { while (count.load() < first) {} return true; }
        T first, second;
      };
      }
      std::atomic<int> ticks;
      extern "C" void timer() { ++ticks; }
      int main() {
        static const app::Waiter<std::atomic<int>> wait;
        std::vector<int> list{1, 2};
        for (int item : list) out += item;
        wait(ticks);
        out = 4;
        [&] { while (const int left = 4 - ticks) more = left; }();
        try { throw 5; } catch (int five) { while (true) out = five; }
      })",
                              "", every_tick("timer"));
  target.file = "ecu.cpp";
  write_target(target);
  EXPECT_THAT(first_samples(folder, 5), ElementsAre(3, 4, 4, 5, 5));
}

TEST_P(FirmwareThread, OverflowsItsStackWithAnException) {
  write_target(firmware(
      R"(int deeper(int n) { volatile char frame[200] = {1}; return n < 0 ? 0 : deeper(n + 1) + frame[0]; }
      int main(void) { for (;;) if (in) out = deeper(0); })"));
  EXPECT_TRUE(ended_as(folder.run({{wait_time(0.002), set("In", 1)}, {eq("Out", 0)}}), "EXCEPTION",
                       {"stack overflow", "at deeper (ecu.c:2)"}));
}

TEST_P(FirmwareThread, RunsFunctionsThatTheChipKeepsInRam) {
  write_target(firmware(R"(void erase(void) __attribute__((section(".data.ram"), noinline));
      void erase(void) { out += 1; }
      __attribute__((long_call, noinline, target("thumb"), section(".data"))) void program(void) { out += 10; }
      int main(void) { erase(); program(); for (;;); })"));
  EXPECT_THAT(first_samples(folder, 1), ElementsAre(11));
}

TEST_P(FirmwareThread, KeepsTheStrictFlagsOfOldCode) {
  write_target(firmware(
      R"(static int add(a, b) int a; int b; { int sum; sum = a + b; while (!in) { } return sum; }
      int main(void) { int one = 1; for (;;) { int two = 2; out = add(one, two); } }
)",
      R"("flags": ["-std=c89", "-pedantic-errors", "-Wall", "-Werror", "-Wno-deprecated-non-prototype"])"));
  EXPECT_THAT(first_samples(folder, 3, 2), ElementsAre(0, 0, 3));
}

INSTANTIATE_TEST_SUITE_P(All, FirmwareThread, testing::Values(kGcc, kClang, kGcc32));

TEST(FirmwareStub, StopsMainAtAnErrorAndSaysWhere) {
  const TargetFolder folder;
  folder.write_target(firmware("int adc(int);\nint main(void) { for (;;) out = adc(in); }",
                               R"("stubs": {"adc": {"arguments": [0], "returns": 5}})"));
  EXPECT_TRUE(ended_as(folder.run({{wait_time(0.002), set("In", 1)}, {eq("Out", 5)}}), "COMPONENT_ERROR",
                       {"no entry of the stub matches", "after the sample at 0.001 s"}));
}

TEST(FirmwareInput, IsMissedWhileAllCodeSleeps) {
  const TargetFolder folder;
  folder.write_target(
      firmware("void delay_ms(int); int main(void) { for (;;) { out |= in; delay_ms(10); } }", kSleepStub));
  const auto pulse_at = [&](double start) {
    return folder.run({{wait_time(start), set("In", 2), wait_time(0.003), set("In", 0), wait_time(0.02)},
                       {always(compare("ne", "Out", 1))}});
  };
  EXPECT_TRUE(ended_as(pulse_at(0.002), "INCOMPLETE", {"was missed"}));
  EXPECT_TRUE(passed(pulse_at(0.009)));
}

TEST(FirmwareKeys, AreRefusedWithTheirCause) {
  const TargetFolder folder;
  const auto refuses = [&](const std::string& keys, const std::string& phrase) {
    folder.write_target(
        firmware("void nap(int); int takes(int n) { return n; } int main(void) { for (;;) nap(1); }", keys));
    return is_refused(folder, {phrase});
  };
  const auto with_register = [](const std::string& keys) {
    return fmt::format(R"("stubs": {{"nap": {{}}}}, {}, "registers": [{{"type": "u8", {}}}])", kMapped, keys);
  };
  EXPECT_TRUE(refuses(R"("platform": ["cortexm"])", "cortex-m"));
  EXPECT_TRUE(refuses(R"("clock": 0)", "a rate in Hz"));
  EXPECT_TRUE(refuses(R"("stubs": {"nap": {"sleeps": "ms"}})", "a time is an argument"));
  EXPECT_TRUE(refuses(R"("stubs": {"nap": {"returns": {"sleeps": "ms"}}})", "only an argument"));
  EXPECT_TRUE(refuses(R"("stubs": {"nap": {"arguments": [{"sleeps": true}]}})", "the seconds in one count"));
  EXPECT_TRUE(refuses(R"("stubs": {"nap": {}}, "main_loop": "take")", R"(did you mean "takes")"));
  EXPECT_TRUE(refuses(R"("exclude": ["other.c"])", "no file matches"));
  EXPECT_TRUE(refuses(R"("exclude": ["*.c"])", "leaves no source"));
  EXPECT_TRUE(refuses(with_register(R"("address": "0x50000000")"), "not within a range"));
  EXPECT_TRUE(refuses(with_register(R"("address": "0x25")"), "Linux maps nothing below 0x10000"));
  EXPECT_TRUE(refuses(with_register(R"("address": "0x40000000", "reads_one": "0x100")"), "reads_one"));
  EXPECT_TRUE(
      refuses(with_register(R"("address": "0x40000000", "reads_one": 3, "reads_zero": 6)"), "the bits 0x2"));
  EXPECT_TRUE(refuses(with_register(R"("address": "0x40000000", "on_read": "takes")"), "void takes(void)"));
  EcuTarget prebuilt = firmware("");
  prebuilt.code = R"("library": "vendor.so")";
  folder.write_target(prebuilt);
  EXPECT_TRUE(is_refused(folder, {R"(firmware needs its "sources")"}));
}

}  // namespace
}  // namespace sils::test
