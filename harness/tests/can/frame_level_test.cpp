// ECUs that pack their own frames.
#include <boost/algorithm/string/replace.hpp>

#include "harness/tests/can/can_folder.hpp"

namespace sils::test {
namespace {

using testing::ElementsAre;

TEST(FrameLevel, AnEcuIsCalledWithOthersFramesAndItsOwnAreDecoded) {
  const CanFolder folder;
  for (const std::string model : {"lp64", "ilp32"}) {
    EcuTarget target = driver_ecu("Can_Send(0x200, data, 2);");
    target.ecu_keys += fmt::format(R"(, "data_model": "{}")", model);
    folder.write_bus_target(target);
    EXPECT_TRUE(passed(folder.run({{set("pt.WHEELS.Speed", 2), wait_time(0.045)},
                                   {eq("Out", 8, R"("at": 0.001)"), eq("Frames", 5),
                                    eq("pt.COMMAND.Torque", 16), period("COMMAND", 0.019, 0.021)}})));
    EXPECT_THAT(folder.payloads(kCommand), ElementsAre("00 00", "08 00", "08 00"));
  }
}

TEST(FrameLevel, AcceptsFiltersWhatItIsCalledWith) {
  const CanFolder folder;
  folder.write_bus_target(driver_ecu("Can_Send(0x200, data, 2);", R"("accepts": "BUTTON")"));
  EXPECT_TRUE(passed(folder.run({{set("pt.BUTTON.Key", 1), wait_time(0.1)}, {eq("Frames", 1)}})));
}

TEST(FrameLevel, AMessageThatTheEcuNeverSentIsNoEvidence) {
  const CanFolder folder;
  folder.write_bus_target(driver_ecu("if (out == 99) Can_Send(0x200, data, 2);"));
  EXPECT_TRUE(ended_as(folder.run({{wait_time(0.1)}, {eq("pt.COMMAND.Torque", 0)}}), "INCOMPLETE"));
  EXPECT_TRUE(ended_as(folder.run({{wait_time(0.1)}, {period("COMMAND", 0.019, 0.021)}}), "FAIL"));
  EXPECT_TRUE(passed(folder.run({{wait_time(0.1)}, {absent("COMMAND")}})));
}

TEST(FrameLevel, AFrameThatCannotBeSentIsRefusedByName) {
  const CanFolder folder;
  const std::map<std::string, std::string> refusals = {
      {"Can_Send(0x200, data, 3);", "the payload of pt.COMMAND has 3 bytes"},
      {"Can_Send(0x7E8, data, 9);", "the payload of 0x7E8 on pt has 9 bytes"},
      {"Can_Send(0x100, data, 4);", "pt.WHEELS is not among"},
      {"Can_Send(0x20000000, data, 1);", "does not fit 29 bits"},
      {"Can_Send(0x200, 0, 2);", "null pointer"},
      {"for (int i = 0; i < 9999; ++i) Can_Send(0x7E8, data, 8);", "frames are waiting"}};
  for (const auto& [sending, reason] : refusals) {
    folder.write_bus_target(driver_ecu(sending));
    EXPECT_TRUE(ended_as(folder.run({{wait_time(0.1)}, {eq("Out", 0)}}), "COMPONENT_ERROR", {reason}));
  }
}

TEST(FrameLevel, AGatewayWithStructsJoinsTwoBusesThroughOneFunction) {
  const CanFolder folder;
  const auto port = [](const char* bus, int channel, const char* keys) {
    return fmt::format(R"j({{"bus": "{0}", {2},
        "transmit": {{"function": "Write", "arguments": [{1}, {{"id": "id", "length": "dlc", "data": "bytes"}}]}},
        "receive": {{"call": "Indicate({1}, &rx)", "frame": {{"id": "rx.id", "length": "rx.dlc", "data": "rx.bytes"}}}}}})j",
                       bus, channel, keys);
  };
  folder.write_target(
      {.source = R"(typedef struct { unsigned id; unsigned char dlc, bytes[8]; } Frame;
           void Write(int channel, const Frame* frame);
           void Indicate(int channel, const Frame* frame) { Write(1 - channel, frame); }
           void Step(void) {})",
       .signals = "",
       .inputs = "",
       .outputs = "",
       .ecu_keys = R"("instances": {"rx": "Frame"}, "can": [)" +
                   port("pt", 0, R"("sends": "BUTTON", "accepts": "WHEELS")") + ", " +
                   port("body", 1, R"("sends": "WHEELS", "accepts": "BUTTON")") + "]",
       .target_keys = R"("buses": [{"name": "pt", "dbc": "pt.dbc"}, {"name": "body", "dbc": "pt.dbc"}])"});
  EXPECT_TRUE(passed(folder.run({{set("pt.WHEELS.Speed", 30), set("body.BUTTON.Key", 2), wait_time(0.05)},
                                 {eq("body.WHEELS.Speed", 30, R"("at": 0.002)"), eq("pt.BUTTON.Key", 2)}})));
}

TEST(FrameLevel, AFrameOfTheWrongKindIsAnError) {
  const CanFolder folder;
  const auto send = [&](const std::string& call) {
    EcuTarget target = driver_ecu(call);
    boost::replace_first(target.source, "uint8_t length);", "uint8_t length, int fd);");
    boost::replace_first(target.ecu_keys, R"("length"])", R"("length", "fd"])");
    folder.write_bus_target(target, R"("data_bitrate": 2000000)");
    return folder.run({{wait_time(0.05)}, {eq("pt.COMMAND.Torque", 0)}});
  };
  EXPECT_TRUE(passed(send("Can_Send(0x200, data, 2, 0);")));
  EXPECT_TRUE(ended_as(send("Can_Send(0x200, data, 2, 1);"), "COMPONENT_ERROR", {"is sent as CAN FD"}));
  folder.write("pt.dbc", folder.read("pt.dbc") + "BA_ \"VFrameFormat\" BO_ 512 14;\n");
  EXPECT_TRUE(passed(send("Can_Send(0x200, data, 2, 1);")));
  EXPECT_TRUE(ended_as(send("Can_Send(0x200, data, 2, 0);"), "COMPONENT_ERROR", {"is sent as classic CAN"}));
}

}  // namespace
}  // namespace sils::test
