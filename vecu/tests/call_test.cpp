// Code that takes its data as arguments, and code with habits that a PC build trips over.
#include "vecu/tests/hosting.hpp"

namespace sils::test {
namespace {

using testing::ElementsAre;

class Calls : public OnPlatform {};
INSTANTIATE_TEST_SUITE_P(Hosted, Calls, testing::Values(kGcc, kClang, kGcc32));

EcuTarget reusable_model(const std::string& pointers) {
  return {.source = R"(
      typedef struct { int speed; } ExtU; typedef struct { int total; } ExtY; typedef struct { int sum; } DW;
      typedef struct tag_RTM RT_MODEL;
      struct tag_RTM { const char* errorStatus; ExtU* inputs; ExtY* outputs; DW* dwork; };
      void ctl_initialize(RT_MODEL* const m) { m->dwork->sum += 100; }
      void ctl_step(RT_MODEL* const m) { m->outputs->total = m->dwork->sum += m->inputs->speed; })",
          .inputs = R"("In": "in.speed")",
          .outputs = R"("Out": "out.total")",
          .tasks = every_tick("ctl_step(&model)"),
          .ecu_keys = R"j("instances": {"model": "RT_MODEL", "in": "ExtU", "out": "ExtY", "work": "DW"},
                          "init": ["ctl_initialize(&model)"], "pointers": {)j" +
                      pointers + "}"};
}

EcuTarget scade_operator(const std::string& call) {
  return {.source = R"(
      typedef struct { int level; } inC_Pump; typedef struct { int flow; } outC_Pump;
      void Pump(inC_Pump* inC, outC_Pump* outC) { outC->flow = 2 * inC->level; })",
          .inputs = R"("In": "inC.level")",
          .outputs = R"("Out": "outC.flow")",
          .tasks = every_tick(call),
          .ecu_keys = R"("instances": {"inC": "inC_Pump", "outC": "outC_Pump"})"};
}

TEST_P(Calls, RunAReusableModelThroughItsPointers) {
  write_target(reusable_model(R"("model.inputs": "&in", "model.outputs": "&out", "model.dwork": "&work")"));
  EXPECT_TRUE(passed(folder.run({{set("In", 2), wait_time(0.002)}, {eq("ecu.work.sum", 106)}})));
  EXPECT_THAT(folder.samples("Out"), ElementsAre(102, 104, 106));
}

TEST_P(Calls, CrashOnAPointerThatWasLeftOut) {
  write_target(reusable_model(R"("model.inputs": "&in", "model.outputs": "&out")"));
  EXPECT_TRUE(ended_as(folder.run({{set("In", 2)}, {eq("Out", 0)}}), "EXCEPTION", {"ecu.c:5"}));
}

TEST_P(Calls, RefuseAPointerToAnotherType) {
  write_target(reusable_model(R"("model.inputs": "&out", "model.outputs": "&out", "model.dwork": "&work")"));
  EXPECT_TRUE(is_refused(folder, {"ExtU", "ExtY"}));
}

TEST_P(Calls, RunAScadeOperator) {
  write_target(scade_operator("Pump(&inC, &outC)"));
  EXPECT_TRUE(passed(folder.run({{set("In", 21)}, {eq("Out", 42)}})));
}

TEST_P(Calls, RefuseArgumentsThatDoNotFitThePrototype) {
  const std::map<std::string, Strings> faults = {{"Pump(&outC, &inC)", {"inC_Pump", "outC_Pump"}},
                                                 {"Pump(&inC)", {"2 arguments"}},
                                                 {"Pump", {"2 arguments"}},
                                                 {"Pump(inC, &outC)", {"&inC"}},
                                                 {"Pump(In, &outC)", {"address"}},
                                                 {"Pump(&inc, &outC)", {"inc"}}};
  for (const auto& [call, phrases] : faults) {
    write_target(scade_operator(call));
    EXPECT_TRUE(is_refused(folder, phrases)) << call;
  }
}

TEST_P(Calls, PassEveryKindOfArgument) {
  write_target({.source = R"(
      typedef enum { ECO = 3, SPORT = 7 } Mode;
      double seen[10]; short counter = 40; int table[2] = {5, 6};
      float Step(signed char a, float b, double c, unsigned d, Mode mode, short present, int* cell,
                 long long wide, float signal, _Bool flag) {
        double all[] = {a, b, c, d, mode, present, *cell, wide, signal, flag};
        for (int i = 0; i < 10; ++i) seen[i] = all[i];
        ++counter;
        return 2 * signal;
      })",
                .signals = signals("f64", {"In", "Out"}),
                .inputs = "",
                .outputs = "",
                .tasks = every_tick(
                    "Step(-3, 1.5f, 0.1, 0xFFFFFFFFu, SPORT, counter, &table[1], -5000000000, In, true)",
                    R"("returns": "Out")")});
  Case test{{set("In", 0.25), wait_time(0.002)}, {eq("Out", 0.5)}};
  int index = 0;
  for (const double value : {-3.0, 1.5, 0.1, 4294967295.0, 7.0, 42.0, 6.0, -5e9, 0.25, 1.0})
    test.evals.push_back(eq(fmt::format("ecu.seen[{}]", index++), value));
  EXPECT_TRUE(passed(folder.run(test)));
}

TEST_P(Calls, RefuseANumberThatTheParameterCannotHold) {
  for (const char* call : {"Step(256)", "Step(-1)", "Step(1.5)"}) {
    write_target(
        {.source = "int in, out; void Step(unsigned char n) { out = n; }", .tasks = every_tick(call)});
    EXPECT_TRUE(is_refused(folder, {"argument 1 of Step"})) << call;
  }
}

TEST_P(Calls, IgnoreAnUnreadFloatResultForEver) {
  write_target(
      {.source = "int in, out; double Step(void) { volatile double x = 0.5; out = x * 4; return x; }"});
  EXPECT_TRUE(passed(folder.run({{wait_time(0.1)}, {always(eq("Out", 2))}})));
}

TEST_P(Calls, KeepTheElementsOfAnInstanceArrayApart) {
  write_target({.source = "typedef struct { int n; } Axis; void Step(Axis* axis, int by) { axis->n += by; }",
                .inputs = "",
                .outputs = R"("Out": "axes[1].n")",
                .tasks = every_tick("Step(&axes[0], 1)") + "," + every_tick("Step(&axes[1], In)"),
                .ecu_keys = R"("instances": {"axes": "Axis[8]"})"});
  EXPECT_TRUE(passed(folder.run(
      {{set("In", 10), wait_time(0.002)}, {eq("Out", 30), eq("ecu.axes[0].n", 3), eq("ecu.axes[7].n", 0)}})));
}

TEST_P(Calls, SupplyExternVariablesAsInstances) {
  write_target({.source = R"(typedef struct { char pad; int value; } Bus;
      extern int in; extern Bus bus; extern short table[];
      int* const address_of_value = &bus.value;
      void Step(void) { *address_of_value = in + table[3]; })",
                .outputs = R"("Out": "bus.value")",
                .ecu_keys = R"("instances": {"in": "int", "bus": "Bus", "table": "short[4]"},
                               "parameters": {"table[3]": 30})"});
  EXPECT_TRUE(passed(folder.run({{set("In", 4)}, {eq("Out", 34)}})));
}

TEST_P(Calls, RefuseAnInstanceThatWouldHideAGlobal) {
  write_target({.ecu_keys = R"("instances": {"out": "int"})"});
  EXPECT_TRUE(is_refused(folder, {"already defines", "out"}));
}

class OddCode : public OnPlatform {};
INSTANTIATE_TEST_SUITE_P(Hosted, OddCode, testing::Values(kGcc, kClang));

TEST_P(OddCode, OwnMainIsNotCalledAndNeedsNoStubs) {
  write_target({.source = R"(int in, out; void clock_setup(void); void wait_for_tick(void);
      void Step(void) { out += in; }
      int main(void) { out = 1000; clock_setup(); for (;;) { wait_for_tick(); Step(); } })"});
  EXPECT_TRUE(passed(folder.run({{set("In", 1), wait_time(0.002)}, {eq("Out", 3)}})));
}

TEST_P(OddCode, AStaticStepBesideMainCanBeATask) {
  write_target({.source = R"(static int in, out; void wait_for_tick(void);
      static void Step(void) { out += in; }
      int main(void) { for (;;) { wait_for_tick(); Step(); } })"});
  EXPECT_TRUE(passed(folder.run({{set("In", 1), wait_time(0.002)}, {eq("Out", 3)}})));
}

TEST_P(OddCode, WhatMainSharesWithATaskStillNeedsAStub) {
  write_target({.source = R"(int in, out; void kick(void);
      void Step(void) { out = in; kick(); }
      int main(void) { kick(); })"});
  EXPECT_TRUE(is_refused(folder, {"kick"}));
}

TEST_P(OddCode, ConstVolatileCalibrationsCanBeWrittenAndPlainConstCannot) {
  write_target(
      {.source = R"(const volatile int gain = 2; static const volatile struct { int bias; } cal = {1};
      const int fixed = 100; int in, out;
      void Step(void) { out = gain * in + cal.bias + fixed; })",
       .ecu_keys = R"("parameters": {"gain": 3})"});
  EXPECT_TRUE(passed(folder.run(
      {{set("In", 10), wait_time(0.001), set("ecu.cal.bias", 5), wait_time(0.001)}, {eq("Out", 135)}})));
  EXPECT_THAT(folder.samples("Out"), ElementsAre(131, 135, 135));
  EXPECT_TRUE(ended_as(folder.run({{set("ecu.fixed", 1)}, {eq("Out", 2)}}), "ENV_ERROR", {"const"}));
}

TEST_P(OddCode, APointerMayBeNullUntilInit) {
  write_target({.source = R"(typedef struct { int in, out, gain; } Io; static Io storage; Io* io;
      void Init(void) { io = &storage; io->gain = 1; }
      void Step(void) { io->out = io->gain * io->in; })",
                .inputs = R"("In": "io->in")",
                .outputs = R"("Out": "io->out")",
                .ecu_keys = R"("init": ["Init"], "parameters": {"io->gain": 6})"});
  EXPECT_TRUE(passed(folder.run({{set("In", 7)}, {eq("Out", 42)}})));
}

TEST_P(OddCode, StrongDefinitionsOverrideWeakOnes) {
  folder.write("strong.c", "extern int in; int out = 0; void Step(void) { out = 2 * in; }\n");
  for (const char* order : {R"("sources": ["ecu.c", "strong.c"])", R"("sources": ["strong.c", "ecu.c"])"}) {
    write_target({.source = R"(int in; __attribute__((weak)) int out = 9;
        __attribute__((weak)) void Step(void) { out = -1; })",
                  .code = order});
    EXPECT_TRUE(passed(folder.run({{set("In", 4)}, {eq("Out", 8)}}))) << order;
  }
}

TEST_P(OddCode, VendorKeywordsAndPragmasAreDefinedAway) {
  folder.write("compat.h", "#define __interrupt\n#define GAIN 2\n");
  write_target({.source = "#pragma ghs section bss = \".fast\"\n__far int in, out;\n#pragma vector = 12\n"
                          "__interrupt void Step(void) { out = GAIN * in; }\n",
                .ecu_keys = R"("flags": ["-D__far=", "-include", "compat.h"])"});
  EXPECT_TRUE(passed(folder.run({{set("In", 4)}, {eq("Out", 8)}})));
  folder.replace("compat.h", "GAIN 2", "GAIN 30");
  EXPECT_TRUE(passed(folder.run({{set("In", 4)}, {eq("Out", 120)}})));
}

// In Shift-JIS, "speed" and "function". The second ends in the byte of a backslash, which would join the next
// line to the comment.
constexpr const char* kHarmlessComment = "// \x91\xAC\x93\x78\n";
constexpr const char* kJoiningComment = "// \x8B\x40\x94\x5C\n";

std::string source_with(const std::string& comment) {
  return "int in, out;\nvoid Step(void) {\n  out = in; " + comment + "  out += 100;\n}\n";
}

TEST_P(OddCode, ShiftJisCommentsAreRead) {
  write_target({.source = source_with(kHarmlessComment)});
  EXPECT_TRUE(passed(folder.run({{set("In", 1)}, {eq("Out", 101)}})));
}

TEST(ShiftJis, ATrailingBackslashByteHidesNoLineOfASource) {
  const TargetFolder folder;
  for (const char* comment : {kJoiningComment, kJoiningComment, kHarmlessComment, kJoiningComment}) {
    if (!folder.has("ecu.c") || folder.read("ecu.c") != source_with(comment))
      folder.write_target({.source = source_with(comment)});
    EXPECT_TRUE(passed(folder.run({{set("In", 1)}, {eq("Out", 101)}})));
  }
}

TEST(ShiftJis, ATrailingBackslashByteHidesNoLineOfAHeader) {
  const TargetFolder folder;
  folder.write_target({.source = "#include \"gain.h\"\n#ifndef GAIN\n#define GAIN 1\n#endif\n"
                                 "int in, out; void Step(void) { out = GAIN * in; }\n"});
  int gain = 2;
  for (const char* comment : {kHarmlessComment, kJoiningComment, kJoiningComment}) {
    folder.write("gain.h", fmt::format("{}#define GAIN {}\n", comment, gain *= 10));
    EXPECT_TRUE(passed(folder.run({{set("In", 1)}, {eq("Out", gain)}})));
    EXPECT_TRUE(passed(folder.run({{set("In", 1)}, {eq("Out", gain)}}))) << "from the cache";
  }
}

TEST(ShiftJis, ClangRefusesWhatItWouldMisread) {
  TargetFolder folder;
  folder.set_environment({"CC=clang-19"});
  folder.write_target({.source = source_with(kJoiningComment)});
  EXPECT_TRUE(is_refused(folder, {"ecu.c:3", "Shift-JIS", "GCC"}));
  EXPECT_TRUE(is_refused(folder, {"ecu.c:3", "Shift-JIS", "GCC"})) << "from the cache";
}

}  // namespace
}  // namespace sils::test
