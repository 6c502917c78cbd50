// Format 2 never guesses an encoding, and format 1 says what it assumed.
#include <nlohmann/json.hpp>

#include "harness/assurance/tests/ledger_folder.hpp"

namespace sils::test {
namespace {

class Encodings : public testing::Test, public LedgerFolder {
 protected:
  void declare(const std::string& members) const { replace("target.json", R"("format": 1)", members); }
};

TEST_F(Encodings, AFileThatIsNotUnicodeNeedsADeclaration) {
  replace("tests/A.json", R"("Author")", "\"J\xE4ger\"");
  declare(R"("format": 2)");
  EXPECT_TRUE(exits(sils({"run"}), 1, {"tests/A.json:1", R"(add "encoding")"}));
  replace("target.json", R"("format": 2)", R"("format": 2, "encoding": "Windows-1252")");
  EXPECT_TRUE(exits(sils({"run"}), 0));
  EXPECT_TRUE(exits(review("A", "faithful", "Jäger"), 2, {"is the author"}));
  replace("target.json", "Windows-1252", "klingon");
  EXPECT_TRUE(exits(sils({"check"}), 2, {"the name of an encoding"}));
}

TEST_F(Encodings, Format1WarnsAndApprovesNothingThatHasTwoReadings) {
  replace("tests/A.json", R"("Author")", "\"J\xE4ger\"");
  EXPECT_TRUE(exits(sils({"run"}), 0, {"tests/A.json: the text is not UTF-8, and is assumed to be CP932"}));
  EXPECT_TRUE(exits(review("A"), 1, {"could be Windows-1252 or Shift-JIS"}));
  EXPECT_TRUE(exits(sils({"upgrade"}), 2, {"--encoding"}));
  EXPECT_TRUE(exits(sils({"upgrade", "--encoding", "cp1252"}), 0));
  freeze("A");
}

TEST_F(Encodings, ADeclarationBesideAFilesNameComesFirst) {
  declare(R"("format": 2, "encoding": "cp932")");
  write("tests/p.csv",
        "time,T [\xB0"
        "C]\n0,5\n");
  const auto play_with = [&](const std::string& more) {
    return run({{play("In", R"("file": "p.csv", "column": "T [°C]")" + more), wait_time(0.01)},
                {eq("Out", 5)},
                R"("req_id": "REQ-1")"});
  };
  EXPECT_TRUE(ended_as(play_with(""), "ENV_ERROR", {"has no column"}));
  EXPECT_TRUE(passed(play_with(R"(, "encoding": "cp1252")")));
}

TEST_F(Encodings, ASourceIsNeverCompiledWithALineMissing) {
  replace("ecu.c", "out = in;", "// \x82\xA0\x95\x5C\nout = in;");
  EXPECT_TRUE(exits(sils({"run"}), 0, {"assumed to be CP932"}));
  declare(R"("format": 2)");
  EXPECT_TRUE(exits(sils({"run"}), 1, {"ecu.c:2", "whether this line has a backslash"}));
  replace("target.json", R"("kind")", R"("encoding": "cp932", "kind")");
  EXPECT_TRUE(exits(sils({"run"}), 0));
  write("ecu.c", read("ecu.c") + "/* 修正した */\n");
  EXPECT_TRUE(exits(sils({"run"}), 1, {"ecu.c:4", "mixes encodings"}));
}

TEST_F(Encodings, AnImportIsToldByAnOptionOrByTheFileItself) {
  write("r.csv",
        "ID;Text\r\nR-1;L\xFC"
        "fter ab 90 \xB0"
        "C\r\n");
  EXPECT_TRUE(exits(sils({"import", "r.csv"}), 2, {"r.csv:2", "--encoding"}));
  EXPECT_TRUE(exits(sils({"import", "r.csv", "--encoding", "cp1252"}), 0, {"Lüfter ab 90 °C"}));
}

TEST_F(Encodings, TheLoopsFileToolsKeepAFilesEncoding) {
  write("mine/project/ecu/scaler.c",
        "int scaler_in, scaler_out;\n// \x94\x7B\x97\xA6\x95\x5C\nvoid Scaler_Step(void) { scaler_out = 2 * "
        "scaler_in; }\n");
  write("mine/edit.yaml", R"(about: An edit finds the text that was shown.
task: {setup: frozen, copy: project}
conversation:
  - role: implementer
    turns:
      - {call: read_file, with: {path: ecu/scaler.c}, returns: 倍率表}
      - {call: edit_file, with: {path: ecu/scaler.c, old_text: "倍率", new_text: "三倍の"}}
      - {call: edit_file, with: {path: ecu/scaler.c, old_text: "2 *", new_text: "3 *"}}
      - {call: read_file, with: {path: ecu/scaler.c}, returns: 三倍の表}
      - say: Done.
  - {role: executor, turns: [say: I ran it.]}
ending: {status: 0}
)");
  EXPECT_TRUE(exits(sils({"koans", "mine", "--only", "mine/"}), 0));
}

TEST_F(Encodings, TheUpgradeDoesNotTakeCapitalsWithAccentsForKana) {
  replace("tests/A.json", R"("Author")", "\"\xC4\xD6\xDC\xDF\"");
  EXPECT_TRUE(exits(sils({"upgrade"}), 2, {"--encoding"}));
}

TEST_F(Encodings, AByteOrderMarkInsideAFileHidesNoRequirement) {
  write("requirements.md", read("requirements.md") + "\n\uFEFF## REQ-9\nIt was in another file.\n");
  freeze("A");
  EXPECT_TRUE(exits(verify(), 1, {"REQ-9"}));
}

}  // namespace
}  // namespace sils::test
