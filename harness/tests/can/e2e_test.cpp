// The expected frames are the protocol examples of the AUTOSAR E2E Protocol Specification.
#include "harness/tests/can/can_folder.hpp"

namespace sils::test {
namespace {

using testing::ElementsAre;

class E2eProfile : public testing::Test {
 protected:
  void write_target(int length, const std::string& crc, const std::string& counter,
                    const std::string& keys) const {
    folder.write("pt.dbc", fmt::format(R"(BU_: ECU REST
BO_ 256 M: {} REST
 SG_ Crc : {}+ (1,0) [0|0] "" ECU
 SG_ Counter : {}+ (1,0) [0|0] "" ECU
BA_ "GenMsgCycleTime" BO_ 256 10;
)",
                                       length, crc, counter));
    folder.write_bus_target(
        {.inputs = R"("pt.M": "in")"},
        R"("data_bitrate": 2000000, "checksums": {"M": {"signal": "Crc", )" + keys + "}}");
  }

  [[nodiscard]] Strings frames(int length, const std::string& crc, const std::string& counter,
                               const std::string& keys, std::size_t count = 2) const {
    write_target(length, crc, counter, keys);
    EXPECT_TRUE(passed(folder.run({{wait_time(0.2)}, {compare("gt", "Out", 15)}})));
    Strings payloads = folder.payloads(0x100);
    payloads.resize(count);
    return payloads;
  }

  CanFolder folder;
};

TEST_F(E2eProfile, OneCountsToFourteenInEachDataIdMode) {
  const auto in_mode = [&](const std::string& mode, std::size_t count = 2) {
    return frames(8, "0|8@1", "8|4@1",
                  R"("kind": "e2e_profile_1", "data_id": "0x123", "data_id_mode": ")" + mode + "\"", count);
  };
  EXPECT_THAT(in_mode("both"), ElementsAre("CC 00 00 00 00 00 00 00", "91 01 00 00 00 00 00 00"));
  EXPECT_THAT(in_mode("nibble"), ElementsAre("2A 10 00 00 00 00 00 00", "77 11 00 00 00 00 00 00"));
  EXPECT_THAT(in_mode("alt"), ElementsAre("CE 00 00 00 00 00 00 00", "02 01 00 00 00 00 00 00"));
  EXPECT_THAT(in_mode("low"), ElementsAre("CE 00 00 00 00 00 00 00", "93 01 00 00 00 00 00 00"));
  EXPECT_EQ(in_mode("both", 16).back(), "CC 00 00 00 00 00 00 00");
}

TEST_F(E2eProfile, TwoTakesItsDataIdByTheCounter) {
  EXPECT_THAT(
      frames(
          8, "0|8@1", "8|4@1",
          R"("kind": "e2e_profile_2", "data_id": [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16])"),
      ElementsAre("1B 01 00 00 00 00 00 00", "98 02 00 00 00 00 00 00"));
}

TEST_F(E2eProfile, FourCarriesItsLengthAndDataId) {
  EXPECT_THAT(frames(16, "71|32@0", "23|16@0", R"("kind": "e2e_profile_4", "data_id": "0x0A0B0C0D")", 1),
              ElementsAre("00 10 00 00 0A 0B 0C 0D 86 2B 05 56 00 00 00 00"));
}

TEST_F(E2eProfile, FiveEndsWithItsDataId) {
  EXPECT_THAT(frames(8, "0|16@1", "16|8@1", R"("kind": "e2e_profile_5", "data_id": "0x1234")", 1),
              ElementsAre("1C CA 00 00 00 00 00 00"));
}

TEST_F(E2eProfile, AMessageWithAnotherLayoutIsRefused) {
  const std::string keys = R"("kind": "e2e_profile_5", "data_id": 1)";
  write_target(8, "7|16@0", "16|8@1", keys);
  EXPECT_TRUE(exits(folder.sils({"build"}), 2, {"16 bits in Intel byte order"}));
  write_target(8, "0|16@1", "24|8@1", keys);
  EXPECT_TRUE(exits(folder.sils({"build"}), 2, {"its counter at 16|8@1"}));
}

}  // namespace
}  // namespace sils::test
