// ECUs that bind a bus's signals, and cases that play the rest of the car.
#include "bus/tests/support/folders.hpp"
#include "harness/tests/can/can_folder.hpp"

namespace sils::test {
namespace {

using testing::ElementsAre;

constexpr const char* kSpeed = "pt.WHEELS.Speed";
constexpr const char* kTorque = "pt.COMMAND.Torque";

TEST(SignalLevel, AValueArrivesWithTheNextFrameAndAtItsResolution) {
  const CanFolder folder;
  folder.write_bus_target(relay_ecu());
  EXPECT_TRUE(passed(
      folder.run({{wait_time(0.003), set(kSpeed, 50.1), wait_time(0.03)},
                  {eq("Out", 0, R"("at": 0.01)"), eq("Out", 50, R"("at": 0.011)"),
                   eq(kTorque, 0, R"("at": 0.02)"), eq(kTorque, 50, R"("at": 0.021)"), eq("Frames", 4)}})));
  EXPECT_THAT(folder.payloads(kWheels),
              ElementsAre("00 00 00 00", "C8 00 00 00", "C8 00 00 00", "C8 00 00 00"));
  EXPECT_THAT(folder.payloads(kCommand), ElementsAre("00 00", "19 00"));
}

TEST(SignalLevel, ASlowBusDeliversLaterAndShowsItsLoad) {
  const CanFolder folder;
  folder.write_bus_target(relay_ecu(), R"("bitrate": 20000)");
  // WHEELS takes 76 bits and its stuff bits, at 50 us each. COMMAND waits for it.
  EXPECT_TRUE(
      passed(folder.run({{set(kSpeed, 50), wait_time(0.5)},
                         {eq("Out", 0, R"("at": 0.004)"), eq("Out", 50, R"("at": 0.005)"),
                          eq("pt.COMMAND", 0, R"("at": 0.007)"), eq("pt.COMMAND", 1, R"("at": 0.008)"),
                          eq("pt.load", 61, R"("tolerance": 2)")}})));
}

TEST(SignalLevel, CountersAndChecksumsAreFilledInWhereTheTargetAsks) {
  const CanFolder folder;
  folder.write_bus_target(relay_ecu(), R"("counters": {"WHEELS": {"signal": "Alive", "max": 2}},
      "checksums": {"WHEELS": {"signal": "Sum", "kind": "sum", "prefix": [16]}})");
  EXPECT_TRUE(passed(folder.run({{set(kSpeed, 1), wait_time(0.035)}, {eq("Out", 1)}})));
  EXPECT_THAT(folder.payloads(kWheels),
              ElementsAre("04 00 00 14", "04 00 01 15", "04 00 02 16", "04 00 00 14"));
  EXPECT_TRUE(ended_as(folder.run({{set("pt.WHEELS.Alive", 1)}, {eq("Out", 0)}}), "ENV_ERROR",
                       {"the bus fills it in"}));
}

TEST(SignalLevel, AMessageWithoutAPeriodIsSentAtEachSetWithItsRawStartValues) {
  const CanFolder folder;
  EcuTarget target = relay_ecu();
  target.inputs = R"("pt.BUTTON.Key": "in", "pt.BUTTON": "seen")";
  folder.write_bus_target(target);
  const std::string resume = R"({"type": "SET", "signal": "pt.BUTTON.Key", "value": "Resume"})";
  EXPECT_TRUE(passed(folder.run({{wait_time(0.01), resume, wait_time(0.01), resume, wait_time(0.1)},
                                 {eq("Out", 2), eq("Frames", 2)}})));
  EXPECT_THAT(folder.payloads(kButton), ElementsAre("02 FC 1F", "02 FC 1F"));
  EXPECT_THAT(folder.samples("pt.BUTTON.Angle"), testing::Each(0));
}

TEST(SignalLevel, WrittenPagesTakeTurnsUnlessTheMultiplexorIsWritten) {
  const CanFolder folder;
  EcuTarget target = relay_ecu();
  target.inputs = R"("pt.PAGES.First": "in", "pt.PAGES.Second": "seen")";
  folder.write_bus_target(target, R"("periods": {"PAGES": 0.01})");
  EXPECT_TRUE(passed(folder.run({{set("pt.PAGES.First", 7), set("pt.PAGES.Second", 9), wait_time(0.025),
                                  set("pt.PAGES.Page", 2), wait_time(0.02)},
                                 {eq("Out", 7), eq("Frames", 9)}})));
  EXPECT_THAT(folder.payloads(kPages), ElementsAre("01 07", "02 09", "01 07", "02 09", "02 09"));
}

TEST(SignalLevel, AnEcuWithoutPowerSendsNothing) {
  const CanFolder folder;
  EcuTarget target = relay_ecu();
  target.signals += R"(, "Ignition": {"type": "bool", "initial": true})";
  target.ecu_keys = R"("power": "Ignition")";
  folder.write_bus_target(target);
  const Strings switch_off = {set(kSpeed, 8), wait_time(0.05), set("Ignition", 0), wait_time(0.1)};
  const Verdict verdict = folder.run({switch_off, {absent("COMMAND", R"("from": 0.05)"), eq(kTorque, 8)}});
  // Neither check sees a violation, but neither sees running code.
  EXPECT_TRUE(ended_as(verdict, "INCOMPLETE", {"evals[0]", "evals[1]", "no power"}));
  EXPECT_TRUE(ended_as(folder.run({switch_off, {absent("COMMAND", R"("from": 0.03)")}}), "FAIL"));
}

TEST(SignalLevel, AForceShowsAtOnceAndGoesIntoTheFrames) {
  const CanFolder folder;
  folder.write_bus_target(relay_ecu());
  EXPECT_TRUE(passed(folder.run({{set(kSpeed, 1), wait_time(0.005), force(kSpeed, 64), wait_time(0.01),
                                  release(kSpeed), wait_time(0.01)},
                                 {eq("Out", 64, R"("at": 0.005)"), eq("Out", 1, R"("at": 0.015)")}})));
  EXPECT_THAT(folder.payloads(kWheels), ElementsAre("04 00 00 00", "00 01 00 00", "04 00 00 00"));
}

TEST(SignalLevel, AnOutputThatItsBitsCannotHoldIsAComponentError) {
  const CanFolder folder;
  folder.write_bus_target(relay_ecu());
  EXPECT_TRUE(ended_as(folder.run({{set(kSpeed, 256), wait_time(0.05)}, {eq("Out", 256)}}), "COMPONENT_ERROR",
                       {"pt.COMMAND.Torque is 256", "12 bits"}));
}

TEST(SignalLevel, AValueThatNoFrameCarriedIsAMissedWrite) {
  const CanFolder folder;
  folder.write_bus_target(relay_ecu());
  const auto pulse = [&](double start) {
    return folder.run({{wait_time(start), set(kSpeed, 9), wait_time(0.002), set(kSpeed, 0), wait_time(0.05)},
                       {eq("Out", 0)}});
  };
  EXPECT_TRUE(ended_as(pulse(0.003), "INCOMPLETE", {"steps[1]"}));
  EXPECT_TRUE(passed(pulse(0.009)));
}

TEST(SignalLevel, OnlyAComponentsMessagesAreEvidenceAndOnlyOthersCanBeSet) {
  const CanFolder folder;
  folder.write_bus_target(relay_ecu());
  for (const std::string& eval : {eq(kSpeed, 0), period("WHEELS", 0, 1), absent("BUTTON")}) {
    EXPECT_TRUE(ended_as(folder.run({{wait_time(0.1)}, {eval}}), "ENV_ERROR", {"evals[0]"})) << eval;
  }
  EXPECT_TRUE(ended_as(folder.run({{set(kTorque, 1)}, {eq("Out", 0)}}), "ENV_ERROR", {kTorque, "ecu"}));
  EXPECT_TRUE(ended_as(folder.run({{set(kSpeed, 301)}, {eq("Out", 0)}}), "ENV_ERROR", {"300"}));
  EXPECT_TRUE(ended_as(folder.run({{set("pt.BUTTON.Key", 1)}, {eq("Out", 0)}}), "ENV_ERROR", {"reads"}));
  EXPECT_TRUE(ended_as(folder.run({{set("pt.WHEELS.Sped", 1)}, {eq("Out", 0)}}), "ENV_ERROR",
                       {"did you mean", "Speed"}));
}

TEST(SignalLevel, PeriodAndAbsenceFailWhenTheyShould) {
  const CanFolder folder;
  folder.write_bus_target(relay_ecu());
  const Verdict verdict = folder.run(
      {{wait_time(0.1)},
       {period("COMMAND", 0.019, 0.021), period("COMMAND", 0.021, 0.03), period("COMMAND", 0.01, 0.019),
        period("COMMAND", 0.019, 0.021, R"("from": 0.03, "to": 0.05)"),
        period("COMMAND", 0, 0.005, R"("from": 0.03, "to": 0.039)"),
        absent("COMMAND", R"("from": 0.022, "to": 0.04)"), absent("COMMAND", R"("from": 0.022, "to": 0.041)"),
        absent("COMMAND", R"("from": 0.09, "to": 0.2)")}});
  Strings statuses;
  for (const Eval& eval : verdict.evals) statuses.push_back(eval.status);
  EXPECT_THAT(statuses,
              ElementsAre("success", "fail", "fail", "undecided", "fail", "success", "fail", "undecided"));
}

TEST(SignalLevel, ALongMessageNeedsCanFdAndIsRefusedByNameWithoutIt) {
  const CanFolder folder;
  EcuTarget target = relay_ecu();
  target.inputs = R"("pt.RADAR.Range": "in")";
  folder.write_bus_target(target);
  const Output refused = folder.sils({"check"});
  EXPECT_EQ(refused.status, 2);
  EXPECT_TRUE(mentions(refused.err, {"RADAR has 16 bytes", "data_bitrate"}));
  const auto arrival_ns = [&](const std::string& keys) {
    folder.write_bus_target(target, keys + R"(, "periods": {"WHEELS": 0, "COMMAND": 0})");
    EXPECT_TRUE(
        passed(folder.run({{wait_time(0.01), set("pt.RADAR.Range", 77), wait_time(0.01)}, {eq("Out", 77)}})));
    return folder.frames(kRadar).at(0).end_ns - 10'000'000;
  };
  EXPECT_GT(arrival_ns(R"("fd": true)"), 2 * arrival_ns(R"("data_bitrate": 2000000)"));
}

TEST(SignalLevel, TwoEcusCannotSendOneMessage) {
  const CanFolder folder;
  EcuTarget target = relay_ecu();
  target.outputs = R"("pt.BUTTON.Key": "out")";
  target.components = R"({"name": "other", "kind": "vecu", "sources": "ecu.c",
      "tasks": [{"call": "Step", "period": 0.01}], "outputs": {"pt.BUTTON.Angle": "out"}})";
  folder.write_bus_target(target);
  const Output output = folder.sils({"check"});
  EXPECT_EQ(output.status, 2);
  EXPECT_TRUE(mentions(output.err, {R"(pt.BUTTON has two senders: "ecu" and "other")"}));
}

TEST(SignalLevel, ALongRunGivesOneDigestAtAnyJobCount) {
  const CanFolder folder;
  folder.write_bus_target(relay_ecu(), R"("periods": {"WHEELS": 0.001, "BUTTON": 0.001})");
  const Case test{{play(kSpeed, R"("points": [[0, 0], [100, 250]])"), wait_time(100)},
                  {eq("Frames", 100'000), period("COMMAND", 0.019, 0.021)}};
  const Verdict alone = folder.run(test);
  EXPECT_TRUE(passed(alone));
  EXPECT_EQ(folder.frames(kButton).size(), 100'000U);
  folder.write_case("twin", test);
  for (const auto& [id, verdict] : folder.run_all({"--jobs", "2"}))
    EXPECT_EQ(verdict.digest, alone.digest) << id;
}

TEST(AscExport, IsReadBackByPythonCan) {
  const CanFolder folder;
  folder.write_bus_target(relay_ecu(), R"("data_bitrate": 2000000, "periods": {"RADAR": 0.1})");
  ASSERT_TRUE(passed(folder.run(
      {{set(kSpeed, 50), R"({"type": "SEND", "bus": "pt", "id": "0x1ABCDE", "data": []})", wait_time(0.005)},
       {eq("Out", 50)}})));
  ASSERT_EQ(folder.sils({"export", "traces/case.trace", "-o", "log.asc"}).status, 0);
  EXPECT_THAT(folder.read("log.asc"), testing::ContainsRegex("^date [^\n]*:00\\.000 "));
  std::string expected;
  for (const std::uint32_t key : {can::frame_key(0x1ABCDE, true), kWheels, kCommand, kRadar}) {
    const can::CanFrame frame = folder.frames(key).at(0);
    expected += fmt::format("{} 0 {:X} {:d} {:d} {:d} {}\n", (frame.end_ns + 500) / 1000, frame.id(),
                            frame.is_extended(), key == kRadar, key == kRadar, folder.payloads(key).at(0));
  }
  const Output read =
      folder.shell("/usr/bin/python3 '" + source_folder() + "/harness/tests/can/read_asc.py' log.asc");
  EXPECT_EQ(read.out, expected) << read.err;
}

}  // namespace
}  // namespace sils::test
