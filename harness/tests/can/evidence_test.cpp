// What a case on a bus must not be able to pass.
#include "harness/tests/can/can_folder.hpp"

namespace sils::test {
namespace {

using testing::ElementsAre;

class BusEvidence : public testing::Test {
 protected:
  /// An ECU that always writes 1 to `signal`.
  void write_sender_of(const std::string& signal, const std::string& bus_keys = "") const {
    folder.write_bus_target(
        {.source = "int in, out; void Step(void) { out = 1; }",
         .signals = R"("Out": {"type": "i32"}, "Ignition": {"type": "bool", "initial": true})",
         .inputs = R"("pt.WHEELS.Speed": "in")",
         .outputs = fmt::format(R"("Out": "out", "{}": "out")", signal),
         .ecu_keys = R"("power": "Ignition")"},
        bus_keys);
  }

  CanFolder folder;
};

TEST_F(BusEvidence, AStartValueIsNotTheEcusOutput) {
  write_sender_of("pt.COMMAND.Torque");
  const std::string soon_zero =
      R"({"op": "response", "within": 0.05, "then": )" + eq("pt.COMMAND.Torque", 0) + "}";
  EXPECT_TRUE(ended_as(folder.run({{wait_time(0.1)}, {soon_zero}}), "INCOMPLETE"));
  EXPECT_TRUE(
      ended_as(folder.run({{set("Ignition", 0), wait_time(0.1)}, {always(eq("pt.COMMAND.Torque", 0))}}),
               "INCOMPLETE"));
}

TEST_F(BusEvidence, AFrameSpeaksOnlyForTheSignalsThatItCarries) {
  write_sender_of("pt.PAGES.Second", R"("periods": {"PAGES": 0.01})");
  const auto second_is = [&](double expected, const std::string& step) {
    return folder.run({{set("pt.PAGES.Page", 1), step, wait_time(0.1)},
                       {eq("pt.PAGES.Second", expected), compare("ge", "Out", 0),
                        R"({"op": "ge", "signal": "Out", "expected": {"signal": "pt.PAGES.Page"}})"}});
  };
  EXPECT_TRUE(ended_as(second_is(0, wait_time(0.001)), "INCOMPLETE"));
  EXPECT_TRUE(ended_as(second_is(42, fault("SEND", "PAGES", R"("data": [2, 42])")), "INCOMPLETE"));
  EXPECT_TRUE(passed(folder.run({{wait_time(0.1)}, {eq("pt.PAGES.Second", 1)}})));
}

TEST_F(BusEvidence, ACaseCannotMakeAnEcuSendOrPadItsCount) {
  write_sender_of("pt.BUTTON.Key");
  const std::string reads_angle =
      R"({"op": "ge", "signal": "Out", "expected": {"signal": "pt.BUTTON.Angle"}})";
  EXPECT_TRUE(
      passed(folder.run({{wait_time(0.01), set("pt.BUTTON.Angle", -5), wait_time(0.01)}, {reads_angle}})));
  EXPECT_EQ(folder.frames(kButton).size(), 1U);
  EXPECT_TRUE(ended_as(folder.run({{fault("SEND", "BUTTON", R"("data": [1])")}, {eq("pt.BUTTON", 2)}}),
                       "ENV_ERROR", {"evals[0]", "no evidence"}));
}

TEST_F(BusEvidence, AnEventMessageIsSentAgainAtPowerUp) {
  write_sender_of("pt.BUTTON.Key");
  EXPECT_TRUE(passed(
      folder.run({{wait_time(0.01), set("Ignition", 0), wait_time(0.01), set("Ignition", 1), wait_time(0.05)},
                  {eq("pt.BUTTON", 2)}})));
}

TEST_F(BusEvidence, StepsAndEvalsThatTouchNoComponentAreInvalid) {
  write_sender_of("ecu_only");
  folder.replace("target.json", R"(, "ecu_only": "out")", "");
  EXPECT_TRUE(
      ended_as(folder.run({{fault("DROP", "COMMAND")}, {eq("Out", 1)}}), "ENV_ERROR", {"reads pt.COMMAND"}));
  EXPECT_TRUE(
      ended_as(folder.run({{wait_time(1)}, {compare("lt", "pt.load", 50)}}), "ENV_ERROR", {"pt.load"}));
}

TEST_F(BusEvidence, OnlyAFaultThatStopsAValueExcusesItsLoss) {
  write_sender_of("pt.COMMAND.Torque");
  const auto pulse_under = [&](const std::string& step) {
    return folder.run({{step, wait_time(0.003), set("pt.WHEELS.Speed", 9), wait_time(0.002),
                        set("pt.WHEELS.Speed", 0), wait_time(0.05)},
                       {eq("Out", 1)}});
  };
  EXPECT_TRUE(ended_as(pulse_under(fault("DELAY", "WHEELS", R"("by": 0.001)")), "INCOMPLETE", {"steps[2]"}));
  EXPECT_TRUE(passed(pulse_under(fault("DROP", "WHEELS"))));
}

TEST_F(BusEvidence, AWriteOrAFaultOnAPageThatIsNeverSentIsMissed) {
  EcuTarget target = relay_ecu();
  target.inputs = R"("pt.PAGES.First": "in", "pt.PAGES.Second": "seen")";
  folder.write_bus_target(target, R"("periods": {"PAGES": 0.01})");
  for (const std::string& step :
       {set("pt.PAGES.First", 7), fault("CORRUPT", "PAGES", R"("signal": "First")")}) {
    EXPECT_TRUE(ended_as(folder.run({{set("pt.PAGES.Page", 2), step, wait_time(0.1)}, {eq("Frames", 0)}}),
                         "INCOMPLETE", {"steps[1]"}));
  }
}

TEST_F(BusEvidence, ADbcMayStartAndNameValuesOutsideARange) {
  folder.replace("pt.dbc", "(0.25,0) [0|300]", "(0.25,0) [10|300]");
  folder.replace("pt.dbc", "VAL_ 768", "VAL_ 256 Speed 1 \"SNA\";\nVAL_ 768");
  folder.replace("pt.dbc", "[0|3]", "[0|1]");
  folder.write_bus_target(relay_ecu(), R"("counters": {"WHEELS": "Alive"})");
  EXPECT_TRUE(passed(
      folder.run({{R"({"type": "SET", "signal": "pt.WHEELS.Speed", "value": "SNA"})", wait_time(0.025)},
                  {eq("Out", 0.25)}})));
  EXPECT_EQ(folder.samples("pt.WHEELS.Speed").front(), 0);
  EXPECT_THAT(folder.payloads(kWheels), ElementsAre("01 00 00 00", "01 00 01 00", "01 00 00 00"));
}

TEST_F(BusEvidence, AMessageThatFellSilentIsNoEvidenceAfterThreePeriods) {
  folder.write_bus_target(driver_ecu("static int sent; if (!sent++) Can_Send(0x200, data, 2);"));
  const auto is_zero_from = [&](double from) {
    return folder.run(
        {{wait_time(1)}, {always(eq("pt.COMMAND.Torque", 0), fmt::format(R"("from": {})", from))}});
  };
  EXPECT_TRUE(passed(is_zero_from(0.06)));
  EXPECT_TRUE(ended_as(is_zero_from(0.061), "INCOMPLETE", {"silent for three periods"}));
}

TEST_F(BusEvidence, AFrameThatIsTooShortDoesNotRefreshASignal) {
  folder.write_bus_target(driver_ecu("static int sent; Can_Send(0x200, data, sent++ ? 1 : 2);"));
  EXPECT_TRUE(passed(folder.run({{wait_time(0.1)}, {eq("pt.COMMAND.Torque", 0, R"("at": 0.01)")}})));
  EXPECT_TRUE(
      ended_as(folder.run({{wait_time(0.1)}, {eq("pt.COMMAND.Torque", 0)}}), "INCOMPLETE", {"too short"}));
}

TEST_F(BusEvidence, TheCasesOwnFrameIsNoResponse) {
  folder.write_bus_target(driver_ecu("Can_Send(0x200, data, 2);"));
  const std::string answers =
      R"({"op": "response", "from": 0.005, "within": 0.05, "then": )" + eq("pt.COMMAND.Torque", 2) + "}";
  EXPECT_TRUE(
      ended_as(folder.run({{wait_time(0.01), fault("SEND", "COMMAND", R"("data": [1, 0])"), wait_time(0.1)},
                           {answers}}),
               "INCOMPLETE", {"SEND"}));
  EXPECT_TRUE(passed(folder.run({{set("pt.WHEELS.Speed", 0.25), wait_time(0.1)}, {answers}})));
}

TEST_F(BusEvidence, AFrameThatTheNextOneReplacesBeforeAReaderIsDueIsMissed) {
  folder.write_bus_target(
      {.inputs = R"("pt.WHEELS.Speed": "in")", .tasks = R"({"call": "Step", "period": 0.05})"});
  for (const auto& [type, keys] :
       {std::pair("SEND", R"("data": [20, 0, 0, 0])"), {"CORRUPT", R"("mask": [20], "count": 1)"}}) {
    const auto run_at = [&, kind = type, own = std::string(keys)](double time, const std::string& more = "") {
      return folder.run(
          {{wait_time(time), fault(kind, "WHEELS", own + more), wait_time(0.1)}, {always(eq("Out", 0))}});
    };
    EXPECT_TRUE(ended_as(run_at(type == std::string("SEND") ? 0.045 : 0.04), "FAIL")) << type;
    // At 0.02 s, the periodic frame replaces a sent frame within the same tick.
    for (const double time : {0.02, 0.025}) {
      EXPECT_TRUE(ended_as(run_at(time), "INCOMPLETE", {"steps[1]", "before any reader was due"}))
          << type << " at " << time;
    }
    EXPECT_TRUE(passed(run_at(0.02, R"(, "may_be_missed": true)"))) << type;
  }
}

TEST_F(BusEvidence, TheReviewerIsToldWhatAFrameMakesOfAValue) {
  folder.write_bus_target(relay_ecu());
  folder.write_case("a", {{set("pt.WHEELS.Speed", 9.4), wait_time(0.1)}, {eq("Out", 9.5)}});
  EXPECT_TRUE(
      exits(folder.sils({"review", "a"}), 0, {"A frame carries 9.4 km/h of pt.WHEELS.Speed as 9.5 km/h."}));
}

}  // namespace
}  // namespace sils::test
