// The attributes of a DBC file say when the rest bus sends, and how fast.
#include "harness/tests/can/can_folder.hpp"

namespace sils::test {
namespace {

using testing::ElementsAre;

class SendTypes : public testing::Test {
 protected:
  SendTypes() {
    add(R"(BA_DEF_ BO_ "GenMsgSendType" ENUM "Cyclic","Event","IfActive","EventPeriodic","EnabledPeriodic";
BA_DEF_ SG_ "GenSigSendType" ENUM "Cyclic","OnChange";
BA_ "GenMsgCycleTime" BO_ 768 100;)");
    EcuTarget target = relay_ecu();
    target.inputs = R"("pt.BUTTON.Key": "in", "pt.BUTTON.Angle": "seen")";
    folder.write_bus_target(target);
  }

  void add(const std::string& lines) const { folder.write("pt.dbc", folder.read("pt.dbc") + lines + "\n"); }

  /// Returns the milliseconds at which BUTTON is sent while the key is pressed from 30 ms to 250 ms.
  [[nodiscard]] std::vector<std::int64_t> sent_at(const std::string& later_step = wait_time(0)) const {
    EXPECT_TRUE(passed(folder.run({{wait_time(0.03), set("pt.BUTTON.Key", 2), wait_time(0.22),
                                    set("pt.BUTTON.Key", 0), wait_time(0.01), later_step, wait_time(0.12)},
                                   {eq("Out", 0)}})));
    std::vector<std::int64_t> times;
    for (const can::CanFrame& frame : folder.frames(kButton)) times.push_back(frame.end_ns / 1'000'000);
    return times;
  }

  CanFolder folder;
};

TEST_F(SendTypes, ACyclicMessageWaitsForItsStartDelay) {
  EXPECT_THAT(sent_at(), ElementsAre(0, 100, 200, 300));
  add(R"(BA_ "GenMsgStartDelayTime" BO_ 768 45;)");
  EXPECT_THAT(sent_at(), ElementsAre(45, 145, 245, 345));
}

TEST_F(SendTypes, AnEventMessageKeepsItsLeastGap) {
  add(R"(BA_ "GenMsgSendType" BO_ 768 1;)");
  EXPECT_THAT(sent_at(set("pt.BUTTON.Angle", 1)), ElementsAre(30, 250, 260));
  add(R"(BA_ "GenMsgDelayTime" BO_ 768 25;)");
  EXPECT_THAT(sent_at(set("pt.BUTTON.Angle", 1)), ElementsAre(30, 250, 275));
}

TEST_F(SendTypes, AMixedMessageIsAlsoSentWhenItsTriggeringSignalChanges) {
  add("BA_ \"GenMsgSendType\" BO_ 768 3;\nBA_ \"GenSigSendType\" SG_ 768 Key 1;");
  EXPECT_THAT(sent_at(set("pt.BUTTON.Angle", 1)), ElementsAre(0, 30, 100, 200, 250, 300));
}

TEST_F(SendTypes, AnIfActiveMessageRepeatsWhileItIsActiveAndOnceAfterwards) {
  add(R"(BA_ "GenMsgSendType" BO_ 768 2;)");
  EXPECT_THAT(sent_at(), ElementsAre(30, 130, 230, 250));
}

TEST_F(SendTypes, TheFilesBitRateAppliesUnlessTheTargetHasOne) {
  const auto first_frame_ns = [&] {
    static_cast<void>(sent_at());
    return folder.frames(kWheels).front().end_ns;
  };
  const std::int64_t at_500_kbit = first_frame_ns();
  add(R"(BA_ "Baudrate" 250000;)");
  EXPECT_EQ(first_frame_ns(), 2 * at_500_kbit);
  folder.replace("target.json", R"("dbc")", R"("bitrate": 500000, "dbc")");
  EXPECT_EQ(first_frame_ns(), at_500_kbit);
}

TEST_F(SendTypes, TimingThatTheBusDoesNotFollowGetsAWarning) {
  add("BA_ \"GenMsgNrOfRepetition\" BO_ 768 3;\nBA_ \"GenMsgSendType\" BO_ 256 4;");
  folder.write_case("A", {{wait_time(0.1)}, {eq("Out", 0)}});
  EXPECT_TRUE(exits(
      folder.sils({"check"}), 0,
      {"does not follow GenMsgNrOfRepetition", R"(the send type "EnabledPeriodic", which message WHEELS)"}));
}

}  // namespace
}  // namespace sils::test
