// What a release wrote opens whole in every later one. The files under stored/ must never change.
#include <nlohmann/json.hpp>

#include "harness/tests/support/target_folder.hpp"

namespace sils::test {
namespace {

struct Release {
  std::string version;
  std::string headline;
  std::string escalation;
  /// The rulings are recorded under this name.
  std::string decider;

  friend std::ostream& operator<<(std::ostream& out, const Release& release) {
    return out << release.version;
  }
};

class StoredProject : public testing::TestWithParam<Release> {
 protected:
  StoredProject() { folder.copy_from_repository("tools/tests/stored/" + GetParam().version); }

  TargetFolder folder;
};

INSTANTIATE_TEST_SUITE_P(Release, StoredProject,
                         testing::Values(Release{"0.1.0",
                                                 "2 cases frozen and passing; 2 requirements, 1 waived",
                                                 "hot passes, but leaves its baseline", "owner"},
                                         Release{"0.2.0",
                                                 "9 cases frozen and passing, 1 failing; 4 requirements, 1 "
                                                 "waived, 1 case retired, 4 rulings, 1 known failure (stop)",
                                                 "hot passes, but differs from its baseline", "fixture"}));

TEST_P(StoredProject, KeepsItsApprovalsWaiverAndRulings) {
  EXPECT_TRUE(exits(folder.sils({"verify"}), 0, {GetParam().headline}));
  const nlohmann::json cases = folder.sils({"status", "--json"}).json().at("cases");
  EXPECT_EQ(cases.at(0).at("baseline"), "current");
  EXPECT_EQ(cases.back().at("state"), "retired");
  EXPECT_TRUE(exits(folder.sils({"escalations", "--all"}), 0,
                    {GetParam().escalation, GetParam().decider + ": The fan must rest when cold",
                     "wrong was reviewed as unfaithful", GetParam().decider + ": The review is right"}));
}

TEST_P(StoredProject, IsStillHeldToItsBaseline) {
  folder.replace("fan.c", "fan_on = coolant", "static int ticks; fan_on = ++ticks > 5 && coolant");
  EXPECT_TRUE(exits(folder.sils({"verify"}), 3, {"hot passes, but differs from its baseline: at 0.002 s"}));
}

TEST_P(StoredProject, KeepsItsAcceptedMutant) {
  EXPECT_TRUE(exits(folder.sils({"mutate", "hot", "warm", "--source", "fan.c"}), 0, {"1 accepted"}));
}

TEST_P(StoredProject, ExportsTheSamplesAndFramesOfItsTrace) {
  EXPECT_THAT(folder.samples("Coolant", "traces/warm.trace"),
              testing::ElementsAre(0, 0, 89, 89, 89, 89, 89, 89, 89, 89, 89));
  ASSERT_TRUE(exits(folder.sils({"export", "traces/warm.trace", "-o", "warm.asc"}), 0));
  EXPECT_TRUE(mentions(folder.read("warm.asc"), {"0.000110 1  100", "0.004110 1  100", "0.008110 1  100"}));
}

TEST_P(StoredProject, KeepsAllOfThatThroughAnUpgrade) {
  const std::string before = folder.sils({"status"}).out;
  ASSERT_TRUE(exits(folder.sils({"upgrade"}), 0, {"format 2"}));
  EXPECT_TRUE(exits(folder.sils({"upgrade"}), 0, {"already has format 2", "0 approvals upgraded"}));
  EXPECT_EQ(folder.sils({"status"}).out, before);
  EXPECT_TRUE(exits(folder.sils({"verify"}), 0));
  folder.replace("fan.c", "fan_on = coolant", "static int ticks; fan_on = ++ticks > 5 && coolant");
  EXPECT_TRUE(exits(folder.sils({"verify"}), 3, {"differs from its baseline"}));
}

/// These tests are about the records and files that version 0.1.0 did not have.
class StoredFormat2 : public testing::Test, public TargetFolder {
 protected:
  StoredFormat2() { copy_from_repository("tools/tests/stored/0.2.0"); }
};

TEST_F(StoredFormat2, KeepsEachBaselineItsAssumptionAndItsJustifiedGaps) {
  const nlohmann::json status = sils({"status", "--json"}).json();
  Strings with_baseline;
  for (const nlohmann::json& entry : status.at("cases")) {
    if (entry.at("baseline") == "current") with_baseline.push_back(entry.at("case_id"));
  }
  EXPECT_THAT(with_baseline, testing::ElementsAre("hot", "limits", "pulses", "ramp"));
  EXPECT_TRUE(mentions(status.dump(), {"The lowest raw value means", "A broken sensor counts as hot"}));
  EXPECT_TRUE(exits(sils({"coverage", "hot", "--source", "fan.c"}), 0,
                    {"(2 justified, 0 open)", "(1 justified, 0 open)"}));
}

TEST_F(StoredFormat2, ItsApprovalsStillCoverRowsDrawsAndFiles) {
  replace("tests/limits.json", "79.5", "79");
  replace("tests/random.json", "91", "92");
  replace("tests/ramp.csv", "95,5", "96,5");
  replace("tests/request.log", "0.031", "0.032");
  replace("tests/unlock.json", "67 02", "67 ??");
  const nlohmann::json status = sils({"status", "--json"}).json();
  Strings voided;
  for (const nlohmann::json& entry : status.at("cases")) {
    if (entry.at("state") == "voided") voided.push_back(entry.at("case_id"));
  }
  EXPECT_THAT(voided, testing::ElementsAre("limits", "pulses", "ramp", "random", "unlock"));
}

TEST_F(StoredFormat2, ItsLoopKeepsItsUsedBudgetAndItsConversation) {
  // The state counts two requests, and the transcript of the open conversation has the third.
  nlohmann::json koan = nlohmann::json::parse(R"({"about": "The loop reads its stored state.",
      "task": {"options": ["--requests", 3]}, "conversation": [],
      "ending": {"status": 0, "report": {"stopped": "out_of_requests", "requests": 3},
                 "files": {".sils/loop/transcripts/*": 1, ".sils/loop/state.json": ["0002-executor.jsonl"]}}})");
  koan["task"]["copy"] = path().string();
  // Version control ignores the folder .sils, so the files of the loop are stored beside it.
  for (const std::string file : {"loop/state.json", "loop/transcripts/0002-executor.jsonl"})
    koan["task"]["files"][".sils/" + file] = read(file);
  const TargetFolder koans;
  koans.write("mine/resume.yaml", koan.dump());
  EXPECT_TRUE(exits(koans.sils({"koans", "mine", "--only", "mine/"}), 0, {"mine/: 1 passed"}));
}

/// This project has what scheme 1 did not cover: parameters, and a header that a macro names. It is in
/// Shift-JIS.
class StoredPlant : public testing::Test, public TargetFolder {
 protected:
  StoredPlant() { copy_from_repository("tools/tests/stored/0.1.0-plant"); }
};

TEST_F(StoredPlant, KeepsItsApprovalWhichAnUpgradeExtends) {
  EXPECT_TRUE(exits(sils({"verify"}), 0, {"warning old_approval heat", "assumed to be CP932"}));
  EXPECT_TRUE(
      exits(sils({"upgrade"}), 0,
            {"with the encoding CP932", "1 approval upgraded", "gain.h", "parameters with their names"}));
  EXPECT_FALSE(exits(sils({"verify"}), 0, {"warning"}));
  EXPECT_TRUE(exits(sils({"verify"}), 0));
  replace("gain.h", "2", "3");
  EXPECT_TRUE(exits(sils({"verify"}), 1, {"voided heat", "gain.h changed"}));
}

TEST_F(StoredPlant, AnApprovalThatIsNotIntactIsNotUpgraded) {
  replace("plant.c", "* u", "+ u");
  EXPECT_TRUE(exits(sils({"upgrade"}), 0, {"0 approvals upgraded", "not intact", "heat"}));
  EXPECT_TRUE(exits(sils({"verify"}), 1, {"voided heat", "plant.c changed"}));
}

}  // namespace
}  // namespace sils::test
