// The steps that disturb a bus, and what stops being evidence under them.
#include "harness/tests/can/can_folder.hpp"

namespace sils::test {
namespace {

using testing::ElementsAre;

class BusFault : public testing::Test {
 protected:
  void SetUp() override {
    folder.write_bus_target(relay_ecu(), R"("counters": {"WHEELS": "Alive"},
        "checksums": {"WHEELS": {"signal": "Sum", "kind": "xor"}})");
  }

  /// The five frames of WHEELS at 1 km/h, with that step after the first.
  [[nodiscard]] Strings wheels_under(const std::string& step) const {
    EXPECT_TRUE(passed(
        folder.run({{set("pt.WHEELS.Speed", 1), wait_time(0.005), step, wait_time(0.04)}, {eq("Out", 1)}})));
    return folder.payloads(kWheels);
  }

  CanFolder folder;
};

TEST_F(BusFault, DropLosesFramesWhileTheCounterGoesOn) {
  EXPECT_THAT(wheels_under(fault("DROP", "WHEELS", R"("count": 2)")),
              ElementsAre("04 00 00 04", "04 00 03 07", "04 00 00 04"));
  EXPECT_EQ(wheels_under(fault("DROP", "WHEELS", R"("duration": 0.015)")).size(), 4U);
  EXPECT_EQ(wheels_under(fault("DROP", "WHEELS", R"("duration": 0.016)")).size(), 3U);
  EXPECT_EQ(wheels_under(fault("DROP", "WHEELS")).size(), 1U);
}

TEST_F(BusFault, DelayLetsLaterFramesOvertake) {
  EXPECT_THAT(wheels_under(fault("DELAY", "WHEELS", R"("by": 0.015, "count": 1)")),
              ElementsAre("04 00 00 04", "04 00 02 06", "04 00 01 05", "04 00 03 07", "04 00 00 04"));
  EXPECT_EQ(folder.frames(kWheels).at(2).delivery_tick(TimeBase()), 26);
}

TEST_F(BusFault, CorruptInvertsBitsAfterTheChecksum) {
  EXPECT_EQ(wheels_under(fault("CORRUPT", "WHEELS", R"("count": 1)")).at(1), "05 00 01 05");
  EXPECT_EQ(folder.samples("Out").at(11), 1.25);
  EXPECT_EQ(wheels_under(fault("CORRUPT", "WHEELS", R"("signal": "Sum")")).at(1), "04 00 01 FA");
  EXPECT_EQ(wheels_under(fault("CORRUPT", "WHEELS", R"("mask": "00 00 80")")).at(1), "04 00 81 05");
}

TEST_F(BusFault, AFrozenCounterKeepsARightChecksumAndThenGoesOn) {
  EXPECT_THAT(wheels_under(fault("FREEZE_COUNTER", "WHEELS", R"("count": 2)")),
              ElementsAre("04 00 00 04", "04 00 00 04", "04 00 00 04", "04 00 01 05", "04 00 02 06"));
}

TEST_F(BusFault, ARawFrameReachesReadersUntilTheNextRegularOne) {
  EXPECT_EQ(wheels_under(fault("SEND", "WHEELS", R"("data": [8, 0])")).at(1), "08 00");
  const std::vector<double> out = folder.samples("Out");
  EXPECT_THAT((std::array{out.at(5), out.at(6), out.at(10), out.at(11)}), ElementsAre(1, 2, 2, 1));
}

TEST_F(BusFault, AnOversizedPayloadIsRefusedByName) {
  const auto refusal = [&](const std::string& step) { return folder.run({{step}, {eq("Out", 0)}}); };
  EXPECT_TRUE(ended_as(refusal(fault("SEND", "WHEELS", R"("data": "01 02 03 04 05")")), "ENV_ERROR",
                       {"steps[0]", "pt.WHEELS has 5 bytes", "at most 4"}));
  EXPECT_TRUE(ended_as(refusal(R"({"type": "SEND", "bus": "pt", "id": 2015, "data": "010203040506070809"})"),
                       "ENV_ERROR", {"0x7DF on pt has 9 bytes", "at most 8"}));
  EXPECT_TRUE(ended_as(refusal(fault("CORRUPT", "COMMAND", R"("mask": [0, 0, 1])")), "ENV_ERROR",
                       {"pt.COMMAND has 2"}));
}

TEST_F(BusFault, AnEcuOffTheBusNeitherSendsNorReceives) {
  EXPECT_TRUE(passed(
      folder.run({{wait_time(0.005), R"({"type": "NODE_OFF", "node": "ecu"})", set("pt.WHEELS.Speed", 5),
                   wait_time(0.04), R"({"type": "RESTORE", "node": "ecu"})", wait_time(0.02)},
                  {always(eq("Out", 0), R"("to": 0.05)"), eq("Out", 5, R"("at": 0.051)"),
                   eq("pt.COMMAND.Torque", 5)}})));
  EXPECT_EQ(folder.frames(kCommand).size(), 2U);
}

TEST_F(BusFault, ANodeOfTheDbcGoesOffWithAllItsMessages) {
  EXPECT_EQ(wheels_under(R"({"type": "NODE_OFF", "node": "pt.ABS", "duration": 0.02})").size(), 3U);
  EXPECT_EQ(folder.frames(kCommand).size(), 3U);
}

TEST_F(BusFault, OneThatMetNoFrameIsAMissedWrite) {
  const auto between_frames = [&](const std::string& more) {
    return folder.run({{wait_time(0.002), fault("DROP", "WHEELS", more), wait_time(0.003),
                        fault("RESTORE", "WHEELS"), wait_time(0.05)},
                       {eq("Out", 0)}});
  };
  EXPECT_TRUE(ended_as(between_frames(""), "INCOMPLETE", {"steps[1]"}));
  EXPECT_TRUE(passed(between_frames(R"("may_be_missed": true)")));
}

TEST_F(BusFault, ACaseCannotMakeItsOwnEvidence) {
  const Strings sent{wait_time(0.005), fault("SEND", "COMMAND", R"("data": "19 00")"), wait_time(0.005)};
  EXPECT_TRUE(ended_as(folder.run({sent, {eq("pt.COMMAND.Torque", 50)}}), "INCOMPLETE"));
  const Strings dropped{wait_time(0.005), fault("DROP", "COMMAND"), wait_time(0.1)};
  EXPECT_TRUE(ended_as(folder.run({dropped, {absent("COMMAND", R"("from": 0.01)")}}), "INCOMPLETE"));
  EXPECT_TRUE(ended_as(folder.run({dropped, {eq("pt.COMMAND.Torque", 0)}}), "INCOMPLETE"));
  const Strings padded{wait_time(0.01), fault("SEND", "COMMAND", R"("data": "00 00")"), wait_time(0.015)};
  EXPECT_TRUE(ended_as(folder.run({padded, {period("COMMAND", 0.009, 0.011)}}), "INCOMPLETE"));
}

}  // namespace
}  // namespace sils::test
