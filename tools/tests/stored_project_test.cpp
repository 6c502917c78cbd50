// What a release wrote opens whole in every later one. The files under stored/ must never change.
#include <nlohmann/json.hpp>

#include "harness/tests/support/target_folder.hpp"

namespace sils::test {
namespace {

class StoredProject : public testing::TestWithParam<std::string> {
 protected:
  StoredProject() { folder.copy_from_repository("tools/tests/stored/" + GetParam()); }

  TargetFolder folder;
};

INSTANTIATE_TEST_SUITE_P(Release, StoredProject, testing::Values("0.1.0"));

TEST_P(StoredProject, KeepsItsApprovalsWaiverAndRulings) {
  EXPECT_TRUE(exits(folder.sils({"verify"}), 0, {"2 cases frozen and passing; 2 requirements, 1 waived"}));
  const nlohmann::json cases = folder.sils({"status", "--json"}).json().at("cases");
  EXPECT_EQ(cases.at(0).at("baseline"), "current");
  EXPECT_EQ(cases.at(2).at("state"), "retired");
  EXPECT_TRUE(exits(folder.sils({"escalations", "--all"}), 0,
                    {"hot passes, but leaves its baseline", "owner: The fan must rest when cold",
                     "wrong was reviewed as unfaithful", "owner: The review is right"}));
}

TEST_P(StoredProject, IsStillHeldToItsBaseline) {
  folder.replace("fan.c", "fan_on = coolant", "static int ticks; fan_on = ++ticks > 5 && coolant");
  EXPECT_TRUE(exits(folder.sils({"verify"}), 3, {"hot passes, but differs from its baseline: at 0.002 s"}));
}

TEST_P(StoredProject, KeepsItsAcceptedMutant) {
  EXPECT_TRUE(exits(folder.sils({"mutate", "hot", "warm"}), 0, {"1 accepted"}));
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
