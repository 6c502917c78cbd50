// Firmware that hangs does not crash, so the verdict must say where it is.
#include "vecu/tests/firmware/firmware.hpp"

namespace sils::test {
namespace {

constexpr const char* kHelpers = R"(#define READY (*(volatile unsigned*)0x40000010 & 2)
void delay_ms(int);
void nap(void) { delay_ms(1); }
void Error_Handler(void) { for (;;) { more ^= 1; nap(); } }
)";

Case output_stays_zero() { return {{wait_time(0.05)}, {always(eq("Out", 0))}}; }

EcuTarget with_helpers(const std::string& source, const std::string& keys = "") {
  return firmware(kHelpers + source, fmt::format("{}, {}{}", kMapped, kSleepStub, after_comma(keys)));
}

class StuckFirmware : public OnPlatform {};

TEST_P(StuckFirmware, PassesNothingAndNamesTheRegisterAndTheLine) {
  write_target(with_helpers(R"(static void start_clock(void) {
        delay_ms(3);
        while (!READY) {}
      }
      int main(void) { start_clock(); for (;;) out = in; })"));
  const Strings phrases = {"never got past its start-up",
                           "\necu: main was waiting in a loop on 0x40000010 since 0.003 s\n  at start_clock "
                           "(ecu.c:8)\n  at main (ecu.c:10)"};
  const Verdict verdict = folder.run(output_stays_zero());
  EXPECT_TRUE(ended_as(verdict, "INCOMPLETE", phrases));
  EXPECT_EQ(verdict.evals.at(0).status, "undecided");
  EXPECT_TRUE(ended_as(folder.run({{wait_time(0.05)}, {eq("Out", 1)}}), "INCOMPLETE", phrases));
}

INSTANTIATE_TEST_SUITE_P(All, StuckFirmware, testing::Values(kGcc, kClang, kGcc32));

TEST(StartUp, IsNotOverInAnyOfTheseShapes) {
  const TargetFolder folder;
  for (const char* source : {
           "int main(void) { if (!READY) Error_Handler(); for (;;) out = in; }",
           "int main(void) { if (!READY) while (1); while (1) out = in; }",
           R"(void hang(void) { for (;;); } void init(void) { if (!READY) hang(); }
              int main(void) { init(); for (;;); })",
           R"(void init(void) { if (READY) return; for (;;) nap(); }
              int main(void) { init(); for (;;) out = in; })",
           "int main(void) { while (!READY) { more = 1; nap(); } for (;;) out = in; }",
           "int main(void) { for (;;) { if (READY) break; nap(); } for (;;) out = in; }",
           "void run(void) { for (;;) out = in; } int main(void) { while (!READY) nap(); run(); }",
           "int main(void) { while (!READY) ++more; for (;;); }",
           "int main(void) { while (!READY); return 0; }",
           "int main(void) { delay_ms(5000); for (;;) out = in; }",
           "int main(void) { if (READY) for (;;) out = in; Error_Handler(); }",
           "int main(void) { if (READY) { while (1) out = in; } while (1) {} }",
           "int main(void) { for (;;) { while (!READY); for (;;) out = in; } }",
           "int main(void) { for (;;) { if (!READY) Error_Handler(); for (;;) out = in; } }",
           "int main(void) { do { if (READY) break; for (;;); } while (0); for (;;) out = in; }",
           "void start(void) { while (!READY); } int main(void) { for (start();;) out = in; }",
           "int main(void) { if (!READY) return 1; for (;;) out = in; }",
       }) {
    folder.write_target(with_helpers(source));
    EXPECT_TRUE(ended_as(folder.run(output_stays_zero()), "INCOMPLETE", {"never got past its start-up"}))
        << source;
  }
}

TEST(StartUp, IsOverInEachOfTheseShapes) {
  const TargetFolder folder;
  for (const char* source : {
           "int main(void) { nap(); for (;;); }",
           "int main(void) { return 0; }",
           "int main(void) { while ((unsigned char)1U) { while (!READY); out = 1; } }",
           "int main(void) { do { nap(); } while (!0); Error_Handler(); }",
           "void run(void) { if (in) return; for (;;) nap(); } int main(void) { run(); for (;;); }",
           "void run(void) { while (1) nap(); } int main(void) { if (in) return 1; run(); Error_Handler(); }",
           "int main(void) { while (!in) { more = 1; nap(); } out = 1; nap(); return 0; }",
           "void run(void) { while (!in) nap(); } int main(void) { nap(); run(); }",
           "int main(void) { if (!in) { for (;;) nap(); } for (;;); }",
           R"(void run(void) { for (;;) nap(); } void (*volatile start)(void) = run;
              int main(void) { start(); })",
           "int main(void) { for (;;) { switch (in) { case 0: nap(); break; } } }",
           "int main(void) { for (;;) if (!READY) Error_Handler(); }",
           "void fault_monitor(void) { for (;;) nap(); } int main(void) { fault_monitor(); }",
       }) {
    folder.write_target(with_helpers(source));
    EXPECT_TRUE(passed(folder.run(output_stays_zero()))) << source;
  }
}

TEST(StartUp, IsNotOverInAnotherFunctionOfTheSameName) {
  const TargetFolder folder;
  folder.write("clock.c", R"(static void run(void) { while (!*(volatile int*)0x40000000); }
      void start_clock(void) { run(); })");
  EcuTarget statics = firmware(R"(static void run(void) { for (;;) out = in; }
      void start_clock(void); int main(void) { start_clock(); run(); })",
                               kMapped);
  statics.code = R"("sources": ["*.c"])";
  EcuTarget members = firmware(R"(struct App { void run() { for (;;) out = in; } };
      struct Clock { void run() { while (!*(volatile int*)0x40000000); } };
      int main() { Clock().run(); App().run(); })",
                               kMapped);
  members.file = "ecu.cpp";
  for (const EcuTarget& target : {statics, members}) {
    folder.write_target(target);
    EXPECT_TRUE(ended_as(folder.run(output_stays_zero()), "INCOMPLETE", {"never got past its start-up"}));
  }
}

TEST(StartUp, EndsAtTheFunctionThatTheTargetNames) {
  const TargetFolder folder;
  const char* source = "int main(void) { while (!in) nap(); for (;;) out = 1; }";
  folder.write_target(with_helpers(source));
  EXPECT_TRUE(ended_as(folder.run(output_stays_zero()), "INCOMPLETE", {R"("main_loop")"}));
  folder.write_target(with_helpers(source, R"("main_loop": "nap")"));
  EXPECT_TRUE(passed(folder.run(output_stays_zero())));
}

TEST(StartUp, CountsAgainAfterEachPowerUp) {
  const TargetFolder folder;
  EcuTarget target =
      with_helpers("int main(void) { delay_ms(5); while (in); for (;;); }", R"("power": "Power")");
  target.signals += R"(, "Power": {"type": "bool", "initial": true})";
  folder.write_target(target);
  const auto run_with_second_start = [&](int hangs, double seconds, int last_power) {
    return folder.run({{wait_time(0.01), set("Power", 0), set("In", hangs, R"("may_be_missed": true)"),
                        wait_time(0.01), set("Power", 1), wait_time(seconds), set("Power", last_power)},
                       {always(eq("Out", 0))}});
  };
  EXPECT_TRUE(passed(run_with_second_start(0, 0.002, 1)))
      << "the run ends early in a start-up that has worked";
  EXPECT_TRUE(ended_as(run_with_second_start(1, 0.05, 1), "INCOMPLETE",
                       {"after its last power-up", "on in since 0.025 s"}));
  EXPECT_TRUE(ended_as(run_with_second_start(1, 0.05, 0), "INCOMPLETE",
                       {"before the power went off, main was waiting"}));
}

TEST(WaitingThread, IsDescribedInEachVerdictThatIsNoPass) {
  const TargetFolder folder;
  const auto describes = [&](const std::string& loop, const std::string& phrase) {
    folder.write_target(firmware(
        fmt::format(R"(void delay_ms(int), idle(void); struct {{ int a; volatile int b; }} state;
        void unused(void) {{ idle(); }} int main(void) {{ for (;;) {{ delay_ms(4); {} }} }})",
                    loop),
        R"("stubs": {"delay_ms": {"arguments": [{"sleeps": "ms"}]}, "idle": {"sleeps": true, "interrupts": false}})"));
    return ended_as(folder.run({{wait_time(0.008)}, {eq("Out", 1)}}), "FAIL", {"\necu: main " + phrase});
  };
  EXPECT_TRUE(describes("", "was sleeping since 0.008 s, until 0.012 s\n  at main (ecu.c:3)"));
  EXPECT_TRUE(describes("while (!state.b) delay_ms(1);",
                        "was sleeping until 0.009 s, in a loop that reads state + 4 bytes since 0.004 s\n"));
  EXPECT_TRUE(describes("idle();", "was waiting for an interrupt since 0.004 s, with interrupts off\n"));
  EXPECT_TRUE(describes("while (1);", "was waiting in a loop since 0.004 s\n"));
  EXPECT_TRUE(
      describes("while (!state.b && !in);", "was waiting in a loop on state + 4 bytes since 0.004 s\n"));
  EXPECT_TRUE(
      describes("while (!state.b) ++more;", "was busy in a loop that reads state + 4 bytes since 0.004 s\n"));
  EXPECT_TRUE(describes("if (!in) break; more = 1;", "returned at 0.004 s"));
}

TEST(PassingFirmware, GetsAWarningIfItHangsOrGaveUpOnARegister) {
  const TargetFolder folder;
  const auto printed = [&](const std::string& source, const std::string& tasks = "") {
    EcuTarget target = with_helpers(source, "");
    target.tasks = tasks;
    folder.write_target(target);
    const Verdict verdict = folder.run(output_stays_zero());
    EXPECT_TRUE(passed(verdict)) << source;
    return verdict.json_text;
  };
  EXPECT_TRUE(mentions(
      printed("void Isr(void) { for (;;); } int main(void) { for (;;) out = in; }", every_tick("Isr")),
      {"the firmware seems to hang; ecu: an interrupt handler was waiting in a loop since 0 s"}));
  EXPECT_TRUE(
      mentions(printed("int main(void) { for (;;) { nap(); while (!READY); out = 1; } }"),
               {"the firmware seems to hang; ecu: main was waiting in a loop on 0x40000010 since 0.001 s"}));
  EXPECT_TRUE(mentions(printed(R"(volatile int ticks; void Isr(void) { ++ticks; }
      int main(void) { while (!READY && ticks < 20); for (;;) out = in; })",
                               every_tick("Isr")),
                       {"the start-up polled 0x40000010 from 0 s to 0.019 s"}));
  EXPECT_FALSE(mentions(printed("int main(void) { for (;;) { while (!in); out = 1; } }"), {"seems to hang"}));
}

TEST(PassingFirmware, GetsAWarningIfItsHandlersNeverRunAgain) {
  const TargetFolder folder;
  const auto warns = [&](const std::string& loop) {
    folder.write_target(firmware(
        fmt::format(
            "void off(void), on(void); void Isr(void) {{ ++more; }} int main(void) {{ for (;;) {{ {} }} }}",
            loop),
        R"("stubs": {"on": {"interrupts": true}, "off": {"interrupts": false}})", every_tick("Isr")));
    const Verdict verdict = folder.run(output_stays_zero());
    EXPECT_TRUE(passed(verdict));
    return mentions(verdict.json_text, {"the firmware seems to hang", "with interrupts off"});
  };
  EXPECT_TRUE(warns("if (in) on(); off();"));
  EXPECT_FALSE(warns("on(); off();"));
}

TEST(WaitingThread, IsDescribedWhenAnotherEcuCrashes) {
  const TargetFolder folder;
  folder.write("other.c", "int ticks, *nothing; void Step(void) { if (++ticks == 3) *nothing = 1; }");
  EcuTarget target = firmware("int main(void) { for (;;) out = in; }");
  target.components = fmt::format(
      R"({{"name": "other", "kind": "vecu", "sources": "other.c", "tasks": [{}]}})", every_tick("Step"));
  folder.write_target(target);
  EXPECT_TRUE(ended_as(folder.run(output_stays_zero()), "EXCEPTION",
                       {"at Step (other.c:1)", "ecu: main was waiting in a loop on in since 0 s"}));
}

}  // namespace
}  // namespace sils::test
