// What each command prints, where it prints it, and how it exits.
#include <nlohmann/json.hpp>
#include <pugixml.hpp>

#include "bus/tests/support/folders.hpp"
#include "harness/tests/support/target_folder.hpp"
#include "tools/tests/schema_check.hpp"

namespace sils::test {
namespace {

using nlohmann::json;
using testing::ElementsAre;

class Commands : public testing::Test {
 protected:
  Commands() {
    folder.write_target({.source = R"(#include <stdlib.h>
        int in, out;
        void Step(void) { if (in == 1) abort(); if (in == 2) exit(0); while (in == 3) {} out = in; })",
                         .signals = R"("In": {"type": "i32", "unit": "rpm"}, "Out": {"type": "i16"})"});
    folder.write_case("good", {{set("In", 7)}, {eq("Out", 7)}});
  }

  void add_failing_case() const {
    folder.write_case(
        "wrong", {{wait_time(0.25), set("In", 17), wait_time(0.25)}, {always(compare("lt", "Out", 12))}});
  }

  void add_every_other_outcome() const {
    add_failing_case();
    folder.write_case("crash", {{set("In", 1)}, {eq("Out", 1)}});
    folder.write_case("exit", {{set("In", 2)}, {eq("Out", 2)}});
    folder.write_case("overflow", {{set("In", 40000)}, {eq("Out", 0)}});
    folder.write_case("hang", {{set("In", 3)}, {eq("Out", 3)}, R"("wall_limit": 0.2)"});
    folder.write("tests/broken.json", "{");
    folder.write_case("later", {{set("In", 1)}, {eq("Out", 1)}, R"("skip": "no rig yet")"});
  }

  [[nodiscard]] Strings ids_run_by(const Strings& selection) const {
    Strings ids;
    for (const auto& entry : folder.run_all(selection)) ids.push_back(entry.first);
    return ids;
  }

  [[nodiscard]] testing::AssertionResult is_unusable(const Strings& arguments, const Strings& phrases) const {
    const Output output = folder.sils(arguments);
    if (output.status == 2 && output.out.empty()) return mentions(output.err, phrases);
    return testing::AssertionFailure() << "status " << output.status << "\n" << output.out << output.err;
  }

  TargetFolder folder{"the driver's target"};
};

TEST_F(Commands, HelpAndVersionGoToStdout) {
  const Output version = folder.sils({"--version"});
  EXPECT_EQ(version.status, 0);
  EXPECT_EQ(version.out, "sils " SILS_VERSION "\n");
  const Output help = folder.sils({"--help"});
  EXPECT_EQ(help.status, 0);
  EXPECT_TRUE(mentions(help.out, {"run", "build", "doctor", "signals", "check", "schema", "export"}));
  EXPECT_TRUE(
      mentions(folder.sils({"run", "--help"}).out, {"--target", "--jobs", "--json", "--junit", "--trace"}));
}

TEST_F(Commands, AnUnusableCallExitsWithTwo) {
  EXPECT_TRUE(is_unusable({}, {"run"}));
  EXPECT_TRUE(is_unusable({"rnu"}, {R"(did you mean "run")"}));
  EXPECT_TRUE(is_unusable({"run", "--fast"}, {"--fast"}));
  EXPECT_TRUE(is_unusable({"run", "--jobs", "0"}, {"--jobs", "from 1 to 1024, found \"0\""}));
  EXPECT_TRUE(is_unusable({"init", ".", "--period", "nan"}, {"--period", "from 1e-09 to 1000000"}));
  EXPECT_TRUE(is_unusable({"run", "--target", "nowhere"}, {"nowhere"}));
  EXPECT_TRUE(is_unusable({"run", "good", "godo"}, {"godo", R"(did you mean "good")"}));
  EXPECT_TRUE(is_unusable({"schema", "cases"}, {R"(did you mean "case")"}));
}

TEST_F(Commands, RunningNoCaseIsNotSuccess) {
  folder.write_case("good", {{set("In", 7)}, {eq("Out", 7)}, R"("skip": "not today")"});
  EXPECT_TRUE(is_unusable({"run"}, {"skip"}));
  std::filesystem::remove(folder.path() / "tests/good.json");
  EXPECT_TRUE(is_unusable({"run"}, {"case"}));
}

TEST_F(Commands, RunSelectsByFileFolderOrId) {
  add_failing_case();
  folder.write("tests/deep/er/file.json", folder.read("tests/good.json"));
  folder.replace("tests/deep/er/file.json", "good", "nested");
  EXPECT_THAT(ids_run_by({}), ElementsAre("good", "nested", "wrong"));
  EXPECT_THAT(ids_run_by({"tests/deep"}), ElementsAre("nested"));
  EXPECT_THAT(ids_run_by({"nested", "tests/wrong.json"}), ElementsAre("nested", "wrong"));
  EXPECT_THAT(ids_run_by({"--target", "target.json", "good"}), ElementsAre("good"));
}

TEST_F(Commands, JsonListsVerdictsByIdAndSkippedCasesApart) {
  add_every_other_outcome();
  const json report = folder.sils({"run", "--json", "--jobs", "4"}).json();
  Strings verdicts;
  for (const json& verdict : report.at("verdicts"))
    verdicts.push_back(verdict.value("case_id", "") + " " + verdict.value("outcome", ""));
  EXPECT_THAT(verdicts, ElementsAre("broken ENV_ERROR", "crash EXCEPTION", "exit INCOMPLETE", "good PASS",
                                    "hang TIMEOUT", "overflow COMPONENT_ERROR", "wrong FAIL"));
  EXPECT_EQ(report.at("skipped").dump(), R"([{"case_id":"later","reason":"no rig yet"}])");
  EXPECT_TRUE(conforms(report, "verdicts"));
  json altered = report;
  altered["verdicts"][0]["outcome"] = "OK";
  EXPECT_FALSE(conforms(altered, "verdicts"));
}

TEST_F(Commands, IdenticalRunsDifferOnlyUnderTiming) {
  add_every_other_outcome();
  const auto without_timing = [&](const std::string& jobs) {
    json report = folder.sils({"run", "--json", "--jobs", jobs}).json();
    report.erase("timing");
    for (json& verdict : report.at("verdicts")) verdict.erase("timing");
    return report.dump(1);
  };
  EXPECT_EQ(without_timing("1"), without_timing("4"));
}

TEST_F(Commands, SchemasAcceptTheShippedFilesAndRefuseBadOnes) {
  const TargetFolder cruise;
  cruise.copy_shipped_target("cruise");
  const json target = json::parse(cruise.read("target.json"));
  for (const auto& file : os::glob_files(source_folder(), "cases/*/target.json"))
    EXPECT_TRUE(conforms(json::parse(os::read_file(file)), "target")) << file;
  for (const auto& file : os::glob_files(source_folder(), "cases/*/tests/*.json"))
    EXPECT_TRUE(conforms(json::parse(os::read_file(file)), "case")) << file;

  const auto patched = [](json document, const char* patch) {
    document.merge_patch(json::parse(patch));
    return document;
  };
  for (const char* patch :
       {R"({"stepp": 1})", R"({"signals": {"Throttle": {"type": "f16"}}})", R"({"components": null})"})
    EXPECT_FALSE(conforms(patched(target, patch), "target")) << patch;
  const json test = json::parse(cruise.read("tests/IT-023.json"));
  for (const char* patch :
       {R"({"evals": []})", R"({"case_id": "a b"})", R"({"skip": ""})", R"({"titel": "x"})",
        R"({"steps": [{"type": "SET", "signal": "a"}]})", R"({"evals": [{"op": "all", "of": []}]})"})
    EXPECT_FALSE(conforms(patched(test, patch), "case")) << patch;
  const char* steps_with_files =
      R"({"steps": [{"type": "VECTORS", "file": "a", "sheet": "b", "inputs": {"c": "d"}},
      {"type": "REPLAY", "bus": "a", "file": "b", "channel": 1}, {"type": "PLAY", "signal": "a", "file": "b", "sheet": "c"}]})";
  EXPECT_TRUE(conforms(patched(test, steps_with_files), "case"));
}

TEST_F(Commands, AFailureSaysWhatAndWhenAndHowToReplayIt) {
  add_failing_case();
  const Output output = folder.sils({"run", "--target", folder.path()});
  EXPECT_EQ(output.status, 1);
  const Strings finding = {"FAIL wrong", "wrong.json:5: evals[0]", "Out < 12", "0.25 s", "17"};
  ASSERT_TRUE(mentions(output.out, finding));
  const std::string marker = "replay: ";
  ASSERT_TRUE(mentions(output.out, {marker}));
  const std::string rest = output.out.substr(output.out.find(marker) + marker.size());
  const Output replayed = folder.shell(rest.substr(0, rest.find('\n')));
  EXPECT_EQ(replayed.status, 1);
  EXPECT_TRUE(mentions(replayed.out, finding));
  EXPECT_FALSE(mentions(replayed.out, {"good"}));
}

TEST_F(Commands, ColourAndProgressAppearOnlyOnATerminal) {
  const Output piped = folder.sils({"run"});
  EXPECT_EQ(piped.status, 0);
  EXPECT_THAT(piped.out, testing::StartsWith("PASS good"));
  EXPECT_EQ(piped.out.find_first_of("\033\r"), std::string::npos);
  EXPECT_EQ(piped.err, "");
  EXPECT_TRUE(mentions(run_on_terminal(folder.sils_command({"run"})).out, {"mPASS\033[0m", "#] 1/1"}));
  folder.set_environment({"NO_COLOR=1"});
  EXPECT_TRUE(mentions(run_on_terminal(folder.sils_command({"run"})).out, {"PASS good"}));
}

TEST_F(Commands, JunitCountsEveryOutcomeAndSurvivesHostileText) {
  add_every_other_outcome();
  folder.write_case("later", {{}, {}, R"("skip": "]]></skipped><a b=\"&amp;\u0001\u001b\ufffe")"});
  folder.write("tests/broken.json", "{\"<\xff\x02&\": 1");
  EXPECT_EQ(folder.sils({"run", "--junit", "report.xml"}).status, 1);
  const std::string text = folder.read("report.xml");
  // pugixml reads these, but XML forbids them and stricter readers stop.
  for (const char* forbidden : {"\x01", "\x02", "\x1b", "\xff", "\xef\xbf\xbe", "&#01;", "&#02;", "&#27;"})
    EXPECT_EQ(text.find(forbidden), std::string::npos) << text;
  pugi::xml_document document;
  ASSERT_TRUE(document.load_string(text.c_str())) << text;
  const auto query = [&](const char* path) { return pugi::xpath_query(path).evaluate_string(document); };
  EXPECT_EQ(
      query("concat(//testsuite/@tests, //testsuite/@failures, //testsuite/@errors, //testsuite/@skipped)"),
      "8151");
  EXPECT_EQ(query("concat(count(//testcase), count(//failure), count(//error), count(//skipped))"), "8151");
  EXPECT_EQ(query("//testcase[not(*)]/@name"), "good");
  EXPECT_THAT(query("//skipped/@message"), testing::StartsWith(R"(]]></skipped><a b="&amp;)"));
}

TEST_F(Commands, AnOldJunitReportDoesNotOutliveARunThatBreaksOff) {
  ASSERT_EQ(folder.sils({"run", "--junit", "report.xml"}).status, 0);
  folder.write("target.json", "{");
  EXPECT_EQ(folder.sils({"run", "--junit", "report.xml"}).status, 2);
  EXPECT_FALSE(folder.has("report.xml"));
}

TEST_F(Commands, ExportNeedsNoTargetAndLosesNothing) {
  folder.write_target({.source = "double in; unsigned long long out = -1; void Step(void) { --out; }",
                       .signals = R"("In": {"type": "f64"}, "Out": {"type": "u64"})"});
  ASSERT_TRUE(passed(folder.run({{set("In", 0.1 + 0.2), wait_time(0.001)}, {compare("gt", "Out", 0)}})));
  const TargetFolder elsewhere;
  const std::string trace = folder.read("traces/case.trace");
  elsewhere.write("run.trace", trace);
  EXPECT_EQ(elsewhere.sils({"export", "run.trace", "-o", "run.csv"}).status, 0);
  EXPECT_EQ(elsewhere.read("run.csv"),
            "time,In,Out\n0,0.30000000000000004,18446744073709551614\n0.001,0.30000000000000004,"
            "18446744073709551613\n");

  folder.write("cut.trace", trace.substr(0, trace.size() - 5));
  EXPECT_TRUE(is_unusable({"export", "cut.trace", "-o", "cut.csv"}, {"cut.trace"}));
  EXPECT_FALSE(folder.has("cut.csv"));
  EXPECT_TRUE(is_unusable({"export", "target.json", "-o", "a.csv"}, {"target.json"}));
  EXPECT_TRUE(is_unusable({"export", "traces/case.trace", "-o", "a.xls"}, {".csv"}));
}

TEST_F(Commands, SignalsListsNamesTypesAndUnits) {
  EXPECT_THAT(folder.sils({"signals"}).out, testing::ContainsRegex("In +i32 +rpm.*Out +i16 +ecu"));
  const json signals = folder.sils({"signals", "--json"}).json().at("signals");
  ASSERT_EQ(signals.size(), 2U);
  EXPECT_EQ(signals[1].value("name", ""), "Out");
  EXPECT_EQ(signals[1].value("type", ""), "i16");
}

TEST_F(Commands, CheckValidatesWithoutRunning) {
  folder.write_case("crash", {{set("In", 1)}, {eq("Out", 1)}});
  EXPECT_EQ(folder.sils({"check"}).status, 0);
  folder.write("tests/broken.json", "{");
  const Output output = folder.sils({"check", "--json"});
  EXPECT_EQ(output.status, 1);
  EXPECT_FALSE(output.json().value("ok", true));
}

TEST_F(Commands, BuildAndDoctorNoticeAMissingCompiler) {
  for (const char* command : {"build", "doctor"}) {
    folder.set_environment({});
    const Output healthy = folder.sils({command, "--json"});
    EXPECT_EQ(healthy.status, 0) << healthy.out;
    EXPECT_TRUE(healthy.json().value("ok", false));
    folder.set_environment({"CC=no-such-compiler"});
    const Output broken = folder.sils({command});
    EXPECT_EQ(broken.status, 1);
    EXPECT_TRUE(mentions(broken.out, {"no-such-compiler"}));
  }
}

}  // namespace
}  // namespace sils::test
