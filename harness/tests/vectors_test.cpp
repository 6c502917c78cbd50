// The step VECTORS: which columns it plays, how long it waits, and what an approval covers.
#include "bus/tests/mdf_builder.hpp"
#include "harness/tests/support/target_folder.hpp"

namespace sils::test {
namespace {

using testing::ElementsAre;

class VectorsStep : public testing::Test {
 protected:
  VectorsStep() {
    folder.write_target({.source = "int a, b, out;\nvoid Step(void) { out = a + b; }\n",
                         .signals = R"("A": {"type": "i32"}, "B": {"type": "i32", "enum": {"HIGH": 20}},
                                       "Spare": {"type": "i32"}, "Out": {"type": "i32"})",
                         .inputs = R"("A": "a", "B": "b")",
                         .tasks = R"({"call": "Step", "period": 0.002})"});
  }

  [[nodiscard]] std::string vectors(const std::string& table, const std::string& more = "") const {
    folder.write("tests/v.csv", table);
    return fmt::format(R"({{"type": "VECTORS", "file": "v.csv"{}}})", after_comma(more));
  }

  TargetFolder folder;
};

TEST_F(VectorsStep, HoldsTheColumnsOfInputsAndEndsAtTheLastRow) {
  const Verdict verdict = folder.run(
      {{wait_time(0.002),
        vectors("time,A,b [V],Out,Spare\n0,1,10,99,0\n0.002,3,,99,0\n0.003,,HIGH,99,0\n0.004,,,99,\n",
                R"("label": "go")")},
       {eq("Out", 11, R"("at": "go")"), eq("Out", 23)}});
  EXPECT_TRUE(passed(verdict));
  EXPECT_FALSE(mentions(verdict.json_text, {"not played"}));
  EXPECT_THAT(folder.samples("A"), ElementsAre(0, 0, 1, 1, 3, 3, 3));
  EXPECT_THAT(folder.samples("B"), ElementsAre(0, 0, 10, 10, 10, 20, 20));
}

TEST_F(VectorsStep, TakesTheColumnsThatInputsNames) {
  const std::string step = vectors("t_ms,A,x\n0,7,0\n4,7,8\n",
                                   R"("inputs": {"A": "x", "B": "x"}, "interpolate": "linear",
                                      "time_scale": 0.001)");
  EXPECT_TRUE(passed(folder.run({{step}, {eq("Out", 16)}})));
  EXPECT_THAT(folder.samples("A"), ElementsAre(0, 2, 4, 6, 8));
}

TEST_F(VectorsStep, RefusesAnInputThatTwoChannelsCouldBe) {
  MdfBuilder mdf;
  for (const char raw : {'\1', '\2'})
    mdf.data_group({{{MdfBuilder::time(), {.name = "A"}}, 1}}, mdf.add("DT", {}, bytes_of(0.0, raw)));
  folder.write("tests/v.mf4", mdf.bytes);
  folder.write_case("c", {{R"({"type": "VECTORS", "file": "v.mf4"})"}, {eq("Out", 1)}});
  EXPECT_TRUE(exits(folder.sils({"run"}), 1, {R"(write one of "A@1")", "A@2"}));
  EXPECT_TRUE(exits(folder.sils({"import", "tests/v.mf4", "--cases", "out"}), 2, {"write one of"}));
}

TEST_F(VectorsStep, RowsBetweenTwoTasksAreNotMissedButAnUnreadFileIs) {
  const std::string step = vectors("time,A\n0,1\n0.001,2\n0.002,3\n0.003,4\n");
  EXPECT_TRUE(passed(folder.run({{step, step}, {eq("Out", 4)}})));
  EXPECT_TRUE(
      ended_as(folder.run({{vectors("time,A\n0,1\n")}, {eq("Out", 1)}}), "INCOMPLETE", {"never played"}));
}

TEST_F(VectorsStep, WarnsOfColumnsThatNameNoSignal) {
  const Verdict verdict = folder.run({{vectors("time,A,Sparr\n0,1,1\n0.002,2,2\n")}, {R"("Out == 2")"}});
  EXPECT_TRUE(passed(verdict));
  EXPECT_TRUE(mentions(verdict.json_text, {"are not played", "Sparr", "did you mean"}));
  EXPECT_TRUE(exits(folder.sils({"review", "case"}), 0, {"Sparr", "Start stepping A", "Wait 0.002 s"}));
}

TEST_F(VectorsStep, RefusesWhatItCannotPlay) {
  const auto is_refused = [&](const std::string& table, const std::string& more, const std::string& cause) {
    return ended_as(folder.run({{vectors(table, more)}, {eq("Out", 0)}}), "ENV_ERROR", {cause});
  };
  EXPECT_TRUE(is_refused("time,x,Out\n0,1,1\n1,1,1\n", "", R"(the columns are "x", "Out")"));
  EXPECT_TRUE(is_refused("time,A,a\n0,1,1\n1,1,1\n", "", R"(several columns for "A")"));
  EXPECT_TRUE(is_refused("time,Spare\n0,1\n1,1\n", "", "has no effect"));
  EXPECT_TRUE(is_refused("time,x\n0,1\n1,1\n", R"("inputs": {"Out": "x"})", "is written by"));
  EXPECT_TRUE(is_refused("time,x\n0,1\n1,1\n", R"("inputs": {"A": "x", "Spare": "x"})", "has no effect"));
  EXPECT_TRUE(is_refused("time,x\n0,1\n1,1\n", R"("inputs": {"A": "y"})", R"(no column "y")"));
  EXPECT_TRUE(is_refused("time,A\n0,1\n1,1.5\n", "", "v.csv:3"));
}

TEST_F(VectorsStep, AnApprovalCoversThePointsOfEachSignalAndNotTheLayout) {
  const auto hash_with = [&](const std::string& table, const std::string& more = "") {
    folder.write_case("case", {{vectors(table, more)}, {eq("Out", 6)}});
    const std::string json = folder.sils({"review", "case", "--json"}).out;
    return json.substr(json.find(R"("hash")"), 40);
  };
  const std::string approved = hash_with("time,A,B\n0,1,3\n1,2,4\n");
  EXPECT_EQ(hash_with("t;y;x;note\n0;3;1;a\n1,0;4;2;b\n", R"("inputs": {"B": "y", "A": "x"})"), approved);
  EXPECT_NE(hash_with("time,B,A\n0,1,3\n1,2,4\n"), approved);
  EXPECT_NE(hash_with("time,A,B\n0,1,3\n1,2,5\n"), approved);
  EXPECT_NE(hash_with("time,A,B\n0,1,3\n1,2,4\n2,,\n"), approved);
}

TEST_F(VectorsStep, TheReviewKnowsThePointsOfEachColumn) {
  const std::string either =
      fmt::format(R"({{"op": "any", "of": [{}, {}]}})", compare("ge", "B", 3), eq("Out", 0));
  folder.write_case("A", {{vectors("time,A,B\n0,1,3\n1,2,4\n")}, {eq("Out", 6), always(either)}});
  EXPECT_TRUE(mentions(folder.sils({"review", "A"}).out, {"evals[1]: this check cannot fail"}));
  folder.write_case("B", {{play("B", R"("points": [[0, 3], [1, 4]], "interpolate": "hold")"),
                           play("A", R"("points": [[0, 1], [1, 2]], "interpolate": "hold", "wait": true)")},
                          {eq("Out", 7)}});
  EXPECT_TRUE(mentions(folder.sils({"check"}).out, {"contradict each other at 1 s"}));
}

TEST_F(VectorsStep, ASavedSessionPlaysAFileOnceAndLastsAsLong) {
  folder.write_case("case", {{vectors("time,A,B\n0,1,3\n0.004,2,4\n"),
                              play("A", R"("points": [[0, 5], [0.002, 7]], "wait": true)"), wait_time(0.002)},
                             {eq("Out", 11)}});
  folder.write("orders", "goto end\nprint Out\nsave drafts/saved.json\n");
  folder.write("drafts/.keep", "");
  ASSERT_TRUE(exits(folder.shell(fmt::format("'{}' step case <orders", sils_program())), 0));
  ASSERT_TRUE(exits(folder.sils({"run", "drafts/saved.json", "--trace", "traces"}), 0));
  EXPECT_THAT(folder.samples("A", "traces/saved.trace"), ElementsAre(1, 1, 1, 1, 5, 6, 7, 7, 7));
}

}  // namespace
}  // namespace sils::test
