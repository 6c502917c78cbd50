// Files as people and their spreadsheets save them.
#include "harness/tests/support/target_folder.hpp"

namespace sils::test {
namespace {

class SavedFiles : public testing::Test {
 protected:
  SavedFiles() {
    folder.write_target(
        {.source = "double in, out;\nvoid Step(void) { out = in; }\n",
         .signals = R"("In": {"type": "f64", "description": "表示ソース"}, "Out": {"type": "f64"})",
         .target_keys = R"("wall_limit": 120, "requirements": "requirements.md")"});
    folder.write("requirements.md", "## REQ-1 追従機能\n出力は入力に等しい。\n");
  }

  [[nodiscard]] Verdict play_file(const std::string& text,
                                  const std::string& keys = R"("column": "speed")") const {
    folder.write("tests/p.csv", text);
    return folder.run({{play("In", R"("file": "p.csv")" + after_comma(keys)), wait_time(0.01)},
                       {eq("Out", 1500)},
                       R"("req_id": "REQ-1", "quote": "入力に等しい")"});
  }

  TargetFolder folder;
};

TEST_F(SavedFiles, EachEncodingOfEachFileKeepsTheTraceAndTheApproval) {
  ASSERT_TRUE(passed(play_file("時間,速度\n0,0\n0.005,1500\n", R"("column": "速度")")));
  ASSERT_TRUE(exits(
      folder.sils({"review", "case", "--verdict", "faithful", "--by", "Reviewer", "--reason", "Read"}), 0));
  ASSERT_TRUE(exits(folder.sils({"baseline"}), 0));
  ASSERT_TRUE(exits(folder.shell("cp -r . ../clean"), 0));
  for (const char* save :
       {R"((printf '\357\273\277'; cat))", "iconv -f UTF-8 -t UTF-16", "iconv -f UTF-8 -t UTF-16BE",
        R"(sed 's/$/\r/')", R"(sed 's/$/\r/' | iconv -f UTF-8 -t CP932)"}) {
    ASSERT_TRUE(
        exits(folder.shell(fmt::format(
                  "for file in target.json requirements.md tests/*; do cat ../clean/$file | {} > $file; done",
                  save)),
              0));
    EXPECT_TRUE(exits(folder.sils({"verify"}), 0)) << save;
  }
}

TEST_F(SavedFiles, EachLayoutOfAProfileGivesTheCleanTrace) {
  const Verdict clean = play_file("time,speed\n0,-2.25\n0.005,1500\n");
  ASSERT_TRUE(passed(clean));
  for (const char* text :
       {"Time;SPEED\n0;-2,25\n0,005;1500\n", "time;speed\n0;-2,25\n0,005;1.500\n",
        "time;speed\n0;-2.25\n0.005;1,500\n", "time\tspeed\n0\t\u22122,25\n0,005\t1.500,0\n",
        "time,speed\n0,\"-2,25\"\n\"0,005\",1500\n", "time,speed\n0,-2.25\n0.005,\"1,500\"\n",
        "Run 3, cold; wet\n\n;;\ntime;speed\ns;1/min\n\n0;-2,25\n;\n0,005;1500\n\n",
        "2024;Test run\ntime;speed\n0;-2,25\n0,005;1500\n", "sep=;\ntime;speed\n0;-2,25\n0,005;1500\n\x1A",
        "D\xFCse bei 20 \xB0\r\ntime;speed\r\n0;-2,25\r\n0,005;1500\r\n",
        ",time,speed\n,0,-2.25\n,0.005,1500\n", "time,speed,note\n0,-2.25,start\n0.005,1500,end; hold\n"}) {
    const Verdict verdict = play_file(text);
    EXPECT_EQ(verdict.digest, clean.digest) << text << verdict.reason;
  }
  EXPECT_EQ(play_file("No,time [ms],speed\n1,0,-2.25\n2,5,1500\n",
                      R"("time_column": "time [ms]", "time_scale": 0.001)")
                .digest,
            clean.digest);
}

TEST_F(SavedFiles, AProfileWithTwoReadingsIsRefusedWithBoth) {
  const std::vector<std::pair<std::string, std::string>> refusals = {
      {"time;speed\n0;0\n1;1.500\n", R"(p.csv:3: column 2: "1.500" could be 1.5 or 1500)"},
      {"time\tspeed\n0\t0\n1\t1,500\n", "could be 1.5 or 1500"},
      {"time;speed\n0;0,5\n1;1.25\n", "with a decimal comma, as in other rows"},
      {"", "p.csv:1: no row contains a time and a value"},
      {",time,speed\n0,0,1\n1,0.5,2\n", R"(the first column or "time")"},
      {"time [ms],speed\n0,1\n5,2\n", R"(seconds, or as "time [ms]" says)"},
      {"time,speed\n０,５\n1,2\n", "p.csv:2: column 1"},
      {"time,speed\n0\n1,2\n", "p.csv:2: expected a value"}};
  for (const auto& [text, message] : refusals)
    EXPECT_TRUE(ended_as(play_file(text), "ENV_ERROR", {message})) << text;
}

TEST_F(SavedFiles, NoRowNumberAndNoOtherUnitIsTakenForSeconds) {
  for (const char* head : {"No,speed\n", "Sample,speed\n", "x,speed\n"}) {
    EXPECT_TRUE(ended_as(play_file(head + std::string("0,0\n1,1500\n")), "ENV_ERROR", {"time_column"}))
        << head;
  }
  for (const char* head : {"TimeMs,speed\n", "t_ms,speed\n", "time,speed\nms,rpm\n",
                           "Zeit in Millisekunden,speed\n", "時間(ミリ秒),speed\n", "time [10 s],speed\n",
                           "time (ticks),speed\n", "Time unit: ms\ntime,speed\n", "timems,speed\n"}) {
    EXPECT_TRUE(ended_as(play_file(head + std::string("0,0\n5,1500\n")), "ENV_ERROR", {"time_scale"}))
        << head;
  }
}

TEST_F(SavedFiles, ClockTimesAndAFirstColumnOfTextAreRead) {
  const Verdict clean = play_file("time,speed\n0,0\n0.005,1500\n");
  ASSERT_TRUE(passed(clean));
  for (const char* text :
       {"time,speed\n00:00:00,0\n00:00:00.005,1500\n", "Uhrzeit;speed\n14:59:59,998;0\n15:00:00,003;1500\n",
        "phase,time [s],speed\nidle,0,0\nrun,0.005,1500\n"}) {
    const Verdict verdict = play_file(text);
    EXPECT_EQ(verdict.digest, clean.digest) << text << verdict.reason;
  }
  EXPECT_TRUE(ended_as(play_file("time,speed\n00:00,0\n00:05,1500\n"), "ENV_ERROR", {"hh:mm:ss"}));
  EXPECT_TRUE(
      ended_as(play_file("time [mm:ss:ms],speed\n00:00:00,0\n00:00:05,1500\n"), "ENV_ERROR", {"hh:mm:ss"}));
}

TEST_F(SavedFiles, AChannelKeepsItsOwnTimeColumn) {
  const Verdict clean = play_file("time,speed\n0,0\n0.005,1500\n");
  const std::string rows = "0;1;0;0\n1;2;0.005;1500\n";
  for (const char* head : {"t[s];slow;t[s];speed\n", "time;slow;time.1;speed\n"}) {
    EXPECT_TRUE(ended_as(play_file(head + rows), "ENV_ERROR", {"column 1 or column 3", "time_column"}))
        << head;
  }
  EXPECT_EQ(play_file("t[s];slow;t[s];speed\n" + rows, R"("column": "speed", "time_column": "t[s]")").digest,
            clean.digest);
}

TEST_F(SavedFiles, AColumnInAnotherUnitHasAWarning) {
  folder.write_target({.signals = R"("In": {"type": "i32", "unit": "km/h"}, "Out": {"type": "i32"})"});
  const auto messages_for = [&](const std::string& unit) {
    folder.write("tests/p.csv", "time,v [" + unit + "]\n0,5\n");
    folder.write_case("a", {{play("In", R"("file": "p.csv")"), wait_time(0.01)}, {eq("Out", 5)}});
    return folder.sils({"run", "tests/a.json"}).err;
  };
  EXPECT_TRUE(mentions(messages_for("m/s"), {R"(the column is in m/s, but "In" is in km/h)"}));
  EXPECT_EQ(messages_for("km/h"), "");
}

}  // namespace
}  // namespace sils::test
