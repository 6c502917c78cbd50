#include "harness/tests/can/can_folder.hpp"

namespace sils::test {
namespace {

using testing::ElementsAre;

class J1939 : public testing::Test {
 protected:
  /// The identifiers are 0x0CF004FE, 0x18FECAFE, 0x18EF10FE and 0x18FEE321.
  J1939() {
    folder.write("pt.dbc", R"(BU_: ECU REST
BO_ 2364540158 EEC1: 8 ECU
 SG_ Speed : 24|16@1+ (0.125,0) [0|8031] "rpm" REST
BO_ 2566834942 DM1: 10 ECU
 SG_ Last : 72|8@1+ (1,0) [0|255] "" REST
BO_ 2565804286 TO_TOOL: 10 ECU
 SG_ Last : 72|8@1+ (1,0) [0|255] "" REST
BO_ 2566841121 CONFIG: 10 REST
 SG_ Last : 72|8@1+ (1,0) [0|255] "" ECU
BA_ "ProtocolType" "J1939";
)");
  }

  /// The ECU sends one of the frames every 20 ms. Each is an identifier and eight bytes.
  void send_in_turn(const std::string& frames) const {
    folder.write_bus_target(
        driver_ecu("static const struct { uint32_t id; uint8_t data[8]; } all[] = {" + frames + R"(};
      static unsigned next;
      if (next < sizeof all / sizeof *all) Can_Send(all[next].id, all[next].data, 8), ++next;)"));
  }

  [[nodiscard]] Strings payloads(std::uint32_t id) const { return folder.payloads(can::frame_key(id, true)); }

  CanFolder folder;
};

TEST_F(J1939, AMessageIsFoundByItsPgnWhateverThePriorityAndTheSource) {
  send_in_turn("{0x18F00400, {0, 0, 0, 0x40, 0x1F}}");
  EXPECT_TRUE(ended_as(folder.run({{wait_time(0.1)}, {absent("EEC1")}}), "FAIL"));
  EXPECT_TRUE(passed(folder.run({{wait_time(0.1)}, {eq("pt.EEC1.Speed", 1000)}})));
  EXPECT_EQ(payloads(0x18F00400).size(), 1U);
  folder.replace("pt.dbc", "\"J1939\"", "\"\"");
  EXPECT_TRUE(passed(folder.run({{wait_time(0.1)}, {absent("EEC1")}})));
}

TEST_F(J1939, ABroadcastCountsWhenAllItsPacketsHaveComeInOrder) {
  send_in_turn(
      "{0x1CECFF00, {32, 10, 0, 2, 255, 0xCA, 0xFE, 0}}, {0x1CEBFF00, {1}}, {0x1CEBFF00, {2, 0, 0, 77}}");
  EXPECT_TRUE(passed(folder.run(
      {{wait_time(0.1)}, {absent("DM1", R"("to": 0.04)"), eq("pt.DM1", 1), eq("pt.DM1.Last", 77)}})));
  folder.replace("ecu.c", "{0x1CEBFF00, {1}}, ", "");
  EXPECT_TRUE(passed(folder.run({{wait_time(0.1)}, {absent("DM1")}})));
}

TEST_F(J1939, TheRestBusAnswersARequestToSend) {
  send_in_turn(
      "{0x1CEC1000, {16, 10, 0, 2, 255, 0, 0xEF, 0}}, {0x1CEB1000, {1}}, {0x1CEB1000, {2, 0, 0, 5}}");
  EXPECT_TRUE(passed(folder.run({{wait_time(0.1)}, {eq("pt.TO_TOOL.Last", 5)}})));
  EXPECT_THAT(payloads(0x1CEC0010), ElementsAre("11 02 01 FF FF 00 EF 00", "13 0A 00 02 FF 00 EF 00"));
}

TEST_F(J1939, ALongMessageOfTheRestBusIsBroadcastInPackets) {
  folder.write_bus_target({.inputs = R"("pt.CONFIG.Last": "in")"});
  EXPECT_TRUE(passed(folder.run(
      {{set("pt.CONFIG.Last", 9), wait_time(0.11)}, {eq("Out", 0, R"("at": 0.1)"), eq("Out", 9)}})));
  EXPECT_THAT(payloads(0x1CECFF21), ElementsAre("20 0A 00 02 FF E3 FE 00"));
  EXPECT_THAT(payloads(0x1CEBFF21), ElementsAre("01 00 00 00 00 00 00 00", "02 00 00 09 FF FF FF FF"));
}

}  // namespace
}  // namespace sils::test
