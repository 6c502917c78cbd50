// The step REPLAY: what it sends and when, what it replaces, and what it proves.
#include "harness/tests/can/can_folder.hpp"

namespace sils::test {
namespace {

using testing::ElementsAre;

/// WHEELS has the speeds 1, 2 and 3, and a wrong checksum in its second frame.
constexpr const char* kWheelsLog =
    "(100.000) can0 100#04000105\n(100.002) can0 200#7FF0\n(100.013) can0 100#080002FF\n"
    "(100.020) can0 7DF#01\n(100.024) can0 100#0C00020E\n";

class LogReplay : public testing::Test {
 protected:
  LogReplay() {
    folder.write_bus_target(relay_ecu(), R"("counters": {"WHEELS": "Alive"},
        "checksums": {"WHEELS": {"signal": "Sum", "kind": "xor"}})");
  }

  [[nodiscard]] std::string replay(const std::string& log, const std::string& more = "") const {
    folder.write("tests/drive.log", log);
    return fmt::format(R"({{"type": "REPLAY", "bus": "pt", "file": "drive.log"{}}})", after_comma(more));
  }

  [[nodiscard]] std::vector<Tick> deliveries(std::uint32_t key) const {
    std::vector<Tick> ticks;
    for (const can::CanFrame& frame : folder.frames(key)) ticks.push_back(frame.delivery_tick(TimeBase()));
    return ticks;
  }

  CanFolder folder;
};

TEST_F(LogReplay, SendsWhatNoComponentOwnsAndEndsWithTheLastFrame) {
  EXPECT_TRUE(passed(folder.run({{wait_time(0.005), replay(kWheelsLog, R"("label": "go")")},
                                 {eq("Out", 0, R"("at": "go")"), eq("Out", 3), eq("Frames", 4)}})));
  EXPECT_THAT(deliveries(kWheels), ElementsAre(1, 6, 19, 30));
  EXPECT_THAT(folder.payloads(kWheels),
              ElementsAre("00 00 00 00", "04 00 01 05", "08 00 02 FF", "0C 00 02 0E"));
  EXPECT_THAT(folder.payloads(kCommand), ElementsAre("00 00", "01 00"));
  EXPECT_THAT(deliveries(0x7DF), ElementsAre(26));
  EXPECT_EQ(folder.samples("Out").size(), 31U);
}

TEST_F(LogReplay, TheRestBusContinuesWithTheLastValuesAndTheCounter) {
  EXPECT_TRUE(
      passed(folder.run({{replay(kWheelsLog), wait_time(0.01), set("pt.WHEELS.Speed", 4), wait_time(0.01)},
                         {eq("Out", 3, R"("at": 0.035)"), eq("Out", 4)}})));
  EXPECT_THAT(folder.payloads(kWheels),
              ElementsAre("04 00 01 05", "08 00 02 FF", "0C 00 02 0E", "0C 00 03 0F", "10 00 00 10"));
  EXPECT_TRUE(
      passed(folder.run({{replay(kWheelsLog), set("pt.WHEELS.Speed", 4), wait_time(0.01)}, {eq("Out", 4)}})));
}

TEST_F(LogReplay, TheRestBusSendsTheMessagesThatTheLogDoesNotHave) {
  const std::string log = replay("(0.0) can0 400#0105\n(0.001) can0 400#0206\n(0.025) can0 300#02\n");
  EXPECT_TRUE(passed(folder.run(
      {{log, set("pt.PAGES.Page", 1), wait_time(0.002)},
       {R"({"op": "eq", "signal": "Frames", "expected": {"signal": "pt.PAGES.Page", "offset": 2}})"}})));
  EXPECT_THAT(deliveries(kWheels), ElementsAre(1, 11, 21));
  EXPECT_THAT(folder.payloads(kPages), ElementsAre("01 05", "02 06", "01 05"));
}

TEST_F(LogReplay, FramesKeepTheirOrderAndLoseAgainstALowerIdentifier) {
  folder.write_bus_target(driver_ecu("Can_Send(0x200, data, 2);"));
  EXPECT_TRUE(passed(folder.run({{replay("(5.0) can0 7DF#01\n(5.0) can0 100#07000000\n(4.9999) can0 010#\n")},
                                 {eq("Out", 7), eq("Frames", 3)}})));
  const auto end_of = [&](std::uint32_t key) { return folder.frames(key).at(0).end_ns; };
  EXPECT_LT(end_of(kCommand), end_of(0x7DF));
  EXPECT_LT(end_of(0x7DF), end_of(kWheels));
  EXPECT_LT(end_of(kWheels), end_of(0x10));
}

TEST_F(LogReplay, FaultsApplyToTheFramesOfTheLog) {
  const auto wheels_under = [&](const std::string& step) {
    EXPECT_TRUE(
        passed(folder.run({{replay(kWheelsLog, R"("wait": false)"), wait_time(0.005), step, wait_time(0.021)},
                           {compare("ge", "Frames", 2)}})));
    return folder.payloads(kWheels);
  };
  EXPECT_THAT(wheels_under(fault("DROP", "WHEELS", R"("count": 1)")),
              ElementsAre("04 00 01 05", "0C 00 02 0E"));
  EXPECT_THAT(wheels_under(fault("CORRUPT", "WHEELS")),
              ElementsAre("04 00 01 05", "09 00 02 FF", "0D 00 02 0E"));
  EXPECT_THAT(wheels_under(fault("FREEZE_COUNTER", "WHEELS")),
              ElementsAre("04 00 01 05", "08 00 01 FC", "0C 00 01 0D"));
  EXPECT_THAT(wheels_under(fault("DELAY", "WHEELS", R"("by": 0.012, "count": 1)")),
              ElementsAre("04 00 01 05", "0C 00 02 0E", "08 00 02 FF"));
}

TEST_F(LogReplay, TakesOneChannelAndKeepsItInStepWithTheOthers) {
  const std::string log = "1.0 2 100 Rx d 2 08 00\n1.005 1 WHEELS Rx d 2 04 00\n1.006 3 ErrorFrame\n";
  EXPECT_TRUE(ended_as(folder.run({{replay(log)}, {eq("Out", 1)}}), "ENV_ERROR",
                       {"several channels", "1 (1 frames), 2 (1 frames)"}));
  EXPECT_TRUE(ended_as(folder.run({{replay(log, R"("channel": 3)")}, {eq("Out", 1)}}), "ENV_ERROR",
                       {"no data frames on channel 3"}));
  EXPECT_TRUE(passed(folder.run({{replay(log, R"("channel": 1)")}, {eq("Out", 1)}})));
  EXPECT_THAT(deliveries(kWheels), ElementsAre(6));
  for (const char* channel : {R"("channel": "can1")", R"("channel": 1)"}) {
    EXPECT_TRUE(passed(
        folder.run({{replay("(0.0) can0 100#0400\n(0.0) can1 100#0800\n", channel)}, {eq("Out", 2)}})));
  }
}

TEST_F(LogReplay, RefusesALogThatWouldProveNothing) {
  for (const auto& [log, cause] : std::map<std::string, std::string>{
           {"", "has no CAN data frames"},
           {"time,speed\n0,1\n", "has no CAN data frames"},
           {"(0.0) can0 200#0000\n", "has nothing to send"},
           {"(0.0) can0 7DF#00\n(0.0) can0 300#00\n", "no eval reads a frame that the log sends"},
           {"(0.0) can0 100##100\n", "drive.log:1: pt.WHEELS is a CAN FD frame"},
           {"0.0 1 WHEEL Rx d 0\n", "neither an identifier nor a message"},
           {"(9.0) can0 100#00\n(7.0) can0 100#00\n", "the time goes back by 2 s"},
           {"(0.0) a 100#\n(0.9) a 100#\n(0.1) a 100#\n(0.2) a 100#\n(0.1) a 100#\n",
            "needs absolute times"}}) {
    EXPECT_TRUE(ended_as(folder.run({{replay(log)}, {eq("Out", 0)}}), "ENV_ERROR", {cause}));
  }
  for (const std::string& eval : {eq("pt.WHEELS.Speed", 3), eq("pt.WHEELS", 3), period("WHEELS", 0.01, 0.02)})
    EXPECT_TRUE(ended_as(folder.run({{replay(kWheelsLog)}, {eval}}), "ENV_ERROR", {"writes"}));
}

TEST_F(LogReplay, ALogThatIsNotSentToItsEndIsMissed) {
  const std::string started = replay(kWheelsLog, R"("wait": false)");
  const std::string any = compare("ge", "Frames", 1);
  EXPECT_TRUE(ended_as(folder.run({{started, wait_time(0.02)}, {any}}), "INCOMPLETE", {"not all frames"}));
  EXPECT_TRUE(ended_as(folder.run({{started, wait_time(0.02), replay(kWheelsLog)}, {any}}), "INCOMPLETE",
                       {"steps[0]"}));
  EXPECT_TRUE(ended_as(folder.run({{set("pt.WHEELS.Speed", 9), replay(kWheelsLog)}, {any}}), "INCOMPLETE",
                       {"steps[0]"}));
  EXPECT_TRUE(ended_as(folder.run({{started, set("pt.WHEELS.Speed", 9), wait_time(0.05)}, {any}}),
                       "INCOMPLETE", {"steps[1]"}));
  folder.write_bus_target(driver_ecu("for (int count = 0; count < 200; ++count) Can_Send(0x10, data, 8);"));
  EXPECT_TRUE(ended_as(folder.run({{replay(kWheelsLog)}, {eq("Out", 0)}}), "INCOMPLETE", {"too full"}));
}

TEST_F(LogReplay, WaitsForASlowBusAndWarnsOfWhatItLeavesOut) {
  std::string log = "(0.0) can0 100#R\n";
  for (int count = 0; count < 6000; ++count) log += "(0.0) can0 100#04000000\n";
  folder.replace("pt.dbc", "BO_ 512 20", "BO_ 512 0");
  const Verdict verdict =
      folder.run({{replay(log + "(0.0) can0 100#0"), wait_time(0.001)}, {compare("ge", "Frames", 6000)}});
  EXPECT_TRUE(passed(verdict));
  EXPECT_TRUE(mentions(verdict.json_text, {"too slow", "remote frames are not simulated", "is cut off"}));
}

TEST_F(LogReplay, J1939MessagesOfTheRigAreNotReplayedFromAnyAddressOrInParts) {
  folder.write("pt.dbc", R"(BU_: ECU REST
BO_ 2364540158 EEC1: 8 ECU
BO_ 2566834942 DM1: 10 ECU
BO_ 2566841121 CONFIG: 10 REST
 SG_ Last : 72|8@1+ (1,0) [0|255] "" ECU
BA_ "ProtocolType" "J1939";
BA_ "GenMsgCycleTime" BO_ 2566841121 200;
)");
  folder.write_bus_target(driver_ecu("if (out) Can_Send(1, data, 0);"));
  const std::string log = replay(
      "(0.0) a 0CF00400#0000000000000000\n(0.0) a 1CECFF00#200A0002FFCAFE00\n(0.0) a "
      "1CECFF21#200A0002FFE3FE00\n"
      "(0.05) a 1CEBFF00#0100000000000000\n(0.05) a 1CEBFF21#0100000000000000\n"
      "(0.1) a 1CEBFF00#0200000000000000\n(0.1) a 1CEBFF21#0200000900000000\n");
  EXPECT_TRUE(passed(folder.run({{log, wait_time(0.25)}, {absent("EEC1"), absent("DM1"), eq("Frames", 6)}})));
  EXPECT_THAT(folder.payloads(can::frame_key(0x1CEBFF21, true)),
              ElementsAre(testing::_, "02 00 00 09 00 00 00 00", testing::_, "02 00 00 09 FF FF FF FF"));
}

TEST_F(LogReplay, TheReviewShowsTheValuesAndAnApprovalCoversTheSentFrames) {
  const auto hash_with = [&](const std::string& log, const std::string& more = "") {
    folder.write_case(
        "case", {{replay(log, more)}, {response(eq("pt.WHEELS.Speed", 2), eq("Out", 2), R"("within": 0)")}});
    const std::string json = folder.sils({"review", "case", "--json"}).out;
    return json.substr(json.find(R"("hash")"), 40);
  };
  const std::string approved = hash_with("(7.0) can0 100#0400\n(7.01) can0 100#0800\n");
  EXPECT_TRUE(
      exits(folder.sils({"review", "case"}), 0,
            {"pt.WHEELS has 2 frames", "1 km/h after 0 s, 2 km/h after 0.01 s", "could not analyse"}));
  EXPECT_EQ(
      hash_with("base dec\n1.0 2 256 Rx d 2 4 0\n1.0 1 256 Rx d 0\n1.0 2 512 Tx d 0\n1.01 2 256 Tx d 2 8 0\n",
                R"("channel": 2)"),
      approved);
  for (const char* other :
       {"(7.0) can0 100#0400\n(7.011) can0 100#0800\n", "(7.0) can0 100#0400\n(7.01) can0 100#0900\n",
        "(7.0) can0 100#0400\n(7.01) can0 100#080000\n", "(7.0) can0 100#0400\n(7.01) can0 101#0800\n"})
    EXPECT_NE(hash_with(other), approved) << other;
}

TEST_F(LogReplay, TwoCasesConflictOnlyIfTheySendTheSameFrames) {
  folder.write_case("A", {{replay(kWheelsLog)}, {eq("Out", 3)}});
  folder.write_case("B", {{R"({"type": "REPLAY", "bus": "pt", "file": "other.log"})"}, {eq("Out", 4)}});
  folder.write("tests/other.log", kWheelsLog);
  EXPECT_TRUE(mentions(folder.sils({"check"}).out, {"contradict each other at 0.025 s"}));
  folder.replace("tests/other.log", "100#0C", "100#10");
  EXPECT_EQ(folder.sils({"check"}).out, "2 cases checked: 2 valid, 0 invalid\n");
}

TEST_F(LogReplay, ASessionGoesBackInALogAndSavesIt) {
  folder.write_case("case", {{replay(kWheelsLog)}, {eq("Out", 3)}});
  folder.write("orders", "goto end\ngoto 0.015\nprint Out\nsave drafts/saved.json\n");
  folder.write("drafts/.keep", "");
  ASSERT_TRUE(exits(folder.shell(fmt::format("'{}' step case <orders", sils_program())), 0));
  ASSERT_TRUE(exits(folder.sils({"run", "drafts/saved.json", "--trace", "traces"}), 0));
  EXPECT_THAT(folder.samples("Out", "traces/saved.trace"),
              ElementsAre(0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2));
}

}  // namespace
}  // namespace sils::test
