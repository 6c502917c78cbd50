// The eval `answer`, requests that use earlier responses, and what reports say of both.
#include "harness/tests/can/uds_folder.hpp"

namespace sils::test {
namespace {

constexpr const char* kMayBeSilent = R"("may_be_silent": true)";

class UdsAnswer : public testing::Test {
 protected:
  [[nodiscard]] Strings statuses(const Case& test) const {
    Strings found;
    for (const Eval& eval : folder.run(test).evals) found.push_back(eval.status);
    return found;
  }

  /// Adds the request and the response to the DBC.
  void describe_in_dbc(const std::string& responder) const {
    folder.replace("pt.dbc", "BO_ 768",
                   "BO_ 2016 ASK: 8 BODY\nBO_ 2024 REPLY: 8 " + responder +
                       "\n SG_ Start : 0|24@1+ (1,0) [0|0] \"\" BODY\nBO_ 768");
  }

  UdsFolder folder;
};

TEST_F(UdsAnswer, EachByteAndTheLengthCount) {
  Case test{{uds("22 04", "a")}, {}};
  Strings expected;
  for (const char* pattern : {"62 63 64 65", "62636465", "0x62, 0x63, 0x64, 0x65", "62 ?? 64 ??", "'bcde'",
                              "62 ...", "62 63 64 65 ...", "62 63…", "??*4"}) {
    test.evals.push_back(answer("a", pattern));
    expected.emplace_back("success");
  }
  for (const char* pattern :
       {"62 63 64", "62 63 64 65 00", "62 63 64 65 ?? ...", "62 63 64 66", "63 ...", "?? 62 ..."}) {
    test.evals.push_back(answer("a", pattern));
    expected.emplace_back("fail");
  }
  EXPECT_EQ(statuses(test), expected);
  EXPECT_TRUE(
      ended_as(folder.run({{uds("19 02", "a")}, {answer("a", "59 02 ...")}}), "FAIL",
               {R"(expected the response to "a" to be 59 02 ... (positive response to ReadDTCInformation); )"
                "at 0.002 s found 7F 19 11 (negative response to ReadDTCInformation: serviceNotSupported): "
                "byte 0 is 7F and not 59"}));
}

TEST_F(UdsAnswer, TimesCountFromTheEndOfTheRequest) {
  Case test{{uds("2E 02 00*60", "a")}, {}};
  for (const char* limit :
       {R"("p2": 0.0011)", R"("p2": 0.0009)", R"("p2_star": 0.0402)", R"("p2_star": 0.0398)",
        R"("within": 0.091)", R"("within": 0.089)", R"("within": [0.089, 0.091])",
        R"("within": [0.091, null])", R"("pending": 2)", R"("pending": [0, 1])"})
    test.evals.push_back(answer("a", "6E 02 00*60", limit));
  EXPECT_EQ(statuses(test), (Strings{"success", "fail", "success", "fail", "success", "fail", "success",
                                     "fail", "success", "fail"}));
  EXPECT_TRUE(mentions(folder.run({{uds("2E 00", "a")}, {answer("a", "6E 00", R"("p2_star": 5)")}}).json_text,
                       {"checked nothing"}));
}

TEST_F(UdsAnswer, ARequestThatNoEcuReceivesGetsAWarning) {
  const auto warns = [&] {
    const Output output = folder.sils({"check"});
    EXPECT_TRUE(exits(output, 0));
    return static_cast<bool>(mentions(output.out + output.err, {"no ECU of rig", "receives 0x7E0"}));
  };
  folder.write_case("ask", {{uds("22 04", "a")}, {answer("a", "62 ...")}});
  EXPECT_FALSE(warns());
  folder.replace("target.json", R"("node": "ECU")", R"("node": "ECU", "accepts": ["WHEELS"])");
  EXPECT_TRUE(warns());
  describe_in_dbc("ECU");
  EXPECT_TRUE(warns());
  folder.replace("target.json", R"(["WHEELS"])", R"(["WHEELS", "ASK"])");
  EXPECT_FALSE(warns());
}

TEST_F(UdsAnswer, EachRoundOfARepeatIsChecked) {
  const std::string rounds =
      fmt::format(R"({{"type": "REPEAT", "count": 3, "steps": [{}]}})", uds("27 01", "seed"));
  EXPECT_EQ(statuses({{rounds},
                      {answer("seed", "67 01 ?? A0"), answer("seed", "67 01 21 A0"),
                       answer("seed", "67 01 43 A0")}}),
            (Strings{"success", "fail", "fail"}));
  EXPECT_TRUE(passed(
      folder.run({{rounds, uds("31 seed[2] seed[:2] seed[3:]", "a")}, {answer("a", "71 43 67 01 A0")}})));
}

TEST_F(UdsAnswer, AKeyFunctionUnlocksTheEcu) {
  const Case test{
      {uds("27 01", "seed"), uds("27 02 next_key(seed[2:4])", "key")},
      {answer("key", "67 02"), eq("Unlocked", 0, R"("at": "seed")"), eq("Unlocked", 1, R"("at": "key")")}};
  EXPECT_TRUE(passed(folder.run(test)));
  folder.replace("key.c", "+ 1)", "+ 2)");
  EXPECT_TRUE(ended_as(folder.run(test), "FAIL", {"SecurityAccess: invalidKey"}));
  folder.replace("key.c", "return (int)size;", "return key[0] == 0xA2 ? -1 : *(volatile int*)0;");
  EXPECT_TRUE(ended_as(folder.run(test), "COMPONENT_ERROR", {"keys: next_key returned -1"}));
  EXPECT_TRUE(ended_as(folder.run({{uds("31 next_key(00)", "a")}, {answer("a", "71 ...")}}), "EXCEPTION",
                       {"next_key", "key.c:7"}));
  folder.write("key.c", "unsigned next_key(unsigned seed) { return seed; }");
  EXPECT_TRUE(
      ended_as(folder.run(test), "ENV_ERROR", {"int next_key(const uint8_t *seed, int size, uint8_t *key)"}));
}

TEST_F(UdsAnswer, ARequestNeedsAPositiveResponseWithAllItsBytes) {
  const auto run = [&](const std::string& first, const std::string& slice) {
    return folder.run({{uds(first, "seed", kMayBeSilent), uds("31 " + slice, "a")}, {"\"Unlocked == 0\""}});
  };
  EXPECT_TRUE(ended_as(
      run("27 01", "seed[2:5]"), "FAIL",
      {R"(steps[1]: expected a positive response of at least 5 bytes to "seed")", "found 67 01 21 A0"}));
  EXPECT_THAT(folder.payloads(kRequestId), testing::SizeIs(1));
  EXPECT_TRUE(ended_as(run("19 01", "next_key(seed[2:])"), "FAIL", {"serviceNotSupported"}));
  EXPECT_TRUE(ended_as(run("3E 80", "seed[0]"), "FAIL", {"found no response"}));
}

TEST_F(UdsAnswer, TheCasesOwnFramesAreNoAnswer) {
  const std::string unheard = uds("31 01", "a", R"("request_id": "0x7E1", "timeout": 0.05)");
  folder.write("tests/old.log", "(0.0) can0 100#00000000\n(0.005) can0 7E8#027101\n");
  for (const char* forged : {R"({"type": "SEND", "bus": "pt", "id": "0x7E8", "data": "02 71 01"})",
                             R"({"type": "REPLAY", "bus": "pt", "file": "old.log", "wait": false})"}) {
    EXPECT_TRUE(ended_as(folder.run({{forged, unheard}, {answer("a", "71 01")}}), "INCOMPLETE",
                         {"proves nothing about the ECU"}));
  }
  describe_in_dbc("ABS");
  EXPECT_TRUE(ended_as(folder.run({{set("pt.REPLY.Start", 0x017102), unheard}, {answer("a", "71 01")}}),
                       "ENV_ERROR", {"this case writes pt.REPLY.Start"}));
  folder.write("pt.dbc", folder.read("pt.dbc") + "BA_ \"GenSigStartValue\" SG_ 2024 Start 94466;\n");
  folder.write_server(R"("periods": {"REPLY": 0.01})");
  EXPECT_TRUE(
      ended_as(folder.run({{unheard}, {answer("a", "71 01")}}), "INCOMPLETE", {"rest-bus simulation"}));
}

TEST_F(UdsAnswer, AFaultOnTheResponseIsNoAnswer) {
  describe_in_dbc("ECU");
  EXPECT_TRUE(passed(folder.run({{uds("31 01", "a")}, {answer("a", "71 01")}})));
  EXPECT_TRUE(ended_as(folder.run({{fault("CORRUPT", "REPLY", R"("mask": "00 00 03")"), uds("31 01", "a")},
                                   {answer("a", "71 02")}}),
                       "INCOMPLETE", {"proves nothing about the ECU"}));
  EXPECT_TRUE(
      ended_as(folder.run({{force("pt.REPLY.Start", 0x027102), uds("31 01", "a")}, {answer("a", "71 02")}}),
               "ENV_ERROR", {"the response is no evidence"}));
  EXPECT_TRUE(ended_as(
      folder.run({{fault("DROP", "REPLY", R"("count": 1)"), uds("2E 01", "a")}, {answer("a", "6E 01")}}),
      "INCOMPLETE", {"proves nothing about the ECU"}));
  EXPECT_TRUE(passed(folder.run({{fault("DROP", "REPLY"), uds("31 01", "lost", kMayBeSilent),
                                  fault("RESTORE", "REPLY"), uds("31 01", "a")},
                                 {answer("a", "71 01")}})));
  EXPECT_TRUE(ended_as(folder.run({{fault("DROP", "ASK"), uds("31 01", "a")}, {answer("a", "71 01")}}),
                       "ENV_ERROR", {"cannot change the frames of a UDS request"}));
  for (const std::string& cause :
       {fault("DROP", "REPLY"), std::string(R"({"type": "NODE_OFF", "node": "ecu"})")}) {
    EXPECT_TRUE(ended_as(
        folder.run({{uds("3E 00", "alive"), cause, uds("3E 00", "a", kMayBeSilent)}, {answer("a", "none")}}),
        "ENV_ERROR", {"its absence is no evidence"}));
  }
}

TEST_F(UdsAnswer, SilenceCountsOnlyFromAnEcuThatWasAnswering) {
  const std::string quiet = uds("3E 80", "a", kMayBeSilent);
  const std::string alive = uds("3E 00", "alive");
  const std::string elsewhere = R"("may_be_silent": true, "request_id": "0x7E1")";
  const Strings none = {answer("a", "none")};
  EXPECT_TRUE(passed(folder.run({{alive, quiet, set("Power", 0)}, none})));
  EXPECT_TRUE(
      ended_as(folder.run({{alive, uds("3E 00", "a", kMayBeSilent)}, none}), "FAIL", {"found 7E 00"}));
  EXPECT_TRUE(ended_as(folder.run({{quiet}, {answer("a", "7E ...")}}), "FAIL", {"no response came"}));
  for (const Strings& steps : {Strings{quiet, alive}, Strings{alive, uds("3E 00", "a", elsewhere)}})
    EXPECT_TRUE(ended_as(folder.run({steps, none}), "ENV_ERROR", {"a wrong identifier"}));
  const std::string short_break =
      play("Power", R"("points": [[0, 1], [0.05, 0], [0.06, 1]], "interpolate": "hold")");
  for (const Strings& steps : {Strings{uds("3E 00", "b", elsewhere), uds("3E 00", "a", elsewhere)},
                               Strings{alive, set("Power", 0), quiet}, Strings{alive, short_break, quiet},
                               Strings{alive, short_break, wait_time(0.1), quiet}})
    EXPECT_TRUE(ended_as(folder.run({steps, none}), "INCOMPLETE", {"the ECU may not have been running"}));
  EXPECT_TRUE(ended_as(folder.run({{alive, uds("3E 80", "a")}, none}), "ENV_ERROR", {"may_be_silent"}));
}

TEST_F(UdsAnswer, AShortTimeoutIsNoSilence) {
  const std::string alive = uds("3E 00", "alive");
  const std::string slow = R"("parameters": {"ecu.delay_ms": 30})";
  const auto brief = [](const std::string& data, double timeout) {
    return uds(data, "a", fmt::format(R"({}, "timeout": {})", kMayBeSilent, timeout));
  };
  const Strings none = {answer("a", "none")};
  EXPECT_TRUE(ended_as(folder.run({{alive, brief("3E 80", 0.019)}, none}), "ENV_ERROR", {"at least 0.02 s"}));
  EXPECT_TRUE(ended_as(folder.run({{uds("2E 00", "b"), brief("2E 00", 0.02)}, none, slow}), "INCOMPLETE",
                       {"the ECU took 0.03"}));
  EXPECT_TRUE(ended_as(folder.run({{alive, brief("2E 00", 0.02), wait_time(0.1)}, none, slow}), "FAIL",
                       {"found the frame 02 6E 00 on 0x7E8"}));
  // The response to a request of another sender is not late.
  const Verdict other =
      folder.run({{alive, brief("3E 80", 0.02),
                   R"({"type": "SEND", "bus": "pt", "id": "0x7DF", "data": "02 3E 00"})", wait_time(0.1)},
                  none});
  EXPECT_TRUE(passed(other));
  EXPECT_THAT(other.json_text, testing::Not(testing::HasSubstr("warnings")));
}

TEST_F(UdsAnswer, AFrameThatNobodyWaitsForGivesAWarning) {
  folder.replace("server.c", "case 0x31: echo(); break;", "case 0x31: echo(); refuse(0x12); break;");
  folder.replace("server.c", "      pending_ms = ", "      echo();\n      pending_ms = ");
  EXPECT_TRUE(mentions(folder
                           .run({{uds("31", "a"), uds("2E 00", "b"), wait_time(0.05)},
                                 {answer("a", "71")},
                                 R"("parameters": {"ecu.delay_ms": 10})"})
                           .json_text,
                       {"\"PASS\"", "steps[0]: at 0.001",
                        "the frame 03 7F 31 12 on 0x7E8 (negative response to RoutineControl",
                        "steps[1]: at 0.014", "the frame 02 6E 00 on 0x7E8"}));
}

TEST_F(UdsAnswer, ChecksTheFlowControlAndThePaddingOfTheEcu) {
  Case test{{uds("31 00*12", "a"), uds("31 00*6", "full")},
            {},
            R"("parameters": {"ecu.block_size": 4, "ecu.separation_code": 2})"};
  for (const char* habit : {R"("block_size": 4, "separation_time": 0.002)", R"("block_size": 0)",
                            R"("separation_time": 0.001)", R"("padding": "0xAA")", R"("padding": 0)"})
    test.evals.push_back(answer("a", "71 ...", habit));
  for (const char* habit : {R"("block_size": 4)", R"("padding": "0xAA")"})
    test.evals.push_back(answer("full", "71 ...", habit));
  EXPECT_EQ(statuses(test), (Strings{"success", "fail", "fail", "fail", "fail", "undecided", "undecided"}));
  folder.replace("server.c", "frame[64] = {0};", "frame[64];\n  memset(frame, 0xAA, 64);");
  folder.replace("server.c", "frame, header_size + size,", "frame, 8,");
  EXPECT_EQ(statuses(test),
            (Strings{"success", "fail", "fail", "success", "fail", "undecided", "undecided"}));
}

TEST_F(UdsAnswer, BadChecksAreRefusedWithTheirCause) {
  const std::vector<std::pair<std::string, std::string>> evals = {
      {answer("a", ""), R"(or "none")"},
      {answer("a", "62 ... 00"), "only at the end"},
      {answer("a", "7F 22 78"), "never the final response"},
      {answer("a", "62 ?"), "pairs of hexadecimal digits"},
      {answer("a", "a[1]"), "only a request can use"},
      {answer("wait", "62"), R"(no earlier UDS step has the label "wait")"},
      {answer("a", "62", R"("within": 0)"), "above 0"},
      {answer("a", "none", R"("within": 1)"), R"(only the "timeout")"}};
  for (std::size_t index = 0; index < evals.size(); ++index) {
    folder.write_case(fmt::format("C{}", index),
                      {{uds("22 01", "a"), wait_time(0.01, R"("label": "wait")")}, {evals[index].first}});
  }
  const Verdicts verdicts = folder.run_all();
  for (std::size_t index = 0; index < evals.size(); ++index) {
    EXPECT_TRUE(
        ended_as(verdicts.at(fmt::format("C{}", index)), "ENV_ERROR", {"evals[0]", evals[index].second}));
  }
}

TEST_F(UdsAnswer, RowsCanChangeTheBytes) {
  folder.write_case(
      "T", {{uds("31 $v", "a")},
            {answer("a", "71 $w")},
            R"("table": [{"v": "10", "w": "10"}, {"v": "00*2", "w": "00 00"}, {"v": 10, "w": "0B"}])"});
  const Verdicts verdicts = folder.run_all();
  EXPECT_TRUE(passed(verdicts.at("T.1")));
  EXPECT_TRUE(passed(verdicts.at("T.2")));
  EXPECT_TRUE(ended_as(verdicts.at("T.3"), "FAIL", {"byte 1 is 0A and not 0B"}));
}

TEST_F(UdsAnswer, ReportsAndLogsNameServicesAndCodes) {
  const std::string line =
      "0 s: 27 02 00 (SecurityAccess) -> 7F 27 35 (negative response to SecurityAccess: invalidKey) after "
      "0.000";
  const Verdict verdict =
      folder.run({{uds("27 02 00", "key"), uds("2E 01 00*30", "a")}, {answer("a", "6E ...")}});
  EXPECT_TRUE(passed(verdict));
  EXPECT_TRUE(mentions(verdict.json_text,
                       {line, "steps[0]: the ECU answered 7F 27 35", "(WriteDataByIdentifier, 32 bytes)"}));
  EXPECT_TRUE(exits(folder.sils({"export", "traces/case.trace", "-o", "log.asc"}), 0));
  EXPECT_TRUE(mentions(folder.read("log.asc"),
                       {"// SecurityAccess\n", "// negative response to SecurityAccess: invalidKey\n",
                        "// positive response to WriteDataByIdentifier, first frame of 32 bytes\n"}));
  folder.replace("tests/case.json", "6E ...", "6F ...");
  EXPECT_TRUE(
      exits(folder.sils({"run", "--junit", "junit.xml", "--html", "report.html"}), 1, {"uds:    " + line}));
  folder.replace("tests/case.json", R"("to": "a")", R"("to": "key")");
  EXPECT_THAT(folder.sils({"run"}).out,
              testing::Not(testing::HasSubstr("(WriteDataByIdentifier, 32 bytes)")));
  for (const char* file : {"junit.xml", "report.html"})
    EXPECT_TRUE(mentions(folder.read(file), {"SecurityAccess: invalidKey) after"}));
}

}  // namespace
}  // namespace sils::test
