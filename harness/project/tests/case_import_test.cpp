#include <gmock/gmock.h>

#include "bus/tests/support/folders.hpp"
#include "harness/tests/support/target_folder.hpp"

namespace sils::test {
namespace {

class CaseImporting : public testing::Test {
 protected:
  CaseImporting() { write_target(R"("wall_limit": 120)"); }

  void write_target(const std::string& keys) const {
    folder.write_target({.source = "double in, out;\nvoid Step(void) { out = in; }\n",
                         .signals = R"("In": {"type": "f64"}, "Out": {"type": "f64"})",
                         .target_keys = keys});
  }

  void write_vectors() const {
    ASSERT_TRUE(exits(
        folder.shell("/usr/bin/python3 '" + source_folder() + "/harness/project/tests/write_vectors.py'"),
        0));
  }

  [[nodiscard]] Output import_csv(const std::string& text, Strings options = {}) const {
    folder.write("tests/run 1.csv", text);
    options.insert(options.begin(), {"import", "tests/run 1.csv", "--cases", "tests"});
    return folder.sils(std::move(options));
  }

  TargetFolder folder;
};

TEST_F(CaseImporting, DraftsACaseForEachSheetAndListsTheRest) {
  write_vectors();
  EXPECT_TRUE(exits(folder.sils({"import", "vectors.xlsx", "--cases", "tests/b2b"}), 1,
                    {"[表紙]: skipped this sheet", R"(not used: "Step", "Note" (no signal has this name))",
                     R"(not used: "Out" (the column "Expected Out" is used)",
                     R"([Broken]:3: column 2: expected a number, found "fast")",
                     "Wrote tests/b2b/REQ-1_follows.json: it plays In, and checks Out"}));
  EXPECT_TRUE(mentions(
      folder.read("tests/b2b/REQ-1_follows.json"),
      {R"("file": "../../vectors.xlsx")", R"("time_column": "Time [ms]")", R"("time_scale": 0.001)"}));
  EXPECT_TRUE(mentions(folder.read("tests/b2b/sheet-1a96b6.json"),
                       {R"("interpolate": "linear")", R"("tolerance": 0.5)", "WAIT_TIME"}));
  const Verdicts verdicts = folder.run_all();
  EXPECT_EQ(verdicts.size(), 3U);
  EXPECT_TRUE(passed(verdicts.at("REQ-1_follows")));
  EXPECT_TRUE(passed(verdicts.at("sheet-1a96b6")));
  EXPECT_TRUE(ended_as(verdicts.at("sheet-fa5578"), "FAIL"));
}

TEST_F(CaseImporting, ASheetWithStepChangesPassesOnlyWithItsOwnValues) {
  const std::string rows = "time,In,Out\n0,1,1\n0.01,1,1\n0.01,5,5\n0.02,5,";
  ASSERT_TRUE(exits(import_csv(rows + "5\n"), 0));
  EXPECT_TRUE(passed(folder.run_all().at("run_1")));
  folder.write("tests/run 1.csv", rows + "6\n");
  EXPECT_TRUE(ended_as(folder.run_all().at("run_1"), "FAIL"));
}

TEST_F(CaseImporting, OverwritesOnlyByForce) {
  folder.write("tests/run_1.json", "mine");
  EXPECT_TRUE(exits(import_csv("time,In,Out\n0,1,1\n"), 2, {"run_1.json: this file exists"}));
  EXPECT_EQ(folder.read("tests/run_1.json"), "mine");
  EXPECT_TRUE(exits(import_csv("time,In,Out\n0,1,1\n", {"--force", "--json"}), 0, {R"("case_id":"run_1")"}));
  EXPECT_TRUE(mentions(folder.read("tests/run_1.json"), {"VECTORS"}));
}

TEST_F(CaseImporting, TakesTheRequirementFromAnOptionOrFromTheSheetsName) {
  write_vectors();
  write_target(R"("requirements": "r.md")");
  folder.write("r.md", "## REQ-1\nIt follows.\n## REQ-12\nIt is fast.\n");
  EXPECT_TRUE(
      exits(import_csv("time,In,Out\n0,1,1\n", {"--req-id", "REQ-2"}), 2, {R"(no requirement "REQ-2")"}));
  EXPECT_TRUE(exits(import_csv("time,In,Out\n0,1,1\n"), 0, {R"(needs a "req_id")"}));
  ASSERT_TRUE(exits(import_csv("time,In,Out\n0,1,1\n", {"--req-id", "REQ-12", "--force"}), 0));
  EXPECT_TRUE(mentions(folder.read("tests/run_1.json"), {R"("req_id": "REQ-12")"}));
  ASSERT_TRUE(
      exits(folder.sils({"import", "vectors.xlsx", "--cases", "tests", "--sheet", "REQ-1 follows"}), 0));
  EXPECT_TRUE(mentions(folder.read("tests/REQ-1_follows.json"), {R"("req_id": "REQ-1")"}));
}

TEST_F(CaseImporting, SaysWhatASheetLeavesOpen) {
  const std::vector<std::pair<std::string, std::string>> warnings = {
      {"time,In,Out\n0,1,1\n1,2,\n", "an output is not checked in a row in which its cell is empty"},
      {"time,In,Out\n0,1,1\n1,2,2\n1,5,5\n", R"("In" may be meant to ramp)"},
      {"time,In,Out\n0,1,\n", R"(not used: "Out" (it has no value))"},
      {"time,In\n0,1\n", "the case is skipped until it has evals"},
      {"time,In,Out\n,,Source: Input\n0,1,1\n", R"(it is an input, but rig)"},
      {"time,In,Out,out\n0,1,1,2\n", "several columns name its signal"}};
  for (const auto& [text, warning] : warnings)
    EXPECT_TRUE(exits(import_csv(text, {"--force"}), 0, {warning})) << text;
  EXPECT_TRUE(exits(import_csv("time,u,y\n0,1,1\n", {"--force"}), 2, {R"("u", "y")", "--map SIGNAL=COLUMN"}));
  EXPECT_TRUE(exits(import_csv("time,u,y\n0,1,1\n", {"--force", "--map", "In=u", "--map", "Out=y"}), 0,
                    {"it plays In, and checks Out"}));
  EXPECT_TRUE(exits(import_csv("time,In,time.1,Out\n0,1,0,1\n1,1,2,1\n", {"--force"}), 2, {"--time-column"}));
}

}  // namespace
}  // namespace sils::test
