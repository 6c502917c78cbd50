// Which cases of `sils run` share a process.
#include <set>

#include "harness/tests/support/target_folder.hpp"

namespace sils::test {
namespace {

/// With this many cases, `sils run` restores memory.
constexpr int kSharingCases = 16;

/// The ECU shows its process, without a function that would rule out restoring.
class SharedProcess : public testing::Test, public TargetFolder {
 protected:
  SharedProcess() {
    write_target({.source = R"(int in, out, runs;
      void Step(void) {
        long id = 39;
        __asm__ volatile("syscall" : "+a"(id) : : "rcx", "r11");
        if (in == 1) *(volatile int*)0 = 1;
        out = (int)id;
        ++runs;
      })"});
    for (int index = 0; index < kSharingCases; ++index) write_showing(fmt::format("P{:02}", index), "gt");
  }

  void write_showing(const std::string& id, const std::string& op) const {
    write_case(id, {{wait_time(0.004)}, {compare(op, "Out", 0), eq("ecu.runs", 5)}});
  }

  static std::size_t processes_of(const Verdicts& verdicts, const std::string& outcome) {
    std::set<std::optional<double>> ids;
    for (const auto& [id, verdict] : verdicts) {
      if (verdict.outcome == outcome) ids.insert(verdict.evals.at(0).actual);
    }
    return ids.size();
  }
};

TEST_F(SharedProcess, RunsTheCasesThatPassUnlessForksAreAskedFor) {
  EXPECT_EQ(processes_of(run_all({"--jobs", "1"}), "PASS"), 1);
  EXPECT_EQ(processes_of(run_all({"--jobs", "1", "--fork"}), "PASS"), kSharingCases);
}

TEST_F(SharedProcess, NeverGivesAnotherVerdictThanPass) {
  for (const char* id : {"P03", "P04", "P09"}) write_showing(id, "lt");
  write_case("P06", {{set("In", 1), wait_time(0.004)}, {eq("Out", 0)}});
  const Verdicts verdicts = run_all({"--jobs", "1"});
  EXPECT_EQ(processes_of(verdicts, "FAIL"), 3);
  EXPECT_TRUE(ended_as(verdicts.at("P06"), "EXCEPTION"));
  EXPECT_TRUE(passed(verdicts.at("P07")));
  EXPECT_TRUE(has(".sils/traces/P03.trace"));
}

TEST_F(SharedProcess, IsNotUsedForCodeThatKeepsStateInTheCLibrary) {
  replace("ecu.c", "++runs;", "void* malloc(unsigned long); runs += malloc(1) != 0;");
  EXPECT_EQ(processes_of(run_all({"--jobs", "1"}), "PASS"), kSharingCases);
}

/// The first case leaves something behind, which the other cases must not find.
struct Leftover {
  const char* name;
  const char* step_body;
  const char* ecu_keys = "";
};

class SharedLeftovers : public testing::TestWithParam<Leftover>, public TargetFolder {};

TEST_P(SharedLeftovers, DoNotReachTheNextCase) {
  write_target(
      {.source = fmt::format(
           "#include <errno.h>\nint in, out; const volatile int gain = 1; const int table[1] = {{1}};\n"
           "void Step(void) {{ {} }}\n",
           GetParam().step_body),
       .ecu_keys = GetParam().ecu_keys});
  write_case("A", {{set("In", 1), set("ecu.gain", 2), wait_time(0.002)}, {eq("Out", 7)}});
  for (int index = 0; index < kSharingCases; ++index)
    write_case(fmt::format("B{}", index), {{}, {eq("Out", 7)}});
  for (const auto& [id, verdict] : run_all({"--jobs", "1"}))
    EXPECT_EQ(verdict.outcome == "PASS", id == "A") << verdict.json_text;
}

INSTANTIATE_TEST_SUITE_P(
    Kinds, SharedLeftovers,
    testing::Values(
        Leftover{"near_stack",
                 "volatile int* p = (int*)__builtin_frame_address(0) - 1000; if (in) *p = 7; out = *p;"},
        Leftover{"far_stack",
                 "volatile int* p = (int*)__builtin_frame_address(0) - 9000; if (in) *p = 7; out = *p;"},
        Leftover{"beside_registers", "volatile int* p = (int*)0x40000010; if (in) *p = 7; out = *p;",
                 R"("memory": [{"address": "0x40000000", "size": 16}])"},
        Leftover{"unlocked_constants", "out = *(volatile int*)table = 7;"},
        Leftover{"error_number", "if (in) errno = 7; out = errno;"}),
    [](const auto& held) { return std::string(held.param.name); });

}  // namespace
}  // namespace sils::test
