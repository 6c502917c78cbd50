// `sils run --gdb`, with the real gdb.
#include "harness/tests/support/target_folder.hpp"

namespace sils::test {
namespace {

class Debugger : public testing::TestWithParam<std::string>, public TargetFolder {
 protected:
  Debugger() : TargetFolder("my target") {
    write_target(
        {.source = "int in, out;\nstatic void Slow(void) {}\nvoid Step(void) {\n  int local = in;\n  out += "
                   "local;\n}\n",
         .tasks =
             R"({"call": "Step", "period": 0.01}, {"call": "ecu.c::Slow", "period": 0.1, "offset": 0.005})",
         .ecu_keys = fmt::format(R"("data_model": "{}")", GetParam()),
         .target_keys = R"("wall_limit": 0.5)"});
    write_case("A", {{set("In", 2), wait_time(1)}, {eq("Out", 202)}, ""});
  }

  [[nodiscard]] std::string debug(const std::string& options, const std::string& commands) const {
    write("commands", commands);
    return shell(fmt::format("'{}' run A --gdb {} < commands 2>&1", sils_program(), options)).out;
  }
};

TEST_P(Debugger, StopsInTheSourceAtThatTimeAndHasNoWatchdog) {
  EXPECT_TRUE(mentions(debug("--at 0.25", "print out\nnext\nprint local\nshell sleep 1\ncontinue\n"),
                       {"Step () at ", "ecu.c:4", "at 0.25 s", "$1 = 50", "$2 = 2", "the case ended at 1 s",
                        "exited normally"}));
  EXPECT_TRUE(mentions(debug("--at 0.101", ""), {"Slow () at ", "at 0.105 s"}));
  EXPECT_TRUE(mentions(debug("--at 2", ""), {"before the time to stop at"}));
  EXPECT_TRUE(passed(run_all().at("A")));
}

TEST_P(Debugger, CanBeStartedByAnEditor) {
  ASSERT_EQ(sils({"run", "A", "--gdb", "--at", "0.5", "--prepare"}).status, 0);
  const std::string worker =
      os::own_program().parent_path() / (GetParam() == "ilp32" ? "sils-worker32" : "sils-worker");
  // What VS Code sends for the configuration in the docs. The input stays open until the stop is reported.
  const std::string script =
      R"((printf '%s\n' '-interpreter-exec console "source .sils/debug/stop.gdb"' -exec-run
      for i in $(seq 1000); do grep -q 'at .* s.n' mi.log && break; sleep 0.1; done) | timeout 120 gdb -i=mi --args '{}' --debug .sils/debug/case > mi.log)";
  ASSERT_EQ(shell(fmt::format(fmt::runtime(script), worker)).status, 0);
  EXPECT_TRUE(mentions(read("mi.log"), {"at 0.5 s", R"(*stopped,reason="breakpoint-hit")", R"(func="Step")",
                                        R"(my target/ecu.c",line="4")"}));
}

INSTANTIATE_TEST_SUITE_P(All, Debugger, testing::Values("lp64", "ilp32"));

}  // namespace
}  // namespace sils::test
