// The evals `while`, `pulses` and `matches`, and edges as times, on a real flasher.
#include "harness/tests/support/target_folder.hpp"

namespace sils::test {
namespace {

/// While In is not 0, the lamp is on for In ticks of every 10, at most `limit` times.
class Waveform : public testing::Test {
 protected:
  Waveform() {
    folder.write_target({.source = R"(int in, out, ticks, limit = 1000;
                                      void Step(void) { out = ticks % 10 < in && ticks < 10 * limit; ticks = in ? ticks + 1 : 0; })"});
  }

  [[nodiscard]] Verdict flash(const std::string& eval, const std::string& keys = "") const {
    return folder.run({{wait_time(0.005), set("In", 4, R"("label": "on")"), wait_time(0.032)}, {eval}, keys});
  }
  [[nodiscard]] Verdict pulses(const std::string& limits, const std::string& keys = "") const {
    return flash(fmt::format(R"({{"op": "pulses", "when": "Out", {}}})", limits), keys);
  }
  [[nodiscard]] Verdict matches(const std::string& table, const std::string& more = "") const {
    folder.write("tests/ref.csv", table);
    return flash(fmt::format(R"({{"op": "matches", "signal": "Out", "file": "ref.csv", "from": "on"{}}})",
                             after_comma(more)));
  }

  TargetFolder folder;
};

constexpr const char* kTwoFlashes = R"("parameters": {"ecu.limit": 2})";

TEST_F(Waveform, PulsesMeasuresWholePhasesAndLetsTheWindowCutTheOthers) {
  const Verdict verdict =
      pulses(R"("high": [0.003, 0.006], "low": [0.004, 0.008], "period": [0.008, null], "count": 4)");
  EXPECT_TRUE(passed(verdict));
  EXPECT_EQ(verdict.evals.at(0).margin, 0.001);
  EXPECT_TRUE(ended_as(pulses(R"("high": [0.005, 0.006])"), "FAIL",
                       {"at 0.009 s found 0.004", "the pulse from 0.005 s"}));
  EXPECT_TRUE(ended_as(pulses(R"("period": [0.005, 0.009])"), "FAIL", {"the period from 0.005 s"}));
  EXPECT_TRUE(ended_as(pulses(R"("count": [1, 3])"), "FAIL", {"at 0.035 s found 4"}));
}

TEST_F(Waveform, ALampThatStopsFailsUnlessAllItsPulsesHaveCome) {
  EXPECT_TRUE(ended_as(pulses(R"("low": [0.005, 0.007])", kTwoFlashes), "FAIL", {"the gap from 0.019 s"}));
  EXPECT_TRUE(ended_as(pulses(R"("period": 0.01, "count": [2, 4])", kTwoFlashes), "FAIL",
                       {"the period from 0.015 s"}));
  EXPECT_TRUE(passed(pulses(R"("low": [0.005, 0.007], "period": 0.01, "count": 2)", kTwoFlashes)));
}

TEST_F(Waveform, PulsesWithoutAWholePhaseOrFromAForceProveNothing) {
  EXPECT_TRUE(ended_as(pulses(R"("high": [0.003, 0.005], "from": 0.006, "to": 0.016)"), "INCOMPLETE",
                       {"no whole pulse"}));
  EXPECT_TRUE(ended_as(folder.run({{force("Out", 1), wait_time(0.004), release("Out"), wait_time(0.01)},
                                   {R"({"op": "pulses", "when": "Out", "high": 0.004})"}}),
                       "INCOMPLETE", {"forced"}));
  EXPECT_TRUE(ended_as(pulses(R"("from": 0)"), "ENV_ERROR", {"checks nothing"}));
}

TEST_F(Waveform, APulseThatTheCaseItselfEndsProvesNoLength) {
  folder.write_target(
      {.source = "int in, out, seen;\nvoid Step(void) { if (in && !seen) out = seen = 1; }\n"});
  EXPECT_TRUE(
      ended_as(folder.run({{set("In", 1), wait_time(0.005), set("ecu.out", 0), wait_time(0.005)},
                           {R"({"op": "pulses", "when": "Out", "high": [0.004, 0.006], "count": 1})"}}),
               "INCOMPLETE", {"both ends of any pulse"}));
}

TEST_F(Waveform, APulseCanStartAtTheFirstSample) {
  const Strings steps = {set("In", 2), wait_time(0.005)};
  EXPECT_TRUE(passed(folder.run({steps, {R"({"op": "pulses", "when": "Out", "high": 0.002, "count": 1})"}})));
  EXPECT_TRUE(ended_as(folder.run({steps, {R"({"op": "pulses", "when": "Out", "high": 0.003})"}}), "FAIL"));
}

TEST_F(Waveform, WhileJudgesOnlyWhereItIsTrue) {
  EXPECT_TRUE(passed(flash(R"({"op": "never", "that": "Out", "while": "In == 0"})")));
  EXPECT_TRUE(ended_as(flash(always(R"("Out")", R"("while": "In > 0")")), "FAIL", {"at 0.009 s"}));
  EXPECT_TRUE(ended_as(flash(always(R"("Out")", R"("while": "In > 4")")), "INCOMPLETE", {"never true"}));
  EXPECT_TRUE(passed(flash(always(R"("In > 0")", R"("while": "Out")"))));
}

TEST_F(Waveform, WhileDoesNotTurnAForcedOutputIntoEvidence) {
  EXPECT_TRUE(ended_as(
      folder.run({{force("Out", 1), wait_time(0.01)}, {always(R"("Out")", R"("while": "ecu.ticks == 0")")}}),
      "INCOMPLETE", {"forced"}));
}

TEST_F(Waveform, AnEdgeIsATime) {
  const Verdict verdict =
      flash(R"({"that": "!Out", "at": {"fall": "Out", "nth": 3, "after": "on", "plus": 0.002}},
      {"that": "!Out", "at": {"rise": "Out", "after": {"fall": "Out"}, "plus": -0.001}},
      {"op": "count", "when": "Out", "min": 2, "max": 2, "from": {"rise": "Out", "nth": 2}, "to": {"fall": "Out", "nth": 3}})");
  ASSERT_TRUE(passed(verdict));
  EXPECT_EQ(verdict.evals[0].time, 0.031);
  EXPECT_EQ(verdict.evals[1].time, 0.014);
  EXPECT_TRUE(exits(folder.sils({"review", "case"}), 0,
                    {R"(3rd time that it becomes false that Out is not 0, counting from "on")",
                     "not analysed for conflicts"}));
  EXPECT_TRUE(ended_as(flash(R"({"that": "!Out", "at": {"fall": "Out", "nth": 4}})"), "INCOMPLETE",
                       {"did not show the edge"}));
  EXPECT_TRUE(ended_as(flash(always(R"("Out")", R"("from": {"fall": "Out"}, "to": "on")")), "INCOMPLETE",
                       {"is after"}));
}

TEST_F(Waveform, MatchesComparesEachPointOfTheReference) {
  EXPECT_TRUE(passed(matches("time,In,Out\n0,4,1\n0.004,4,1\n0.004,4,0\n0.0101,4,1\n")));
  const Verdict late = matches("time,Out\n0,1\n0.005,1\n0.006,3\n");
  EXPECT_TRUE(ended_as(late, "FAIL", {"at 0.01 s found Out = 0 against 1", "furthest off at 0.011 s"}));
  EXPECT_EQ(late.evals.at(0).margin, -3);
  EXPECT_TRUE(passed(matches("time,Out\n0,1\n0.005,1\n", R"("time_tolerance": 0.002)")));
  EXPECT_TRUE(ended_as(matches("time,Out\n0,1\n0.005,1\n", R"("time_tolerance": 0.001)"), "FAIL"));
  EXPECT_TRUE(passed(matches("time,y\n0,2\n", R"("tolerance": 0.2, "relative": 0.4)")));
  EXPECT_TRUE(ended_as(matches("time,y\n0,2\n", R"("tolerance": 0.1, "relative": 0.4)"), "FAIL"));
}

TEST_F(Waveform, AReferenceThatTheRunDoesNotCoverIsUndecided) {
  EXPECT_TRUE(ended_as(matches("time,Out\n0,1\n1,1\n"), "INCOMPLETE", {"lasts until 1.005 s"}));
  EXPECT_TRUE(passed(matches("time,Out\n0,1\n1,1\n", R"("to": 0.01)")));
  EXPECT_TRUE(
      ended_as(matches("time,Out\n1,1\n", R"("to": 0.01)"), "INCOMPLETE", {"no time of the reference"}));
  EXPECT_TRUE(ended_as(matches("time,In\n0,1\n"), "ENV_ERROR", {R"(no column "Out")"}));
  EXPECT_TRUE(ended_as(matches("time,a,b\n0,1,1\n"), "ENV_ERROR", {R"(no column "Out")"}));
}

}  // namespace
}  // namespace sils::test
