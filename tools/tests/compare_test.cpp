// `sils compare` must find each real difference, and no other.
#include <cmath>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "bus/tests/mdf_builder.hpp"
#include "harness/tests/support/target_folder.hpp"

namespace sils::test {
namespace {

class CompareCommand : public testing::Test {
 protected:
  [[nodiscard]] Output files(const std::string& a, const std::string& b, Strings options = {}) const {
    options.insert(options.begin(), {"compare", a, b});
    return folder.sils(options);
  }

  [[nodiscard]] Output tables(const std::string& a, const std::string& b, const Strings& options = {}) const {
    folder.write("a.csv", a);
    folder.write("b.csv", b);
    return files("a.csv", "b.csv", options);
  }

  static std::string sampled(int step_ms, int end_ms, const std::function<double(int)>& value_at,
                             int start_ms = 0) {
    std::string text = "time,x\n";
    for (int ms = start_ms; ms <= end_ms; ms += step_ms)
      text += fmt::format("{},{}\n", ms / 1000.0, value_at(ms));
    return text;
  }

  static double wave(int ms) { return std::sin(ms / 17.0); }
  static std::function<double(int)> high(int from_ms, int until_ms) {
    return [=](int ms) { return ms >= from_ms && ms < until_ms ? 1 : 0; };
  }

  TargetFolder folder;
};

TEST_F(CompareCommand, ATraceEqualsItsExportsAndNoOtherRun) {
  folder.write_target(
      {.source = "int in, state; float out; double clock;\n"
                 "void Step(void) { out = in / 10.0f; state = in > 0; clock += 0.001; }",
       .signals =
           R"("In": {"type": "i32"}, "Out": {"type": "f32", "tolerance": 0.15}, "on_time": {"type": "f64"},
                                     "State": {"type": "u8", "enum": {"OFF": 0, "ON": 1}})",
       .outputs = R"("Out": "out", "State": "state", "on_time": "clock")"});
  for (const int in : {1, 2, 3}) {
    folder.write_case(fmt::format("c{}", in),
                      {{wait_time(0.02), set("In", in), wait_time(0.02)}, {eq("State", 1)}});
  }
  ASSERT_TRUE(exits(folder.sils({"run", "--trace", "."}), 0));
  for (const char* file : {"c1.csv", "c1.mf4"}) {
    ASSERT_TRUE(exits(folder.sils({"export", "c1.trace", "-o", file}), 0));
    EXPECT_TRUE(
        exits(files(file, "c1.trace", {"--tolerance", "0"}), 0, {"EQUAL  4 signals from 0 s to 0.04 s"}));
    EXPECT_TRUE(exits(files("c2.trace", file), 1, {"In differs"}));
  }
  EXPECT_TRUE(exits(files("c1.mf4", "c1.csv"), 0));
  EXPECT_TRUE(exits(files("c1.trace", "c2.trace", {"--ignore", "In"}), 0, {"With a tolerance: Out"}));
  EXPECT_TRUE(
      exits(files("c1.trace", "c3.trace", {"--ignore", "In"}), 1, {"Out differs", "tolerance is 0.15"}));
  folder.write("changes.csv", "time,Out,State\n0,0,OFF\n0.02,0.1,ON\n0.04,0.1,ON\n");
  EXPECT_TRUE(exits(files("changes.csv", "c1.trace", {"--tolerance", "0", "--at-samples-of", "both"}), 0,
                    {"Only in c1.trace"}));
  folder.write("cut.trace", folder.read("c1.trace").substr(0, folder.read("c1.trace").size() - 5));
  EXPECT_TRUE(exits(files("c1.trace", "cut.trace"), 2, {"cut.trace"}));
}

TEST_F(CompareCommand, ReportsTheFirstDifferenceBeyondTheTolerances) {
  const std::string a = "time,x,y\n0,1,100\n1,2,100\n2,2,200\n3,2,200\n";
  const std::string b = "time,y,x\n0,100,1\n1,101,2\n2,202,2.5\n3,200,2\n";
  const Output output = tables(a, b, {"--json"});
  EXPECT_EQ(output.status, 1);
  EXPECT_EQ(nlohmann::json::parse(output.out)["first_difference"],
            R"({"kind": "value", "signal": "y", "time": 1, "a": 100, "b": 101, "no_sample_in": null})"_json);
  EXPECT_TRUE(exits(tables(a, b, {"--tolerance", "y=2"}), 1,
                    {"at 2 s, x differs", "A  2  in a.csv", "B  2.5  in b.csv"}));
  EXPECT_TRUE(exits(tables(a, b, {"--tolerance", "y=2", "--tolerance", "0.5"}), 0));
  EXPECT_TRUE(exits(tables(a, b, {"--tolerance", "x=0.5", "--relative", "y=0.01"}), 0));
  EXPECT_TRUE(exits(tables(a, b, {"--tolerance", "x=0.5", "--relative", "y=0.00995"}), 1, {"at 1 s"}));
  EXPECT_TRUE(exits(tables(a, b, {"--to", "0.9"}), 0));
  EXPECT_TRUE(exits(tables(a, b, {"--from", "1.5", "--signal", "y"}), 1, {"at 1.5 s"}));
  EXPECT_TRUE(exits(tables(a, b, {"--from", "3"}), 0));
  const std::string early = sampled(1, 50, high(20, 30));
  EXPECT_TRUE(exits(tables(early, sampled(1, 50, high(23, 33)), {"--time-tolerance", "0.003"}), 0));
  EXPECT_TRUE(exits(tables(early, sampled(1, 50, high(23, 33)), {"--time-tolerance", "0.002"}), 1));
  EXPECT_TRUE(exits(tables(early, sampled(1, 50, high(0, 0)), {"--time-tolerance", "0.02"}), 1));
}

TEST_F(CompareCommand, ComparesASlowerRecordingAtItsOwnTimes) {
  // The fast file is read in several parts.
  const std::string fast = sampled(1, 70'009, wave);
  const std::string slow = sampled(10, 70'009, wave, 3);
  EXPECT_TRUE(exits(tables(slow, fast), 0, {"Compared at the sample times of a.csv: x"}));
  EXPECT_TRUE(
      exits(tables(fast, sampled(10, 70'009, [](int ms) { return wave(ms) + (ms == 65'540 ? 1e-9 : 0); })), 1,
            {"at 65.54 s"}));
  const std::string edge = sampled(10, 100, high(43, 999));
  EXPECT_TRUE(exits(tables(edge, sampled(1, 100, high(43, 999))), 0));
  EXPECT_TRUE(
      exits(tables(edge, sampled(1, 100, high(43, 999)), {"--at-samples-of", "both"}), 1, {"at 0.043 s"}));
  EXPECT_TRUE(exits(tables(edge, sampled(1, 100, high(40, 999))), 1, {"at 0.04 s"}));
  const std::string steady = sampled(10, 100, high(0, 0));
  const std::string pulse = sampled(1, 100, high(43, 45));
  EXPECT_TRUE(exits(tables(steady, pulse), 1, {"at 0.043 s", "--at-samples-of A"}));
  EXPECT_TRUE(exits(tables(steady, pulse, {"--at-samples-of", "A"}), 0));
  EXPECT_TRUE(exits(tables(steady, pulse, {"--at-samples-of", "A", "--from", "0.041", "--to", "0.049"}), 2,
                    {"too few samples"}));
}

TEST_F(CompareCommand, AnEdgeHidesNoPulseAndNoChatter) {
  for (const double level : {1.0, 0.5}) {
    const std::string edge = sampled(10, 100, [=](int ms) { return level * high(50, 999)(ms); });
    const auto with_pulse = [=](int ms) { return level * (high(31, 40)(ms) + high(50, 999)(ms)); };
    EXPECT_TRUE(exits(tables(edge, sampled(1, 100, with_pulse)), 1, {"at 0.031 s"}));
  }
  const std::string slow = sampled(10, 100, high(50, 999));
  const std::string chatter = sampled(1, 100, [](int ms) { return high(42, 44)(ms) + high(47, 999)(ms); });
  EXPECT_TRUE(exits(tables(slow, chatter), 1, {"at 0.044 s"}));
  EXPECT_TRUE(exits(tables(chatter, slow), 1, {"at 0.044 s"}));
  for (const int slope : {1, -1}) {
    const auto counter = [=](int ms) { return slope * ms; };
    EXPECT_TRUE(exits(tables(sampled(10, 100, counter), sampled(1, 100, counter)), 0));
  }
}

TEST_F(CompareCommand, DoubtsFormulasThatWereNotCalculated) {
  ASSERT_TRUE(exits(folder.shell(R"(/usr/bin/python3 -c '
import xlsxwriter
with xlsxwriter.Workbook("book.xlsx") as book:
    sheet = book.add_worksheet()
    sheet.write_row(0, 0, ["time", "x", "y"])
    sheet.write_row(1, 0, [0, "=1+1"])
    sheet.write_formula("C2", "=1+1", None, 2)')"),
                    0));
  folder.write("a.csv", "time,x,y\n0,0,2\n");
  EXPECT_TRUE(exits(files("a.csv", "book.xlsx"), 2, {"a formula with no saved value; open the workbook"}));
  EXPECT_TRUE(exits(files("a.csv", "book.xlsx", {"--ignore", "x"}), 0, {"not calculated yet"}));
}

TEST_F(CompareCommand, ReadsMdfTextsAsCellsAndCountsInvalidSamples) {
  folder.write_target({.source = "int in, out; void Step(void) { out = in; }",
                       .signals = R"("In": {"type": "bool"}, "Out": {"type": "i32"})",
                       .outputs = R"("Out": "out")"});
  folder.write_case("c", {{wait_time(0.01)}, {eq("Out", 0)}});
  ASSERT_TRUE(exits(folder.sils({"run", "--trace", "."}), 0));
  const auto compare = [&](const std::string& text) {
    MdfBuilder mdf;
    const auto names = mdf.conversion(7, {0}, {mdf.text(text), 0});
    mdf.data_group({{{MdfBuilder::time(), {.name = "In", .flags = 2, .conversion = names}}, 3, 9, 1}},
                   mdf.add("DT", {}, bytes_of(0.0, '\0', '\0', 0.005, '\0', '\1', 0.01, '\0', '\0')));
    folder.write("a.mf4", mdf.bytes);
    return files("a.mf4", "c.trace");
  };
  EXPECT_TRUE(exits(compare("State.OFF"), 0, {"marked as invalid are left out: 1"}));
  EXPECT_TRUE(exits(compare("True"), 1, {"In differs"}));
  EXPECT_TRUE(exits(compare("Active"), 2, {R"("Active" is not a name of the signal)", "--ignore"}));
}

TEST_F(CompareCommand, HoldsAListOfChanges) {
  const std::string changes = "time,x\n0,0\n0.5,0\n0.5,1\n1,1\n";
  EXPECT_TRUE(exits(tables(changes, sampled(1, 1000, high(500, 9999))), 0));
  EXPECT_TRUE(exits(tables(changes, sampled(1, 1000, high(300, 9999))), 1, {"at 0.3 s"}));
  EXPECT_TRUE(exits(tables(changes, "time,x\n0,0\n0.52,1\n1,1\n"), 1, {"at 0.5 s"}));
}

TEST_F(CompareCommand, FindsMissingTimeAtEitherEnd) {
  const auto zero = high(0, 0);
  EXPECT_TRUE(exits(tables(sampled(10, 100, zero), sampled(10, 90, zero)), 1,
                    {"ends at 0.09 s in b.csv, but at 0.1 s in a.csv"}));
  EXPECT_TRUE(exits(tables(sampled(10, 90, zero), sampled(1, 100, zero)), 1, {"ends at 0.09 s in a.csv"}));
  EXPECT_TRUE(exits(tables(sampled(10, 90, zero), sampled(1, 100, zero), {"--to", "0.09"}), 0));
  EXPECT_TRUE(
      exits(tables(sampled(10, 100, zero), sampled(10, 100, zero, 10)), 1, {"x starts at 0.01 s in b.csv"}));
  EXPECT_TRUE(exits(tables("time,x,y\n0,1,1\n0.01,1,1\n0.02,1,1\n0.03,1,\n",
                           "time,x,y\n0,1,1\n0.01,1,1\n0.02,1,1\n0.03,1,1\n"),
                    1, {"y ends at 0.02 s in a.csv"}));
}

TEST_F(CompareCommand, NeverCallsFilesEqualWithoutComparingThem) {
  const std::string x = "time,x\n0,1\n1,1\n";
  const std::string xy = "time,x,y\n0,1,on\n1,1,off\n";
  EXPECT_TRUE(exits(tables(xy, x), 1, {"b.csv has no samples of y"}));
  EXPECT_TRUE(exits(tables(x, xy), 0, {"Only in b.csv, and not compared: y"}));
  EXPECT_TRUE(exits(tables(xy, xy), 2, {"expected a number", "--ignore"}));
  EXPECT_TRUE(exits(tables(x, "time,z\n0,1\n1,1\n"), 2, {"no signal has samples in both files"}));
  EXPECT_TRUE(exits(tables(x, "time,z\n0,1\n1,1\n", {"--signal", "x=z"}), 0));
  EXPECT_TRUE(exits(tables("time,x,x\n0,1,1\n", "time,x,x\n0,1,2\n"), 1, {"x@2 differs"}));
  for (const char* empty : {"", "time,x\n"}) EXPECT_TRUE(exits(tables(empty, empty), 2, {"a.csv"}));
  for (const Strings& options : std::vector<Strings>{{"--ignore", "*"},
                                                     {"--from", "2"},
                                                     {"--signal", "w"},
                                                     {"--ignore", "w"},
                                                     {"--tolerance", "w=1"},
                                                     {"--tolerance", "x=-1"},
                                                     {"--tolerance", "nan"},
                                                     {"--time-tolerance", "nan"},
                                                     {"--time-tolerance", "-1"},
                                                     {"--sheet", "S"}})
    EXPECT_TRUE(exits(tables(x, x, options), 2)) << options[0] << " " << options[1];
}

TEST_F(CompareCommand, NoToleranceCoversNanOrInfinity) {
  const auto one = [](const std::string& value) { return "time,x\n0,1\n1," + value + "\n"; };
  EXPECT_TRUE(exits(tables(one("NaN"), one("nan")), 0));
  EXPECT_TRUE(exits(tables(one("NaN"), one("1"), {"--tolerance", "1e300"}), 1, {"A  NaN"}));
  EXPECT_TRUE(exits(tables(one("inf"), one("1"), {"--relative", "1", "--json"}), 1, {R"("inf")"}));
  EXPECT_TRUE(exits(tables(one("inf"), one("-inf"), {"--relative", "1"}), 1));
}

TEST_F(CompareCommand, ReadsEachTableWithItsOwnOptions) {
  ASSERT_TRUE(exits(folder.shell(R"(/usr/bin/python3 -c '
import xlsxwriter
with xlsxwriter.Workbook("book.xlsx") as book:
    for name, last in ("model", 2), ("code", 3):
        sheet = book.add_worksheet(name)
        for row, cells in enumerate([["time", "x"], [0, 1], [0.5, last]]):
            sheet.write_row(row, 0, cells)')"),
                    0));
  folder.write("ms.csv", "Zeit [ms];x\n0;1\n500;2,0\n");
  EXPECT_TRUE(exits(
      files("book.xlsx", "ms.csv", {"--sheet", "model", "--time-scale", "1", "--time-scale", "0.001"}), 0));
  EXPECT_TRUE(exits(files("book.xlsx", "book.xlsx", {"--sheet", "model", "--sheet", "code"}), 1,
                    {"at 0.5 s, x differs"}));
}

TEST_F(CompareCommand, ComparesMdfChannelsByTheirTextsAndNamesThoseItCannotRead) {
  const auto write = [&](const std::string& file, const Strings& texts, char raw, std::uint32_t flags) {
    MdfBuilder mdf;
    const auto names = mdf.conversion(7, {0, 1}, {mdf.text(texts[0]), mdf.text(texts[1]), 0});
    mdf.data_group({{{MdfBuilder::time(),
                      {.name = "state", .conversion = names},
                      {"note", 8, 8, 7},
                      {.name = "spare", .byte_offset = 9, .flags = flags}},
                     1,
                     10}},
                   mdf.add("DT", {}, bytes_of(0.0, raw, '\0')));
    folder.write(file, mdf.bytes);
  };
  write("a.mf4", {"OFF", "ON"}, 1, 1);
  write("swapped.mf4", {"ON", "OFF"}, 1, 1);
  write("same.mf4", {"ON", "OFF"}, 0, 1);
  write("valid.mf4", {"OFF", "ON"}, 1, 0);
  EXPECT_TRUE(exits(files("a.mf4", "a.mf4"), 2, {"it holds strings", "--ignore"}));
  EXPECT_TRUE(exits(files("a.mf4", "swapped.mf4", {"--ignore", "note"}), 1, {"A  ON (1)", "B  OFF (0)"}));
  EXPECT_TRUE(exits(files("a.mf4", "same.mf4", {"--ignore", "note"}), 0));
  EXPECT_TRUE(exits(files("a.mf4", "valid.mf4", {"--ignore", "note"}), 1, {"a.mf4 has no samples of spare"}));
}

}  // namespace
}  // namespace sils::test
