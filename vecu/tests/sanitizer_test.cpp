// `--sanitize` turns undefined behaviour into an EXCEPTION, and changes nothing else.
#include "vecu/tests/hosting.hpp"

namespace sils::test {
namespace {

class Sanitizer : public OnPlatform {
 protected:
  void expect_the_same_pass_as_without() const {
    const Verdict plain = folder.run_all().at("case");
    const Verdict sanitized = folder.run_all({"--sanitize"}).at("case");
    EXPECT_TRUE(passed(plain));
    EXPECT_TRUE(passed(sanitized));
    EXPECT_EQ(sanitized.digest, plain.digest);
  }
};
INSTANTIATE_TEST_SUITE_P(Hosted, Sanitizer, testing::Values(kGcc, kClang, kGcc32));

// The input picks the line that goes wrong. Pointers hide the arrays' sizes from all but AddressSanitizer.
constexpr const char* kFaultyEcu =
    R"(int in, out, table[4]; volatile int four = 4, sink; volatile float huge = 1e20f;
void Step(int* instance) {
  int local[4] = {0}; int* volatile global = table; int* volatile stack = local;
  if (in == 4) sink = 2147483644 + four;
  if (in == 5) sink = table[four];
  if (in == 6) global[four] = 1;
  if (in == 7) stack[four] = 1;
  if (in == 8) instance[four] = 1;
  if (in == 9) sink = 1 << (8 * four);
  if (in == 10) sink = (int)huge;
})";

EcuTarget faulty_target() {
  return {.source = kFaultyEcu,
          .tasks = every_tick("Step(&cells)"),
          .ecu_keys = R"("instances": {"cells": "int[4]"})"};
}

TEST_P(Sanitizer, ReportsEachKindOfFaultWithItsLine) {
  write_target(faulty_target());
  const std::map<int, std::string> faults = {
      {4, "overflow"},        {5, "out of bounds"}, {6, "buffer-overflow"},   {7, "buffer-overflow"},
      {8, "buffer-overflow"}, {9, "shift"},         {10, "outside the range"}};
  for (const auto& fault : faults)
    folder.write_case(fmt::format("line{}", fault.first), {{set("In", fault.first)}, {eq("Out", 0)}});
  folder.write_case("sound", {{set("In", 0)}, {eq("Out", 0)}});
  const Verdicts verdicts = folder.run_all({"--sanitize", "--trace", "traces"});
  EXPECT_TRUE(passed(verdicts.at("sound")));
  for (const auto& [line, phrase] : faults) {
    EXPECT_TRUE(ended_as(verdicts.at(fmt::format("line{}", line)), "EXCEPTION",
                         {fmt::format("ecu.c:{}", line), phrase}));
    EXPECT_TRUE(mentions(folder.read(fmt::format("traces/line{}.log", line)), {phrase}));
  }
}

TEST_P(Sanitizer, IsNotServedFromThePlainBuildNorTheOtherWayRound) {
  write_target(faulty_target());
  folder.write_case("case", {{set("In", 4)}, {eq("Out", 0)}});
  EXPECT_TRUE(passed(folder.run_all().at("case")));
  EXPECT_TRUE(ended_as(folder.run_all({"--sanitize"}).at("case"), "EXCEPTION"));
  EXPECT_TRUE(passed(folder.run_all().at("case")));
}

TEST_P(Sanitizer, StillWatchesAfterAPowerCycle) {
  EcuTarget target = faulty_target();
  target.signals += R"(, "Ignition": {"type": "bool", "initial": true})";
  target.ecu_keys += R"(, "power": "Ignition", "nvm": ["table"])";
  write_target(target);
  folder.write_case("case", {{wait_time(0.002), set("Ignition", 0), wait_time(0.002), set("Ignition", 1),
                              wait_time(0.002), set("In", 6)},
                             {eq("Out", 0)}});
  EXPECT_TRUE(ended_as(folder.run_all({"--sanitize"}).at("case"), "EXCEPTION", {"ecu.c:6"}));
}

TEST_P(Sanitizer, SeesAStubFillMoreThanItsBuffer) {
  write_target(
      {.source = "int in, out; void fill(int*);\nvoid Step(void) { int two[2]; fill(two); out = two[0]; }",
       .ecu_keys = R"("stubs": {"fill": {"arguments": [[0, 0, 0]]}})"});
  folder.write_case("case", {{set("In", 0)}, {eq("Out", 0)}});
  EXPECT_TRUE(ended_as(folder.run_all({"--sanitize"}).at("case"), "EXCEPTION", {"ecu.c:2"}));
}

TEST_P(Sanitizer, LeavesASoundEcuItsTrace) {
  write_target({.source = R"(int in, out; float get(void); const volatile float gain = 0.1f;
      void Step(void) { static float state; state += gain * (get() - state); out = 1000 * state; })",
                .ecu_keys = R"("stubs": {"get": {"returns": "In"}}, "parameters": {"gain": 0.2})"});
  folder.write_case("case", {{set("In", 9), wait_time(0.05)}, {compare("gt", "Out", 8900)}});
  expect_the_same_pass_as_without();
}

TEST_P(Sanitizer, LetsCxxThrowAndCatch) {
  write_target({.source = R"(#include <stdexcept>
      int in, out;
      void Step() { try { if (in) throw std::runtime_error("fault"); } catch (const std::exception& e) { out = e.what()[0]; } })",
                .file = "ecu.cpp"});
  folder.write_case("case", {{set("In", 1)}, {eq("Out", 'f')}});
  expect_the_same_pass_as_without();
}

TEST_P(Sanitizer, RunsAPrebuiltLibraryWithAWarning) {
  // libc has a `step` and an `index` too.
  build_library(R"(int in, out; __attribute__((noipa)) int step(int n) { return 2 * n; } int index = 1;
                   void Step(void) { out = step(in) + index; })");
  write_target({.code = R"("library": "vendor.so")"});
  folder.write_case("case", {{set("In", 4)}, {eq("Out", 9)}});
  expect_the_same_pass_as_without();
  EXPECT_TRUE(mentions(folder.sils({"run", "--sanitize"}).err, {"prebuilt"}));
}

}  // namespace
}  // namespace sils::test
