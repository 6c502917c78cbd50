// Follows the links of an exported file as the MDF 4.1 block layouts say.
#include <cstring>

#include <gmock/gmock.h>

#include "bus/base/input_error.hpp"
#include "bus/mdf/mdf_file.hpp"
#include "bus/trace/export.hpp"
#include "bus/trace/trace_file.hpp"

namespace sils {
namespace {

using testing::ElementsAre;
using testing::Pair;
using Link = std::uint64_t;

class MdfExport : public testing::Test {
 protected:
  static constexpr Link kHeader = 64;

  MdfExport() {
    const trace::TraceHeader header{
        "window",
        "bench",
        "W-1",
        {2'000'000},
        {{.name = "速度", .type = Type::kF32, .unit = "km/h"},
         {.name = "state", .type = Type::kI8, .enumeration = {{"FAULT", -1}, {"IDLE", 0}}},
         {.name = "count", .type = Type::kU64}},
        {"pressed"}};
    const std::vector<Value> values = {from_double(1.5), 0, 7, from_double(-2.25), ~Value{0}, ~Value{0}};
    trace::TraceWriter writer(trace, header);
    writer.add_marker({Marker::Kind::kStart, 0, 0});
    writer.add_marker({Marker::Kind::kLabel, 0, 1});
    writer.add_marker({Marker::Kind::kForce, 1, 1});
    writer.add_samples({values.data(), 3, 0, 2});
    writer.add_marker({Marker::Kind::kEnd, 0, 1});
    writer.finish();
    trace::export_trace(trace, folder.path() / "out.mf4");
    bytes = os::read_file(folder.path() / "out.mf4");
  }

  template <class T>
  [[nodiscard]] T read(std::uint64_t position) const {
    T value{};
    const std::string part = bytes.substr(position, sizeof value);
    std::memcpy(&value, part.data(), part.size());
    return value;
  }
  [[nodiscard]] Link link(Link block, std::uint64_t index) const {
    return read<Link>(block + 24 + (8 * index));
  }
  [[nodiscard]] std::uint64_t data(Link block) const {
    return block + 24 + (8 * read<std::uint64_t>(block + 16));
  }
  [[nodiscard]] std::string text(Link block) const {
    return block == 0 ? "" : bytes.substr(data(block), bytes.find('\0', data(block)) - data(block));
  }
  [[nodiscard]] std::vector<Link> chain(Link first, const std::string& id) const {
    std::vector<Link> blocks;
    for (Link block = first; block != 0; block = link(block, 0)) {
      EXPECT_EQ(bytes.substr(block, 4), id);
      EXPECT_EQ(block % 8, 0);
      blocks.push_back(block);
    }
    return blocks;
  }
  [[nodiscard]] Link group() const { return link(link(kHeader, 0), 1); }
  [[nodiscard]] std::vector<Link> channels() const { return chain(link(group(), 1), "##CN"); }

  template <class T>
  [[nodiscard]] T second_sample(Link channel) const {
    EXPECT_EQ(read<std::uint32_t>(data(channel) + 8), 8 * sizeof(T));
    const std::uint64_t second_record =
        data(link(link(kHeader, 0), 2)) + read<std::uint32_t>(data(group()) + 24);
    return read<T>(second_record + read<std::uint32_t>(data(channel) + 4));
  }

  os::TemporaryFolder folder;
  std::filesystem::path trace = folder.path() / "in.trace";
  std::string bytes;
};

TEST_F(MdfExport, HoldsEverySignalInItsOwnTypeBesideATimeChannel) {
  EXPECT_EQ(bytes.substr(0, 16), "MDF     4.10    ");
  EXPECT_EQ(read<std::uint64_t>(data(group()) + 8), 2);
  const std::vector<Link> all = channels();
  ASSERT_EQ(all.size(), 4);
  EXPECT_EQ(read<std::uint8_t>(data(all[0])), 2) << "the master channel";
  EXPECT_EQ(second_sample<double>(all[0]), 0.002);
  EXPECT_EQ(second_sample<float>(all[1]), -2.25F);
  EXPECT_EQ(second_sample<std::int8_t>(all[2]), -1);
  EXPECT_EQ(second_sample<std::uint64_t>(all[3]), UINT64_MAX);
  EXPECT_EQ(text(link(all[1], 2)), "速度");
  EXPECT_EQ(text(link(all[1], 6)), "km/h");
  const Link records = link(link(kHeader, 0), 2);
  EXPECT_EQ(records + read<std::uint64_t>(records + 8), bytes.size());
}

TEST_F(MdfExport, ReadsBackExactly) {
  const mdf::MdfFile file(folder.path() / "out.mf4");
  std::vector<std::pair<std::int64_t, Number>> points;
  for (const char* name : {"速度", "state", "count"}) {
    const auto reader = file.open(*file.find(name))();
    while (const auto point = reader->next()) points.emplace_back(point->time_ns, point->value);
  }
  EXPECT_THAT(points, ElementsAre(Pair(0, 1.5), Pair(2'000'000, -2.25), Pair(0, 0), Pair(2'000'000, -1),
                                  Pair(0, 7), Pair(2'000'000, static_cast<Number>(UINT64_MAX))));
  EXPECT_EQ(file.find("速度")->unit, "km/h");
  EXPECT_THAT(names_of(file.texts(*file.find("state"))), ElementsAre("FAULT", "IDLE"));
}

TEST_F(MdfExport, GivesEnumsTheirTexts) {
  const Link conversion = link(channels().at(2), 4);
  EXPECT_EQ(read<std::uint8_t>(data(conversion)), 7) << "value to text";
  EXPECT_EQ(read<double>(data(conversion) + 24), -1);
  EXPECT_EQ(text(link(conversion, 4)), "FAULT");
  EXPECT_EQ(text(link(conversion, 5)), "IDLE");
}

TEST_F(MdfExport, HasAnEventForEachMarker) {
  std::vector<std::pair<std::string, double>> events;
  for (const Link event : chain(link(kHeader, 4), "##EV")) {
    events.emplace_back(text(link(event, 3)), static_cast<double>(read<std::int64_t>(data(event) + 16)) *
                                                  read<double>(data(event) + 24));
  }
  EXPECT_THAT(events, ElementsAre(Pair("start", 0), Pair("pressed", 0.002), Pair("force state", 0.002),
                                  Pair("end", 0.002)));
}

TEST_F(MdfExport, LeavesNoFileForADamagedTrace) {
  std::filesystem::resize_file(trace, std::filesystem::file_size(trace) - 1);
  EXPECT_THROW(trace::export_trace(trace, folder.path() / "damaged.mf4"), InputError);
  EXPECT_FALSE(std::filesystem::exists(folder.path() / "damaged.mf4"));
}

}  // namespace
}  // namespace sils
