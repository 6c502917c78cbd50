#include <gmock/gmock.h>

#include "bus/base/csv_table.hpp"
#include "bus/base/text.hpp"
#include "bus/os/files.hpp"
#include "bus/os/text_files.hpp"
#include "bus/signal/signal_json.hpp"
#include "bus/tests/refusal.hpp"

namespace sils::test {
namespace {

using namespace std::string_view_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

JsonDocument json(std::string_view text) { return parse_json(text, "case.json"); }
std::string json_error(std::string_view text) {
  return refusal([&] { json(text); });
}

TEST(Json, BrokenTextIsRefusedAtItsLine) {
  EXPECT_THAT(json_error("{\n\"a\": 1\n\"b\": 2}"), StartsWith("case.json:3: broken JSON"));
  for (const std::string_view text :
       {""sv, "[1,]"sv, "{} {}"sv, "[NaN]"sv, "[1e999]"sv, "{}\0{}"sv, "{}\0"sv}) {
    EXPECT_THAT(json_error(text), StartsWith("case.json:1: broken JSON")) << printable(text);
  }
}

TEST(Json, DuplicateKeyNamesBothLines) {
  EXPECT_EQ(json_error("{\"evals\": [{\"op\": 1,\n\"x\": 1,\n\"op\": 2}]}"),
            R"(case.json:3: evals[0].op: duplicate key "op", first given on line 1)");
}

TEST(Json, NestingIsLimited) {
  EXPECT_EQ(json_error(std::string(64, '[') + std::string(64, ']')), "");
  EXPECT_THAT(json_error(std::string(65, '[') + std::string(65, ']')), HasSubstr("nested more than 64"));
}

TEST(Json, WrongKindIsRefusedWithFileLineAndPath) {
  const JsonDocument root = json("{\"steps\": [\n7\n,\n{\"value\": \"x\"}]}");
  const auto steps = root->at("steps").items();
  EXPECT_EQ(refusal([&] { return steps[0].string(); }), "case.json:2: steps[0]: expected a string, found 7");
  EXPECT_EQ(refusal([&] { return steps[1].at("value").number(); }),
            R"(case.json:4: steps[1].value: expected a number, found the string "x")");
}

TEST(Json, MisspeltKeyGetsTheNearestOne) {
  const JsonDocument root = json(R"({"singal": 1})");
  EXPECT_THAT(refusal([&] { root->allow_keys({"value", "signal"}); }),
              HasSubstr(R"(unknown key "singal"; did you mean "signal"?)"));
  EXPECT_THAT(refusal([&] { return root->at("signal").number(); }),
              HasSubstr(R"(missing key "signal", found "singal")"));
}

TEST(Json, KeepsAll64Bits) {
  EXPECT_EQ(json("18446744073709551615")->number(), 0x1p64L - 1);
  EXPECT_EQ(json("-9223372036854775807")->number(), 1 - 0x1p63L);
}

TEST(Suggestion, IsTheNearestNameIfAnyIsNear) {
  const std::vector<std::string> names = {"VehicleSpeeds", "VehicleSpeed", "Throttle"};
  EXPECT_THAT(suggestion("vehicle_speed", names), HasSubstr(R"("VehicleSpeed")"));
  EXPECT_THAT(suggestion("Throttel", names), HasSubstr(R"("Throttle")"));
  EXPECT_EQ(suggestion("Brake", names), "");
  EXPECT_EQ(suggestion_or_list("Brake", names), "; choose from: VehicleSpeeds, VehicleSpeed, Throttle");
}

TEST(Ticks, EveryWholeMillisecondIsAWholeTick) {
  for (const Tick seconds : {0, 1, 4, 86'400, 1'000'000}) {
    for (Tick milliseconds = 0; milliseconds < 1000; ++milliseconds) {
      const std::string text = std::to_string(seconds) + "." + std::to_string(1000 + milliseconds).substr(1);
      ASSERT_EQ(read_ticks(*json(text), {}), (seconds * 1000) + milliseconds) << text;
    }
  }
}

TEST(Ticks, AFractionIsRefusedWithItsTwoNeighbours) {
  EXPECT_THAT(refusal([] { read_ticks(*json("0.0435"), {}); }), HasSubstr("use 0.043 or 0.044"));
  EXPECT_THAT(refusal([] { read_signed_ticks(*json("-0.0435"), {}); }), HasSubstr("use -0.044 or -0.043"));
  EXPECT_THAT(refusal([] { read_ticks(*json("0.000000001"), {}); }), HasSubstr("use 0 or 0.001"));
}

TEST(Ticks, NegativeAndEndlessDurationsAreRefused) {
  EXPECT_THAT(refusal([] { read_ticks(*json("-1"), {}); }), HasSubstr("not negative"));
  EXPECT_THAT(refusal([] { read_ticks(*json("1e300"), {}); }), HasSubstr("at most"));
}

Signal declared_signal(std::string_view declaration) { return read_signal(*json(declaration), "mode"); }

TEST(SignalJson, RefusesContradictoryDeclarations) {
  const auto error = [](std::string_view text) { return refusal([&] { declared_signal(text); }); };
  EXPECT_THAT(error(R"({"type": "f46"})"), HasSubstr(R"(did you mean "f64"?)"));
  EXPECT_THAT(error(R"({"type": "u8", "min": 2, "max": 1})"), HasSubstr(R"("max" is below "min")"));
  EXPECT_THAT(error(R"({"type": "u8", "initial": 256})"), HasSubstr("256 does not fit"));
  EXPECT_THAT(error(R"({"type": "u8", "enum": {"BAD": -1}})"), HasSubstr("enum.BAD: -1 does not fit"));
  EXPECT_THAT(error(R"({"type": "f64", "tolerance": -1})"), HasSubstr("not negative"));
  EXPECT_THAT(refusal([] { check_declared_name("a.b", *json("1")); }), HasSubstr("contains a dot"));
}

TEST(SignalJson, ReadsValuesWithinTypeAndRange) {
  const Signal mode = declared_signal(R"({"type": "u8", "max": 3, "enum": {"OFF": 0, "CRUISE": 2}})");
  EXPECT_EQ(read_value(*json(R"("CRUISE")"), mode), 2);
  EXPECT_EQ(read_value(*json("3"), mode), 3);
  EXPECT_EQ(read_unbounded_value(*json("4"), mode), 4);
  EXPECT_THAT(refusal([&] { read_value(*json("4"), mode); }), HasSubstr("maximum is 3"));
  EXPECT_THAT(refusal([&] { read_value(*json(R"("CRUSE")"), mode); }),
              HasSubstr(R"(did you mean "CRUISE"?)"));
  EXPECT_THAT(refusal([&] { read_unbounded_value(*json("1.5"), mode); }), HasSubstr("does not fit"));
}

TEST(SignalJson, AFloatMayBeSetToItsOwnMaximum) {
  EXPECT_EQ(read_value(*json("0.1"), declared_signal(R"({"type": "f32", "max": 0.1})")), from_double(0.1F));
}

class UserFile : public testing::Test {
 protected:
  std::filesystem::path saved(std::string_view bytes) {
    os::write_file(folder_.path() / "file", bytes);
    return folder_.path() / "file";
  }
  std::string text(std::string_view bytes, const Encoding& encoding = {}) {
    return os::read_text_file(saved(bytes), "notes.txt", encoding);
  }
  CsvTable table(std::string_view bytes) { return os::read_csv_file(saved(bytes), "profile.csv"); }

 private:
  os::TemporaryFolder folder_;
};

TEST_F(UserFile, InFormat1IsReadAsUtf8FromEveryEncoding) {
  for (const std::string_view bytes :
       {"a\xE8\xBB\x8A"sv, "\xEF\xBB\xBF\x61\xE8\xBB\x8A"sv, "\xFF\xFE\x61\0\xCA\x8E"sv,
        "\xFE\xFF\0a\x8E\xCA"sv, "a\0\xCA\x8E"sv, "a\x8E\xD4"sv}) {
    EXPECT_EQ(text(bytes, Encoding::as_in_format_1()), "a\u8ECA") << printable(bytes);
  }
}

TEST_F(UserFile, IsUnicodeOrHasItsDeclaredEncoding) {
  for (const std::string_view bytes : {"a\xE8\xBB\x8A"sv, "\xFF\xFE\x61\0\xCA\x8E"sv, "a\x8E\xD4"sv})
    EXPECT_EQ(text(bytes, {"CP932"}), "a\u8ECA") << printable(bytes);
  EXPECT_EQ(text("\260C", {"CP1252"}), "°C");
  EXPECT_THAT(refusal([&] { text("one\n\260C"); }), StartsWith("notes.txt:2: the text is not UTF-8"));
}

TEST_F(UserFile, InNoKnownEncodingIsRefused) {
  EXPECT_THAT(refusal([&] { text("one\ntwo\x81\n"); }), StartsWith("notes.txt:2: the text is not UTF-8"));
  EXPECT_THAT(refusal([&] { text("\xFF\xFE\x61"); }), HasSubstr("UTF-16"));
}

TEST_F(UserFile, CsvKeepsQuotedCellsAndLineNumbers) {
  const CsvTable csv = table("time, \"a,\"\"b\"\"\nc\"\r\n\r\n0 , 1,,\r\n");
  ASSERT_EQ(csv.rows.size(), 2);
  EXPECT_THAT(csv.rows[0].cells, ElementsAre("time", "a,\"b\"\nc"));
  EXPECT_THAT(csv.rows[1].cells, ElementsAre("0", "1"));
  EXPECT_EQ(csv.rows[1].line, 4);
}

TEST_F(UserFile, CsvMayUseSemicolonsOrTabs) {
  EXPECT_THAT(table("t;v\n0,5;1,5\n").rows.at(1).cells, ElementsAre("0,5", "1,5"));
  EXPECT_THAT(table("t\tv\r0.5\t1.5").rows.at(1).cells, ElementsAre("0.5", "1.5"));
}

TEST_F(UserFile, CsvWithAnOpenQuoteIsRefusedAtItsLine) {
  EXPECT_THAT(refusal([&] { table("t,v\n0,\"1\n1,2\n"); }), StartsWith("profile.csv:2: a quote opens"));
}

TEST(Decimal, IsAFiniteNumberAndNothingElse) {
  EXPECT_EQ(parse_decimal("+1,5e1", ','), 15);
  EXPECT_EQ(parse_decimal("18446744073709551615", '.'), 0x1p64L - 1);
  EXPECT_FALSE(parse_decimal("1.500", ','));
  for (const char* text : {"", "1,5", "1 km", "nan", "inf", "1e999", "+-1", "0x10"}) {
    EXPECT_FALSE(parse_decimal(text, '.')) << text;
  }
}

TEST(Printable, EscapesControlsAndMalformedBytesOnly) {
  EXPECT_EQ(printable("\x1b[2J\xff\t\u8ECA\n"), "\\x1b[2J\\xff\t\u8ECA\n");
}

}  // namespace
}  // namespace sils::test
