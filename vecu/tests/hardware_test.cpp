// What the code expects of its microcontroller: the width of `long`, registers and interrupts.
#include "vecu/tests/hosting.hpp"

namespace sils::test {
namespace {

using testing::ElementsAre;

constexpr const char* kIlp32 = R"("data_model": "ilp32")";

TEST(Ilp32, IsSuggestedWhenTheCodeStopsOnAWideLong) {
  const TargetFolder folder;
  EcuTarget target{.source = R"(#include <limits.h>
      #if ULONG_MAX != 0xFFFFFFFFU
      #error Code was generated for compiler with different sized ulong/long.
      #endif
      int in, out; void Step(void) { out = 10 * sizeof(long) + sizeof(void*); })"};
  folder.write_target(target);
  EXPECT_TRUE(is_refused(folder, {kIlp32}));
  target.ecu_keys = kIlp32;
  folder.write_target(target);
  EXPECT_TRUE(passed(folder.run({{wait_time(0.001)}, {eq("Out", 44)}})));
}

TEST(Ilp32, IsSuggestedForAnInt32ThatIsWider) {
  const TargetFolder folder;
  folder.write_case("case", {{set("In", 1)}, {eq("Out", 1)}});
  EcuTarget target{.source = "typedef signed long Int32; Int32 in, out; void Step(void) { out = in; }"};
  folder.write_target(target);
  EXPECT_TRUE(mentions(folder.sils({"run"}).err, {"Int32", kIlp32}));
  EXPECT_TRUE(mentions(folder.sils({"run"}).err, {"Int32", kIlp32})) << "from the cache";
  target.ecu_keys = kIlp32;
  folder.write_target(target);
  EXPECT_FALSE(mentions(folder.sils({"run"}).err, {"Int32"}));
}

TEST(Ilp32, RoundsEachFloatOperation) {
  const TargetFolder folder;
  // The x87 unit would keep the 1 that a float has no room for.
  folder.write_target(
      {.source = "float in; int out; void Step(void) { out = (in + 1.0f) - in + 5; }", .ecu_keys = kIlp32});
  EXPECT_TRUE(passed(folder.run({{set("In", 16777216)}, {eq("Out", 5)}})));
}

TEST(Ilp32, CarriesEveryBitOfAWideSignal) {
  const TargetFolder folder;
  folder.write_target({.source = R"(struct { char pad; unsigned long long in, out; } io;
                                    void Step(void) { io.out = io.in + 1; })",
                       .signals = signals("u64", {"In", "Out"}),
                       .inputs = R"("In": "io.in")",
                       .outputs = R"("Out": "io.out")",
                       .ecu_keys = kIlp32});
  EXPECT_TRUE(passed(folder.run({{R"({"type": "SET", "signal": "In", "value": 18446744073709551613})"},
                                 {R"({"op": "eq", "signal": "Out", "expected": 18446744073709551614})",
                                  R"({"op": "ne", "signal": "Out", "expected": 18446744073709551613})"}})));
}

TEST(Ilp32, GivesTheCruiseTargetTheSameTraces) {
  const TargetFolder folder;
  folder.copy_shipped_target("cruise");
  // Two builds draw the same rows only with one seed.
  const Verdicts wide = folder.run_all({"--seed", "1"});
  folder.replace("target.json", R"("vecu")", fmt::format(R"("vecu", {})", kIlp32));
  const Verdicts narrow = folder.run_all({"--seed", "1"});
  ASSERT_FALSE(wide.empty());
  for (const auto& [id, verdict] : wide) {
    EXPECT_TRUE(passed(narrow.at(id)));
    EXPECT_EQ(narrow.at(id).digest, verdict.digest) << id;
  }
}

TEST(Ilp32, ShowsEachFrameOfACrash) {
  const TargetFolder folder;
  folder.write_target({.source =
                           "#include <assert.h>\nint in, out, *nowhere;\n"
                           "__attribute__((noinline)) void Store(void) { assert(in != 1); *nowhere = 1; }\n"
                           "void Step(void) { Store(); out = 1; }\n",
                       .ecu_keys = kIlp32});
  for (const int input : {0, 1}) {
    EXPECT_TRUE(
        ended_as(folder.run({{set("In", input)}, {eq("Out", 1)}}), "EXCEPTION", {"ecu.c:3", "ecu.c:4"}));
  }
}

TEST(Ilp32, CannotShareARigWithWideCode) {
  const TargetFolder folder;
  folder.write_target({.ecu_keys = kIlp32,
                       .components = R"({"name": "wide", "kind": "vecu", "sources": ["ecu.c"], "tasks": [)" +
                                     every_tick("Step") + "]}"});
  EXPECT_TRUE(is_refused(folder, {"ecu", "wide", "data"}));
}

TEST(Ilp32, SaysWhatToInstallWhenItsWorkerIsAbsent) {
  const TargetFolder folder;
  folder.write_target({.ecu_keys = kIlp32});
  folder.write_case("case", {{set("In", 1)}, {eq("Out", 1)}});
  EXPECT_FALSE(mentions(folder.sils({"doctor"}).out, {"g++-multilib"}));
  ASSERT_EQ(folder.shell(fmt::format("mkdir bin && cp '{0}' '{0}-worker' bin", sils_program())).status, 0);
  EXPECT_TRUE(mentions(folder.shell("bin/sils doctor").out, {"g++-multilib"}));
  const Output run = folder.shell("bin/sils run");
  EXPECT_NE(run.status, 0);
  EXPECT_TRUE(mentions(run.out + run.err, {"g++-multilib"}));
}

class Registers : public OnPlatform {};
INSTANTIATE_TEST_SUITE_P(Hosted, Registers, testing::Values(kGcc, kClang, kGcc32));

TEST_P(Registers, LieAtTheirRealAddressesAlsoUnderTheSanitizers) {
  for (const unsigned base : {0x10000U, 0x40000000U, 0x90000000U, 0xE000E000U}) {
    write_target(
        {.source = fmt::format("#define REG(n) (*(volatile unsigned short*)({:#x}ul + n))\n", base) +
                   "void Step(void) { REG(0xFFE) += REG(0x10); }",
         .inputs = fmt::format(R"("In": {{"address": "{:#x}", "type": "u16", "factor": 0.5}})", base + 0x10),
         .outputs = fmt::format(R"("Out": {{"address": "{:#x}", "type": "u16"}})", base + 0xFFE),
         .ecu_keys = fmt::format(R"("memory": [{{"address": "{:#x}", "size": 4096}}])", base)});
    EXPECT_TRUE(passed(folder.run({{set("In", 7), wait_time(0.002)}, {eq("Out", 42)}}))) << base;
    EXPECT_TRUE(passed(folder.run_all({"--sanitize"}).at("case"))) << base;
  }
}

TEST_P(Registers, ThatAreNotListedCrashAlsoUnderTheSanitizers) {
  write_target({.source = "int in, out;\nvoid Step(void) { out = *(volatile int*)0xE000E000; }"});
  EXPECT_TRUE(ended_as(folder.run({{wait_time(0.001)}, {eq("Out", 0)}}), "EXCEPTION", {"ecu.c:2"}));
  EXPECT_TRUE(ended_as(folder.run_all({"--sanitize"}).at("case"), "EXCEPTION", {"ecu.c:2"}));
}

TEST_P(Registers, BindBitsAndLeaveTheirNeighbours) {
  write_target({.source = R"(#define PORT (*(volatile unsigned*)0x40000020)
      void Init(void) { PORT = 0x80000021; } void Step(void) {})",
                .signals = signals("u32", {"In", "Out", "Lamp", "Top"}),
                .inputs = R"("In": {"address": "0x40000020", "type": "u32", "bit": 6, "bits": 4})",
                .outputs = R"("Out": {"address": "0x40000020", "type": "u32"},
      "Lamp": {"address": "0x40000020", "type": "u32", "bit": 5},
      "Top": {"address": "0x40000020", "type": "u32", "bit": 29, "bits": 3})",
                .ecu_keys = R"("init": ["Init"], "memory": [{"address": "0x40000000", "size": 64}])"});
  EXPECT_TRUE(passed(folder.run({{set("In", 9)}, {eq("Out", 0x80000261), eq("Lamp", 1), eq("Top", 4)}})));
  EXPECT_TRUE(passed(folder.run({{set("In", 99)}, {eq("Out", 0x800003E1)}}))) << "an input saturates";
}

TEST_P(Registers, OfTwoEcusAtOneAddressAreApart) {
  const auto ports = [](const char* signal) {
    return fmt::format(R"("{}": {{"address": "0x40000000", "type": "i32"}})", signal);
  };
  const std::string memory = R"("memory": [{"address": "0x40000000", "size": 16}])";
  write_target(
      {.source = "void Step(int by) { *(volatile int*)0x40000000 += by; }",
       .signals = signals("i32", {"Out", "TwinOut"}),
       .inputs = "",
       .outputs = ports("Out"),
       .tasks = every_tick("Step(1)"),
       .ecu_keys = memory,
       .components = fmt::format(
           R"({{"name": "twin", "kind": "vecu", "sources": ["ecu.c"], {}, {}, "tasks": [{}], "outputs": {{{}}}}})",
           memory, data_model(), every_tick("Step(100)"), ports("TwinOut"))});
  EXPECT_TRUE(passed(folder.run({{wait_time(0.002)}, {eq("Out", 3), eq("TwinOut", 300)}})));
}

TEST(RegisterRanges, RefuseWhatCannotBeMappedOrLiesOutside) {
  const TargetFolder folder;
  folder.write_target({.ecu_keys = R"("memory": [{"address": "0xF000", "size": 16}])"});
  EXPECT_TRUE(is_refused(folder, {"0x10000"}));
  folder.write_target({.outputs = R"("Out": {"address": "0x4000000E", "type": "u32"})",
                       .ecu_keys = R"("memory": [{"address": "0x40000000", "size": 16}])"});
  EXPECT_TRUE(is_refused(folder, {"0x4000000e", "memory"}));
}

/// Each call appends a digit to the output.
EcuTarget with_events(const std::string& events, const std::string& more = "") {
  return {.source = "int in, out; int Note(int digit) { return out = 10 * out + digit; }",
          .signals = R"("In": {"type": "i32"}, "Out": {"type": "i32"}, "Result": {"type": "i32"},
                        "Lever": {"type": "i32"}, "High": {"type": "bool", "initial": true})",
          .tasks = R"j({"call": "Note(9)", "period": 0.1, "offset": 0.005})j",
          .ecu_keys = R"("events": [)" + events + "]" + after_comma(more)};
}

std::string event(const std::string& call, const std::string& when, const std::string& more = "") {
  return fmt::format(R"({{"call": "{}", "when": {}{}}})", call, when, after_comma(more));
}

TEST(Events, FireOnceForEachRisingEdgeAndPublishInThatTick) {
  const TargetFolder folder;
  folder.write_target(with_events(event("Note(Lever)", compare("gt", "Lever", 0), R"("returns": "Result")")));
  const std::string tick = wait_time(0.001);
  EXPECT_TRUE(passed(folder.run(
      {{set("Lever", 1), tick, set("Lever", 2), tick, set("Lever", 0), tick, set("Lever", 3), tick},
       {eq("Result", 13)}})));
  EXPECT_THAT(folder.samples("Out"), ElementsAre(1, 1, 1, 13, 13));
}

TEST(Events, CountFromTheInitialValues) {
  const TargetFolder folder;
  folder.write_target(with_events(event("Note(1)", eq("High", 1)) + "," + event("Note(2)", eq("Lever", 0))));
  EXPECT_TRUE(passed(
      folder.run({{wait_time(0.001), set("High", 0), wait_time(0.001), set("High", 1), wait_time(0.001)},
                  {eq("Out", 1)}})));
  EXPECT_THAT(folder.samples("Out"), ElementsAre(0, 0, 1, 1));
}

TEST(Events, ComeAfterTheInputsAndBeforeTheTasksAsListed) {
  const TargetFolder folder;
  folder.write_target(
      with_events(event("Note(in)", eq("Lever", 1)) + "," + event("Note(2)", eq("Lever", 1))));
  EXPECT_TRUE(passed(
      folder.run({{wait_time(0.005), set("In", 7), set("Lever", 1), wait_time(0.001)}, {eq("Out", 729)}})));
}

TEST(Events, AreLostWhileThePowerIsOffButFireAsItRises) {
  const TargetFolder folder;
  folder.write_target(with_events(event("Note(1)", eq("Lever", 1)) + "," + event("Note(2)", eq("High", 1)),
                                  R"("power": "High")"));
  const std::string tick = wait_time(0.001);
  EXPECT_TRUE(passed(
      folder.run({{set("High", 0), tick, set("Lever", 1), tick, set("High", 1), tick}, {eq("Out", 2)}})));
  EXPECT_THAT(folder.samples("Out"), ElementsAre(0, 0, 2, 2));
}

TEST(Events, SeeAPulseOfOneTickButNotOneOfNone) {
  const TargetFolder folder;
  folder.write_target(with_events(event("Note(1)", eq("Lever", 1))));
  const std::string tick = wait_time(0.001);
  EXPECT_TRUE(passed(folder.run({{tick, set("Lever", 1), tick, set("Lever", 0), tick}, {eq("Out", 1)}})));
  EXPECT_TRUE(ended_as(folder.run({{tick, set("Lever", 1), set("Lever", 0), tick}, {eq("Out", 0)}}),
                       "INCOMPLETE", {"Lever"}));
}

}  // namespace
}  // namespace sils::test
