#include "bench/sizes/full_bus_log.hpp"

#include <bit>
#include <cmath>

#include <fmt/format.h>
#include <zlib.h>

#include "bench/busy_bus.hpp"
#include "bench/workloads.hpp"

namespace sils::bench {
namespace {

constexpr int kLoggedSeconds = 60;
/// A frame of 8 random bytes takes about 230 microseconds at 500 kbit/s.
constexpr std::uint64_t kMicrosecondsOfFrame = 235;
constexpr std::array kLogFormats = {"asc", "blf", "log"};

/// Appends little-endian numbers.
void append_numbers(std::string& bytes, auto... numbers) {
  (bytes.append(reinterpret_cast<const char*>(&numbers), sizeof numbers), ...);
}

std::string blf_file_of(std::string_view objects) {
  constexpr std::size_t kContainerBytes = std::size_t{1} << 17U;
  std::string file = "LOGG\x90";
  file.resize(0x90);
  for (std::size_t start = 0; start < objects.size(); start += kContainerBytes) {
    const std::string_view part = objects.substr(start, kContainerBytes);
    uLongf size = compressBound(part.size());
    std::string packed(size, '\0');
    compress(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(part.data()),
             part.size());
    append_numbers(file += "LOBJ", 0x0001'0010U, static_cast<std::uint32_t>(32 + size), 10U, std::uint64_t{2},
                   std::uint64_t{part.size()});
    file.append(packed, 0, size).append(size % 4, '\0');
  }
  return file;
}

/// The ECU receives every frame, and reads signals of one message. It sends nothing, so the log fills the
/// bus.
class FullBusProject {
 public:
  FullBusProject() {
    const std::filesystem::path& folder = folder_.path();
    write_busy_bus(folder);
    os::write_file(folder / "ecu.c", R"(unsigned frames, sum; double speed;
void Receive(unsigned id, const unsigned char* data) { ++frames; sum += id + data[7]; }
void Step(void) {})");
    os::write_file(folder / "target.json", R"j({"signals": {"Frames": {"type": "u32"}},
 "buses": [{"name": "pt", "dbc": "busy.dbc", "bitrate": 500000}],
 "components": [{"name": "ecu", "kind": "vecu", "sources": "ecu.c", "tasks": [{"call": "Step", "period": 0.01}],
   "can": {"bus": "pt", "receive": "Receive(id, data)"},
   "inputs": {"pt.ENGINE_0.Little": "speed"}, "outputs": {"Frames": "frames"}}]})j");
    const std::uint64_t frames = write_logs();
    for (const char* format : kLogFormats) {
      os::write_file(
          folder / "tests" / fmt::format("{}.json", format),
          fmt::format(R"({{"case_id": "{0}", "steps": [{{"type": "REPLAY", "bus": "pt", "file": "full.{0}"}}],
 "evals": [{{"op": "eq", "signal": "Frames", "expected": {1}}},
           {{"op": "always", "that": {{"op": "all", "of": [{{"op": "gt", "signal": "Frames", "expected": 0}},
                                                    {{"op": "gt", "signal": "pt.load", "expected": 95}}]}}, "from": 0.1}}]}})",
                      format, frames));
    }
    static_cast<void>(measure(sils_command(folder, {"build"}), {}));
  }

  [[nodiscard]] Measurement run(const std::string& format) const {
    return measure(sils_command(folder_.path(), {"run", format}), {});
  }

 private:
  /// Returns the number of frames. The ASC file has the long lines of CANoe.
  [[nodiscard]] std::uint64_t write_logs() const {
    constexpr std::array<std::uint32_t, 3> kMessagesOfNode = {16, 12, 37};
    std::string asc = "base hex  timestamps absolute\n";
    std::string candump;
    std::string objects;
    std::uint64_t data = 1;
    std::uint32_t count = 0;
    for (std::uint64_t time_us = 0; time_us < kLoggedSeconds * 1'000'000ULL;
         time_us += kMicrosecondsOfFrame, ++count) {
      const std::uint32_t id = (0x100 * (1 + (count % 3))) + ((count / 3) % kMessagesOfNode.at(count % 3));
      data = (data * 6364136223846793005ULL) + 1442695040888963407ULL;
      const auto bytes = std::bit_cast<std::array<std::uint8_t, 8>>(data);
      const std::uint64_t seconds = time_us / 1'000'000;
      asc += fmt::format("{:4}.{:06} 1  {:<15X} Rx   d 8 {:02X}  Length = 222000 BitCount = 114 ID = {}\r\n",
                         seconds, time_us % 1'000'000, id, fmt::join(bytes, " "), id);
      candump += fmt::format("({}.{:06}) can0 {:03X}#{:02X}\n", 1'700'000'000 + seconds, time_us % 1'000'000,
                             id, fmt::join(bytes, ""));
      append_numbers(objects += "LOBJ", 0x0001'0020U, 48U, 1U, std::uint64_t{2}, time_us * 1000, 0x0800'0001U,
                     id, data);
    }
    os::make_folders(folder_.path() / "tests");
    os::write_file(folder_.path() / "tests/full.asc", asc);
    os::write_file(folder_.path() / "tests/full.log", candump);
    os::write_file(folder_.path() / "tests/full.blf", blf_file_of(objects));
    return count;
  }

  os::TemporaryFolder folder_;
};

}  // namespace

void register_replay_benchmarks(Scoreboard& scoreboard) {
  scoreboard.add_figure("replay/real_time", kLoggedSeconds);
  // The project is written when it is first needed, because a filter may skip its benchmarks.
  const auto project = std::make_shared<std::optional<FullBusProject>>();
  for (const std::string format : kLogFormats) {
    add_benchmark("replay/" + format, scoreboard,
                  [=] { return (*project ? **project : project->emplace()).run(format); });
  }
}

bool report_replay(const Scoreboard& scoreboard) {
  bool all_met = true;
  for (const std::string format : kLogFormats) {
    all_met &=
        scoreboard.report_ratio(fmt::format("speed: REPLAY of a full bus from .{} / real time", format),
                                "replay/real_time", "replay/" + format, 500, HUGE_VAL);
  }
  return all_met;
}

}  // namespace sils::bench
