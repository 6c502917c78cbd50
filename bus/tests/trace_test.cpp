#include <charconv>
#include <cmath>
#include <random>
#include <set>

#include <gmock/gmock.h>

#include "bus/base/csv_table.hpp"
#include "bus/os/text_files.hpp"
#include "bus/tests/refusal.hpp"
#include "bus/trace/export.hpp"
#include "bus/trace/trace_file.hpp"

namespace sils::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

constexpr std::size_t kWidth = 3;

struct Trace {
  trace::TraceHeader header{"cruise",
                            "dyno",
                            "IT-001",
                            {},
                            {{.name = "speed", .unit = "km/h"},
                             {.name = "odometer", .type = Type::kU64},
                             {.name = "mode", .type = Type::kI8, .enumeration = {{"FAULT", -1}}}},
                            {"engaged"}};
  std::vector<Value> values = {0, 0, 0, from_double(0.1), ~Value{0}, 0, from_double(0.1), 7, ~Value{0}};
  std::vector<Marker> markers = {{Marker::Kind::kStart, 0, 0},
                                 {Marker::Kind::kLabel, 0, 1},
                                 {Marker::Kind::kForce, 2, 2},
                                 {Marker::Kind::kEnd, 0, 2}};

  void play(trace::TraceSink& sink, Tick block_size) const {
    for (const Marker& marker : markers) sink.add_marker(marker);
    const SampleBlock all{values.data(), kWidth, 0, static_cast<Tick>(values.size() / kWidth)};
    for (Tick first = 0; first < all.end(); first += block_size) {
      sink.add_samples(all.slice(first, std::min(all.end(), first + block_size)));
    }
  }

  [[nodiscard]] std::string digest(Tick block_size = 2) const {
    trace::TraceDigest sink(header);
    play(sink, block_size);
    return sink.hex();
  }
};

void change_signal(Trace& trace, SignalId id, const auto& change) {
  auto signals =
      std::make_shared<std::vector<Signal>>(trace.header.signals.begin(), trace.header.signals.end());
  change(signals->at(id));
  trace.header.signals = trace::TracedSignals(signals);
}

/// Long enough to fill several records, with doubles of every magnitude.
Trace noisy_trace(std::uint64_t seed) {
  Trace trace;
  std::mt19937_64 random(seed);
  while (trace.values.size() < 10'000 * kWidth) {
    const Value real = random();
    if (std::isnan(to_double(real, Type::kF64))) continue;
    trace.values.insert(trace.values.end(), {real, random(), random() % 2});
  }
  return trace;
}

struct Collector final : trace::TraceSink {
  void add_marker(const Marker& marker) override { markers.push_back(marker); }
  void add_samples(const SampleBlock& samples) override {
    EXPECT_EQ(samples.first, values.size() / kWidth);
    for (Tick tick = samples.first; tick < samples.end(); ++tick)
      values.insert(values.end(), samples.row(tick), samples.row(tick) + samples.width);
  }

  std::vector<Marker> markers;
  std::vector<Value> values;
};

TEST(Digest, DoesNotDependOnBlocksOrOnTheCase) {
  Trace trace = noisy_trace(1);
  const std::string digest = trace.digest(1);
  for (const Tick block_size : {7, 256, 100'000}) EXPECT_EQ(trace.digest(block_size), digest);
  trace.header.case_id = "IT-002";
  EXPECT_EQ(trace.digest(), digest);
}

TEST(Digest, ChangesWithAllThatARunShows) {
  std::array<Trace, 9> traces;
  traces[1].values[0] = from_double(-0.0);
  traces[2].values.resize(2 * kWidth);
  traces[3].markers[1].tick = 2;
  traces[4].markers[2].subject = 1;
  traces[5].markers.pop_back();
  traces[6].header.time.step_ns *= 2;
  change_signal(traces[7], 0, [](Signal& signal) { signal.name = "pace"; });
  change_signal(traces[8], 1, [](Signal& signal) { signal.type = Type::kI64; });
  std::set<std::string> digests;
  for (const Trace& trace : traces) digests.insert(trace.digest());
  EXPECT_EQ(digests.size(), traces.size());
}

class InFolder : public testing::Test {
 protected:
  [[nodiscard]] fs::path path(std::string_view name) const { return folder_.path() / name; }
  [[nodiscard]] auto file_count() const { return std::distance(fs::directory_iterator(folder_.path()), {}); }

  [[nodiscard]] fs::path saved(const Trace& trace) const {
    trace::TraceWriter writer(path("run.trace"), trace.header);
    trace.play(writer, 5000);
    writer.finish();
    return path("run.trace");
  }

  [[nodiscard]] std::string reading_error(std::string_view bytes) const {
    os::write_file(path("damaged.trace"), bytes);
    Collector ignored;
    return refusal([&] { trace::TraceReader(path("damaged.trace")).read_into(ignored); });
  }

 private:
  os::TemporaryFolder folder_;
};

using TraceFile = InFolder;
using CsvExport = InFolder;
using AtomicFile = InFolder;

TEST_F(TraceFile, RoundTripsSamplesMarkersAndDigest) {
  const Trace trace = noisy_trace(2);
  Collector read;
  EXPECT_EQ(trace::TraceReader(saved(trace)).read_into(read), trace.digest());
  EXPECT_EQ(read.values, trace.values);
  EXPECT_EQ(read.markers, trace.markers);
}

TEST_F(TraceFile, DescribesItself) {
  const trace::TraceHeader header = trace::TraceReader(saved({})).header();
  EXPECT_EQ(header.target + " " + header.rig + " " + header.case_id, "cruise dyno IT-001");
  EXPECT_EQ(header.time.step_ns, 1'000'000);
  EXPECT_THAT(header.labels, testing::ElementsAre("engaged"));
  EXPECT_EQ(header.signals[0].describe(45.5), "45.5 km/h");
  EXPECT_EQ(header.signals[2].describe(-1), "FAULT (-1)");
}

TEST_F(TraceFile, RefusesEveryTruncation) {
  const std::string bytes = os::read_file(saved({}));
  EXPECT_EQ(reading_error(bytes), "");
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_THAT(reading_error(bytes.substr(0, size)), HasSubstr("damaged.trace: ")) << size;
  }
}

TEST_F(TraceFile, RefusesEveryFlippedBitAfterTheHeader) {
  const std::string bytes = os::read_file(saved({}));
  constexpr std::size_t kDigestRecordBytes = 1 + 4 + 32;
  const std::size_t header_size = fs::file_size(saved({.values = {}, .markers = {}})) - kDigestRecordBytes;
  ASSERT_LT(header_size, bytes.size());
  for (std::size_t position = header_size; position < bytes.size(); ++position) {
    for (unsigned bit = 0; bit < 8; ++bit) {
      std::string damaged = bytes;
      damaged[position] = static_cast<char>(static_cast<unsigned char>(damaged[position]) ^ (1U << bit));
      EXPECT_THAT(reading_error(damaged), HasSubstr("the trace is damaged"))
          << "byte " << position << ", bit " << bit;
    }
  }
}

TEST_F(TraceFile, RefusesAnotherKindOfFile) {
  EXPECT_THAT(reading_error("time,speed\n0,1\n"), HasSubstr("not a sils trace"));
}

TEST_F(CsvExport, HasATimeColumnAndEverySample) {
  Trace trace;
  change_signal(trace, 2, [](Signal& signal) { signal.name = "a,\"b\""; });
  trace::export_trace(saved(trace), path("run.csv"));
  EXPECT_EQ(os::read_file(path("run.csv")),
            "time,speed,odometer,\"a,\"\"b\"\"\"\n"
            "0,0,0,0\n"
            "0.001,0.1,18446744073709551615,0\n"
            "0.002,0.1,7,-1\n");
}

template <class T>
T parsed(const std::string& cell) {
  T number{};
  EXPECT_EQ(std::from_chars(cell.data(), cell.data() + cell.size(), number).ptr, cell.data() + cell.size())
      << cell;
  return number;
}

TEST_F(CsvExport, IsLossless) {
  Trace trace = noisy_trace(3);
  using Limits = std::numeric_limits<double>;
  for (const double edge :
       {-0.0, Limits::denorm_min(), Limits::max(), -Limits::infinity(), Limits::quiet_NaN()}) {
    trace.values.insert(trace.values.end(), {from_double(edge), 0, 0});
  }
  trace::export_trace(saved(trace), path("run.csv"));
  const CsvTable table = os::read_csv_file(path("run.csv"), "run.csv");
  std::vector<Value> values;
  for (const CsvRow& row : std::span(table.rows).subspan(1)) {
    ASSERT_EQ(parsed<double>(row.cells.at(0)), static_cast<double>(row.line - 2) / 1000);
    values.insert(values.end(), {from_double(parsed<double>(row.cells.at(1))), parsed<Value>(row.cells.at(2)),
                                 static_cast<Value>(parsed<std::int64_t>(row.cells.at(3)))});
  }
  EXPECT_EQ(values, trace.values);
}

TEST_F(CsvExport, OfADamagedTraceLeavesNoFile) {
  const fs::path trace = saved(noisy_trace(4));
  fs::resize_file(trace, fs::file_size(trace) - 1);
  EXPECT_THAT(refusal([&] { trace::export_trace(trace, path("run.csv")); }), HasSubstr("it is incomplete"));
  EXPECT_EQ(file_count(), 1);
}

TEST_F(CsvExport, RefusesAnUnknownExtension) {
  EXPECT_THAT(refusal([&] { trace::export_trace(saved({}), path("run.xlsx")); }), HasSubstr("extension"));
}

TEST_F(AtomicFile, ReplacesTheOldContentOnlyOnCommit) {
  os::write_file(path("report"), "old");
  const std::string content(200'000, 'x');
  os::AtomicFile file(path("report"));
  file.write(content);
  EXPECT_EQ(os::read_file(path("report")), "old");
  file.commit();
  EXPECT_EQ(os::read_file(path("report")), content);
  EXPECT_EQ(file_count(), 1);
}

TEST_F(AtomicFile, LeavesNothingBehindIfAbandoned) {
  os::AtomicFile(path("report")).write(std::string(200'000, 'x'));
  EXPECT_EQ(file_count(), 0);
}

TEST_F(AtomicFile, CreatesFoldersAndWritesThroughALink) {
  os::write_file(path("a/b/report"), "old");
  fs::create_symlink(path("a/b/report"), path("link"));
  os::write_file(path("link"), "new");
  EXPECT_TRUE(fs::is_symlink(path("link")));
  EXPECT_EQ(os::read_file(path("a/b/report")), "new");
}

TEST_F(AtomicFile, NamesThePathThatCannotBeWritten) {
  os::write_file(path("report"), "");
  EXPECT_THAT(refusal([&] { os::write_file(path("report/inside"), ""); }),
              HasSubstr("report: cannot create the folder"));
}

}  // namespace
}  // namespace sils::test
