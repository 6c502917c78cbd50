// The shipped cruise target passes its suite, and the suite notices faults in the controller.
#include <algorithm>

#include "harness/tests/support/target_folder.hpp"

namespace sils::test {
namespace {

TEST(Cruise, PassesItsSuite) {
  const TargetFolder folder;
  folder.copy_shipped_target("cruise");
  const Verdicts verdicts = folder.run_all();
  EXPECT_EQ(verdicts.size(), os::glob_files(folder.path(), "tests/*.json").size());
  for (const auto& [id, verdict] : verdicts) EXPECT_TRUE(passed(verdict)) << id;
}

TEST(Cruise, GivesTheReferenceVerdictForTheReferenceCase) {
  const TargetFolder folder;
  folder.copy_shipped_target("cruise");
  folder.write("tests/IT-023.json", R"({"case_id": "IT-023", "req_id": "REQ-001",
      "steps": [{"type": "SET", "signal": "AccelPedal", "value": 0.45},
                {"type": "WAIT_TIME", "value": 1.2},
                {"type": "SET", "signal": "ac_on_sw", "value": 1}],
      "evals": [{"op": "eq", "signal": "acc_state", "expected": 1},
                {"op": "eq", "signal": "target_speed", "expected": 45.0}]})");
  const Output output = folder.sils({"run", "IT-023", "--json"});
  EXPECT_EQ(output.status, 0);
  EXPECT_EQ(verdicts_of(output).size(), 1U);
  std::string compact = output.out;
  std::erase_if(compact, [](char letter) { return letter == ' ' || letter == '\n'; });
  EXPECT_TRUE(
      mentions(compact, {R"("format":1)", R"("case_id":"IT-023")", R"("outcome":"PASS")", R"("reason":"")",
                         R"("eval_summary":{"total":2,"success":2,"fail":0,"undecided":0})",
                         R"("trace_digest":")", R"({"status":"success","time":1.3,"actual":1,"margin":0)",
                         R"({"status":"success","time":1.3,"actual":45.0,"margin":0.005})"}));
  EXPECT_EQ(verdicts_of(output).at("IT-023").evals.at(0).margin, 0);
}

struct Fault {
  std::string name;
  std::string file;
  std::string right;
  std::string wrong;
  std::string broken_requirement;
};

std::ostream& operator<<(std::ostream& stream, const Fault& fault) { return stream << fault.name; }

class PlantedFault : public testing::TestWithParam<Fault> {};

TEST_P(PlantedFault, FailsACaseOfTheRequirementThatItBreaks) {
  const TargetFolder folder;
  folder.copy_shipped_target("cruise");
  folder.replace("ecu/" + GetParam().file, GetParam().right, GetParam().wrong);
  EXPECT_TRUE(std::ranges::any_of(folder.run_all(), [](const auto& entry) {
    return entry.second.outcome == "FAIL" &&
           mentions(entry.second.json_text, {GetParam().broken_requirement});
  }));
}

INSTANTIATE_TEST_SUITE_P(
    Cruise, PlantedFault,
    testing::ValuesIn(std::vector<Fault>{
        {"brake_ignored", "state_machine.c", "braking || ", "", "REQ-003"},
        {"cancel_ignored", "state_machine.c", " || commands->cancel_held", "", "REQ-004"},
        {"boundary_excluded", "state_machine.c", "speed >= cruise_cal.min_target",
         "speed > cruise_cal.min_target", "REQ-001"},
        {"tap_too_large", "calibration.c", ".tap_step = KMH(1)", ".tap_step = KMH(2)", "REQ-009"},
        {"driver_cannot_override", "cruise.c", "Math_Max(request, cruise_in.accelerator)",
         "machine.state == STATE_OFF ? cruise_in.accelerator : request", "REQ-012"}}));

}  // namespace
}  // namespace sils::test
