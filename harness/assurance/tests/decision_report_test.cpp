// A report never hides what people decided.
#include <nlohmann/json.hpp>

#include "harness/assurance/tests/ledger_folder.hpp"

namespace sils::test {
namespace {

TEST(Decisions, AreCountedInEveryHeadlineAndListedWithWhoAndWhy) {
  const LedgerFolder folder;
  folder.write("requirements.md", "At once means 50 ms.\n\n" + folder.read("requirements.md"));
  folder.add_requirement("REQ-2");
  folder.write_following("fails", 6, 7);
  folder.freeze("A");
  folder.freeze("fails");
  ASSERT_TRUE(
      exits(folder.sils({"resolve", "--retire", "fails", "--by", "Owner", "--reason", "Out of <scope>"}), 0));
  ASSERT_TRUE(exits(folder.sils({"waive", "REQ-2", "--by", "Lead", "--reason", "Tested in the car"}), 0));
  ASSERT_TRUE(exits(folder.sils({"baseline"}), 0));
  const std::string counts = "1 waived, 1 case retired, 1 ruling";
  EXPECT_TRUE(exits(folder.sils({"verify", "--html", "page.html", "--junit", "gate.xml"}), 0,
                    {counts, "retired fails", "by Owner: Out of <scope>", "by Lead: Tested in the car"}));
  EXPECT_TRUE(exits(folder.sils({"status"}), 0, {counts}));
  EXPECT_TRUE(mentions(folder.read("gate.xml"), {counts}));
  EXPECT_TRUE(mentions(
      folder.read("page.html"),
      {"every case that is not retired", counts, "Out of &lt;scope&gt;", "retires fails", "More is asked.",
       "At once means 50 ms.", "current, registered on", "Legend", "source revision unknown"}));
  const nlohmann::json report = folder.sils({"verify", "--json"}).json();
  EXPECT_EQ(report.at("decision_summary"), R"({"retired": 1, "waivers": 1, "rulings": 1})"_json);
  EXPECT_EQ(report.at("retired").at(0).at("by"), "Owner");
  EXPECT_EQ(report.at("waivers").at(0).at("reason"), "Tested in the car");
  std::filesystem::remove(folder.path() / "tests/fails.json");
  EXPECT_TRUE(exits(folder.sils({"verify", "--html", "page.html"}), 0, {counts, "retired fails"}));
  EXPECT_TRUE(mentions(folder.read("page.html"), {"The file was deleted."}));
}

TEST(HtmlReport, PlotsTheSignalThatFailsAmongMoreThanItHasRoomFor) {
  const TargetFolder folder;
  folder.write_target({.source = "int in, out, many[20];\nvoid Step(void) { out = in; }\n"});
  Strings evals(20);
  for (std::size_t index = 0; index < evals.size(); ++index)
    evals[index] = eq(fmt::format("ecu.many[{}]", index), index == 19 ? 1 : 0);
  folder.write_case("A", {{wait_time(0.01)}, evals});
  ASSERT_TRUE(exits(folder.sils({"run", "--html", "page.html"}), 1));
  EXPECT_TRUE(mentions(folder.read("page.html"), {">ecu.many[19]</text>", "4 more signals are not plotted"}));
}

TEST(SourceRevision, IsTheCommitAndSaysWhetherFilesDiffer) {
  const LedgerFolder folder;
  folder.freeze("A");
  ASSERT_TRUE(exits(folder.verify(), 0));
  const Output commit = folder.shell(
      "git init -q && git add . && git -c user.name=a -c user.email=a@b commit -qm a && git rev-parse HEAD");
  const auto evidence = [&] { return folder.sils({"verify", "--json"}).json().at("evidence"); };
  EXPECT_EQ(evidence().at("source_revision").get<std::string>() + "\n", commit.out);
  EXPECT_EQ(evidence().at("uncommitted_changes"), false);
  folder.replace("ecu.c", "aux = 0", "aux = 1");
  EXPECT_EQ(evidence().at("uncommitted_changes"), true);
}

}  // namespace
}  // namespace sils::test
