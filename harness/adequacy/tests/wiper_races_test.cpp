#include "harness/adequacy/tests/planted_races.hpp"

namespace sils::test {
namespace {

using nlohmann::json;

class WiperRaces : public testing::Test {
 protected:
  WiperRaces() {
    folder.copy_shipped_target("wiper");
    folder.replace("target.json", R"("wall_limit": 10)", R"("wall_limit": 120)");
    folder.copy_from_repository("harness/adequacy/tests/wiper");
    list = json::parse(folder.read("races.json"));
  }

  /// The whole suite finds the same races, but takes longer.
  [[nodiscard]] Output plant_and_search(bool is_guarded) const {
    for (const json& race : list["races"]) {
      for (const json& edit : race["edits"]) folder.replace(edit[0], edit[1], planted(edit[2], is_guarded));
    }
    Strings arguments = {"races", "--json", "--budget", is_guarded ? "300" : "600"};
    for (const json& id : list["cases"]) arguments.push_back(id);
    return folder.sils(arguments);
  }

  TargetFolder folder;
  json list;
};

TEST_F(WiperRaces, AreAllFoundWithOnePreemptionEach) {
  const Output output = plant_and_search(false);
  ASSERT_TRUE(exits(output, 1));
  const json report = output.json();
  EXPECT_EQ(report["failing_cases"], json::array());
  for (const json& race : list["races"]) {
    const auto names_it = [&](const json& found) {
      const json& first = found["preemptions"][0]["first"];
      return found["preemptions"].size() == 1 && first["function"] == race["function"] &&
             first["variable"].get<std::string>().starts_with(race["variable"].get<std::string>()) &&
             (found["verdict"]["outcome"] == "FAIL" || found["verdict"]["outcome"] == "EXCEPTION");
    };
    EXPECT_TRUE(std::ranges::any_of(report["counterexamples"], names_it)) << race["kind"] << race["function"];
  }
}

TEST_F(WiperRaces, HaveTwinsThatAreNotReported) { EXPECT_TRUE(reports_nothing(plant_and_search(true))); }

}  // namespace
}  // namespace sils::test
