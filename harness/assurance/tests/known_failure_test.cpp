#include <nlohmann/json.hpp>

#include "harness/assurance/planning/planner.hpp"
#include "harness/assurance/tests/ledger_folder.hpp"

namespace sils::test {
namespace {

/// Case A passes. Case B is frozen, and fails until the code is fixed.
class KnownFailureOfB : public testing::Test {
 protected:
  KnownFailureOfB() {
    folder.write_following("B", 6, 6);
    folder.replace("ecu.c", "out = in;", "out = in == 6 ? 7 : in;");
    folder.freeze("A");
    folder.freeze("B");
  }

  [[nodiscard]] Output decide(const std::string& option, const std::string& id,
                              const std::string& by = "Owner") const {
    return folder.sils({"resolve", option, id, "--by", by, "--reason", "Ticket <17>"});
  }
  void allow(const std::string& id) const { ASSERT_TRUE(exits(decide("--known-failure", id), 0)); }

  LedgerFolder folder;
};

TEST_F(KnownFailureOfB, LetsTheGatePassAndIsNamedInEveryHeadline) {
  ASSERT_TRUE(exits(folder.verify(), 1));
  allow("B");
  const std::string named = "1 known failure (B)";
  EXPECT_TRUE(
      exits(folder.sils({"verify", "--strict", "--html", "page.html", "--junit", "gate.xml"}), 0,
            {"FAIL B", "verified: 1 case frozen and passing, 1 failing", named, "by Owner: Ticket <17>"}));
  EXPECT_TRUE(
      mentions(folder.read("page.html"), {named, "except for the known failures", "Ticket &lt;17&gt;"}));
  EXPECT_TRUE(
      mentions(folder.read("gate.xml"), {named, R"(failures="0" errors="0" skipped="1")",
                                         R"(<skipped type="FAIL" message="known failure, by Owner)"}));
  EXPECT_TRUE(exits(folder.sils({"status"}), 0, {named}));
  EXPECT_TRUE(exits(folder.sils({"run"}), 1, {named}));
  const nlohmann::json report = folder.sils({"verify", "--json"}).json();
  EXPECT_EQ(report.at("ok"), true);
  EXPECT_EQ(report.at("verdicts").at(1).at("outcome"), "FAIL");
  EXPECT_EQ(report.at("verdicts").at(1).at("known_failure").at("by"), "Owner");
  EXPECT_EQ(report.at("known_failures").at(0).at("case_id"), "B");
  EXPECT_EQ(report.at("decision_summary").at("known_failures"), 1);
}

TEST_F(KnownFailureOfB, IsNoWorkForTheImplementerAndIsShownToTheExecutor) {
  std::filesystem::create_directory(folder.path() / "ecu");
  std::filesystem::rename(folder.path() / "ecu.c", folder.path() / "ecu/ecu.c");
  folder.replace("target.json", "ecu.c", "ecu/ecu.c");
  const auto next_job = [&] {
    const auto job = assurance::plan_next_step(folder.path(), {.attempts = 1}, {}).job;
    return job ? job->name() : "none";
  };
  EXPECT_EQ(next_job(), "implementer");
  allow("B");
  EXPECT_EQ(next_job(), "none");
  assurance::Toolbox executor({assurance::Role::kExecutor, folder.path()});
  EXPECT_EQ(executor.call("list_cases", Json::object()).content["cases"][1]["known_failure"], true);
  const Json gate = executor.call("run_suite", {{"verify", true}, {"wait_seconds", 50}}).content["gate"];
  EXPECT_EQ(gate["ok"], true);
  EXPECT_TRUE(mentions(gate["decisions"], {"1 known failure (B)"}));
}

TEST_F(KnownFailureOfB, NeedsAPersonAndAFrozenCase) {
  folder.write_following("draft", 7, 8);
  EXPECT_TRUE(exits(decide("--known-failure", "B", "Model: helper"), 2, {"only a person"}));
  EXPECT_TRUE(exits(decide("--known-failure", "B,draft"), 2, {"the state of draft is draft"}));
  EXPECT_TRUE(exits(decide("--end-known-failure", "B"), 2, {"B is not a known failure"}));
  EXPECT_TRUE(
      exits(folder.sils({"resolve", "--known-failure", "B", "--retire", "B", "--by", "x", "--reason", "y"}),
            2, {"also retires"}));
  EXPECT_EQ(folder.count("rulings"), 0U);
}

TEST_F(KnownFailureOfB, ExcusesNoCrashAndNoOtherCase) {
  allow("B");
  folder.replace("ecu.c", "aux = 0;", "if (in == 6) __builtin_trap();");
  EXPECT_TRUE(exits(folder.verify(), 1, {"EXCEPTION B"}));
  folder.replace("ecu.c", "if (in == 6) __builtin_trap();", "if (in == 5) out = 4;");
  EXPECT_TRUE(exits(folder.verify(), 1, {"not verified: 1 problem", "1 known failure (B)"}));
}

TEST_F(KnownFailureOfB, HoldsOnlyForWhatTheCaseMeantAndEndsWithReopening) {
  allow("B");
  folder.write_following("B", 6, 8);
  folder.freeze("B");
  EXPECT_TRUE(exits(folder.verify(), 1));
  allow("B");
  EXPECT_TRUE(exits(folder.verify(), 0));
  ASSERT_TRUE(exits(decide("--reopen", "B"), 0));
  folder.freeze("B");
  EXPECT_TRUE(exits(folder.verify(), 1));
}

TEST_F(KnownFailureOfB, IsReportedWhenItPassesUntilAPersonEndsIt) {
  allow("B");
  folder.replace("ecu.c", "? 7", "? 6");
  EXPECT_TRUE(exits(folder.verify(), 0, {"warning known_failure_passes B", "2 cases frozen and passing;"}));
  EXPECT_TRUE(exits(folder.sils({"verify", "--strict"}), 1, {"known_failure_passes B"}));
  ASSERT_TRUE(exits(decide("--end-known-failure", "B"), 0));
  folder.replace("ecu.c", "? 6", "? 7");
  EXPECT_TRUE(exits(folder.verify(), 1));
}

TEST_F(KnownFailureOfB, CanBeOneRowOrAllRowsButNotOneDraw) {
  const auto write_rows = [&](const std::string& keys) {
    folder.write_case("B", {{R"({"type": "SET", "signal": "In", "value": "$v"})", wait_time(0.01)},
                            {R"("Out == $v")"},
                            R"("req_id": "REQ-1", )" + keys});
    folder.freeze("B");
  };
  write_rows(R"("table": [{"v": 6}, {"v": 8}, {"name": "same", "v": 6}])");
  allow("B.1");
  EXPECT_TRUE(exits(folder.verify(), 1, {"not verified: 1 problem", "1 known failure (B.1)"}));
  allow("B.same");
  EXPECT_TRUE(exits(folder.sils({"verify", "--strict"}), 0, {"2 known failures (B.1, B.same)"}));
  EXPECT_TRUE(exits(folder.sils({"baseline", "B"}), 0, {"skipped B.1", "registered B.2"}));
  allow("B");
  EXPECT_TRUE(exits(folder.sils({"verify", "--strict"}), 0, {"1 known failure (B)"}));
  EXPECT_TRUE(exits(decide("--end-known-failure", "B.1"), 2, {"not a known failure by itself"}));
  allow("B.1");
  ASSERT_TRUE(exits(decide("--reopen", "B"), 0));
  folder.freeze("B");
  EXPECT_TRUE(exits(folder.verify(), 1, {"not verified: 2 problems"}));

  write_rows(R"("draws": {"count": 2, "of": {"v": [6, 6]}})");
  EXPECT_TRUE(exits(decide("--known-failure", "B.1"), 2, {"only the whole case B"}));
  allow("B");
  EXPECT_TRUE(exits(folder.verify(), 0, {"2 failing"}));
}

TEST_F(KnownFailureOfB, IsNoEvidenceForTheCode) {
  allow("B");
  allow("A");
  folder.replace("ecu.c", ": in;", ": 0;");
  EXPECT_TRUE(exits(folder.verify(), 1, {"every case is a known failure"}));
  folder.write_following("idle", 0, 0);
  folder.freeze("idle");
  EXPECT_TRUE(exits(folder.verify(), 1, {"every case that passes also passes if"}));
}

TEST_F(KnownFailureOfB, KeepsItsBaselineAndRaisesNoConflictWithANewCase) {
  folder.replace("ecu.c", "? 7", "? 6");
  ASSERT_TRUE(exits(folder.sils({"baseline"}), 0));
  folder.replace("ecu.c", "? 6", "? 7");
  allow("B");
  folder.write_following("C", 8, 8);
  folder.freeze("C");
  EXPECT_TRUE(exits(folder.verify(), 0));
  EXPECT_TRUE(exits(folder.sils({"baseline"}), 0, {"skipped B", "registered C"}));
  EXPECT_TRUE(exits(folder.sils({"baseline", "B"}), 1, {"refused B"}));
  folder.replace("ecu.c", "? 7", "? (aux = 1, 6)");
  folder.replace("ecu.c", "aux = 0;", "");
  EXPECT_TRUE(exits(folder.verify(), 3, {"B passes, but differs from its baseline"}));
}

}  // namespace
}  // namespace sils::test
