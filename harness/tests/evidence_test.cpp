// No pass without evidence. Each refusal stands beside a near twin that passes, so that it is the rule
// that refuses and not a slip in the case.
#include "harness/tests/support/target_folder.hpp"

namespace sils::test {
namespace {

class Evidence : public testing::Test {
 protected:
  /// "Out" follows "In" every 10 ms, and nothing reads "Spare".
  Evidence() {
    folder.write_target(
        {.signals = R"("In": {"type": "i32"}, "Out": {"type": "i32"}, "Spare": {"type": "i32"})",
         .tasks = R"({"call": "Step", "period": 0.01})"});
  }

  [[nodiscard]] testing::AssertionResult passes(const Case& test) const { return passed(folder.run(test)); }

  [[nodiscard]] testing::AssertionResult is_invalid(const Case& test, const std::string& place) const {
    return ended_as(folder.run(test), "ENV_ERROR", {"tests/case.json:", place});
  }

  [[nodiscard]] testing::AssertionResult is_undecided(const Case& test) const {
    const Verdict verdict = folder.run(test);
    if (verdict.evals.empty() || verdict.evals.front().status != "undecided")
      return testing::AssertionFailure() << verdict.json_text;
    return ended_as(verdict, "INCOMPLETE");
  }

  [[nodiscard]] testing::AssertionResult misses_a_write(const Strings& steps) const {
    return ended_as(folder.run({steps, {compare("ge", "Out", 0)}}), "INCOMPLETE", {"In", "may_be_missed"});
  }

  TargetFolder folder;
  /// "In" rises at 15 ms, "Out" at 20 ms, and the run ends at 45 ms.
  Strings rise = {wait_time(0.015), set("In", 1), wait_time(0.03)};
};

TEST_F(Evidence, ACaseWithoutEvalsIsInvalid) {
  EXPECT_TRUE(is_invalid({rise, {}}, "evals"));
  EXPECT_TRUE(passes({rise, {eq("Out", 1)}}));
}

TEST_F(Evidence, AnEvalOfTheStimulusAloneIsInvalid) {
  EXPECT_TRUE(is_invalid({rise, {eq("Out", 1), eq("In", 1)}}, "evals[1]"));
  EXPECT_TRUE(is_invalid({rise, {always(eq("Spare", 0))}}, "evals[0]"));
  EXPECT_TRUE(passes({rise, {R"({"op": "eq", "signal": "In", "expected": {"signal": "Out"}})"}}));
}

TEST_F(Evidence, AWriteThatNothingReadsIsInvalid) {
  for (const std::string& step :
       {set("Spare", 0), force("Spare", 0), play("Spare", R"("points": [[0, 0]])")}) {
    EXPECT_TRUE(is_invalid({{step}, {eq("Out", 0)}}, "steps[0]"));
    EXPECT_TRUE(passes(
        {{step, wait_time(0.01)}, {R"({"op": "eq", "signal": "Out", "expected": {"signal": "Spare"}})"}}));
  }
}

TEST_F(Evidence, AnEmptyOfIsInvalid) {
  EXPECT_TRUE(is_invalid({rise, {R"({"op": "all", "of": []})"}}, "evals[0].of"));
  EXPECT_TRUE(is_invalid({rise, {R"({"op": "any", "of": [{"op": "all", "of": []}, )" + eq("Out", 1) + "]}"}},
                         "evals[0].of[0].of"));
  EXPECT_TRUE(passes({rise, {R"({"op": "all", "of": [)" + eq("Out", 1) + "]}"}}));
}

TEST_F(Evidence, ACountOrMeasureWithoutBoundsIsInvalid) {
  const std::string count = R"({"op": "count", "when": )" + eq("Out", 1);
  const std::string measure = R"({"op": "measure", "signal": "Out", "metric": "max")";
  for (const std::string& eval : {count, measure}) {
    EXPECT_TRUE(is_invalid({rise, {eval + "}"}}, "evals[0]"));
    EXPECT_TRUE(passes({rise, {eval + R"(, "min": 1})"}}));
  }
}

TEST_F(Evidence, AWindowThatEndsBeforeItStartsNeverPasses) {
  EXPECT_TRUE(is_invalid({rise, {always(eq("Out", 1), R"("from": 0.031, "to": 0.03)")}}, "evals[0]"));
  EXPECT_TRUE(passes({rise, {always(eq("Out", 1), R"("from": 0.03, "to": 0.03)")}}));
  // Here only the run can tell that the label comes late.
  const Verdict late =
      folder.run({{wait_time(0.005), set("In", 1), wait_until(eq("Out", 1), 1, R"("label": "on")")},
                  {always(eq("Out", 7), R"("from": "on", "to": 0.002)")}});
  EXPECT_THAT(late.outcome, testing::AnyOf("ENV_ERROR", "INCOMPLETE"));
}

TEST_F(Evidence, ATimeOrWindowPastTheLastSampleIsUndecided) {
  EXPECT_TRUE(
      passes({rise, {eq("Out", 1, R"("at": 0.045)"), always(eq("Out", 1), R"("from": 0.02, "to": 0.045)")}}));
  EXPECT_TRUE(is_undecided({rise, {eq("Out", 1, R"("at": 0.046)")}}));
  EXPECT_TRUE(is_undecided({rise, {always(eq("Out", 1), R"("from": 0.02, "to": 0.046)")}}));
  EXPECT_TRUE(is_undecided({rise, {always(eq("Out", 1), R"("from": 0.046)")}}));
}

TEST_F(Evidence, AViolationOutweighsAWindowThatIsCutShort) {
  EXPECT_TRUE(ended_as(folder.run({rise, {always(eq("Out", 0), R"("to": 1)")}}), "FAIL"));
}

TEST_F(Evidence, ALabelThatIsNeverReachedIsUndecided) {
  const Verdict verdict = folder.run(
      {{wait_until(eq("Out", 1), 0.01), set("In", 1, R"("label": "on")")}, {eq("Out", 0, R"("at": "on")")}});
  EXPECT_TRUE(ended_as(verdict, "FAIL"));
  EXPECT_EQ(verdict.evals.at(0).status, "undecided");
}

TEST_F(Evidence, AnEvalThatLooksAtAForcedValueIsUndecidedUnlessItFails) {
  EXPECT_TRUE(is_undecided({{force("Out", 1)}, {eq("Out", 1)}}));
  const Strings forced_later = {wait_time(0.01), force("Out", 0), wait_time(0.01)};
  EXPECT_TRUE(is_undecided({forced_later, {always(eq("Out", 0), R"("from": 0.01)")}}));
  EXPECT_TRUE(is_undecided({forced_later, {always(eq("Out", 0))}}));
  EXPECT_TRUE(passes({forced_later, {always(eq("Out", 0), R"("to": 0.009)")}}));
  EXPECT_TRUE(ended_as(folder.run({forced_later, {always(eq("Out", 1))}}), "FAIL"));
}

TEST_F(Evidence, AResponseWithAnOpenObligationIsUndecided) {
  EXPECT_TRUE(passes({rise, {response(eq("In", 1), eq("Out", 1), R"("within": 0.005, "hold": 0.026)")}}));
  EXPECT_TRUE(
      is_undecided({rise, {response(eq("In", 1), eq("Out", 1), R"("within": 0.005, "hold": 0.027)")}}));
  EXPECT_TRUE(is_undecided({rise, {response(eq("In", 1), eq("Out", 2), R"("within": 1)")}}));
  EXPECT_TRUE(
      ended_as(folder.run({rise, {response(eq("In", 1), eq("Out", 1), R"("within": 0.004)")}}), "FAIL"));
}

TEST_F(Evidence, AResponseWithNoObligationMetIsUndecided) {
  EXPECT_TRUE(is_undecided({rise, {response(eq("In", 2), eq("Out", 1), R"("within": 0.01)")}}));
  EXPECT_TRUE(is_undecided(
      {rise, {response(eq("In", 1), eq("Out", 1), R"("within": 0.01, "unless": )" + eq("Out", 1))}}));
}

TEST_F(Evidence, AResponseThatHeldBeforehandIsUndecidedUnlessItSaysAlready) {
  const std::string low = compare("lt", "Out", 5);
  EXPECT_TRUE(is_undecided({rise, {response(eq("In", 1), low, R"("within": 0.01)")}}));
  EXPECT_TRUE(passes({rise, {response(eq("In", 1), low, R"("within": 0.01, "already": true)")}}));
  EXPECT_TRUE(is_undecided({rise, {response(eq("In", 0), low, R"("within": 0.01)")}}));
  folder.replace("target.json", R"("Out": {"type": "i32")", R"("Out": {"type": "i32", "initial": 7)");
  EXPECT_TRUE(passes({rise, {response(eq("In", 0), low, R"("within": 0.01)")}}));
}

TEST_F(Evidence, AWriteThatNoReaderWasDueForIsIncomplete) {
  const std::string start = wait_time(0.001);
  EXPECT_TRUE(misses_a_write({start, set("In", 1), wait_time(0.009), set("In", 0)}));
  EXPECT_TRUE(misses_a_write({start, force("In", 1), wait_time(0.009), release("In")}));
  EXPECT_TRUE(misses_a_write({start, set("In", 1), play("In", R"("points": [[0, 0]])")}));
  EXPECT_TRUE(misses_a_write({set("In", 1), set("In", 0)}));
  EXPECT_TRUE(passes({{start, set("In", 1), wait_time(0.01), set("In", 0)}, {eq("Out", 0)}}));
  EXPECT_TRUE(passes(
      {{start, set("In", 1, R"("may_be_missed": true)"), wait_time(0.009), set("In", 0)}, {eq("Out", 0)}}));
}

TEST_F(Evidence, RepeatingAValueDoesNotExcuseMissingIt) {
  EXPECT_TRUE(misses_a_write({wait_time(0.001), set("In", 1), wait_time(0.001), set("In", 1), set("In", 0)}));
}

TEST_F(Evidence, AWriteThatAForceReplacesForGoodIsIncomplete) {
  EXPECT_TRUE(misses_a_write({set("In", 1), force("In", 2), wait_time(0.02)}));
  EXPECT_TRUE(
      passes({{set("In", 1), force("In", 2), wait_time(0.02), release("In"), wait_time(0.02), set("In", 0)},
              {eq("Out", 0)}}));
}

TEST_F(Evidence, AFailedEvalOutweighsAMissedWrite) {
  EXPECT_TRUE(ended_as(folder.run({{set("In", 1), set("In", 0)}, {eq("Out", 1)}}), "FAIL"));
}

TEST_F(Evidence, AForceIsNeitherTheResponseNorTheStateBeforeIt) {
  const std::string answers = response(eq("In", 1), eq("Out", 1), R"("within": 0.02)");
  EXPECT_TRUE(passes({rise, {answers}}));
  folder.replace("ecu.c", "out = in", "");
  EXPECT_TRUE(is_undecided(
      {{wait_time(0.015), set("In", 1), wait_time(0.002), force("Out", 1), wait_time(0.03)}, {answers}}));
  folder.replace("ecu.c", "{ ; }", "{ out = 1; }");
  const Strings forced_low = {force("Out", 0), wait_time(0.015), release("Out"), set("In", 1),
                              wait_time(0.03)};
  EXPECT_TRUE(is_undecided({forced_low, {answers}}));
  EXPECT_TRUE(is_undecided(
      {forced_low, {R"({"op": "count", "min": 1, "from": 0.015, "when": )" + eq("Out", 1) + "}"}}));
}

TEST_F(Evidence, APulsesWidthCanBeChecked) {
  const Strings pulse = {wait_time(0.015), set("In", 1), wait_time(0.04), set("In", 0), wait_time(0.1)};
  const auto lasts = [&](double least, double most) {
    return folder.run(
        {pulse, {response(eq("Out", 1), eq("Out", 0), fmt::format(R"("within": [{}, {}])", least, most))}});
  };
  EXPECT_TRUE(passed(lasts(0.038, 0.042)));
  EXPECT_TRUE(ended_as(lasts(0.041, 0.05), "FAIL", {"too early"}));
  EXPECT_TRUE(ended_as(lasts(0.03, 0.039), "FAIL", {"no response"}));
}

TEST_F(Evidence, AnInputBindingsOwnVariableIsNoResult) {
  EXPECT_TRUE(is_invalid({rise, {eq("ecu.in", 1)}}, "evals[0]"));
  EXPECT_TRUE(passes({rise, {eq("ecu.out", 1)}}));
}

TEST_F(Evidence, AnEcuWithoutPowerShowsNothing) {
  folder.write_target({.signals = R"("In": {"type": "i32"}, "Out": {"type": "i32"}, "Key": {"type": "bool"})",
                       .ecu_keys = R"("power": "Key")"});
  const Strings on_and_off = {set("Key", 1), wait_time(0.01), set("Key", 0), wait_time(0.01)};
  for (const char* output : {"Out", "ecu.out"}) {
    EXPECT_TRUE(is_undecided({{wait_time(0.01)}, {always(eq(output, 0))}}));
    EXPECT_TRUE(is_undecided({on_and_off, {eq(output, 0)}}));
    EXPECT_TRUE(passes({on_and_off, {always(eq(output, 0))}}));
  }
}

TEST_F(Evidence, AnEcuThatHasRunNothingYetShowsNothing) {
  folder.replace("target.json", R"("period": 0.01)", R"("period": 0.01, "offset": 0.005)");
  EXPECT_TRUE(is_undecided({rise, {always(eq("Out", 0), R"("to": 0.004)")}}));
  EXPECT_TRUE(passes({rise, {always(eq("Out", 0), R"("to": 0.005)")}}));
}

TEST_F(Evidence, AProfileMustBePlayed) {
  const auto ramp = [](const std::string& more) {
    return play("In", R"("points": [[0, 0], [1, 100]])" + after_comma(more));
  };
  const std::string is_low = compare("lt", "Out", 50);
  EXPECT_TRUE(ended_as(folder.run({{ramp("")}, {is_low}}), "INCOMPLETE", {"steps[0]", "never played"}));
  EXPECT_TRUE(passes({{ramp(R"("may_be_missed": true)")}, {is_low}}));
  EXPECT_TRUE(ended_as(folder.run({{ramp(R"("wait": true)")}, {is_low}}), "FAIL"));
  EXPECT_EQ(folder.samples("In").back(), 100);
  const Verdict cut = folder.run({{ramp(""), wait_time(0.1)}, {is_low}});
  EXPECT_TRUE(passed(cut));
  EXPECT_TRUE(mentions(cut.json_text, {"the run ends 0.1 s into the profile"}));
}

TEST_F(Evidence, AFailureGivesTheValueAndTheMarginOfOneInstant) {
  const Verdict verdict =
      folder.run({{wait_time(0.015), set("In", 6), wait_time(0.02), set("In", 9), wait_time(0.02)},
                  {always(compare("le", "Out", 5))}});
  EXPECT_TRUE(ended_as(verdict, "FAIL", {"6, margin -1; furthest off at 0.04 s, by 4"}));
}

}  // namespace
}  // namespace sils::test
