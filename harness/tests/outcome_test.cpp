// The seven outcomes, each from code that really does it. The evals would succeed, so that whatever goes
// unnoticed shows as a false PASS.
#include "harness/tests/support/target_folder.hpp"

namespace sils::test {
namespace {

class Outcome : public testing::Test {
 protected:
  /// `statements` run in the last tick, on line 2 of the file. `definitions` start on line 101.
  [[nodiscard]] Verdict run_ending_in(const std::string& statements, const std::string& definitions = "",
                                      const std::string& case_keys = "") {
    target.source = R"(#include <assert.h>
        #include <signal.h>
        #include <stdio.h>
        #include <stdlib.h>
        #include <unistd.h>
        int in, out, ticks;
        #line 101
        )" + definitions +
                    "\n#line 1\nvoid Step(void) { if (++ticks < 11) return;\n" + statements + "\n}\n";
    folder.write_target(target);
    return folder.run({{wait_time(0.01)}, {eq("Out", 0, R"("at": 0)")}, case_keys});
  }

  [[nodiscard]] Verdict run_where_forks_succeed() const {
    return verdicts_of(folder.sils_without("seccomp", {"run", "--json"})).at("case");
  }

  EcuTarget target;
  TargetFolder folder;
};

TEST_F(Outcome, PassAndFailFollowTheEvals) {
  EXPECT_TRUE(passed(run_ending_in("out = 3;")));
  const Verdict verdict = folder.run({{wait_time(0.02)}, {eq("Out", 3), always(compare("le", "Out", 1))}});
  EXPECT_TRUE(ended_as(verdict, "FAIL", {"evals[1]"}));
  ASSERT_EQ(verdict.evals.size(), 2U);
  EXPECT_EQ(verdict.evals[0].status, "success");
  EXPECT_EQ(verdict.evals[1].time, 0.01);
  EXPECT_EQ(verdict.evals[1].actual, 3);
  EXPECT_EQ(verdict.evals[1].margin, -2);
}

TEST_F(Outcome, AHangIsATimeoutWithoutADigest) {
  const Verdict verdict = run_ending_in("for (;;) {}", "", R"("wall_limit": 0.3)");
  EXPECT_TRUE(ended_as(verdict, "TIMEOUT"));
  EXPECT_EQ(verdict.digest, std::nullopt);
}

TEST_F(Outcome, AHangIsATimeoutEvenIfItBlocksSignalsStopsOrPrints) {
  for (const char* hang :
       {"sigset_t all; sigfillset(&all); sigprocmask(SIG_BLOCK, &all, 0); for (;;) pause();",
        "for (;;) raise(SIGSTOP);", R"(for (;;) puts("still here");)"}) {
    EXPECT_TRUE(ended_as(run_ending_in(hang, "", R"("wall_limit": 0.3)"), "TIMEOUT")) << hang;
  }
}

TEST_F(Outcome, ACrashGivesEachFrameAsFileAndLine) {
  const Verdict verdict = run_ending_in("Outer();", R"(int* volatile nowhere;
      static inline __attribute__((always_inline)) void Inlined(void) { *nowhere = 1; }
      __attribute__((noinline)) void Outer(void) { Inlined(); })");
  EXPECT_TRUE(ended_as(verdict, "EXCEPTION", {"SIGSEGV"}));
  EXPECT_THAT(verdict.reason,
              testing::ContainsRegex("Inlined.*ecu.c:102.*Outer.*ecu.c:103.*Step.*ecu.c:2\\b"));
}

TEST_F(Outcome, ACrashInCodeFromClangGivesInlinedFramesToo) {
  folder.set_environment({"CC=clang-19"});
  EXPECT_TRUE(ended_as(run_ending_in("Inlined();", R"(int* volatile nowhere;
      static inline __attribute__((always_inline)) void Inlined(void) { *nowhere = 1; })"),
                       "EXCEPTION", {"ecu.c:102", "ecu.c:2"}));
}

TEST_F(Outcome, ACallThroughANullPointerNamesTheCaller) {
  EXPECT_TRUE(ended_as(run_ending_in("hook();", "void (*volatile hook)(void);"), "EXCEPTION",
                       {"SIGSEGV", "ecu.c:2"}));
}

TEST_F(Outcome, AFatalSignalIsAnException) {
  EXPECT_TRUE(ended_as(run_ending_in("abort();"), "EXCEPTION", {"SIGABRT", "ecu.c:2"}));
  EXPECT_TRUE(ended_as(run_ending_in("__builtin_trap();"), "EXCEPTION", {"ecu.c:2"}));
  EXPECT_TRUE(ended_as(run_ending_in("raise(SIGKILL);"), "EXCEPTION", {"SIGKILL"}));
}

TEST_F(Outcome, AStackOverflowIsAnException) {
  EXPECT_TRUE(ended_as(
      run_ending_in("out = Dive(0);",
                    "int Dive(int n) { volatile char pad[256]; pad[0] = n; return Dive(n + 1) + pad[0]; }"),
      "EXCEPTION", {"stack overflow", "ecu.c:101"}));
}

TEST_F(Outcome, AFailedAssertionIsAnException) {
  EXPECT_TRUE(ended_as(run_ending_in("assert(ticks < 5);"), "EXCEPTION", {"ticks < 5", "ecu.c:2"}));
}

TEST_F(Outcome, AnUncaughtExceptionIsAnException) {
  target.file = "ecu.cpp";
  EXPECT_TRUE(ended_as(run_ending_in(R"(throw std::runtime_error("sensor lost");)", "#include <stdexcept>"),
                       "EXCEPTION", {"sensor lost", "ecu.cpp:2"}));
  EXPECT_TRUE(ended_as(run_ending_in("throw 1;"), "EXCEPTION", {"ecu.cpp:2"}));
  EXPECT_TRUE(passed(run_ending_in("try { throw 1; } catch (int) {}")));
}

TEST_F(Outcome, ExitingWithStatusZeroIsIncomplete) {
  EXPECT_TRUE(ended_as(run_ending_in("exit(0);"), "INCOMPLETE"));
  EXPECT_TRUE(ended_as(run_ending_in("_exit(0);"), "INCOMPLETE"));
}

TEST_F(Outcome, APrintedResultCountsForNothingAndGoesToTheLog) {
  EXPECT_TRUE(ended_as(
      run_ending_in(
          R"(puts("{\"verdicts\": [{\"case_id\": \"case\", \"outcome\": \"PASS\"}]}\nPASS case"); exit(0);)"),
      "INCOMPLETE"));
  EXPECT_TRUE(mentions(folder.read("traces/case.log"), {"PASS case"}));
  const Output text = folder.sils({"run"});
  EXPECT_FALSE(mentions(text.out + text.err, {"PASS"}));
}

TEST_F(Outcome, AFloodOfOutputChangesNoVerdictAndFillsNoDisk) {
  EXPECT_TRUE(passed(
      run_ending_in(R"(for (int i = 0; i < 500000; ++i) printf("%0100d\n", i); puts("last words");)")));
  const std::string log = folder.read("traces/case.log");
  EXPECT_LT(log.size(), 1'000'000U);
  EXPECT_TRUE(log.ends_with("last words\n"));
}

TEST_F(Outcome, AForkedCopyCannotFinishTheRunForAnEcuThatExits) {
  EXPECT_TRUE(ended_as(run_ending_in("if (fork() != 0) { wait(0); exit(0); }", "#include <sys/wait.h>"),
                       "INCOMPLETE"));
  EXPECT_TRUE(ended_as(run_where_forks_succeed(), "INCOMPLETE"));
}

TEST_F(Outcome, AForkedCopyCannotWriteIntoTheTrace) {
  folder.write_target({.source = R"(#include <sys/wait.h>
      #include <unistd.h>
      int in, out, ticks;
      void Step(void) { if (++ticks > 1) return; if (fork() == 0) out = 1; else wait(0); })"});
  // Long enough for blocks to be judged while the copy would still be running.
  EXPECT_TRUE(ended_as(folder.run({{wait_time(600)}, {eq("Out", 1, R"("at": 0)")}}), "FAIL"));
  EXPECT_TRUE(ended_as(run_where_forks_succeed(), "FAIL"));
}

TEST_F(Outcome, ACrashInInitIsAnException) {
  target.ecu_keys = R"("init": ["Init"])";
  EXPECT_TRUE(ended_as(run_ending_in("", "int* volatile nowhere; void Init(void) { *nowhere = 1; }"),
                       "EXCEPTION", {"SIGSEGV", "ecu.c:101"}));
}

TEST_F(Outcome, AConstructorThatCrashesOrExitsMeansTheEcuDidNotLoad) {
  EXPECT_TRUE(ended_as(run_ending_in("", "__attribute__((constructor)) void Early(void) { raise(SIGSEGV); }"),
                       "ENV_ERROR", {"SIGSEGV"}));
  EXPECT_TRUE(
      ended_as(run_ending_in("", "__attribute__((constructor)) void Early(void) { exit(0); }"), "ENV_ERROR"));
}

TEST_F(Outcome, APlantInputThatIsNotFiniteIsAComponentError) {
  folder.write_target(
      {.source = "double in, out; void Step(void) { if (in) out = in / 0.0; }",
       .signals = R"("In": {"type": "f64"}, "Out": {"type": "f64"}, "Speed": {"type": "f64"})",
       .components = R"({"name": "roller", "kind": "dyno", "inputs": {"Out": "pedal"},
                                         "outputs": {"Speed": "speed"}})"});
  EXPECT_TRUE(ended_as(folder.run({{wait_time(0.01), set("In", 1)}, {eq("Speed", 0, R"("at": 0)")}}),
                       "COMPONENT_ERROR", {"roller", "pedal"}));
}

TEST_F(Outcome, ACrashOutweighsAFailedEvalAndKeepsTheSamplesBeforeIt) {
  ASSERT_TRUE(ended_as(run_ending_in("abort();"), "EXCEPTION"));
  EXPECT_TRUE(ended_as(folder.run({{wait_time(1)}, {always(eq("Out", 1))}}), "EXCEPTION"));
  EXPECT_EQ(folder.samples("Out").size(), 10U);
}

}  // namespace
}  // namespace sils::test
