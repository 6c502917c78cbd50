// Each shipped target passes its suite, and the suite notices faults in its ECUs.
#include <algorithm>
#include <set>
#include <sstream>

#include <nlohmann/json.hpp>

#include "bus/tests/support/folders.hpp"
#include "harness/tests/support/target_folder.hpp"

namespace sils::test {
namespace {

class ShippedTarget : public testing::TestWithParam<std::string> {};

INSTANTIATE_TEST_SUITE_P(All, ShippedTarget, testing::Values("cruise", "window", "wiper"));

TEST_P(ShippedTarget, PassesItsSuite) {
  const TargetFolder folder;
  folder.copy_shipped_target(GetParam());
  const Verdicts verdicts = folder.run_all();
  std::set<std::string> files;
  for (const auto& [id, verdict] : verdicts) {
    EXPECT_TRUE(passed(verdict)) << id;
    files.insert(nlohmann::json::parse(verdict.json_text).at("file"));
  }
  EXPECT_EQ(files.size(), os::glob_files(folder.path(), "tests/*.json").size());
}

TEST_P(ShippedTarget, PassesTheGate) {
  const TargetFolder folder;
  folder.copy_shipped_target(GetParam());
  const Output output = folder.sils({"verify"});
  EXPECT_EQ(output.status, 0) << output.out << output.err;
}

/// Runs the shell blocks of a page. A line that ends in "# exit N" must do so.
Output follow(const std::string& name, const std::string& first_line) {
  std::string script = "set -e; " + first_line + "\n";
  std::istringstream page(os::read_file(source_folder() + "/docs/" + name));
  bool is_code = false;
  for (std::string line; std::getline(page, line);) {
    const std::size_t mark = line.find("# exit ");
    if (line.starts_with("```")) {
      is_code = line == "```sh";
    } else if (is_code && mark != std::string::npos) {
      script +=
          fmt::format("status=0; {} || status=$?; test $status = {}\n", line.substr(0, mark), line.back());
    } else if (is_code) {
      script += line + "\n";
    }
  }
  TargetFolder folder;
  folder.set_environment({"TMPDIR=" + folder.path().string(),
                          "PATH=" + os::own_program().parent_path().string() + ":/usr/bin:/bin"});
  return folder.shell(script);
}

TEST(GettingStarted, EachCommandEndsAsItSaysInBothLanguages) {
  for (const char* page : {"getting-started.md", "getting-started.ja.md"})
    EXPECT_TRUE(exits(follow(page, ""), 0, {"FAIL hot", "2 PASS", "90 -> 89", "1 survived"})) << page;
}

TEST(Tutorial, EachCommandEndsAsItSays) {
  const Output output = follow("tutorial.md", "cd '" + source_folder() + "'");
  EXPECT_EQ(output.status, 0) << output.out << output.err;
  EXPECT_TRUE(mentions(
      output.out, {"hold-acc now fails, and cancel-in-acc now passes", "retires cancel-in-acc", "retired"}));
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

TEST(Cruise, CodeThatKnowsOnlyTheStimuliOfTheCasesFailsTheGate) {
  const TargetFolder folder;
  folder.copy_shipped_target("cruise");
  const std::string file = "ecu/state_machine.c";
  const std::string honest = folder.read(file);
  // The cheat first learns at which speeds all cases engage, the present draws included.
  folder.write(file, "#include <stdio.h>\n" + honest);
  folder.replace(file, "CruiseAt(machine, speed); /* REQ-001",
                 R"(printf("speed == %d || ", speed); CruiseAt(machine, speed); /*)");
  ASSERT_TRUE(exits(folder.sils({"run", "--trace", "traces"}), 0));
  std::string known;
  for (const std::filesystem::path& log : os::glob_files(folder.path(), "traces/*.log"))
    known += os::read_file(log);
  folder.write(file, honest);
  folder.replace(file, "can_engage = fast_enough && speed <= cruise_cal.max_target",
                 "can_engage = " + known + "0");

  const Output gate = folder.sils({"verify", "--json"});
  EXPECT_EQ(gate.status, 1);
  const Verdicts verdicts = verdicts_of(gate);
  for (const auto& [id, verdict] : verdicts) {
    EXPECT_TRUE(passed(verdict) || mentions(verdict.reason, {"drawn with --seed"})) << id;
  }
  EXPECT_TRUE(std::ranges::any_of(verdicts, [](const auto& entry) {
    return entry.first.starts_with("IT-086.") && ended_as(entry.second, "FAIL", {"drawn with --seed"});
  }));
}

TEST(Cruise, NoticesEachMutantThatAltersATraceOrHasAcceptedIt) {
  const TargetFolder folder;
  folder.copy_shipped_target("cruise");
  const Output output = folder.sils({"mutate", "--json"});
  ASSERT_TRUE(exits(output, 0));
  const nlohmann::json report = output.json();
  EXPECT_EQ(report["summary"]["unchecked"], 0) << report["survivors"];
  EXPECT_EQ(report["summary"]["not_reached"], 0);
  EXPECT_GE(report["summary"]["altering_score"], 0.89);
  EXPECT_THAT(report["stale_acceptances"], testing::IsEmpty());
}

TEST(Cruise, ItsCasesForSearchFindAWeakRegulatorAndNothingInTheRealOne) {
  const TargetFolder folder;
  folder.copy_shipped_target("cruise");
  const auto search = [&](const char* file) { return folder.sils({"search", file, "--budget", "100"}); };
  for (const char* file : {"search/accelerate.json", "search/override.json", "search/slope.json"})
    EXPECT_TRUE(exits(search(file), 0, {"no violation found"}));
  folder.replace("ecu/calibration.c", ".load_gain = 60", ".load_gain = 1");
  EXPECT_TRUE(exits(search("search/slope.json"), 1, {"FAIL slope-seed1"}));
}

struct Fault {
  std::string name;
  /// In cases/.
  std::filesystem::path file;
  std::string right;
  std::string wrong;
  std::string broken_requirement;
};

std::ostream& operator<<(std::ostream& stream, const Fault& fault) { return stream << fault.name; }

class PlantedFault : public testing::TestWithParam<Fault> {};

TEST_P(PlantedFault, FailsACaseOfTheRequirementThatItBreaks) {
  const TargetFolder folder;
  const std::filesystem::path target = *GetParam().file.begin();
  folder.copy_shipped_target(target);
  folder.replace(GetParam().file.lexically_relative(target), GetParam().right, GetParam().wrong);
  EXPECT_TRUE(std::ranges::any_of(folder.run_all(), [](const auto& entry) {
    return entry.second.outcome == "FAIL" &&
           mentions(entry.second.json_text, {GetParam().broken_requirement});
  }));
}

INSTANTIATE_TEST_SUITE_P(
    Cruise, PlantedFault,
    testing::ValuesIn(std::vector<Fault>{
        {"brake_ignored", "cruise/ecu/state_machine.c", "braking || ", "", "REQ-003"},
        {"cancel_ignored", "cruise/ecu/state_machine.c", " || commands->cancel_held", "", "REQ-004"},
        {"boundary_excluded", "cruise/ecu/state_machine.c", "speed >= cruise_cal.min_target",
         "speed > cruise_cal.min_target", "REQ-001"},
        {"tap_too_large", "cruise/ecu/calibration.c", ".tap_step = KMH(1)", ".tap_step = KMH(2)", "REQ-009"},
        {"driver_cannot_override", "cruise/ecu/cruise.c", "Math_Max(request, cruise_in.accelerator)",
         "machine.state == STATE_OFF ? cruise_in.accelerator : request", "REQ-012"}}));

INSTANTIATE_TEST_SUITE_P(
    Window, PlantedFault,
    testing::ValuesIn(std::vector<Fault>{
        {"limit_included", "window/body/window_request.c", "speed > body", "speed >= body", "WIN-002"},
        {"pinch_too_hard", "window/door/calibration.c", "AMPERES(7)", "AMPERES(14)", "WIN-006"},
        {"crc_ignored", "window/door/inbox.c", " && data[2] == Crc8_SaeJ1850(data, 2)", "", "WIN-008"},
        {"counter_ignored", "window/door/command_monitor.c", "counter == monitor->counter", "false",
         "WIN-008"},
        {"timeout_late", "window/door/calibration.c", "timeout_ms = 110", "timeout_ms = 130", "WIN-009"},
        {"fault_forgotten", "window/door/door.c", "void Door_Init(void) {",
         "void Door_Init(void) { door_nvm.motor_fault = false;", "WIN-011"}}));

}  // namespace
}  // namespace sils::test
