#include <nlohmann/json.hpp>

#include "harness/assurance/tests/ledger_folder.hpp"

namespace sils::test {
namespace {

using nlohmann::json;

json without_timing(json report) {
  if (report.is_object()) report.erase("timing");
  if (report.is_structured()) {
    for (json& part : report) part = without_timing(part);
  }
  return report;
}

class Shards : public testing::Test {
 protected:
  Shards() {
    folder.write_following("B", 6, 6);
    folder.write_following("C", 7, 7);
  }

  /// Returns the call that merges them.
  [[nodiscard]] Strings write_shards(const Strings& command, int count) const {
    Strings merge = {"merge"};
    for (int index = count; index > 0; --index) {
      Strings arguments = command;
      arguments.insert(arguments.end(), {"--json", "--shard", fmt::format("{}/{}", index, count)});
      merge.push_back(fmt::format("shards/{}.json", index));
      folder.write(merge.back(), folder.sils(arguments).out);
    }
    return merge;
  }

  void expect_as_on_one_machine(Strings command, int count, int status) const {
    Strings merge = write_shards(command, count);
    merge.emplace_back("--json");
    command.emplace_back("--json");
    const Output merged = folder.sils(merge);
    const Output alone = folder.sils(command);
    ASSERT_TRUE(exits(merged, status));
    EXPECT_EQ(alone.status, status);
    EXPECT_EQ(without_timing(merged.json()), without_timing(alone.json()));
  }

  void freeze_all() const {
    for (const char* id : {"A", "B", "C"}) folder.freeze(id);
  }

  LedgerFolder folder;
};

TEST_F(Shards, OfARunMergeIntoTheSingleResultWhateverTheOutcomes) {
  expect_as_on_one_machine({"run"}, 5, 0);
  folder.write_following("fails", 5, 6);
  folder.write("tests/broken.json", "{");
  folder.write_case("skipped", {{}, {}, R"("skip": "later")"});
  folder.write_case("undecided", {{wait_time(0.01)}, {eq("Out", 0, R"("at": 9)")}, R"("req_id": "REQ-1")"});
  folder.write_case("crashes", {{set("In", 99), wait_time(0.01)}, {eq("Out", 0)}, R"("req_id": "REQ-1")"});
  folder.write_case(
      "hangs", {{set("In", 98), wait_time(0.01)}, {eq("Out", 0)}, R"("req_id": "REQ-1", "wall_limit": 0.2)"});
  folder.replace("ecu.c", "aux = 0;",
                 "if (in == 99) *(volatile int*)0 = 1; while (*(volatile int*)&in == 98) {}");
  expect_as_on_one_machine({"run"}, 3, 1);
  expect_as_on_one_machine({"run", "A", "C"}, 2, 0);
}

TEST_F(Shards, OfMutantsMergeIntoTheSingleResultAndItsGate) {
  expect_as_on_one_machine({"mutate"}, 3, 0);
  expect_as_on_one_machine({"mutate", "--min-score", "0.9"}, 2, 1);
  expect_as_on_one_machine({"mutate", "--min-score", "0.1"}, 2, 0);
  EXPECT_TRUE(exits(folder.sils({"mutate", "--min-score", "0", "--shard", "1/2"}), 1, {"shard 1/2 only"}));
  Strings merge = write_shards({"mutate"}, 2);
  merge.insert(merge.end(), {"--min-score", "0.9"});
  EXPECT_TRUE(exits(folder.sils(merge), 1, {"below --min-score"}));
}

TEST_F(Shards, OfTheGateMergeIntoItsResultButNoneGivesItAlone) {
  expect_as_on_one_machine({"verify"}, 2, 1);
  freeze_all();
  const Output whole = folder.sils({"verify", "--shard", "1/1", "--json"});
  EXPECT_EQ(whole.status, 1);
  EXPECT_EQ(whole.json()["ok"], false);
  expect_as_on_one_machine({"verify"}, 4, 0);
  folder.add_requirement("REQ-2");
  expect_as_on_one_machine({"verify"}, 2, 1);
}

TEST_F(Shards, LeaveOutOrExcuseACaseThatFailsAsOneMachineDoes) {
  folder.write_following("C", 7, 8);
  freeze_all();
  expect_as_on_one_machine({"mutate"}, 2, 1);
  const nlohmann::json report = folder.sils({"mutate", "--json"}).json();
  EXPECT_EQ(report["summary"]["cases_left_out"], json({"C"}));
  EXPECT_EQ(report["summary"]["cases"], 2);
  EXPECT_GT(report["summary"]["killed"], 0);
  ASSERT_GT(report["survivors"].size(), 0U);
  for (const json& mutant : report["mutants"]) EXPECT_NE(mutant.value("case_id", ""), "C");
  EXPECT_TRUE(
      exits(folder.sils({"mutate", "--accept", report["survivors"][0]["id"], "--by", "x", "--reason", "y"}),
            1, {"nothing is accepted", "without 1 case that does not pass: C"}));
  EXPECT_EQ(folder.count("survivors"), 0U);

  ASSERT_TRUE(
      exits(folder.sils({"resolve", "--known-failure", "C", "--by", "Owner", "--reason", "Later"}), 0));
  EXPECT_TRUE(exits(folder.sils(write_shards({"mutate"}, 2)), 0, {"not pass: C (known failure)"}));
  expect_as_on_one_machine({"verify"}, 2, 0);
}

TEST_F(Shards, OfMutantsAndTheReportOfCoverageKeepTheDrawsThatRan) {
  folder.write_case("C", {{R"({"type": "SET", "signal": "In", "value": "$v"})", wait_time(0.01)},
                          {R"("Out == $v")"},
                          R"("req_id": "REQ-1", "draws": {"count": 6, "of": {"v": [1, 100]}})"});
  expect_as_on_one_machine({"mutate"}, 2, 0);
  ASSERT_TRUE(exits(folder.sils({"coverage", "--html", "page.html"}), 0));
  EXPECT_FALSE(mentions(folder.read("page.html"), {"second run"}));
}

TEST_F(Shards, LeaveEscalationsToTheMergeWhichSeesAcrossThem) {
  freeze_all();
  ASSERT_TRUE(exits(folder.sils({"baseline", "A"}), 0));
  folder.write_following("D", 8, 9);
  folder.freeze("D");
  folder.replace("ecu.c", "out = in;", "out = in + 1;");
  const Strings merge = write_shards({"verify"}, 2);
  EXPECT_EQ(folder.count("escalations"), 0U);
  EXPECT_TRUE(exits(folder.sils(merge), 3, {"A now fails, and D now passes"}));
}

TEST_F(Shards, AreHeldAgainstBaselines) {
  freeze_all();
  ASSERT_TRUE(exits(folder.sils({"baseline"}), 0));
  folder.replace("ecu.c", "aux = 0;", "aux = in == 6;");
  EXPECT_TRUE(exits(folder.sils(write_shards({"verify"}, 2)), 3, {"Aux"}));
}

TEST_F(Shards, MayComeFromAnotherFolderButNotFromOtherCode) {
  freeze_all();
  const Strings merge = write_shards({"verify"}, 2);
  ASSERT_EQ(folder.shell("cp -r . ../elsewhere && rm -r ../elsewhere/.sils").status, 0);
  folder.write("shards/2.json",
               folder.sils({"verify", "--target", "../elsewhere", "--json", "--shard", "2/2"}).out);
  EXPECT_TRUE(exits(folder.sils(merge), 0, {"verified: 3 cases"}));
  folder.replace("ecu.c", "out = in;", "out = -in;");
  EXPECT_TRUE(exits(folder.sils(merge), 2, {"not run on the current version", "compiled code"}));
}

TEST_F(Shards, AreRefusedIfMissingRepeatedOrMismatched) {
  EXPECT_TRUE(exits(folder.sils(write_shards({"run"}, 2)), 0, {"3 PASS"}));
  EXPECT_TRUE(exits(folder.sils({"merge", "shards/1.json"}), 2, {"missing: 2/2"}));
  EXPECT_TRUE(exits(folder.sils({"merge", "shards/1.json", "shards/2.json", "shards/1.json"}), 2,
                    {"1/2 is repeated"}));
  const auto merged_with = [&](Strings other) {
    other.emplace_back("--json");
    folder.write("shards/other.json", folder.sils(other).out);
    return folder.sils({"merge", "shards/1.json", "shards/other.json"});
  };
  EXPECT_TRUE(exits(merged_with({"run", "--shard", "2/3"}), 2, {"one of 3 shards"}));
  EXPECT_TRUE(exits(merged_with({"verify", "--shard", "2/2"}), 2, {"from sils verify"}));
  EXPECT_TRUE(exits(merged_with({"run", "A", "B", "--shard", "2/2"}), 2, {"differ in: cases"}));
  EXPECT_TRUE(exits(merged_with({"run"}), 2, {"this file is not a shard"}));
  EXPECT_TRUE(exits(merged_with({"run", "--shard", "0/2"}), 2, {"did not run", "I from 1 to N"}));
  folder.replace("ecu.c", "aux = 0;", "aux = 1;");
  EXPECT_TRUE(exits(merged_with({"run", "--shard", "2/2"}), 2, {"differ in: compiled code"}));
}

TEST_F(Shards, AreRefusedIfEditedOrCutShort) {
  folder.write_following("B", 6, 7);
  const Strings merge = write_shards({"run"}, 2);
  folder.write("shards/2.json", json::parse(folder.read("shards/2.json")).dump(2));
  EXPECT_TRUE(exits(folder.sils(merge), 1, {"FAIL B"}));
  folder.replace("shards/2.json", R"("outcome": "FAIL")", R"("outcome": "PASS")");
  EXPECT_TRUE(exits(folder.sils(merge), 2, {"2.json: this file was changed"}));
  folder.write("shards/2.json", folder.read("shards/2.json").substr(0, 100));
  EXPECT_TRUE(exits(folder.sils(merge), 2, {"2.json", "broken JSON"}));
}

TEST_F(Shards, FromBeforeAChangeOfATypeOrALibraryAreRefused) {
  folder.replace("ecu.c", "int in, out, aux;", "int in, out, G(void); unsigned char aux;");
  folder.replace("ecu.c", "aux = 0", "aux = G()");
  folder.replace(
      "target.json", R"("kind")",
      fmt::format(R"("flags": ["-Llib", "-lg", "-Wl,-rpath,{}/lib"], "kind")", folder.path().string()));
  const auto build_library = [&](int value) {
    return exits(
        folder.shell(fmt::format(
            "mkdir -p lib; echo 'int G(void) {{ return {}; }}' | cc -shared -fPIC -xc - -o lib/libg.so",
            value)),
        0);
  };
  ASSERT_TRUE(build_library(1));
  freeze_all();
  const Strings merge = write_shards({"verify"}, 2);
  ASSERT_TRUE(exits(folder.sils(merge), 0));
  folder.replace("ecu.c", "unsigned char", "signed char");
  EXPECT_TRUE(exits(folder.sils(merge), 2, {"compiled code"}));
  folder.replace("ecu.c", "signed char", "unsigned char");
  ASSERT_TRUE(exits(folder.sils(merge), 0));
  ASSERT_TRUE(build_library(2));
  EXPECT_TRUE(exits(folder.sils(merge), 2, {"compiled code"}));
}

TEST_F(Shards, CarryTheRunWithoutCode) {
  for (const char* id : {"A", "B", "C"}) folder.write_following(id, 0, 0);
  folder.replace("tests/B.json", "0.1", "0.2");
  folder.replace("tests/C.json", "0.1", "0.3");
  freeze_all();
  expect_as_on_one_machine({"verify"}, 2, 1);
}

}  // namespace
}  // namespace sils::test
