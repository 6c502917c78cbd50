#include <nlohmann/json.hpp>

#include "harness/assurance/tests/ledger_folder.hpp"

namespace sils::test {
namespace {

TEST(EmptyRun, FailsTheGateIfEveryCasePassesWithoutCode) {
  const LedgerFolder folder;
  folder.write_following("A", 0, 0);
  folder.freeze("A");
  EXPECT_TRUE(exits(folder.verify(), 1, {"passes_without_code", "every case also passes"}));
  folder.write_following("B", 5, 5);
  folder.freeze("B");
  const Output output = folder.sils({"verify", "--strict", "--json"});
  ASSERT_TRUE(exits(output, 0));
  EXPECT_EQ(output.json().at("passes_without_code"), nlohmann::json({"A"}));
}

TEST(EmptyRun, WarnsOfARequirementAndFailsItIfStrict) {
  const LedgerFolder folder;
  folder.add_requirement("REQ-2");
  folder.write_following("B", 0, 0, "REQ-2");
  folder.freeze("A");
  folder.freeze("B");
  EXPECT_TRUE(exits(folder.verify(), 0, {"warning passes_without_code REQ-2"}));
  EXPECT_TRUE(exits(folder.sils({"verify", "--strict"}), 1, {"passes_without_code REQ-2"}));
}

TEST(EmptyRun, LeavesOutInitAndKeepsThePlantAndTheInitialValues) {
  const TargetFolder folder;
  folder.write("plant.c", "int u, y;\nvoid Move(void) { y = u + 7; }\n");
  folder.write_target(
      {.source = "int in, out = 1;\nvoid Init(void) { out = 2; }\nvoid Step(void) {}\n",
       .signals = R"("In": {"type": "i32"}, "Out": {"type": "i32"}, "Y": {"type": "i32"})",
       .ecu_keys = R"("init": ["Init"])",
       .components =
           R"({"name": "plant", "kind": "model", "sources": ["plant.c"], "tasks": [{"call": "Move", "period": 0.001}],
                        "inputs": {"Out": "u"}, "outputs": {"Y": "y"}})"});
  folder.write_case("init", {{wait_time(0.01)}, {eq("Y", 9)}});
  folder.write_case("plant", {{wait_time(0.02)}, {compare("ge", "Y", 8)}});
  for (const char* id : {"init", "plant"})
    ASSERT_TRUE(exits(folder.sils({"review", id, "--verdict", "faithful", "--by", "x", "--reason", "y"}), 0));
  EXPECT_EQ(folder.sils({"verify", "--json"}).json().at("passes_without_code"), nlohmann::json({"plant"}));
}

TEST(Gate, UsesNothingFromAnEarlierBuild) {
  const LedgerFolder folder;
  folder.freeze("A");
  folder.write("cc", "#!/bin/sh\nexec cc $(cat \"$0.flags\") \"$@\"\n");
  folder.write("cc.flags", "-DBIAS=0");
  folder.replace("ecu.c", "out = in", "out = in + BIAS");
  const std::string sils = "chmod +x cc; CC=$PWD/cc '" + sils_program() + "' ";
  ASSERT_TRUE(exits(folder.shell(sils + "run && " + sils + "verify"), 0));
  folder.write("cc.flags", "-DBIAS=1");
  EXPECT_TRUE(exits(folder.shell(sils + "verify"), 1, {"FAIL"}));
}

}  // namespace
}  // namespace sils::test
