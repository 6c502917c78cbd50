// Conditions that are written as text: their grammar, their values, and their errors.
#include "harness/tests/support/target_folder.hpp"

namespace sils::test {
namespace {

std::string text(const std::string& expression) { return '"' + expression + '"'; }

class Expression : public testing::Test {
 protected:
  Expression() {
    folder.write_target(
        {.source =
             R"(double in, out; float single; int state, gear, count = 7; short raw; unsigned long long big;
                      void Step(void) { out = in; single = in; raw = in * 2; state = in > 1; ++count; big = -2; })",
         .signals =
             R"("In": {"type": "f64", "unit": "km/h", "initial": 0.4}, "Out": {"type": "f64", "unit": "km/h"},
                       "Single": {"type": "f32", "unit": "m/s"}, "Coarse": {"type": "f64"}, "Big": {"type": "u64"},
                       "State": {"type": "i32", "enum": {"OFF": 0, "ON": 1, "Not available": 3}},
                       "Gear": {"type": "i32", "enum": {"PARK": 0, "OFF": 9}}, "door-open": {"type": "bool"},
                       "車速": {"type": "i32", "initial": 3})",
         .inputs = R"("In": "in")",
         .outputs = R"("Out": "out", "Single": "single", "State": "state", "Gear": "gear", "Big": "big",
                       "Coarse": {"symbol": "raw", "factor": 0.5})"});
  }

  /// Runs each expression as a check of the last sample, at which In is 0.4.
  [[nodiscard]] std::vector<std::string> with_status(const std::string& status,
                                                     const Strings& expressions) const {
    Strings evals;
    std::ranges::transform(expressions, std::back_inserter(evals), text);
    const Verdict verdict = folder.run({{wait_time(0.01)}, evals});
    EXPECT_EQ(verdict.evals.size(), expressions.size()) << verdict.reason;
    Strings found;
    for (std::size_t index = 0; index < verdict.evals.size(); ++index) {
      if (verdict.evals[index].status == status) found.push_back(expressions[index]);
    }
    return found;
  }

  TargetFolder folder;
};

TEST_F(Expression, FollowsThePrecedenceOfC) {
  const Strings all = {"Out + 2 * 3 == 6.4",
                       "(Out + 2) * 3 == 7.2",
                       "Out - 1 - 1 == -1.6",
                       "-Out * -2 == 0.8",
                       "State + 7 / 2 == 3.5",
                       "(State + 7) % 4 == 3",
                       "Out > 0 || Out > 1 && Out > 2",
                       "not Out > 1 and Out > 0",
                       "!State",
                       "(State + 6 & 3) == 2",
                       "(State + 1 << 4 | 0b1) == 0x11",
                       "State == (Out > 1)",
                       "Out == (State ? 1 : 0.4)",
                       "min(Out, 3, -1) == -1",
                       "max(Out, 0) = abs(-Out)",
                       "1 > Out",
                       "State == false",
                       "Big - 1 == 18446744073709551613",
                       "Out + 車速 == 3.4",
                       "door-open == State",
                       "`door-open` == State",
                       "ecu.count - State == 18",
                       "State ? Out / State > 9 : prev(Out > 0 && !State)"};
  EXPECT_EQ(with_status("success", all), all);
}

TEST_F(Expression, FailsWhereTheArithmeticIsFalse) {
  const Strings all = {"Out + 2 * 3 == 7.2",
                       "State + 7 / 2 == 3",
                       "(Out > 0 || Out > 1) && Out > 2",
                       "State",
                       "1 < Out",
                       "Big - 1 == 18446744073709551614",
                       "Out - 0.3 < 0.1",
                       "Out * 2 == 0.8000001",
                       "Out / State > 1",
                       "not Out / State > 1",
                       "(Out & 1) == 0",
                       "Out / (Out - 0.3 - 0.1) == 5"};
  EXPECT_EQ(with_status("fail", all), all);
}

TEST_F(Expression, LimitsAreInclusiveAsWrittenInDecimal) {
  const Strings all = {"abs(Out - 0.3) <= 0.1", "Out - 0.1 == 0.3", "Single == 0.4", "Single - 0.3 == 0.1",
                       "prev(Single) == 0.4",   "Out == 0.1 + 0.3", "Out % 0.1 == 0"};
  EXPECT_EQ(with_status("success", all), all);
}

TEST_F(Expression, AGuardKeepsADivisionByZeroFromFailing) {
  const Strings all = {"State == 0 || Out / State > 1", "!(State != 0 && Out / State > 1)"};
  EXPECT_EQ(with_status("success", all), all);
}

TEST_F(Expression, TheToleranceOfASignalIsScaledWithTheSignal) {
  EXPECT_EQ(with_status("success", {"Coarse == 0.2", "Coarse == 0.3", "Coarse + 1 == 1.25",
                                    "Coarse / 10 == 0.02", "Coarse / 10 == 0.03", "Out / 2 == Coarse",
                                    "Coarse * Coarse == 0.01", "min(Coarse + 9, Out) == 0.3"}),
            (Strings{"Coarse == 0.2", "Coarse + 1 == 1.25", "Coarse / 10 == 0.02", "Out / 2 == Coarse"}));
}

TEST_F(Expression, AnEnumNameBelongsToTheSignalBesideIt) {
  const Strings all = {"State == OFF",
                       "OFF == State",
                       "Gear != OFF",
                       "State != Not available && Gear == PARK",
                       "State != 'Not available'",
                       "prev(State) == OFF",
                       "State == (Out > 1 ? ON : OFF)"};
  EXPECT_EQ(with_status("success", all), all);
}

TEST_F(Expression, HasTheMarginAndTheResultOfTheObjectForm) {
  const Verdict verdict = folder.run(
      {{wait_time(0.01)},
       {compare("lt", "Out", 3), R"({"that": "Out < 3", "at": 0.005})", text("abs(Out - 1) <= 2")}});
  ASSERT_TRUE(passed(verdict));
  EXPECT_EQ(verdict.evals[1].margin, verdict.evals[0].margin);
  EXPECT_EQ(verdict.evals[1].actual, 0.4);
  EXPECT_EQ(verdict.evals[1].time, 0.005);
  EXPECT_DOUBLE_EQ(verdict.evals[2].margin.value_or(0), 1.4);
}

TEST_F(Expression, PrevGivesAnEarlierSampleOrTheInitialValue) {
  const Verdict verdict = folder.run(
      {{wait_time(0.01), set("In", 2, R"("label": "up")"),
        wait_until(text("prev(Out, 0.005) > 1"), 1, R"("label": "seen")"), wait_time(0.01)},
       {R"({"that": "Out - prev(Out) == 1.6", "at": "up"})", R"({"that": "prev(In, 1) == Out", "at": 0})",
        always(text("ecu.count == prev(ecu.count) + 1")), R"({"that": "prev(prev(Out - In), 0.002) == 0"})",
        R"({"that": "State", "at": "seen"})"}});
  EXPECT_TRUE(passed(verdict));
  EXPECT_EQ(verdict.evals.back().time, 0.015);
}

TEST_F(Expression, AnEarlierValueIsNoEvidenceBeforeTheStartOrFromAForce) {
  EXPECT_TRUE(ended_as(folder.run({{wait_time(0.01)}, {text("prev(Out, 1) == 0")}}), "INCOMPLETE",
                       {"before the start"}));
  EXPECT_TRUE(ended_as(folder.run({{force("Out", 5), wait_time(0.01), release("Out"), wait_time(0.002)},
                                   {text("prev(Out, 0.005) == 5")}}),
                       "INCOMPLETE", {"forced"}));
}

TEST_F(Expression, AFailureShowsTheValuesThatWentIn) {
  EXPECT_TRUE(ended_as(folder.run({{wait_time(0.01), set("In", 2), wait_time(0.01)},
                                   {always(text("abs(Out - prev(Out)) <= 1"), R"("title": "No jump")")}}),
                       "FAIL",
                       {R"("No jump": expected always abs(Out - prev(Out)) <= 1)", "at 0.01 s found 1.6",
                        "Out = 2 km/h, prev(Out) = 0.4 km/h"}));
}

TEST_F(Expression, ErrorsPointAtTheColumn) {
  const std::vector<std::pair<std::string, Strings>> errors = {
      {"Out > 1 && Oot < 2", {"evals[0]: column 12", R"(did you mean "Out")"}},
      {"車速 + Out >", {"column 11", "the condition ends here"}},
      {"State == OF", {"column 10", R"(has no enum name "OF")"}},
      {"0 < Out < 5", {"column 9", "cannot be chained"}},
      {"State & 4 == 4", {"column 7", "parentheses"}},
      {"State ~= 1", {"column 7", R"(write "!=")"}},
      {"Out ≥ 1", {"column 5", R"(write ">=")"}},
      {"Out > 40km", {"column 7", "without a unit"}},
      {"Out > 1,5", {"column 8"}},
      {"(Out > 1", {"column 9", R"x(expected ")")x"}},
      {"sqrt(Out) > 1", {"column 1", R"(no function "sqrt")"}},
      {"prev(Out, 0.0005) > 1", {"column 11", "whole number of"}},
      {"prev(Out, In) > 1", {"column 11", "fixed number"}},
      {"prev(Out, 1e6) > 1", {"column 11", "at most"}},
      {"Out / (1 - 1) > 1", {"column 5", "division by zero"}},
      {"Out + OFF > 1", {"column 7", R"(0 for "State", but 9 for "Gear")"}},
      {"Out > $v", {"column 7", "table"}},
      {"", {"column 1"}},
      {"State == (ON || OFF)", {"column 11", "is not a condition"}},
      {"State == 010", {"column 10", "octal"}},
      {"1 < 2", {"names no signal"}},
      {"In + 1 > 0", {"only the case's own stimulus"}},
      {std::string(200, '(') + "Out" + std::string(200, ')'), {"at most 100 levels"}},
      {"Out" + std::string(10'000, ' '), {"at most 10000 bytes"}}};
  for (std::size_t index = 0; index < errors.size(); ++index)
    folder.write_case(std::to_string(index), {{wait_time(0.01)}, {text(errors[index].first)}});
  const Verdicts verdicts = folder.run_all();
  for (std::size_t index = 0; index < errors.size(); ++index)
    EXPECT_TRUE(ended_as(verdicts.at(std::to_string(index)), "ENV_ERROR", errors[index].second));
}

TEST_F(Expression, UnitsAndEnumsThatDoNotMatchGetAWarning) {
  folder.write_case(
      "A", {{wait_time(0.01)},
            {text("Out - Single < 1"), text("State == PARK"), text("State == Gear"), text("State != 2")}});
  const Strings warnings = {R"("Out" is in km/h, but "Single" is in m/s)",
                            R"(PARK (0) is an enum value of "Gear")", "different enums",
                            "2 is not an enum value"};
  EXPECT_TRUE(exits(folder.sils({"run"}), 0, warnings));
  EXPECT_TRUE(exits(folder.sils({"check"}), 0, warnings));
  folder.write_case("A", {{wait_time(0.01)}, {text("Out / 3.6 < Single && State == OFF && Out == In")}});
  EXPECT_FALSE(mentions(folder.sils({"run"}).out, {"warning"}));
}

TEST_F(Expression, TheConsoleHasTheSameGrammar) {
  folder.write(
      "input",
      "run 0.1\nset In 2\nrun 0.01\nuntil abs(prev(Out, 0.05) - 2) < 0.1 and count > 0\nuntil Out > Oot\n");
  const Output output = folder.shell(folder.sils_command({}).arguments.front() + " step < input");
  EXPECT_TRUE(mentions(output.out + output.err, {"0.15 s", "column 7"}));
}

}  // namespace
}  // namespace sils::test
