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

}  // namespace
}  // namespace sils::test
