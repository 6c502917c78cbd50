// Bad input is answered with its file, line and cause, and for a name with the nearest match.
#include "harness/tests/support/target_folder.hpp"

namespace sils::test {
namespace {

constexpr const char* kTarget = R"({"format": 1, "name": "bench", "wall_limit": 120,
  "signals": {"Pedal": {"type": "i32"},
              "Torque": {"type": "i32"}},
  "components": [{"name": "ecu", "kind": "vecu",
    "sources": ["ecu.c"],
    "tasks": [{"call": "Control", "period": 0.01}],
    "inputs": {"Pedal": "driver.pedal"},
    "outputs": {"Torque": "torque"}}
  ]})";

constexpr const char* kCase = R"({"case_id": "edited",
  "steps": [
    {"type": "SET", "signal": "Pedal", "value": 1},
    {"type": "WAIT_TIME", "value": 0.02}],
  "evals": [
    {"op": "eq", "signal": "Torque", "expected": 2}]})";

struct Mistake {
  std::string name;
  std::string right;
  std::string wrong;
  Strings answer;
};

std::ostream& operator<<(std::ostream& stream, const Mistake& mistake) { return stream << mistake.name; }

class BadInput : public testing::TestWithParam<Mistake> {
 protected:
  BadInput() {
    folder.write(
        "ecu.c",
        "struct { int pedal; } driver; int torque;\nvoid Control(void) { torque = 2 * driver.pedal; }\n");
    folder.write("target.json", kTarget);
    folder.write("tests/edited.json", kCase);
    folder.write_case("sound", {{set("Pedal", 2)}, {eq("Torque", 4)}});
  }

  TargetFolder folder;
};

using BadCase = BadInput;

TEST_P(BadCase, IsItsOwnEnvErrorWhileTheRestRun) {
  folder.replace("tests/edited.json", GetParam().right, GetParam().wrong);
  const Verdicts verdicts = folder.run_all();
  EXPECT_TRUE(ended_as(verdicts.at("edited"), "ENV_ERROR", GetParam().answer));
  EXPECT_TRUE(passed(verdicts.at("sound")));
  const Output checked = folder.sils({"check"});
  EXPECT_EQ(checked.status, 1);
  EXPECT_TRUE(mentions(checked.out, GetParam().answer));
}

INSTANTIATE_TEST_SUITE_P(
    Mistakes, BadCase,
    testing::ValuesIn(std::vector<Mistake>{
        {"broken_json", R"("value": 1})", R"("value": })", {"tests/edited.json:3:"}},
        {"empty_file", kCase, "", {"tests/edited.json"}},
        {"text_after_the_end", "2}]}", "2}]} {}", {"tests/edited.json:6:"}},
        {"duplicate_key",
         R"("expected": 2)",
         R"("expected": 9, "expected": 2)",
         {"edited.json:6:", "duplicate", "expected"}},
        {"unknown_key",
         R"("expected": 2)",
         R"("expected": 2, "tolerence": 1)",
         {"edited.json:6:", "tolerence", R"(did you mean "tolerance")"}},
        {"misspelt_signal",
         "Pedal",
         "pedal",
         {R"(tests/edited.json:3: steps[0].signal: no signal "pedal" in target "bench"; did you mean "Pedal"?)"}},
        {"misspelt_step", "WAIT_TIME", "WAIT_TIM", {"edited.json:4:", R"(did you mean "WAIT_TIME")"}},
        {"misspelt_variable", "Torque", "ecu.torqe", {"edited.json:6:", "torqe", "did you mean", "torque"}},
        {"fractional_tick", "0.02", "0.0205", {"edited.json:4:", "0.02 ", "0.021"}},
        {"negative_wait", "0.02", "-0.02", {"edited.json:4:", "steps[1].value"}},
        {"text_for_a_number", "0.02", R"("0.02")", {"edited.json:4:", "steps[1].value"}},
        {"unknown_label",
         R"("expected": 2)",
         R"("expected": 2, "at": "end")",
         {"edited.json:6:", "label", "end"}},
        {"unknown_rig", R"("steps")", R"("rig": "road", "steps")", {"edited.json:2:", "road"}},
        {"skip_without_a_reason", R"("steps")", R"("skip": "", "steps")", {"edited.json:2:", "skip"}},
        {"id_that_is_a_path", R"("edited")", R"("../edited")", {"edited.json:1:", "case_id"}}}));

using BadTarget = BadInput;

TEST_P(BadTarget, IsUnusable) {
  folder.replace("target.json", GetParam().right, GetParam().wrong);
  for (const char* command : {"run", "check", "build", "signals"}) {
    const Output output = folder.sils({command});
    EXPECT_EQ(output.status, 2) << command;
    EXPECT_EQ(output.out, "") << command;
    EXPECT_TRUE(mentions(output.err, GetParam().answer)) << command;
  }
}

INSTANTIATE_TEST_SUITE_P(
    Mistakes, BadTarget,
    testing::ValuesIn(std::vector<Mistake>{
        {"broken_json", R"(["ecu.c"],)", R"(["ecu.c",],)", {"target.json:5:"}},
        {"duplicate_key", R"("Torque": {)", R"("Pedal": {)", {"target.json:3:", "duplicate", "Pedal"}},
        {"unknown_key", "tasks", "task", {"target.json:6:", R"(did you mean "tasks")"}},
        {"misspelt_signal",
         R"("Pedal": "d)",
         R"("Pedall": "d)",
         {"target.json:7:", R"(did you mean "Pedal")"}},
        {"misspelt_kind", "vecu", "vcu", {"target.json:4:", R"(did you mean "vecu")"}},
        {"fractional_tick", "0.01", "0.0105", {"target.json:6:", "0.01 ", "0.011"}},
        {"name_with_a_dot", R"("ecu")", R"("my.ecu")", {"target.json:4:", "my.ecu"}},
        {"two_writers",
         "\n  ]",
         ",\n"
         R"({"name": "roller", "kind": "dyno", "outputs": {"Torque": "speed"}}])",
         {"target.json:9:", "Torque", "ecu", "roller"}}}));

using BadBuild = BadInput;

TEST_P(BadBuild, FailsTheBuildAndIsEveryCasesEnvError) {
  folder.replace(GetParam().name.ends_with("in_code") ? "ecu.c" : "target.json", GetParam().right,
                 GetParam().wrong);
  const Output built = folder.sils({"build"});
  EXPECT_EQ(built.status, 1);
  EXPECT_TRUE(mentions(built.out, GetParam().answer));
  const Verdicts verdicts = folder.run_all();
  EXPECT_TRUE(ended_as(verdicts.at("edited"), "ENV_ERROR", GetParam().answer));
  EXPECT_TRUE(ended_as(verdicts.at("sound"), "ENV_ERROR", GetParam().answer));
}

INSTANTIATE_TEST_SUITE_P(
    Mistakes, BadBuild,
    testing::ValuesIn(std::vector<Mistake>{
        {"missing_variable", R"("torque")", R"("torqe")", {"target.json:8:", R"(did you mean "torque")"}},
        {"missing_member", "driver.pedal", "driver.pedl", {"target.json:7:", R"(did you mean "pedal")"}},
        {"missing_function", "Control", "Controll", {"target.json:6:", R"(did you mean "Control")"}},
        {"missing_source", "ecu.c", "ecv.c", {"target.json:5:", R"(did you mean "ecu.c")"}},
        {"struct_for_a_number", "driver.pedal", "driver", {"target.json:7:", "driver.pedal"}},
        {"undeclared_name_in_code", "2 *", "gain *", {"ecu.c:2:", "gain"}},
        {"undefined_function_in_code",
         "torque = 2 *",
         "int Gain(void); torque = Gain() *",
         {"ecu.c:2", "Gain"}}}));

TEST_F(BadInput, TwoCasesWithOneIdCannotHideEachOther) {
  folder.replace("tests/edited.json", "edited", "sound");
  const Output output = folder.sils({"run"});
  EXPECT_EQ(output.status, 1);
  EXPECT_TRUE(mentions(output.out, {"ENV_ERROR", "tests/edited.json", "tests/sound.json"}));
}

TEST_F(BadInput, AnUnknownRequirementIsInvalid) {
  folder.write("requirements.md", "## REQ-001 Torque\nIt follows the pedal.\n");
  folder.replace("target.json", R"("format": 1)", R"("format": 1, "requirements": "requirements.md")");
  EXPECT_TRUE(passed(folder.run({{set("Pedal", 1)}, {eq("Torque", 2)}, R"("req_id": "REQ-001")"})));
  EXPECT_TRUE(ended_as(folder.run({{set("Pedal", 1)}, {eq("Torque", 2)}, R"("req_id": "REQ-01")"}),
                       "ENV_ERROR", {"tests/case.json:1:", R"(did you mean "REQ-001")"}));
}

}  // namespace
}  // namespace sils::test
