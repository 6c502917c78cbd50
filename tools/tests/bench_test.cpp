// `sils bench`. No test depends on how fast the machine is.
#include <nlohmann/json.hpp>

#include "harness/tests/support/target_folder.hpp"

namespace sils::test {
namespace {

class Bench : public testing::Test, public TargetFolder {
 protected:
  Bench() {
    write_target({.source = R"(int in, out;
      void Light(void) { out = in; if (in == 9) *(volatile int*)0 = 1; }
      void Heavy(void) { for (volatile int turn = 0; turn < 100000; ++turn) {} })",
                  .tasks = R"({"call": "Light", "period": 0.001}, {"call": "Heavy", "period": 0.01})"});
    write_case("A", {{set("In", 1), wait_time(2)}, {eq("Out", 1)}});
    write_case("B", {{set("In", 1), wait_time(1)}, {eq("Out", 2)}});
  }
};

TEST_F(Bench, GivesTheRatesWithTheirSpreadAndFindsTheHeavyTask) {
  const Output output = sils({"bench", "--repeats", "3", "--json"});
  ASSERT_TRUE(exits(output, 0));
  const auto report = nlohmann::json::parse(output.out);
  EXPECT_EQ(report.at("ticks"), 3000);
  ASSERT_EQ(report.at("wall_seconds").size(), 3);
  auto seconds = report.at("wall_seconds").get<std::vector<double>>();
  std::ranges::sort(seconds);
  EXPECT_DOUBLE_EQ(report.at("real_time_factor").at("median"), 3 / seconds[1]);
  EXPECT_DOUBLE_EQ(report.at("ticks_per_second").at("min"), 3000 / seconds[2]);
  EXPECT_DOUBLE_EQ(report.at("ticks_per_second").at("max"), 3000 / seconds[0]);
  const auto& ecu = report.at("components").at(0);
  EXPECT_EQ(ecu.at("tasks").at(0).at("name"), "Heavy");
  EXPECT_GT(ecu.at("tasks").at(0).at("share"), 0.8 * ecu.at("share").get<double>());
  double sum = ecu.at("share");
  for (const auto& part : report.at("sils")) sum += part.get<double>();
  EXPECT_NEAR(sum, 1, 1e-9);
  EXPECT_GT(ecu.at("share"), 0.5);
  EXPECT_EQ(report.at("cases_in_shared_process"), 2);
}

TEST_F(Bench, LeavesOutACaseThatDoesNotRunToItsEnd) {
  write_case("C", {{set("In", 9), wait_time(1)}, {eq("Out", 9)}});
  EXPECT_TRUE(exits(sils({"bench", "--repeats", "1"}), 1,
                    {"EXCEPTION", "not measured: 1 case", "2 cases with 3,000 ticks", "real-time factor",
                     "\n           Heavy "}));
  EXPECT_TRUE(exits(sils({"bench", "C", "--json"}), 1, {R"("real_time_factor":null)"}));
}

}  // namespace
}  // namespace sils::test
