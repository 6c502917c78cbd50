// Reads the values of MDF channels.
#include <cmath>

#include <gmock/gmock.h>

#include "bus/mdf/mdf_file.hpp"
#include "bus/tests/mdf_builder.hpp"
#include "bus/tests/refusal.hpp"

namespace sils::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

class MdfReader : public testing::Test, public MdfBuilder {
 protected:
  /// The fuzzer starts from the files of these tests.
  void TearDown() override {
    const char* seeds = std::getenv("SILS_MDF_SEEDS");  // NOLINT(concurrency-mt-unsafe): no thread sets it
    if (seeds != nullptr) {
      os::write_file(
          std::filesystem::path(seeds) / testing::UnitTest::GetInstance()->current_test_info()->name(),
          bytes);
    }
  }

  [[nodiscard]] std::vector<Point> points(const std::string& name,
                                          const std::vector<EnumEntry>& names = {}) const {
    const mdf::MdfFile file(save());
    const mdf::Channel* channel = file.find(name);
    if (channel == nullptr) throw InputError("no channel " + name);
    std::vector<Point> all;
    const auto reader = file.open(*channel, names)();
    while (const auto point = reader->next()) all.push_back(*point);
    return all;
  }

  /// Returns a text such as "0=1 0.5=2".
  [[nodiscard]] std::string samples(const std::string& name) const {
    std::string all;
    for (const Point& point : points(name))
      all += format_number(static_cast<double>(point.time_ns) / 1e9) + "=" + format_number(point.value) + " ";
    return all.substr(0, all.size() - 1);
  }

  [[nodiscard]] std::string values(const std::string& name, const std::vector<EnumEntry>& names = {}) const {
    std::string all;
    for (const Point& point : points(name, names)) all += format_number(point.value) + " ";
    return all.substr(0, all.size() - 1);
  }

  [[nodiscard]] std::string error(const std::string& name) const {
    return refusal([&] { static_cast<void>(points(name)); });
  }

  /// Each record has the time and one byte.
  static std::string records(const std::vector<int>& raws) {
    std::string data;
    for (std::size_t index = 0; index < raws.size(); ++index)
      data += bytes_of(static_cast<double>(index), static_cast<std::uint8_t>(raws[index]));
    return data;
  }

  void add_bytes(std::vector<MdfChannel> all, const std::vector<int>& raws) {
    all.push_back(time());
    data_group({{all, raws.size()}}, add("DT", {}, records(raws)));
  }
};

TEST_F(MdfReader, ReadsEachWidthOffsetAndByteOrder) {
  const std::string record = bytes_of(0.0) + "\x81\x23\x45\x67\x89\xAB\xCD\xEF\xF5" + bytes_of(-1.5F) +
                             std::string("\x40\x04\0\0\0\0\0\0", 8) + bytes_of(std::uint16_t{0xC100});
  data_group({{{time(),
                {"bit", 8, 1, 0, 7},
                {"u12", 8, 12, 0, 4},
                {"u12be", 8, 12, 1, 2},
                {"i3", 8, 3, 2, 5},
                {"i16be", 8, 16, 3},
                {"u64", 8, 64, 0, 4},
                {"i64be", 8, 64, 3, 4},
                {"f32", 17, 32, 4},
                {"f64be", 21, 64, 5},
                {"f16", 29, 16, 4}},
               1,
               31}},
             add("DT", {}, record));
  EXPECT_EQ(points("bit").at(0).value, 1);
  EXPECT_EQ(points("u12").at(0).value, 0x238);
  EXPECT_EQ(points("u12be").at(0).value, 0x048);
  EXPECT_EQ(points("i3").at(0).value, -4);
  EXPECT_EQ(points("i16be").at(0).value, 0x8123 - 0x10000);
  EXPECT_EQ(points("u64").at(0).value, 0x5EFCDAB896745238ULL);
  EXPECT_EQ(points("i64be").at(0).value, 0x123456789ABCDEFFLL);
  EXPECT_EQ(values("f32") + " " + values("f64be") + " " + values("f16"), "-1.5 2.5 -2.5");
}

TEST_F(MdfReader, AppliesEachNumericConversion) {
  add_bytes({{.name = "linear", .conversion = conversion(1, {-40, 0.1})},
             {.name = "rational", .conversion = conversion(2, {1, 0, 1, 0, 0, 2})},
             {.name = "formula", .conversion = conversion(3, {}, {text("pow(X1, 2) - X")})},
             {.name = "interpolated", .conversion = conversion(4, {1, 10, 5, 30})},
             {.name = "nearest", .conversion = conversion(5, {1, 10, 5, 30})},
             {.name = "ranges", .conversion = conversion(6, {1, 3, 7, 4, 4, 8, -1})},
             {.name = "broken", .conversion = conversion(3, {}, {text("X +")})}},
            {0, 3, 4, 9});
  EXPECT_EQ(values("linear"), "-40 -39.7 -39.6 -39.1");
  EXPECT_EQ(values("rational"), "0.5 5 8.5 41");
  EXPECT_EQ(values("formula"), "0 6 12 72");
  EXPECT_EQ(values("interpolated"), "10 20 25 30");
  EXPECT_EQ(values("nearest"), "10 10 30 30");
  EXPECT_EQ(values("ranges"), "-1 7 8 -1");
  EXPECT_THAT(error("broken"), HasSubstr(R"(channel "broken": the formula "X +")"));
}

TEST_F(MdfReader, MatchesTextsWithTheNamesOfAnEnum) {
  const Link half = conversion(1, {0, 0.5});
  add_bytes({{.name = "state",
              .conversion =
                  conversion(7, {0, 1, 2, 3}, {text("OFF"), text("ON"), text("Spare"), text("Spare"), 0})},
             {.name = "scaled", .conversion = conversion(7, {3}, {text("SNA"), half})},
             {.name = "partial", .conversion = conversion(8, {0, 1, 2, 2}, {half, text("Error"), 0})}},
            {0, 1, 2, 3});
  EXPECT_EQ(values("state"), "0 1 2 3");
  EXPECT_EQ(values("state", {{"OFF", 0}, {"Spare", 2}, {"Spare", 3}}), "0 1 2 3");
  EXPECT_EQ(values("state", {{"ON", 0}, {"OFF", 1}, {"Spare", 9}}), "1 0 9 9");
  EXPECT_THAT(refusal([&] { static_cast<void>(values("state", {{"ON", 2}})); }),
              HasSubstr(R"(sample 1: "OFF" is not a name of the signal)"));
  EXPECT_EQ(values("state", {{"On", 0}, {"off", 1}, {"SPARE", 9}}), "1 0 9 9");
  EXPECT_THAT(refusal([&] { static_cast<void>(values("state", {{"OFF", 0}, {"FAULT", 1}})); }),
              HasSubstr(R"("ON" is not a name of the signal, and its number 1 means "FAULT")"));
  EXPECT_THAT(refusal([&] { static_cast<void>(values("state", {{"Off", 0}, {"off", 1}})); }),
              HasSubstr(R"("OFF" is not a name of the signal)"));
  EXPECT_EQ(values("scaled"), "0 0.5 1 1.5");
  EXPECT_EQ(values("partial"), "0 0.5 NaN NaN");
  EXPECT_EQ(values("partial", {{"Error", -1}}), "0 0.5 -1 NaN");
  const mdf::MdfFile file(save());
  EXPECT_THAT(names_of(file.texts(*file.find("state"))), ElementsAre("OFF", "ON", "Spare", "Spare"));
}

TEST_F(MdfReader, JoinsPlainAndCompressedBlocksInTheMiddleOfARecord) {
  const std::string all = records({1, 2, 3, 4, 5, 6});
  std::string transposed;
  for (std::size_t column = 0; column < 9; ++column) transposed += {all[20 + column], all[29 + column]};
  transposed += all.substr(38, 2);
  // A Zstandard frame with one raw block.
  const std::string frame = std::string("\x28\xB5\x2F\xFD\x20\x0E\x71\0\0", 9) + all.substr(40);
  const Link second = list({zipped(deflated(transposed), 20, 1, 9), zipped(frame, 14, 2)});
  const Link first =
      list({add("DT", {}, all.substr(0, 5)), add("DT", {}, ""), zipped(deflated(all.substr(5, 15)), 15, 0)},
           second);
  data_group({{{time(), {"x"}}, 6}}, add("HL", {first}, std::string(8, '\0')));
  EXPECT_EQ(samples("x"), "0=1 1=2 2=3 3=4 4=5 5=6");
}

TEST_F(MdfReader, ReadsAnUnsortedFileThatALoggerDidNotFinalize) {
  data_group({{.channels = {time(), {"a"}}, .record_id = 1},
              {.channels = {time(), {"b"}}, .record_id = 2},
              {.record_id = 3, .flags = 1}},
             0, 1);
  set_link(last_data_group, 2, add("DT", {}, ""));
  bytes += bytes_of('\1', 0.1, '\5', '\3', 2U, '\1', '\1', '\2', 0.15, '\6', '\1', 0.2, '\7', '\1', 0.3);
  bytes.replace(0, 8, "UnFinMF ");
  bytes[60] = 5;
  EXPECT_EQ(samples("a"), "0.1=5 0.2=7");
  EXPECT_EQ(samples("b"), "0.15=6");
  bytes += "\1\x09";
  EXPECT_THAT(error("b"), HasSubstr("a record has the unknown id 9"));
}

TEST_F(MdfReader, LeavesOutInvalidSamples) {
  data_group(
      {{{time(), {.name = "x", .flags = 2, .invalidation_bit = 9}, {"y"}, {.name = "never", .flags = 1}},
        2,
        9,
        2}},
      add("DT", {}, bytes_of(0.0, '\1', '\0', '\2', 1.0, '\2', '\2', '\1')));
  EXPECT_EQ(samples("x"), "1=2");
  EXPECT_EQ(samples("y"), "0=1 1=2");
  const mdf::MdfFile file(save());
  EXPECT_TRUE(file.is_empty(*file.find("never")));
  EXPECT_FALSE(file.is_empty(*file.find("x")));
}

TEST_F(MdfReader, ReadsColumnStorageWithARemoteMaster) {
  const Link times = data_group({{{time()}, 4, 8}}, add("DV", {}, bytes_of(0.0, 0.5, 1.0, 1.5)));
  const Link columns =
      add("LD", {0, add("DV", {}, "\1\2"), add("DV", {}, "\3\4"), 0, add("DI", {}, bytes_of('\1', '\0'))},
          bytes_of(0x80000001U, 2U, std::uint64_t{2}));
  data_group({{{{.name = "x", .byte_offset = 0, .flags = 2}}, 4, 1, 1, 0, 8, times}}, columns);
  EXPECT_EQ(samples("x"), "0=1 0.5=2 1.5=4");
}

TEST_F(MdfReader, CountsRecordsForVirtualChannelsAndKeepsShortTimesDecimal) {
  data_group({{{{.name = "t", .bits = 0, .type = 3, .sync = 1, .conversion = conversion(1, {2, 0.01})},
                {.name = "index", .bits = 0, .type = 6}},
               3,
               1}},
             add("DT", {}, "abc"));
  data_group({{{{"t", 0, 32, 4, 0, 2, 1}, {"x", 4}}, 1, 5}}, add("DT", {}, bytes_of(100.01F, '\1')));
  EXPECT_EQ(samples("index"), "2=0 2.01=1 2.02=2");
  EXPECT_EQ(samples("x"), "100.01=1");
}

TEST_F(MdfReader, NamesMembersElementsAndUnits) {
  const auto array = [&](std::uint32_t flags) {
    return add("CA", {0},
               bytes_of('\0', '\0', std::uint16_t{2}, flags, 1, 0U, std::uint64_t{2}, std::uint64_t{3}));
  };
  data_group(
      {{{time(),
         {.name = "Frame", .bits = 16, .data_type = 10, .composition = channels({{"Frame.Id"}, {"Dlc", 9}})},
         {.name = "Rows",
          .composition = array(0),
          .unit = text("\xB0"
                       "C")},
         {.name = "Columns", .composition = array(0x40)},
         {.name = "Speed\\XCP:1", .unit = add("MD", {}, "<CNunit><TX>km/h</TX></CNunit>")}},
        1,
        14}},
      add("DT", {}, bytes_of(0.0) + "\1\2\3\4\5\6"));
  EXPECT_EQ(values("Frame.Id") + values("Frame.Dlc") + values("Dlc") + values("Speed"), "1221");
  EXPECT_EQ(values("Rows[1][0]") + values("Columns[1][0]") + values("Rows[1][2]"), "426");
  EXPECT_THAT(error("Frame"), HasSubstr(R"(name a member, such as "Frame.Id")"));
  EXPECT_THAT(error("Rows"), HasSubstr(R"(name an element, such as "Rows[0][0]")"));
  const mdf::MdfFile file(save());
  EXPECT_EQ(file.find("Rows[0][1]")->unit + file.find("Speed")->unit, "°Ckm/h");
}

TEST_F(MdfReader, SaysHowToNameOneOfSeveralChannels) {
  add_bytes({{"x"}}, {1});
  add_bytes({{"x"}}, {2});
  EXPECT_THAT(error("x"), HasSubstr(R"(write one of "x@1" (group "task"), "x@2")"));
  EXPECT_EQ(values("x@2"), "2");
}

TEST_F(MdfReader, RefusesOnlyTheChannelsThatItCannotRead) {
  add_bytes({{"x"}, {"text", 8, 8, 7}, {"raw", 8, 8, 10}, {"outside", 8, 16}}, {1});
  data_group(
      {
          {{{"phi", 0, 64, 4, 0, 2, 2}, {"by_angle"}}, 1},
      },
      add("DT", {}, records({1})));
  data_group({{{{"alone"}}, 1}}, add("DT", {}, records({1})));
  data_group({{{time(), {"early"}}, 1}}, add("DT", {}, bytes_of(-0.5, '\1')));
  data_group({{{time(), {"back"}}, 2}}, add("DT", {}, bytes_of(2.0, '\1', 1.0, '\1')));
  data_group({{{time(), {"lz4"}}, 1}}, zipped("x", 9, 4));
  EXPECT_EQ(values("x"), "1");
  EXPECT_THAT(error("text"), AllOf(HasSubstr(R"(a.mf4: channel "text")"), HasSubstr("it holds strings")));
  EXPECT_THAT(error("raw"), HasSubstr("it holds byte arrays"));
  EXPECT_THAT(error("outside"), HasSubstr("outside its record"));
  EXPECT_THAT(error("by_angle"), HasSubstr(R"("phi" is an angle)"));
  EXPECT_THAT(error("alone"), HasSubstr("no master channel"));
  EXPECT_THAT(error("early"), HasSubstr("the time is -0.5 s"));
  EXPECT_THAT(error("back"), HasSubstr("sample 2: the time goes back from 2 s to 1 s"));
  EXPECT_THAT(error("lz4"), HasSubstr("LZ4"));
  bytes.replace(8, 4, "3.30");
  EXPECT_THAT(error("x"), HasSubstr("an MDF file of version 3.30"));
}

TEST_F(MdfReader, RefusesCyclesHugeCountsAndZipBombs) {
  const Link ring = list({add("DT", {}, std::string(9, '\0'))});
  set_link(ring, 0, ring);
  data_group({{{time(), {"ring"}}, UINT64_MAX}}, ring);
  data_group({{{time(), {"short"}}, UINT64_MAX}}, add("DT", {}, records({1})));
  data_group({{{time(), {"bomb"}}, 1}}, zipped(deflated("x"), std::uint64_t{1} << 40U, 0));
  data_group({{{time(), {"garbled"}}, 1}}, zipped("garbled", 9, 0));
  const Link nested = conversion(7, {}, {0});
  set_link(nested, 4, nested);
  add_bytes({{.name = "nested", .conversion = nested},
             {.name = "wide",
              .composition = add("CA", {0}, bytes_of('\0', '\0', std::uint16_t{1}, 0U, 1, 0U, UINT64_MAX))}},
            {1});
  EXPECT_THAT(error("ring"), HasSubstr("repeats blocks"));
  EXPECT_THAT(error("short"), HasSubstr("but has only 1"));
  EXPECT_THAT(error("bomb"), HasSubstr("unpacks to 1099511627776 bytes"));
  EXPECT_THAT(error("garbled"), HasSubstr("the compressed data is not valid"));
  EXPECT_THAT(error("nested"), HasSubstr("nested too deeply"));
  EXPECT_THAT(error("wide"), HasSubstr("more than 65536 elements"));
  set_link(last_data_group, 0, last_data_group);
  EXPECT_THAT(error("short"), HasSubstr("two links lead to this block"));
}

TEST_F(MdfReader, NeverTakesAFileThatWasCutShortForAWholeOne) {
  data_group({{{time(), {"x"}}, 3}}, 0);
  set_link(last_data_group, 2, add("DT", {}, records({1, 2, 3})));
  ASSERT_EQ(values("x"), "1 2 3");
  for (bytes.pop_back(); bytes.size() > 11; bytes.resize(bytes.size() - 11))
    EXPECT_THAT(error("x"), HasSubstr("the file ends")) << bytes.size();
}

}  // namespace
}  // namespace sils::test
