#include <nlohmann/json.hpp>

#include "harness/tests/support/target_folder.hpp"

namespace sils::test {
namespace {

using nlohmann::json;

json ratio(int covered, int total) { return {{"covered", covered}, {"total", total}}; }

class CoverageOfAGate : public testing::Test {
 protected:
  CoverageOfAGate() {
    write_gate("");
    folder.write("requirements.md",
                 "## REQ-1 Open\nIt opens.\n## REQ-2 Shut\nIt shuts.\n## REQ-3 Other\nNo case.\n");
    add_case("inside", 5, 1, "REQ-1");
    add_case("below", 0, 0, "REQ-2");
  }

  void write_gate(const std::string& ecu_keys) const {
    folder.write_target({.source = "int in, out;\n"
                                   "void Step(void) {\n"
                                   "  if (in > 1 && in < 9) {\n"
                                   "    out = 1; /* <script> */\n"
                                   "  }\n"
                                   "  if (in == 20)\n"
                                   "    out = 2;\n"
                                   "}\n",
                         .ecu_keys = ecu_keys,
                         .target_keys = R"("wall_limit": 120, "requirements": "requirements.md")"});
  }
  void add_case(const std::string& id, double input, double output, const std::string& requirement) const {
    folder.write_case(
        id,
        {{set("In", input), wait_time(0.002)}, {eq("Out", output)}, R"("req_id": ")" + requirement + '"'});
  }
  [[nodiscard]] json measure() const {
    const Output output = folder.sils({"coverage", "--json"});
    EXPECT_TRUE(exits(output, 0));
    return output.json().at("coverage");
  }

  [[nodiscard]] Output justify(const std::string& gaps, const std::string& by = "Owner") const {
    return folder.sils({"coverage", "--justify", gaps, "--by", by, "--reason", "The sensor gives <9"});
  }

  TargetFolder folder{"a 試験"};
};

TEST_F(CoverageOfAGate, CountsForTheSuiteAndForEachRequirement) {
  const json found = measure();
  EXPECT_EQ(found["lines"], ratio(6, 7));
  EXPECT_EQ(found["branches"], ratio(4, 6));
  EXPECT_EQ(found["mcdc"], ratio(1, 2));
  EXPECT_EQ(found["files"][0]["gaps"], json::parse(
                                           R"([{"line": 3, "gap": "never false: in < 9"},
      {"line": 3, "gap": "MC/DC independence not shown: in < 9"},
      {"line": 6, "gap": "never true: in == 20"}, {"line": 7, "gap": "never run"}])"));
  const json& requirements = found["requirements"];
  EXPECT_EQ(requirements[0]["lines"], ratio(6, 7));
  EXPECT_EQ(requirements[0]["mcdc"], ratio(0, 2));
  EXPECT_EQ(requirements[1]["lines"], ratio(4, 7));
  EXPECT_EQ(requirements[2]["lines"], ratio(0, 7));
}

TEST_F(CoverageOfAGate, OneMoreCaseCompletesItAlsoIn32Bits) {
  write_gate(R"("data_model": "ilp32")");
  add_case("above", 20, 2, "REQ-2");
  const json found = measure();
  EXPECT_EQ(found["lines"], ratio(7, 7));
  EXPECT_EQ(found["branches"], ratio(6, 6));
  EXPECT_EQ(found["mcdc"], ratio(2, 2));
}

TEST_F(CoverageOfAGate, WritesLcovThatLcovReadsAndAPageWithTheSourceAsText) {
  ASSERT_TRUE(exits(folder.sils({"coverage", "--lcov", "all.info", "--lcov-mcdc", "--lcov-by-requirement",
                                 "each", "--html", "page.html"}),
                    0));
  EXPECT_TRUE(mentions(folder.read("all.info"),
                       {"SF:" + (folder.path() / "ecu.c").string(), "DA:4,3\n", "DA:7,0\n", "BRDA:3,1,1,0\n",
                        "MCDC:3,2,t,1,0,in > 1\n", "MCDC:3,2,f,0,1,in < 9\n"}));
  EXPECT_TRUE(mentions(folder.read("each/REQ-2.info"), {"TN:REQ_2\n", "DA:4,0\n"}));
  EXPECT_TRUE(exits(folder.shell("lcov --summary all.info --rc lcov_branch_coverage=1"), 0,
                    {"6 of 7 lines", "4 of 6 branches"}));
  EXPECT_TRUE(mentions(folder.read("page.html"),
                       {"85.7%", "MC/DC independence not shown: in &lt; 9", "&lt;script&gt;", "REQ-3"}));
}

TEST_F(CoverageOfAGate, CountsAJustifiedGapNeitherAsCoveredNorAsOpen) {
  const std::string condition = measure()["files"][0]["open_gaps"][1]["id"];
  EXPECT_TRUE(exits(justify("ecu.c:7", "model:helper"), 2, {"only a person"}));
  EXPECT_TRUE(exits(justify("ecu.c:7,ecu.c:4"), 2, {R"(no gap "ecu.c:4")"}));
  EXPECT_FALSE(folder.has("ledger"));
  ASSERT_TRUE(exits(justify("ecu.c:6-7," + condition), 0,
                    {"justified ecu.c:7: never run", "66.6% 4/6 (1 justified, 1 open)"}));
  const json found = folder.sils({"coverage", "--json", "--html", "page.html"}).json().at("coverage");
  EXPECT_EQ(found["lines"], ratio(6, 7));
  EXPECT_EQ(found["justified"], R"({"lines": 1, "branches": 1, "mcdc": 1})"_json);
  EXPECT_EQ(found["open"], R"({"lines": 0, "branches": 1, "mcdc": 0})"_json);
  EXPECT_EQ(found["files"][0]["open_gaps"][0]["gap"], "never false: in < 9");
  EXPECT_TRUE(mentions(folder.read("page.html"), {"1 justified, 1 open", "The sensor gives &lt;9"}));
}

TEST_F(CoverageOfAGate, AJustificationFollowsItsCodeAndEndsWhenThatChanges) {
  ASSERT_TRUE(exits(justify("ecu.c:7"), 0));
  folder.replace("ecu.c", "  if (in == 20)\n    out = 2;",
                 "  if (in == 30)\n    out = 2;\n\n\tif (in==20)\r\n\t\tout=2;");
  const json moved = measure();
  ASSERT_EQ(moved["files"][0]["justified_gaps"].size(), 1U);
  EXPECT_EQ(moved["files"][0]["justified_gaps"][0]["line"], 10);
  EXPECT_EQ(moved["stale_justifications"], json::array());
  folder.replace("ecu.c", "in==20", "in==21");
  const json changed = measure();
  EXPECT_EQ(changed["justified"]["lines"], 0);
  EXPECT_EQ(changed["stale_justifications"][0]["gap"], "line 7: never run");
  folder.replace("ecu.c", "in==21", "in==20");
  add_case("above", 20, 2, "REQ-2");
  EXPECT_TRUE(exits(folder.sils({"coverage"}), 0, {"stale justification ecu.c, line 7"}));
}

TEST_F(CoverageOfAGate, TheJustificationOfALineThatNeverRanIncludesItsBranches) {
  folder.replace("ecu.c", "out = 2;", "out = in > 3 && out > 4;");
  ASSERT_TRUE(exits(justify("ecu.c:7"), 0));
  EXPECT_EQ(measure()["justified"], R"({"lines": 1, "branches": 4, "mcdc": 2})"_json);
}

TEST_F(CoverageOfAGate, DoesNotPassWhileACaseFails) {
  add_case("wrong", 5, 0, "REQ-1");
  EXPECT_TRUE(exits(folder.sils({"coverage"}), 1, {"FAIL wrong", "85.7%"}));
}

TEST_F(CoverageOfAGate, NoReportReplacesASourceOrACase) {
  EXPECT_TRUE(
      exits(folder.sils({"coverage", "--lcov", "ecu.c"}), 2, {"its extension is not that of a report"}));
  EXPECT_TRUE(exits(folder.sils({"run", "--junit", "tests/below.json"}), 2,
                    {"its extension is not that of a report"}));
  EXPECT_TRUE(folder.has("ecu.c") && folder.has("tests/below.json"));
}

TEST(Coverage, HidesNeitherADecisionThatClangGivesUpOnNorAnIncludedBody) {
  const TargetFolder folder;
  folder.write("body.inc", "if (in == 9) {\n  out = 2;\n}\n");
  folder.write_target({.source = "int in, out;\nvoid Step(void) {\n  if (in > 0 &&\n      !(in == 1 || in == "
                                 "3)) out = 1;\n#include \"body.inc\"\n}\n"});
  folder.write_case("A", {{set("In", 2), wait_time(0.002)}, {eq("Out", 1)}});
  EXPECT_TRUE(exits(folder.sils({"coverage"}), 0,
                    {"clang cannot measure MC/DC here: in > 0", "0.0% 0/3", "body.inc:2: never run"}));
}

TEST(Coverage, JoinsAHeaderOverItsSourcesAndOutlastsAPowerCycle) {
  const TargetFolder folder;
  folder.write("sign.h",
               "#define BOTH(a, b) ((a) && (b))\nstatic inline int sign(int v) {\n  return BOTH(v > 0, v != "
               "3) ? 1 : -1;\n}\n");
  folder.write("other.c",
               "#include \"sign.h\"\nint read_in(void);\nint other(void) { return sign(-read_in()); }\n");
  folder.write_target(
      {.source = "#include \"sign.h\"\nint other(void);\nint in, out;\nvoid Step(void) { out = in == 1 ? "
                 "other() : sign(in); }\n",
       .code = R"("sources": ["*.c"])",
       .signals = R"("In": {"type": "i32"}, "Out": {"type": "i32"}, "On": {"type": "bool", "initial": 1})",
       .ecu_keys = R"("power": "On", "stubs": {"read_in": {"returns": "In"}})"});
  folder.write_case("A", {{set("In", 1), wait_time(0.002), set("On", 0), wait_time(0.002), set("On", 1),
                           set("In", 2), wait_time(0.002)},
                          {eq("Out", 1)}});
  const Output output = folder.sils({"coverage", "--json", "--source", "sign.h"});
  ASSERT_TRUE(exits(output, 0));
  EXPECT_EQ(output.json()["coverage"]["lines"], ratio(3, 3));
  EXPECT_EQ(output.json()["coverage"]["branches"], ratio(3, 4));
  EXPECT_EQ(output.json()["coverage"]["mcdc"]["total"], 2);
}

TEST(Coverage, ListsNoBranchThatWasNeverTestedOnALineThatRan) {
  const TargetFolder folder;
  folder.write_target({.source = "int in, out;\nvoid Step(void) {\n  switch (in) {\n    case 0: out = in < 1 "
                                 "&& out < 9; break;\n    default: out = 2;\n  }\n}\n"});
  folder.write_case("A", {{wait_time(0.002)}, {eq("Out", 1)}});
  ASSERT_TRUE(exits(folder.sils({"coverage", "--lcov", "all.info"}), 0));
  const std::string records = folder.read("all.info");
  EXPECT_TRUE(mentions(records, {"DA:5,0\n"}));
  // LCOV 2 refuses a tested branch on a line that never ran, and LCOV before 2.2 refuses MC/DC records.
  EXPECT_FALSE(mentions(records, {"BRDA:5,"}));
  EXPECT_FALSE(mentions(records, {"MCDC"}));
  EXPECT_TRUE(exits(folder.shell("genhtml --branch-coverage all.info -o pages"), 0));
}

}  // namespace
}  // namespace sils::test
