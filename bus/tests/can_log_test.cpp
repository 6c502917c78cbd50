// The readers of ASC, BLF and candump logs.
#include "bus/can/logs/can_log.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "bus/os/files.hpp"
#include "bus/os/process.hpp"
#include "bus/tests/refusal.hpp"
#include "bus/tests/support/folders.hpp"

namespace sils::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class CanLog : public testing::Test {
 protected:
  /// A frame is "MICROSECONDS CHANNEL ID KIND DATA". Times count from the first frame, and channels from 0.
  std::vector<std::string> read_file(const std::string& name) {
    std::vector<std::string> lines;
    std::optional<std::int64_t> zero_ns;
    const auto describe = [&](const can::LoggedFrame& event) {
      constexpr std::array<std::string_view, 4> kKinds = {"", "remote", "error", "xl"};
      constexpr std::array<std::string_view, 4> kFlags = {"classic", "fd", "", "brs"};
      const can::CanFrame& frame = event.frame;
      zero_ns = zero_ns.value_or(event.time_ns);
      const std::string id = fmt::format("{:X}{}", frame.id(), frame.is_extended() ? "x" : "");
      lines.push_back(
          fmt::format("{} {}", (event.time_ns - *zero_ns + 500) / 1000,
                      event.kind != can::LoggedFrame::Kind::kData
                          ? std::string(kKinds.at(static_cast<std::size_t>(event.kind)))
                          : fmt::format("{} {} {} {:02X}", event.channel.back() - '1',
                                        event.name.empty() ? id : event.name, kFlags.at(frame.flags),
                                        fmt::join(std::span(frame.data).first(frame.length), ""))));
    };
    is_cut_off = can::read_can_log(folder.path() / name, "log", describe).is_cut_off;
    return lines;
  }

  std::vector<std::string> read(const std::string& bytes) {
    os::write_file(folder.path() / "log", bytes);
    return read_file("log");
  }

  std::string refusal_of(const std::string& bytes) {
    return refusal([&] { read(bytes); });
  }

  os::TemporaryFolder folder;
  bool is_cut_off = false;
};

/// An object with the first version of the header, at that many milliseconds.
std::string blf_object(std::uint32_t type, std::uint64_t milliseconds, const std::string& body) {
  const auto bytes_of = [](auto number) {
    return std::string(reinterpret_cast<const char*>(&number), sizeof number);
  };
  return "LOBJ" + bytes_of(0x0001'0020U) + bytes_of(static_cast<std::uint32_t>(32 + body.size())) +
         bytes_of(type) + bytes_of(std::uint64_t{1}) + bytes_of(milliseconds * 100) + body;
}

/// The header of a file that its logger has not closed.
std::string open_blf_header() { return std::string("LOGG\x90", 5) + std::string(139, '\0'); }

TEST_F(CanLog, EachFormatHasTheFramesThatPythonCanWrote) {
  const os::CommandResult run = os::run_command(
      {{"/usr/bin/python3", source_folder() + "/bus/tests/write_can_logs.py", ".", "3000"}, folder.path()});
  ASSERT_TRUE(run.succeeded) << run.output;
  ASSERT_TRUE(os::run_command({{"gzip", "-k", "log.asc"}, folder.path()}).succeeded);
  for (const char* name : {"log.asc", "log.asc.gz", "log.blf", "plain.blf", "log.log"}) {
    EXPECT_TRUE(fmt::format("{}\n", fmt::join(read_file(name), "\n")) == run.output) << name;
    EXPECT_FALSE(is_cut_off) << name;
  }

  std::string blf = os::read_file(folder.path() / "log.blf");
  EXPECT_THAT(refusal_of(blf.substr(0, blf.size() / 2)), HasSubstr("the file is cut off: it has"));
  const std::vector<std::string> all = read(blf);
  const std::vector<std::string> half = read(open_blf_header() + blf.substr(144, blf.size() / 2));
  EXPECT_TRUE(is_cut_off);
  EXPECT_GT(half.size(), 1400U);
  EXPECT_TRUE(std::ranges::equal(half, std::span(all).first(half.size())));
  blf[200] = static_cast<char>(~blf[200]);
  EXPECT_THAT(refusal_of(blf), HasSubstr("damaged near byte 144"));
  EXPECT_THAT(refusal_of(os::read_file(folder.path() / "log.asc.gz").substr(0, 9000)), HasSubstr("cut off"));
}

TEST_F(CanLog, AscHasOtherEventsBetweenItsFrames) {
  EXPECT_THAT(
      read("date Don M\xE4r 7 13:01:02 2024\r\nbase hex  timestamps absolute\r\ninterne Ereignisse werden "
           "protokolliert\r\n"
           "Begin Triggerblock Don M\xE4r 7 13:01:02 2024\r\n   0.000000 Start der Messung\r\n"
           "   0.001 CAN 1 Status:chip status error active\r\n"
           "   1.000000 1  C8              TxRq d 1 01\r\n"
           "   1.000000 1  C8              Tx   d 1 01  Length = 0 BitCount = 0 ID = 200\r\n"
           "   1.001 1  Statistic: D 0 R 0 XD 0 XR 0 E 0 O 0 B 0.00%\r\n"
           "   1.001 1  J1939TP FEE3p 6 0 0 - Rx d 2 A0 0F\r\n   1.001 Li 2d Rx 1 00\r\n"
           "   1,002 2  18FEF100        Rx   d F 1 2 3 4 5 6 7 8 Length = 0\r\n"
           "   1.003 1  Engine          Rx   d 0  Length = 0 BitCount = 0 ID = 256x\r\n"
           "   1.004 1  ACC             Rx   d 0\r\n"
           "   1.005 CANFD 1 Rx 10 Engine 0 0 1 1 AA 0 0 200000 0 0 0\r\n"
           "   1.006 CANFD 1 Rx 10 0 0 8 0 0 0 10 0 0 0\r\n"
           "   1.007 CANFD 1 Rx ErrorFrame Not Acknowledge error\r\n"
           "   1.008 CANXL 1 Rx FEFF 0 0 10 Engine 1 1 AA 0 0 3000 0\r\n   1.009 CANXL 1 Rx XLFF 0 0 10\r\n"
           "   1.010 1 20 Rx d 9 1 2 3 4 5 6 7 8 9 A B C\r\nEnd TriggerBlock"),
      ElementsAre("0 0 C8 classic 01", "2000 1 18FEF100x classic 0102030405060708", "3000 0 100x classic ",
                  "4000 0 ACC classic ", "5000 0 10 classic AA", "6000 remote", "7000 error",
                  "8000 0 10x brs AA", "9000 xl", "10000 0 20 brs 0102030405060708090A0B0C"));
  EXPECT_FALSE(is_cut_off);
}

TEST_F(CanLog, AscCanBeDecimalAndRelative) {
  const std::string header = "base dec timestamps relative\n";
  EXPECT_THAT(
      read(header + "0.5 1 256 Rx d 2 16 255\n0.25 1 Statistic: D 0\n0.25 CANFD 2 Rx 256x 1 0 1 1 17\n"),
      ElementsAre("0 0 100 classic 10FF", "500000 1 100x brs 11"));
  std::string rising = header;
  for (int second = 0; second < 20; ++second) rising += fmt::format("{}.0 1 1 Rx d 0\n", second);
  EXPECT_THAT(refusal_of(rising), HasSubstr("the times only rise"));
}

TEST_F(CanLog, TextCanBeSavedInOtherWays) {
  const std::string text = "base dec\r0.5 1 16 Rx d 1 16\r";
  std::string wide = "\xFF\xFE";
  for (const char letter : text) wide += {letter, '\0'};
  for (const std::string& bytes : {text, "\xEF\xBB\xBF" + text, wide})
    EXPECT_THAT(read(bytes), ElementsAre("0 0 10 classic 10"));
}

TEST_F(CanLog, CandumpHasAFormForFilesAndOneForTheScreen) {
  EXPECT_THAT(read("00 11\n# a note\n(1.0) can1 123#11.22 R\n(1.001) can2 00000123#1122334455667788_E\n"
                   "(1.002) can1 123##3112233445566778899\n(1.003) can1 123#R2\n(1.004) can1 20000004#00\n"
                   "(1.005) can1 45123#81:00:12345678#11\n (001.006)  can1  123   [2]  11 22   '.\"'\n"
                   " (001.007)  can1  RX - -  123  [01]  11\n (001.008)  can1  123   [2]  remote request\n"),
              ElementsAre("0 0 123 classic 1122", "1000 1 123x classic 1122334455667788",
                          "2000 0 123 brs 112233445566778899000000", "3000 remote", "4000 error", "5000 xl",
                          "6000 0 123 classic 1122", "7000 0 123 fd 11", "8000 remote"));
  EXPECT_THAT(read("(2023-12-31 23:59:59.75) can1 1 [0]\n(2024-01-01 00:00:00.25) can1 1 [0]\n"),
              ElementsAre("0 0 1 classic ", "500000 0 1 classic "));
}

TEST_F(CanLog, ALastLineThatIsCutOffIsLeftOut) {
  for (const char* text : {"1.0 1 10 Rx d 1 AA\n1.1 1 10 Rx d 2 AA", "1.0 1 10 Rx d 1 AA\n1.1 1 10 Rx d 1 A",
                           "1.0 1 10 Rx d 1 AA\n1.1 1 10", "(1.0) can1 010#AA\n(1.1) can1 010#A"}) {
    EXPECT_THAT(read(text), ElementsAre("0 0 10 classic AA")) << text;
    EXPECT_TRUE(is_cut_off) << text;
  }
}

TEST_F(CanLog, AFrameThatCannotBeReadIsNeverSkipped) {
  for (const auto& [text, cause] : std::map<std::string, std::string>{
           {"\n1.0 1 10 Rx d 2 AA\n", "log:2: expected byte 2 of 2, hexadecimal, found the end of the line"},
           {"base dec\n1.0 1 10 Rx d 1 AA\n", "decimal, found \"AA\""},
           {"1.0 1 20000000x Rx d 0\n", "at most 29 bits"},
           {"1.0 1 10 Engine Rx d 0\n", "an identifier, then"},
           {"O.4 1 10 Rx d 1 07\n", "a time in seconds"},
           {"O.4 CANFD 1 Rx 10 1 0 1 1 07\n", "a time in seconds"},
           {"0.4 1 10 Rq d 1 07\n", R"("Rx" or "Tx", found "Rq")"},
           {"0.4 1 10 d 1 07\n", R"("Rx" or "Tx", found "d")"},
           {"0.4 CANFD 1 Rq 10 1 0 1 1 07\n", R"("Rx" or "Tx", found "Rq")"},
           {"0.4 l 10 Rx d 1 07\n", "the number of a channel"},
           {"12:00:01.5 1 10 Rx d 0\n", "a time in seconds"},
           {"1.0 CANFD 1 Rx 10 1 0 f 65\n", "a length of 0 to 64"},
           {"(1.0) can0 123#112233445566778899\n", "at most 8 bytes"},
           {"  can0  123   [1]  11\n", "candump -l"},
           {"MDF     4.10", "this is an MDF file"},
           {std::string(2'000'000, 'a'), "more than 1 MiB"}}) {
    EXPECT_THAT(refusal_of(text), HasSubstr(cause));
  }
}

TEST_F(CanLog, BlfHasSeveralKindsOfObjects) {
  using namespace std::string_literals;
  const auto fd64 = [](char direction) {
    std::string body = "\x01\x09\x0C\0\x10\0\0\x80\0\0\0\0\0\x30\0\0"s + std::string(24, '\0');
    body[34] = direction;
    body[35] = 32 + 40 + 2;
    return body + "\xAA\xBB" + "timings.";
  };
  const std::string message = "\x02\0\0\x01\x10\0\0\0\xAA-------"s;
  std::string request = message;
  request[2] = 2;
  EXPECT_THAT(
      read(open_blf_header() + blf_object(86, 0, message + "bit time") + blf_object(1, 1, request) +
           blf_object(65, 1, "a text") + "\0\0"s + blf_object(101, 2, fd64(2)) + blf_object(101, 2, fd64(1)) +
           blf_object(96, 3, "") + blf_object(2, 3, "\x01\0\0\0"s) + blf_object(104, 4, "\x01")),
      ElementsAre("0 1 10 classic AA", "2000 0 10x brs AABB00000000000000000000", "3000 error",
                  "4000 error"));
  EXPECT_THAT(refusal_of(open_blf_header() + blf_object(1, 0, "\x01")), HasSubstr("too short"));
}

}  // namespace
}  // namespace sils::test
