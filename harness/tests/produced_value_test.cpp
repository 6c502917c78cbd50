// An edge or a value that a check needs must come from the code.
#include "harness/tests/support/target_folder.hpp"

namespace sils::test {
namespace {

class ProducedValue : public testing::Test {
 protected:
  /// The lamp goes on with "In". Only with `goes_off` does the code switch it off again.
  void write_lamp(bool goes_off) const {
    folder.write_target(
        {.source = fmt::format("int in, out;\nvoid Step(void) {{ {} }}\n",
                               goes_off ? "out = in;" : "if (in) out = 1;"),
         .signals =
             R"("In": {"type": "i32"}, "Out": {"type": "i32"}, "Key": {"type": "bool", "initial": true})",
         .tasks = R"({"call": "Step", "period": 0.01})",
         .ecu_keys = R"("power": "Key")"});
  }

  /// Each check asks for the lamp to go off. The last step switches it off without the code.
  void expect_only_code_to_pass(const std::string& last_step) const {
    const Strings steps = {set("In", 1),     wait_time(0.02), set("In", 0),
                           wait_time(0.025), last_step,       wait_time(0.03)};
    const std::string measure = R"({"op": "measure", "signal": "Out", "from": 0.01, )";
    for (const bool goes_off : {true, false}) {
      write_lamp(goes_off);
      for (const std::string& check :
           {R"({"op": "count", "min": 1, "when": )" + eq("Out", 0) + "}",
            measure + R"("metric": "min", "max": 0})",
            measure + R"("metric": "settling_time", "target": 0, "band": 0, "max": 0.05})",
            response(eq("In", 0), eq("Out", 0), R"("within": 0.05)")})
        EXPECT_TRUE(ended_as(folder.run({steps, {check}}), goes_off ? "PASS" : "INCOMPLETE")) << check;
    }
  }

  TargetFolder folder;
};

TEST_F(ProducedValue, DoesNotComeFromSwitchingTheEcuOff) { expect_only_code_to_pass(set("Key", 0)); }

TEST_F(ProducedValue, DoesNotComeFromAWriteToTheVariable) { expect_only_code_to_pass(set("ecu.out", 0)); }

TEST_F(ProducedValue, MayFollowAWriteToTheVariable) {
  write_lamp(true);
  const Strings steps = {wait_time(0.005), set("ecu.out", 1), wait_time(0.02)};
  EXPECT_TRUE(
      passed(folder.run({steps, {response(eq("ecu.out", 1), eq("ecu.out", 0), R"("within": 0.01)")}})));
}

TEST_F(ProducedValue, DoesNotComeFromTheStimulus) {
  const Case follows{
      {set("In", 1), wait_time(0.025), set("In", 0), wait_time(0.01), set("In", 1), wait_time(0.05)},
      {response(eq("In", 0), R"({"op": "eq", "signal": "Out", "expected": {"signal": "In"}})",
                R"("within": 0.02)")}};
  write_lamp(true);
  EXPECT_TRUE(passed(folder.run(follows)));
  write_lamp(false);
  EXPECT_TRUE(ended_as(folder.run(follows), "INCOMPLETE", {"running code did not change"}));
}

TEST_F(ProducedValue, AMostlyIdleWindowHasAWarning) {
  write_lamp(true);
  const auto off_for = [&](double seconds) {
    return folder.run({{wait_time(0.02), set("Key", 0), wait_time(seconds)}, {always(eq("Out", 0))}});
  };
  EXPECT_FALSE(mentions(off_for(0.01).json_text, {"warnings"}));
  const Verdict mostly_off = off_for(0.079);
  EXPECT_TRUE(passed(mostly_off));
  EXPECT_TRUE(mentions(mostly_off.json_text, {"80% of the checked samples are no evidence"}));
}

}  // namespace
}  // namespace sils::test
