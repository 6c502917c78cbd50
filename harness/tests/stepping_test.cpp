// What happens in which tick: the order of components, and the meaning of each step.
#include "harness/tests/support/target_folder.hpp"

namespace sils::test {
namespace {

using testing::ElementsAre;

constexpr const char* kChainSignals =
    R"("In": {"type": "f64"}, "Out": {"type": "f64"}, "Next": {"type": "f64"},
                                         "Last": {"type": "f64"})";
constexpr const char* kCounter = "int in, out; void Step(void) { ++out; }";

/// A component whose code copies its input to its output.
std::string relay(const std::string& name, const std::string& kind, const std::string& from,
                  const std::string& to, double period = 0.001) {
  return fmt::format(R"({{"name": "{}", "kind": "{}", "sources": ["relay.c"],
      "tasks": [{{"call": "Step", "period": {}}}], "inputs": {{"{}": "in"}}, "outputs": {{"{}": "out"}}}})",
                     name, kind, period, from, to);
}

class TickOrder : public testing::Test {
 protected:
  /// The ECU counts its ticks in "Out": 1 at sample 0.
  void run_behind_counter(const std::string& components, double seconds) const {
    folder.write("relay.c", "double in, out = -1; void Step(void) { out = in; }");
    folder.write_target({.source = kCounter, .signals = kChainSignals, .components = components});
    ASSERT_TRUE(passed(folder.run({{wait_time(seconds)}, {eq("Out", 1, R"("at": 0)")}})));
  }

  TargetFolder folder;
};

TEST_F(TickOrder, ALaterEcuSeesAnEarlierOnesOutputsInTheSameTick) {
  run_behind_counter(relay("b", "vecu", "Out", "Next") + "," + relay("c", "vecu", "Next", "Last"), 0.002);
  EXPECT_THAT(folder.samples("Last"), ElementsAre(1, 2, 3));
}

TEST_F(TickOrder, AnEarlierEcuSeesALaterOnesInitialOutputAndThenLagsATick) {
  run_behind_counter(relay("c", "vecu", "Next", "Last") + "," + relay("b", "vecu", "Out", "Next"), 0.002);
  EXPECT_THAT(folder.samples("Last"), ElementsAre(-1, 1, 2));
}

TEST_F(TickOrder, AllPlantsReadTheRecordedSample) {
  run_behind_counter(relay("b", "model", "Out", "Next") + "," + relay("c", "model", "Next", "Last"), 0.003);
  EXPECT_THAT(folder.samples("Next"), ElementsAre(-1, 1, 2, 3));
  EXPECT_THAT(folder.samples("Last"), ElementsAre(-1, -1, 1, 2));
}

TEST_F(TickOrder, ASlowerModelWritesAtTheEndOfItsPeriod) {
  run_behind_counter(relay("b", "model", "Out", "Next", 0.003), 0.006);
  EXPECT_THAT(folder.samples("Next"), ElementsAre(-1, -1, -1, 1, 1, 1, 4));
}

TEST_F(TickOrder, TasksRunAsListedWhenTheirPeriodAndOffsetAreDue) {
  folder.write_target(
      {.source = R"(int in, out, log;
      void Slow(void) { log = 10 * log + 1; }
      void Odd(void) { log = 10 * log + 2; }
      void Fast(void) { out = 10 * log + 3; log = 0; })",
       .tasks = R"({"call": "Slow", "period": 0.003}, {"call": "Odd", "period": 0.002, "offset": 0.001},
                                   {"call": "Fast", "period": 0.001})"});
  ASSERT_TRUE(passed(folder.run({{wait_time(0.006)}, {eq("Out", 13)}})));
  EXPECT_THAT(folder.samples("Out"), ElementsAre(13, 23, 3, 123, 3, 23, 13));
}

TEST_F(TickOrder, InitRunsAsListedAndItsOutputsHoldUntilTheFirstTask) {
  folder.write_target({.source = R"(int in, out; void A(void) { out = 4; } void B(void) { out *= 2; }
                                    void Step(void) { out = in; })",
                       .tasks = R"({"call": "Step", "period": 0.003, "offset": 0.002})",
                       .ecu_keys = R"("init": ["A", "B"])"});
  ASSERT_TRUE(
      passed(folder.run({{set("In", 1), wait_time(0.003), set("In", 2), wait_time(0.002)}, {eq("Out", 2)}})));
  EXPECT_THAT(folder.samples("Out"), ElementsAre(8, 8, 1, 1, 1, 2));
}

class Steps : public testing::Test {
 protected:
  Steps() { folder.write_target(target); }

  /// "Out" at every sample.
  [[nodiscard]] std::vector<double> outputs_of(const Strings& steps) const {
    EXPECT_TRUE(passed(folder.run({steps, {always(compare("ge", "Out", -100))}})));
    return folder.samples("Out");
  }

  /// "Out" follows "In" times a gain, and "Tick" is the sample's number.
  EcuTarget target{.source = R"(double in, out, gain = 1, reset; int tick = -1;
                                void Init(void) { reset = 7; }
                                void Step(void) { out = gain * in; ++tick; })",
                   .signals = R"("In": {"type": "f64", "min": 0, "max": 50}, "Out": {"type": "f64"},
                                 "Tick": {"type": "i32"}, "Speed": {"type": "f64"})",
                   .outputs = R"("Out": "out", "Tick": "tick")",
                   .ecu_keys = R"("init": ["Init"])",
                   .components = R"({"name": "roller", "kind": "dyno", "inputs": {"In": "pedal"},
                                     "outputs": {"Speed": "speed"}})"};
  TargetFolder folder;
};

TEST_F(Steps, OneSecondHasAThousandAndOneSamples) {
  EXPECT_EQ(outputs_of({wait_time(1)}).size(), 1001U);
  EXPECT_EQ(outputs_of({wait_time(0.043), wait_time(0.7)}).size(), 744U);
}

TEST_F(Steps, ARunThatEndsInAWriteGoesOnForSettle) {
  EXPECT_THAT(outputs_of({wait_time(0.001), set("In", 5)}), ElementsAre(0, 5, 5, 5));
  target.target_keys += R"(, "settle": 0.004)";
  folder.write_target(target);
  EXPECT_THAT(outputs_of({set("In", 5)}), ElementsAre(5, 5, 5, 5, 5));
}

TEST_F(Steps, ForceOverridesBeyondTheRangeAndReleaseRestoresTheDrivenValue) {
  EXPECT_THAT(outputs_of({set("In", 1), wait_time(0.001), force("In", 99), wait_time(0.001), set("In", 2),
                          wait_time(0.001), release("In"), wait_time(0.001)}),
              ElementsAre(1, 99, 99, 2, 2));
}

TEST_F(Steps, ForceOverridesWhatAComponentWrites) {
  ASSERT_TRUE(passed(
      folder.run({{wait_time(0.001), force("Tick", 50), wait_time(0.002), release("Tick"), wait_time(0.001)},
                  {eq("Tick", 4)}})));
  EXPECT_THAT(folder.samples("Tick"), ElementsAre(0, 50, 50, 3, 4));
}

TEST_F(Steps, WritesThatCannotHoldAreRefused) {
  for (const std::string& step :
       {set("Out", 1), set("In", 51), set("In", -1), set("ecu.tick", 0.5), set("ecu.in", 1),
        force("ecu.gain", 1), play("Out", R"("points": [[0, 1]])"),
        play("In", R"("points": [[0, 1], [1, 51]])")}) {
    EXPECT_TRUE(ended_as(folder.run({{step}, {compare("ge", "Tick", 0)}}), "ENV_ERROR", {"steps[0]"}))
        << step;
  }
}

TEST_F(Steps, LabelsNameTheSampleThatShowsAWriteOrEndsAWait) {
  EXPECT_TRUE(passed(
      folder.run({{wait_time(0.005, R"("label": "waited")"), set("In", 1, R"("label": "written")"),
                   wait_until(eq("Tick", 8), 1, R"("label": "met")"), wait_time(0.003, R"("label": "end")")},
                  {eq("Tick", 4, R"("at": "waited")"), eq("Out", 0, R"("at": "waited")"),
                   eq("Tick", 5, R"("at": "written")"), eq("Out", 1, R"("at": "written")"),
                   eq("Tick", 8, R"("at": "met")"), eq("Tick", 12, R"("at": "end")"),
                   eq("Tick", 7, R"("at": {"label": "written", "plus": 0.002})"), eq("Tick", 12)}})));
}

TEST_F(Steps, StepsAfterWaitUntilApplyOnTheNextTick) {
  EXPECT_THAT(outputs_of({wait_until(eq("Tick", 2), 1), set("In", 1), wait_time(0.001)}),
              ElementsAre(0, 0, 0, 1, 1));
  EXPECT_THAT(outputs_of({wait_until(eq("Tick", 0), 1), set("In", 1), wait_time(0.001)}),
              ElementsAre(0, 1, 1));
}

TEST_F(Steps, AFinalWaitUntilEndsAtTheSampleThatMeetsItEvenAtItsTimeout) {
  EXPECT_EQ(outputs_of({wait_until(eq("Tick", 3), 0.003)}).size(), 4U);
}

TEST_F(Steps, AnExpiredWaitUntilEndsTheRunAsAFailedEval) {
  const Verdict verdict =
      folder.run({{wait_until(eq("Tick", 4), 0.003), set("In", 1), wait_time(1)}, {eq("Out", 0)}});
  EXPECT_TRUE(ended_as(verdict, "FAIL", {"WAIT_UNTIL"}));
  ASSERT_EQ(verdict.evals.size(), 2U);
  EXPECT_EQ(verdict.evals[1].status, "fail");
  EXPECT_EQ(verdict.evals[1].time, 0.003);
  EXPECT_EQ(verdict.evals[1].actual, 3);
  EXPECT_THAT(folder.samples("Out"), ElementsAre(0, 0, 0, 0));
}

TEST_F(Steps, PlayIsTimedFromItsStepAndKeepsItsEndValues) {
  const std::string points = R"("points": [[0.001, 2], [0.003, 6]])";
  EXPECT_THAT(outputs_of({wait_time(0.001), play("In", points), wait_time(0.004)}),
              ElementsAre(0, 2, 2, 4, 6, 6));
  EXPECT_THAT(outputs_of({play("In", points + R"(, "interpolate": "hold")"), wait_time(0.004)}),
              ElementsAre(2, 2, 2, 6, 6));
}

TEST_F(Steps, PlayReadsACsvBesideTheCase) {
  folder.write("tests/ramp.csv", "t,pedal,other\r\n0,0,9\r\n0.004,8,9\r\n");
  EXPECT_THAT(outputs_of({play("In", R"("file": "ramp.csv")"), wait_time(0.005)}),
              ElementsAre(0, 2, 4, 6, 8, 8));
}

TEST_F(Steps, PlayTakesANamedColumnOfADriveCycleAndScalesIt) {
  folder.write("tests/cycle.csv", "\xEF\xBB\xBFseconds,grade,speed\ns,%,m/s\n0,9,0.07\n0.002,9,0.29\n");
  EXPECT_THAT(
      outputs_of({play("In", R"("file": "cycle.csv", "column": "Speed", "scale": 100)"), wait_time(0.003)}),
      ElementsAre(7, 18, 29, 29));
  EXPECT_THAT(outputs_of({play("In", R"("points": [[0, 0.07]], "scale": 100)"), wait_time(0.001)}),
              ElementsAre(7, 7));
  EXPECT_TRUE(ended_as(folder.run({{play("In", R"("file": "cycle.csv", "column": "sped")")}, {eq("Out", 0)}}),
                       "ENV_ERROR", {"steps[0].column", R"(did you mean "speed")"}));
}

TEST_F(Steps, ASetCancelsAPlayButAForceOnlyCoversIt) {
  const std::string ramp = play("In", R"("points": [[0, 0], [0.008, 8]])");
  EXPECT_THAT(outputs_of({ramp, wait_time(0.002), set("In", 20), wait_time(0.002)}),
              ElementsAre(0, 1, 20, 20, 20));
  EXPECT_THAT(outputs_of({ramp, wait_time(0.002), force("In", 20), wait_time(0.001), release("In"),
                          wait_time(0.001)}),
              ElementsAre(0, 1, 20, 3, 4));
}

TEST_F(Steps, RepeatsNest) {
  const auto repeat = [](int count, const std::string& steps) {
    return fmt::format(R"({{"type": "REPEAT", "count": {}, "steps": [{}]}})", count, steps);
  };
  const std::string tick = wait_time(0.001);
  EXPECT_THAT(outputs_of({repeat(2, set("In", 1) + "," + repeat(3, tick) + "," + set("In", 2) + "," + tick)}),
              ElementsAre(1, 1, 1, 2, 1, 1, 1, 2, 2));
}

TEST_F(Steps, ParametersApplyBeforeTheFirstTickOfTheirOwnCaseOnly) {
  folder.write_case("a", {{set("In", 1), wait_time(1)},
                          {eq("Out", 3, R"("at": 0)"), eq("Speed", 20)},
                          R"("parameters": {"ecu.gain": 3, "roller.full_speed": 20})"});
  folder.write_case("b", {{set("In", 1), wait_time(3)}, {eq("Out", 1), eq("Speed", 100)}});
  const Verdicts verdicts = folder.run_all({"--jobs", "1"});
  EXPECT_TRUE(passed(verdicts.at("a")));
  EXPECT_TRUE(passed(verdicts.at("b")));
}

TEST_F(Steps, AParameterThatInitOverwritesIsAnError) {
  EXPECT_TRUE(ended_as(folder.run({{wait_time(0.001)}, {eq("Out", 0)}, R"("parameters": {"ecu.reset": 3})"}),
                       "ENV_ERROR", {"reset", "init"}));
}

TEST_F(Steps, VariablesAreWrittenAndRecordedLikeSignals) {
  ASSERT_TRUE(passed(folder.run({{set("In", 1), wait_time(0.001), set("ecu.gain", 4),
                                  set("roller.rate", 1000), wait_until(eq("ecu.tick", 2), 1)},
                                 {eq("ecu.out", 4), eq("Speed", 1.05, R"("tolerance": 1e-9)")}})));
  EXPECT_THAT(folder.samples("ecu.out"), ElementsAre(1, 4, 4));
}

TEST_F(Steps, AMistypedFirstPointIsNotTakenForPartOfTheHeader) {
  folder.write("tests/ramp.csv", "t,pedal\nO,9O\n1,2\n");
  EXPECT_TRUE(ended_as(folder.run({{play("In", R"("file": "ramp.csv")")}, {eq("Out", 2)}}), "ENV_ERROR",
                       {"ramp.csv:2"}));
}

TEST(Writes, ThatAnInputOverwritesThroughAPointerAreRefused) {
  const TargetFolder folder;
  folder.write_target(
      {.source = "struct { int x, y; } s, *p = &s; int out; void Step(void) { out = s.x + s.y; }",
       .inputs = R"("In": "p->x")"});
  EXPECT_TRUE(
      ended_as(folder.run({{set("ecu.s.x", 3)}, {eq("Out", 0)}}), "ENV_ERROR", {"s.x", "overwrites"}));
  EXPECT_TRUE(ended_as(folder.run({{}, {eq("Out", 0)}, R"("parameters": {"ecu.s.x": 3})"}), "ENV_ERROR",
                       {"overwrites"}));
  EXPECT_TRUE(passed(folder.run({{set("ecu.s.y", 3)}, {eq("Out", 3)}})));
}

TEST(Literals, BeyondADoublesWholeNumbersAreNotRoundedToANeighbour) {
  const TargetFolder folder;
  folder.write_target({.source = "long long in, out; void Step(void) { out = in; }",
                       .signals = R"("In": {"type": "i64"}, "Out": {"type": "i64"})"});
  EXPECT_TRUE(ended_as(
      folder.run({{R"({"type": "SET", "signal": "In", "value": -9223372036854775809})"}, {eq("Out", 0)}}),
      "ENV_ERROR", {"does not fit"}));
  EXPECT_TRUE(ended_as(folder.run({{R"({"type": "SET", "signal": "In", "value": 9007199254740992})"},
                                   {R"({"op": "eq", "signal": "Out", "expected": 9007199254740993.0})"}}),
                       "FAIL"));
}

TEST(Jobs, AreLimitedToWhatTheDescriptorsAllow) {
  const TargetFolder folder;
  folder.write_target();
  for (int index = 0; index < 40; ++index)
    folder.write_case(std::to_string(index), {{wait_time(50)}, {eq("Out", 0)}});
  const Output output =
      folder.shell("ulimit -n 40; '" + folder.sils_command({}).arguments.front() + "' run --jobs 64");
  EXPECT_TRUE(mentions(output.out + output.err, {"40 PASS"}));
}

}  // namespace
}  // namespace sils::test
