// A power cycle leaves only the NVM, and two ECUs share nothing.
#include <span>

#include "vecu/tests/hosting.hpp"

namespace sils::test {
namespace {

using testing::ElementsAre;

constexpr const char* kSignals = R"("In": {"type": "i32"}, "Out": {"type": "i32", "initial": -1},
    "Calls": {"type": "i32"}, "Ignition": {"type": "bool", "initial": true}, "TwinOut": {"type": "i32"},
    "TwinCalls": {"type": "i32"})";

/// Two ticks on and two off, and then on again.
std::string cycle() {
  return fmt::format("{}, {}, {}, {}", wait_time(0.002), set("Ignition", 0), wait_time(0.002),
                     set("Ignition", 1));
}

class Power : public OnPlatform {
 protected:
  void write_powered(const std::string& source, const std::string& keys = "",
                     const std::string& file = "ecu.c") const {
    write_target({.source = source,
                  .file = file,
                  .signals = kSignals,
                  .ecu_keys = R"("power": "Ignition")" + after_comma(keys)});
  }

  void expect_each_life_to_repeat_the_first(const Strings& options = {}) const {
    constexpr std::size_t kCycles = 50;
    folder.write_case(
        "case",
        {{set("In", 3), fmt::format(R"({{"type": "REPEAT", "count": {}, "steps": [{}]}})", kCycles, cycle())},
         {compare("ge", "Out", 0)}});
    Strings arguments = options;
    arguments.insert(arguments.end(), {"--trace", "traces"});
    ASSERT_TRUE(passed(folder.run_all(arguments).at("case")));
    const std::vector<double> out = folder.samples("Out");
    EXPECT_NE(out.at(0), out.at(1)) << "the ECU has no state to lose";
    for (std::size_t start = 0; start < 4 * kCycles; start += 4)
      ASSERT_THAT(std::span(out).subspan(start, 4), ElementsAre(out[0], out[1], -1, -1)) << start;
  }
};
INSTANTIATE_TEST_SUITE_P(Hosted, Power, testing::Values(kGcc, kClang, kGcc32));

TEST_P(Power, ResetsStaticsInstancesRegistersAndRand) {
  write_powered(R"(#include <stdlib.h>
      extern struct Context { int n; } context; int* link;
      int in, out, preset = 5, zeroed, target; static int big[5000];
      void Init(void) { preset *= 2; }
      void Step(void) {
        static int calls = 7;
        volatile int* reg = (volatile int*)0x40000000;
        out = ++calls + ++preset + (zeroed += in) + ++big[4999] + ++context.n + ++*reg + rand() % 1000;
        out += ++*link;
        link = &preset;
      })",
                R"("init": ["Init"], "instances": {"context": "struct Context"},
      "pointers": {"link": "&target"}, "memory": [{"address": "0x40000000", "size": 4}])");
  expect_each_life_to_repeat_the_first();
  expect_each_life_to_repeat_the_first({"--sanitize"});
}

TEST_P(Power, ConstructsCxxGlobalsAnew) {
  write_powered(R"(#include <string>
      #include <vector>
      int in, out; std::vector<int> history{1, 2, 3}; thread_local int per_thread;
      inline std::string& text() { static std::string kept(40, 'x'); return kept; }
      void Step() { history.push_back(in); text() += "yy"; out = history.size() + 100 * text().size() + ++per_thread; })",
                "", "ecu.cpp");
  expect_each_life_to_repeat_the_first();
  expect_each_life_to_repeat_the_first({"--sanitize"});
}

TEST_P(Power, ResetsWhatTheCodeKeepsOnTheHeap) {
  write_powered(R"(#include <stdlib.h>
      int in, out, *heap; __attribute__((constructor)) static void make(void) { heap = calloc(1, sizeof *heap); }
      void Step(void) { out = *heap += in; })");
  expect_each_life_to_repeat_the_first();
}

TEST_P(Power, KeepsNvmAndPresetsItOnlyOnce) {
  for (const char* heap_user : {"", "void* malloc(__SIZE_TYPE__); void* Grab(void) { return malloc(1); }"}) {
    write_powered(
        std::string(heap_user) + R"(
        int in, out, odometer, gain; struct { char before; short faults[2]; char after; } store;
        void Init(void) { store.faults[1] += 1; }
        void Step(void) { out = odometer += gain; gain += 1; store.before += 1; store.after += 1; })",
        R"("init": ["Init"], "nvm": ["odometer", "store.faults"], "parameters": {"odometer": 1000, "gain": 10})");
    EXPECT_TRUE(passed(
        folder.run({{cycle(), wait_time(0.001)},
                    {eq("ecu.store.faults[1]", 2), eq("ecu.store.before", 2), eq("ecu.store.after", 2)}})));
    EXPECT_THAT(folder.samples("Out"), ElementsAre(1010, 1021, -1, -1, 1031, 1042));
  }
}

TEST_P(Power, NvmDoesNotOutliveItsCase) {
  write_powered("int in, out; void Step(void) { ++out; }", R"("nvm": ["out"])");
  for (const char* id : {"a", "b"}) folder.write_case(id, {{cycle(), wait_time(0.001)}, {eq("Out", 4)}});
  const Verdicts verdicts = folder.run_all({"--jobs", "1"});
  EXPECT_TRUE(passed(verdicts.at("a")));
  EXPECT_TRUE(passed(verdicts.at("b")));
}

TEST_P(Power, RestoresACalibrationAndAppliesTheCasesParameterAgain) {
  write_powered(
      "const volatile int bias = 5, gain = 1; int in, out; void Step(void) { out = 100 * gain + bias; }");
  EXPECT_TRUE(passed(folder.run({{set("ecu.bias", 8), cycle(), wait_time(0.001)},
                                 {eq("Out", 305)},
                                 R"("parameters": {"ecu.gain": 3})"})));
  EXPECT_THAT(folder.samples("Out"), ElementsAre(308, 308, -1, -1, 305, 305));
}

TEST_P(Power, RestsWhatStubsWriteAndCountsTheirCallsAnew) {
  write_target(
      {.source = "int in; void put(int); void Step(void) { put(7); }",
       .signals = kSignals,
       .outputs = "",
       .ecu_keys = R"("power": "Ignition", "stubs": {"put": {"arguments": ["Out"], "calls": "Calls"}})"});
  EXPECT_TRUE(passed(folder.run({{cycle(), wait_time(0.001)}, {eq("Out", 7)}})));
  EXPECT_THAT(folder.samples("Out"), ElementsAre(7, 7, -1, -1, 7, 7));
  EXPECT_THAT(folder.samples("Calls"), ElementsAre(1, 2, 0, 0, 1, 2));
}

TEST_P(Power, RunsInitAsItRisesAndTasksOnTheirOwnGrid) {
  write_powered("int in, out; void Init(void) { out = 50; } void Step(void) { ++out; }",
                R"("init": ["Init"])");
  folder.replace("target.json", "0.001", "0.003");
  folder.replace("target.json", R"("initial": true)", R"("initial": false)");
  EXPECT_TRUE(
      passed(folder.run({{wait_time(0.001), set("Ignition", 1), wait_time(0.003)}, {eq("Out", 51)}})));
  EXPECT_THAT(folder.samples("Out"), ElementsAre(-1, 50, 50, 51, 51));
}

TEST_P(Power, OffRefusesWritesToAllButNvm) {
  write_powered("int in, out, kept, lost; void Step(void) { out = kept + lost; }", R"("nvm": ["kept"])");
  const auto write_while_off = [&](const char* variable) {
    return folder.run(
        {{set("Ignition", 0), wait_time(0.002), set(variable, 4), wait_time(0.002), set("Ignition", 1)},
         {eq("Out", 4)}});
  };
  EXPECT_TRUE(passed(write_while_off("ecu.kept")));
  EXPECT_TRUE(ended_as(write_while_off("ecu.lost"), "ENV_ERROR", {"lost", "power"}));
}

class Twins : public OnPlatform {
 protected:
  /// Both come from `code`. Only the second has a power signal, and it reads the first one's output.
  void write_twins(const std::string& code, const std::string& source,
                   const std::string& file = "ecu.c") const {
    const auto keys = [](const char* input, const char* output, const char* calls) {
      return fmt::format(R"("instances": {{"total": "int"}},
          "stubs": {{"get": {{"returns": "{}"}}, "put": {{"arguments": ["{}"], "calls": "{}"}}}})",
                         input, output, calls);
    };
    write_target({.source = source,
                  .file = file,
                  .code = code,
                  .signals = kSignals,
                  .inputs = "",
                  .outputs = "",
                  .ecu_keys = keys("In", "Out", "Calls"),
                  .components = fmt::format(
                      R"({{"name": "twin", "kind": "vecu", "power": "Ignition", {}, {}, "tasks": [{}], {}}})",
                      code, data_model(), every_tick("Step"), keys("Out", "TwinOut", "TwinCalls"))});
  }

  void expect_to_share_nothing() const {
    EXPECT_TRUE(
        passed(folder.run({{set("In", 1), cycle(), wait_time(0.001)},
                           {eq("ecu.total", 6), eq("twin.total", 2), eq("Calls", 6), eq("TwinCalls", 2)}})));
    EXPECT_THAT(folder.samples("Out"), ElementsAre(1, 2, 3, 4, 5, 6));
    EXPECT_THAT(folder.samples("TwinOut"), ElementsAre(1, 3, 0, 0, 5, 11));
  }
};
INSTANTIATE_TEST_SUITE_P(Hosted, Twins, testing::Values(kGcc, kClang, kGcc32));

constexpr const char* kAccumulator = R"(extern int total; int get(void); void put(int); int sum;
    void Step(void) { ++total; put(sum += get()); })";

TEST_P(Twins, FromOneSourceShareNothing) {
  write_twins(R"("sources": ["ecu.c"])", kAccumulator);
  expect_to_share_nothing();
}

TEST_P(Twins, FromOneLibraryShareNothing) {
  build_library(kAccumulator);
  write_twins(R"("library": "vendor.so")", "");
  expect_to_share_nothing();
  EXPECT_TRUE(passed(folder.run_all({"--sanitize"}).at("case")));
}

TEST_P(Twins, DoNotReachEachOthersStubsFromConstructors) {
  write_twins(R"("sources": ["ecu.cpp"])", R"(extern int total; int get(); void put(int);
      inline int& sum() { static int* kept = new int(); return *kept; }
      struct Boot { Boot() { sum() = get(); put(77); } } boot;
      void Step() { ++total; put(sum() += get()); })",
              "ecu.cpp");
  expect_to_share_nothing();
}

TEST_P(Twins, DoNotReachEachOthersInstancesFromConstructors) {
  write_twins(R"("sources": ["ecu.cpp"])", R"(extern int total; int get(); void put(int);
      int* sum = new int();
      struct Boot { Boot() { total += 100; } } boot;
      void Step() { total = total % 100 + 1 + (*sum == 0 ? total / 100 - 1 : total / 100); put(*sum += get()); })",
              "ecu.cpp");
  expect_to_share_nothing();
}

}  // namespace
}  // namespace sils::test
