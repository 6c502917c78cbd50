// Functions that no source defines, tied to signals.
#include "vecu/tests/hosting.hpp"

namespace sils::test {
namespace {

using testing::ElementsAre;

/// With no bindings, so that only the stubs carry signals.
EcuTarget stubbed(const std::string& source, const std::string& stubs,
                  const std::string& declared = signals("i32", {"In", "Out"})) {
  return {.source = source,
          .signals = declared,
          .inputs = "",
          .outputs = "",
          .ecu_keys = R"("stubs": {)" + stubs + "}"};
}

constexpr const char* kDoubler = "int get(void); void put(int); void Step(void) { put(2 * get()); }";
constexpr const char* kDoublerStubs = R"("get": {"returns": "In"}, "put": {"arguments": ["Out"]})";

class Stubs : public OnPlatform {};
INSTANTIATE_TEST_SUITE_P(Hosted, Stubs, testing::Values(kGcc, kClang, kGcc32));

TEST_P(Stubs, ServeAnAutosarRunnable) {
  write_target(stubbed(
      R"(typedef unsigned char Std_ReturnType;
      Std_ReturnType Rte_Read_speed(unsigned short* data); Std_ReturnType Rte_Write_torque(float data);
      Std_ReturnType Rte_Write_echo(const unsigned short* data); void Rte_Send_status(int* data);
      void Step(void) {
        unsigned short raw = 0;
        int status = Rte_Read_speed(&raw) + 10 * Rte_Write_torque(raw / 4.0f) + 100 * Rte_Write_echo(&raw);
        Rte_Send_status(&status);
      })",
      R"("Rte_Read_speed": {"arguments": [{"signal": "Speed", "factor": 0.5, "offset": -10}], "returns": 1},
      "Rte_Write_torque": {"arguments": [{"signal": "Torque", "factor": 2, "offset": 1}], "returns": 2},
      "Rte_Write_echo": {"arguments": ["Echo"]},
      "Rte_Send_status": {"arguments": [{"signal": "Status", "direction": "from_ecu"}]})",
      signals("f64", {"Speed", "Torque", "Echo", "Status"})));
  EXPECT_TRUE(
      passed(folder.run({{set("Speed", 40.25)}, {eq("Echo", 101), eq("Torque", 51.5), eq("Status", 21)}})));
  EXPECT_TRUE(passed(folder.run({{set("Speed", 1e6)}, {eq("Echo", 65535)}})));
}

TEST_P(Stubs, ReturnEveryScalarType) {
  write_target(stubbed(R"(signed char a(void); unsigned short b(void); long long c(void); float d(void);
      double e(void); _Bool f(void); double idle(int); double seen[7];
      void Step(void) { seen[0] = a(); seen[1] = b(); seen[2] = c(); seen[3] = d(); seen[4] = e(); seen[5] = f();
                        seen[6] = idle(1) + 1; })",
                       R"("a": {"returns": -5}, "b": {"returns": 65535}, "c": {"returns": -5000000000},
      "d": {"returns": "In"}, "e": {"returns": 0.1}, "f": {"returns": true}, "idle": {})",
                       signals("f64", {"In"})));
  Case test{{set("In", 1.5)}, {}};
  for (const double value : {-5.0, 65535.0, -5e9, 1.5, 0.1, 1.0, 1.0})
    test.evals.push_back(eq(fmt::format("ecu.seen[{}]", test.evals.size()), value));
  EXPECT_TRUE(passed(folder.run(test)));
}

TEST_P(Stubs, CarryStructsOfEveryShapeByValueAndByPointer) {
  // Each shape is passed in another mix of integer registers, float registers and memory.
  for (const char* members :
       {"char a; char b;", "float a, b;", "double a, b;", "int a; double b;", "double a; short b;",
        "float pad[2]; float a; int b;", "double a, pad[3]; float b;", "int a : 5, b : 9;"}) {
    const auto both = [](const char* a, const char* b) {
      return fmt::format(R"([{{"signal": "{}", "member": "a"}}, {{"signal": "{}", "member": "b"}}])", a, b);
    };
    write_target(stubbed(fmt::format("typedef struct {{ {} }} S;", members) + R"(
        S get(int); void put(int, S, float); void fill(S*); void show(const S*);
        void Step(void) { S s = get(1), t = {0}; s.a += 1; s.b += 2; put(7, s, 2.5f); fill(&t); t.a += 3; show(&t); })",
                         fmt::format(R"("get": {{"returns": {0}}}, "put": {{"arguments": [7, {1}, "Last"]}},
                       "fill": {{"arguments": [{0}]}}, "show": {{"arguments": [{2}]}})",
                                     both("A", "B"), both("PutA", "PutB"), both("ShownA", "ShownB")),
                         signals("f64", {"A", "B", "PutA", "PutB", "Last", "ShownA", "ShownB"})));
    EXPECT_TRUE(passed(folder.run(
        {{set("A", 10), set("B", -20)},
         {eq("PutA", 11), eq("PutB", -18), eq("Last", 2.5), eq("ShownA", 13), eq("ShownB", -20)}})))
        << members;
  }
}

TEST_P(Stubs, CarryArraysAndNestedMembers) {
  write_target(stubbed(R"(typedef struct { int id; struct { short data[3]; } body; } Frame;
      void receive(unsigned char bytes[3]); void transmit(const Frame* frame);
      void Step(void) {
        unsigned char bytes[3] = {9, 9, 9};
        receive(bytes);
        Frame frame = {1, {{0, 0, 100 * bytes[0] + 10 * bytes[1] + bytes[2]}}};
        transmit(&frame);
      })",
                       R"("receive": {"arguments": [["In", null, 3]]},
      "transmit": {"arguments": [{"signal": "Out", "member": "body.data[2]"}]})"));
  EXPECT_TRUE(passed(folder.run({{set("In", 4)}, {eq("Out", 493)}})));
}

TEST_P(Stubs, UseTheFirstEntryThatMatches) {
  write_target(stubbed(
      "int channel(void); int adc(signed char); void put(int); void Step(void) { put(adc(channel())); }",
      R"("channel": {"returns": "In"}, "put": {"arguments": ["Out"]},
      "adc": [{"arguments": [0], "returns": 10}, {"arguments": [-1], "returns": 20}, {"arguments": [0], "returns": 30}])"));
  EXPECT_TRUE(passed(folder.run({{wait_time(0.001), set("In", -1), wait_time(0.001)}, {eq("Out", 20)}})));
  EXPECT_THAT(folder.samples("Out"), ElementsAre(10, 20, 20));
  EXPECT_TRUE(ended_as(folder.run({{set("In", 2)}, {eq("Out", 0)}}), "COMPONENT_ERROR", {"adc", "2"}));
}

TEST_P(Stubs, GiveTheSimulatedTimeWhichWraps) {
  write_target(stubbed(R"(unsigned char ms(void); unsigned short us(void); long long ns(void); float s(void);
      void counts(int*); double seen[5];
      void Step(void) { int n; counts(&n); seen[0] = ms(); seen[1] = us(); seen[2] = ns(); seen[3] = s(); seen[4] = n; })",
                       R"("ms": {"returns": {"time": "ms"}}, "us": {"returns": {"time": "us"}},
      "ns": {"returns": {"time": "ns"}}, "s": {"returns": {"time": "s"}}, "counts": {"arguments": [{"time": 0.2}]})"));
  EXPECT_TRUE(
      passed(folder.run({{wait_time(4.5)},
                         {eq("ecu.seen[0]", 4500 % 256), eq("ecu.seen[1]", 4'500'000 % 65536),
                          eq("ecu.seen[2]", 4.5e9), eq("ecu.seen[3]", 4.5), eq("ecu.seen[4]", 22)}})));
}

TEST_P(Stubs, CountCallsFromInitOn) {
  EcuTarget target =
      stubbed("void kick(void); void Init(void) { kick(); } void Step(void) { kick(); kick(); }",
              R"("kick": {"calls": "Out"})");
  target.ecu_keys += R"(, "init": ["Init"])";
  write_target(target);
  EXPECT_TRUE(passed(folder.run({{wait_time(0.002)}, {eq("Out", 7)}})));
  EXPECT_THAT(folder.samples("Out"), ElementsAre(3, 5, 7));
}

TEST_P(Stubs, ReturnAnAddress) {
  write_target(
      {.source = R"(typedef struct { int count; } Pim; Pim* Rte_Pim_state(void); int in, out;
      void Step(void) { Rte_Pim_state()->count += in; })",
       .outputs = R"("Out": "pim.count")",
       .ecu_keys = R"("instances": {"pim": "Pim"}, "stubs": {"Rte_Pim_state": {"returns": "&pim"}})"});
  EXPECT_TRUE(passed(folder.run({{set("In", 2), wait_time(0.002)}, {eq("Out", 6)}})));
}

TEST_P(Stubs, ReportANullPointerAndAValueThatDoesNotFit) {
  write_target(
      stubbed("int get(void); void put(const int*); void Step(void) { int n = get(); put(n ? &n : 0); }",
              kDoublerStubs, R"("In": {"type": "i32"}, "Out": {"type": "u8"})"));
  EXPECT_TRUE(ended_as(folder.run({{set("In", 0)}, {eq("Out", 0)}}), "COMPONENT_ERROR", {"put", "null"}));
  EXPECT_TRUE(ended_as(folder.run({{set("In", 256)}, {eq("Out", 0)}}), "COMPONENT_ERROR", {"put", "256"}));
}

TEST_P(Stubs, AreAllListedInOneErrorWhoseEntriesWork) {
  write_target({.source = R"(typedef struct { int a; } Config; extern Config config; extern short table[];
      int hal_read(int channel, int* value); void hal_kick(void); float hal_gain(void); Config hal_config(void);
      int in, out;
      void Step(void) { hal_kick(); out = in + hal_read(1, &in) + hal_gain() + config.a + table[0] + hal_config().a; })"});
  const Case test{{set("In", 5)}, {eq("Out", 5)}};
  const Verdict verdict = folder.run(test);
  ASSERT_TRUE(ended_as(verdict, "ENV_ERROR",
                       {"hal_read", "hal_kick", "hal_gain", "config", "table", "\"stubs\": {"}));
  const std::string entries = verdict.reason.substr(verdict.reason.find("\"stubs\": {"));
  folder.replace("target.json", "\"tasks\"", entries + ", \"tasks\"");
  EXPECT_TRUE(passed(folder.run(test)));
}

TEST_P(Stubs, AreRefusedWhereTheyCouldDoNothing) {
  const std::map<std::string, Strings> faults = {{R"("Step": {})", {"defines", "Step"}},
                                                 {R"("unused": {"calls": "Out"})", {"never calls", "unused"}},
                                                 {R"("put": {"returns": 1})", {"void"}},
                                                 {R"("put": {"arguments": ["Out", "In"]})", {"2 arguments"}}};
  for (const auto& [stub, phrases] : faults) {
    write_target(stubbed("void put(int); void unused(void); void Step(void) { put(1); }", stub));
    EXPECT_TRUE(is_refused(folder, phrases)) << stub;
  }
}

TEST_P(Stubs, MayBeWrittenInCAndAskForTheTime) {
  folder.write("hal.c", "int now(void); int lamp; void put(int on) { lamp = on * now(); }\n");
  write_target({.source = "int in; void put(int); void Step(void) { put(in); }",
                .code = R"("sources": ["ecu.c", "hal.c"])",
                .outputs = R"("Out": "lamp")",
                .ecu_keys = R"("stubs": {"now": {"returns": {"time": "ms"}}})"});
  EXPECT_TRUE(passed(folder.run({{set("In", 2), wait_time(0.021)}, {eq("Out", 42)}})));
}

TEST_P(Stubs, ServeAPrebuiltLibrary) {
  build_library(kDoubler);
  EcuTarget target = stubbed("", kDoublerStubs);
  target.code = R"("library": "vendor.so")";
  write_target(target);
  EXPECT_TRUE(passed(folder.run({{set("In", 21)}, {eq("Out", 42)}})));
}

TEST_P(Stubs, ServeCxxAndReturnZeroToConstructors) {
  EcuTarget target =
      stubbed(R"(namespace hal { void read(int& value); void write(const int& value); }
      extern "C" int version(), getpid();
      int at_load = version() + getpid() + 100;
      void Step() { int value = 0; hal::read(value); hal::write(value + at_load + version()); })",
              R"("read": {"arguments": ["In"]}, "write": {"arguments": ["Out"]}, "version": {"returns": 20},
      "getpid": {})");
  target.file = "ecu.cpp";
  write_target(target);
  EXPECT_TRUE(passed(folder.run({{set("In", 3)}, {eq("Out", 123)}})));
}

TEST_P(Stubs, AreReachedThroughATableOfFunctions) {
  write_target(stubbed(R"(int get(void); void put(int);
      const struct { int (*get)(void); void (*put)(int); } driver = {get, put}, *volatile active = &driver;
      void Step(void) { active->put(active->get() + (active->get == get)); })",
                       kDoublerStubs));
  EXPECT_TRUE(passed(folder.run({{set("In", 3)}, {eq("Out", 4)}})));
}

TEST_P(Stubs, WinOverLibcWithoutDisturbingTheHost) {
  write_target(
      stubbed(R"(#include <stdio.h>
      #include <time.h>
      int read(void); void write(int); void close(void);
      void Step(void) { printf("%d %f", 1, 2.0); close(); write(read() + time(0)); })",
              R"("read": {"returns": "In"}, "write": {"arguments": ["Out"]}, "close": {}, "printf": {},
                          "time": {"returns": {"time": "s"}})"));
  EXPECT_TRUE(passed(folder.run({{set("In", 40), wait_time(2)}, {eq("Out", 42)}})));
}

TEST_P(Stubs, OfAModelWriteAtTheEndOfItsPeriod) {
  EcuTarget target = stubbed(kDoubler, kDoublerStubs);
  target.tasks = R"({"call": "Step", "period": 0.002})";
  write_target(target);
  folder.replace("target.json", "vecu", "model");
  EXPECT_TRUE(
      passed(folder.run({{set("In", 1), wait_time(0.002), set("In", 2), wait_time(0.002)}, {eq("Out", 4)}})));
  EXPECT_THAT(folder.samples("Out"), ElementsAre(0, 0, 2, 2, 4));
}

TEST(StubbedSignals, AVariableWithoutADeclarationIsNotTakenForAFunction) {
  const TargetFolder folder;
  folder.write("vendor.c", "extern int level; int in, out; void Step(void) { out = level; }");
  ASSERT_EQ(folder.shell("clang-19 -g -shared -fPIC vendor.c -o vendor.so").status, 0);
  folder.write_target({.code = R"("library": "vendor.so")", .ecu_keys = R"("stubs": {"level": {}})"});
  EXPECT_TRUE(is_refused(folder, {"level", "instances"}));
}

TEST(StubbedSignals, AnUnstubbedClockIsWarnedAbout) {
  const TargetFolder folder;
  folder.write_target({.source = "#include <time.h>\nint in, out; void Step(void) { out = time(0) > 0; }"});
  folder.write_case("case", {{wait_time(0.001)}, {eq("Out", 1)}});
  const Output output = folder.sils({"run"});
  EXPECT_EQ(output.status, 0);
  EXPECT_TRUE(mentions(output.err, {"time()", "stub"}));
}

TEST(StubbedSignals, HaveOneWriterInARig) {
  const TargetFolder folder;
  for (const char* keys : {R"("stubs": {"get": {}, "put": {"arguments": ["Out"]}})",
                           R"("stubs": {"get": {"calls": "Out"}, "put": {}})"}) {
    EcuTarget target = stubbed(kDoubler, kDoublerStubs);
    target.components =
        fmt::format(R"({{"name": "twin", "kind": "vecu", "sources": ["ecu.c"], "tasks": [{}], {}}})",
                    every_tick("Step"), keys);
    folder.write_target(target);
    EXPECT_TRUE(is_refused(folder, {"Out", "ecu", "twin"})) << keys;
  }
}

TEST(StubbedSignals, CannotAlsoBeBoundAsOutputs) {
  const TargetFolder folder;
  const std::string source = "int in, out; void put(int); int Step(void) { put(7); return 7; }";
  folder.write_target({.source = source, .ecu_keys = R"("stubs": {"put": {"arguments": ["Out"]}})"});
  EXPECT_TRUE(is_refused(folder, {"Out", "also writes"}));
  folder.write_target({.source = source,
                       .tasks = every_tick("Step", R"("returns": "Out")"),
                       .ecu_keys = R"("stubs": {"put": {}})"});
  EXPECT_TRUE(is_refused(folder, {"Out", "also writes"}));
}

TEST(StubbedSignals, CannotBeSetOnceAStubWritesThemButCanBeForced) {
  const TargetFolder folder;
  folder.write_target(stubbed(kDoubler, kDoublerStubs));
  EXPECT_TRUE(ended_as(folder.run({{set("Out", 0)}, {eq("Out", 0)}}), "ENV_ERROR", {"Out", "FORCE"}));
  EXPECT_TRUE(
      passed(folder.run({{set("In", 1), force("Out", 9), wait_time(0.002), release("Out"), wait_time(0.001)},
                         {eq("Out", 2)}})));
  EXPECT_THAT(folder.samples("Out"), ElementsAre(9, 9, 2, 2));
}

TEST(StubbedSignals, ThatAreOnlyReadAreNoEvidence) {
  const TargetFolder folder;
  folder.write_target(stubbed("void fill(int*); void put(int); void Step(void) { int n; fill(&n); put(n); }",
                              R"("fill": {"arguments": ["In"]}, "put": {"arguments": ["Out"]})"));
  EXPECT_TRUE(ended_as(folder.run({{set("In", 1)}, {eq("In", 1)}}), "ENV_ERROR", {"In"}));
}

TEST(StubbedSignals, ShowAMissedWrite) {
  const TargetFolder folder;
  EcuTarget target = stubbed(kDoubler, kDoublerStubs);
  target.tasks = R"({"call": "Step", "period": 0.01})";
  folder.write_target(target);
  EXPECT_TRUE(
      ended_as(folder.run({{wait_time(0.001), set("In", 1), wait_time(0.009), set("In", 0)}, {eq("Out", 0)}}),
               "INCOMPLETE", {"In"}));
}

TEST(StubbedSignals, LetCasesBeCheckedBeforeTheCodeExists) {
  const TargetFolder folder;
  folder.write_target(stubbed("", kDoublerStubs));
  std::filesystem::remove(folder.path() / "ecu.c");
  folder.write_case("case", {{set("In", 1)}, {eq("Out", 2)}});
  const Output checked = folder.sils({"check"});
  EXPECT_EQ(checked.status, 0) << checked.out << checked.err;
  folder.write_case("case", {{set("Inn", 1)}, {eq("Out", 2)}});
  EXPECT_EQ(folder.sils({"check"}).status, 1);
}

}  // namespace
}  // namespace sils::test
