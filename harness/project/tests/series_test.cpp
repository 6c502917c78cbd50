#include <fmt/format.h>
#include <gmock/gmock.h>

#include "bus/tests/support/folders.hpp"
#include "harness/project/series/series_file.hpp"
#include "harness/tests/support/target_folder.hpp"

namespace sils::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Series : public testing::Test {
 protected:
  [[nodiscard]] std::unique_ptr<project::SeriesFile> open(const std::string& file) const {
    return project::open_series(folder.path() / file, options);
  }

  /// Returns each point as "nanoseconds=value", or the error.
  [[nodiscard]] Strings points(const std::string& file, const std::string& column = "v") const {
    Strings found;
    try {
      const std::unique_ptr<PointReader> reader =
          open(file)->points({.name = {{column, {}}}, .signal = signal})();
      while (const auto point = reader->next())
        found.push_back(fmt::format("{}={}", point->time_ns, format_number(point->value)));
    } catch (const InputError& error) {
      return {error.what()};
    }
    return found;
  }

  [[nodiscard]] Strings points_in(const std::string& text, const std::string& column = "v") const {
    folder.write("p.csv", text);
    return points("p.csv", column);
  }

  void write_vectors() const {
    ASSERT_TRUE(exits(
        folder.shell("/usr/bin/python3 '" + source_folder() + "/harness/project/tests/write_vectors.py'"),
        0));
  }

  TargetFolder folder;
  project::SeriesOptions options;
  Signal signal{.enumeration = {{"CRUISE", 4}}};
};

TEST_F(Series, ListsColumnsWithTheirUnits) {
  const auto columns_in = [&](const std::string& text) {
    folder.write("p.csv", text);
    Strings found;
    for (const project::SeriesColumn& column : open("p.csv")->columns())
      found.push_back(column.name + "|" + column.unit + (column.is_text ? "|text" : ""));
    return found;
  };
  EXPECT_THAT(columns_in("Run 3\nphase,time,v [km/h],a (m/s2),map[2]\nidle,0,1,2,3\nrun,1,1,2,3\n"),
              ElementsAre("phase||text", "v|km/h", "a|m/s2", "map[2]|"));
  EXPECT_THAT(columns_in(",Inputs,Outputs\ntime,v,n\n[s],[km/h],1/min\n0,1,2\n"),
              ElementsAre("v|km/h", "n|1/min"));
  EXPECT_THAT(columns_in("time,v,n\nType: double,Unit: m/s,TimeTol: 1\n0,1,2\n"), ElementsAre("v|m/s", "n|"));
}

TEST_F(Series, FindsAHeadingWithOrWithoutItsUnit) {
  const std::string text = "time,v [km/h],n [1/s],n [1/min],w,w [m]\n0,1,2,3,4,5\n";
  EXPECT_THAT(points_in(text, "V"), ElementsAre("0=1"));
  EXPECT_THAT(points_in(text, "n [1/min]"), ElementsAre("0=3"));
  EXPECT_THAT(points_in(text, "w"), ElementsAre("0=4"));
  EXPECT_THAT(points_in(text, "n"), ElementsAre(HasSubstr("several columns of this name")));
}

TEST_F(Series, ReadsNamesAndRepeatedTimes) {
  EXPECT_THAT(points_in("time,v\n0,CRUISE\n0,State.CRUISE\n1,TRUE\n1,0x1F\n"),
              ElementsAre("0=4", "0=4", "1000000000=1", "1000000000=31"));
  EXPECT_THAT(points_in("time,v\n1,0\n0.5,0\n"), ElementsAre(HasSubstr("p.csv:3: times must increase")));
}

TEST_F(Series, AnEmptyCellIsNoPoint) {
  EXPECT_THAT(points_in("time,v,w\n0,1,1\n1,,2\n2,-,3\n3\n4,5\n"), ElementsAre("0=1", "4000000000=5"));
  EXPECT_THAT(points_in("time,v,w\n0,,1\n"), ElementsAre(HasSubstr("column 2 has no value in any row")));
  EXPECT_THAT(points_in("time,v,w\n0,1,1\n,2,2\n"),
              ElementsAre(HasSubstr("p.csv:3: column 1: expected a time")));
}

TEST_F(Series, ReadsSeveralColumnsInOnePass) {
  folder.write("p.csv", "time,a,b\n0,1,2\n1,,3\n2\n");
  const auto reader = open("p.csv")->select({{.index = 1, .scale = 0.5}, {.index = 0}})();
  Strings found;
  while (const auto next = reader->next())
    found.push_back(fmt::format("{}={}", next->choice, format_number(next->point.value)));
  EXPECT_THAT(found, ElementsAre("0=1", "1=1", "0=1.5"));
  EXPECT_EQ(reader->end_ns(), 2'000'000'000);
}

TEST_F(Series, ALongTextIsTheSameInEachEncoding) {
  constexpr std::size_t kRows = 9000;
  std::string text = "時間,v,note\n";
  for (std::size_t row = 0; row < kRows; ++row) text += fmt::format("{0},{0},\"表示\n{1:30}\n\"\n", row, "");
  const Strings clean = points_in(text);
  ASSERT_EQ(clean.size(), kRows);
  EXPECT_EQ(clean.back(), "8999000000000=8999");
  for (const char* name : {"UTF-16", "UTF-16BE", "CP932"}) {
    options.encoding.name = name == std::string("UTF-16") ? "" : name;
    ASSERT_TRUE(exits(folder.shell(fmt::format("iconv -f UTF-8 -t {} p.csv > saved.csv", name)), 0));
    EXPECT_TRUE(points("saved.csv") == clean) << name;
  }
  options.encoding.name = "";
  EXPECT_THAT(points_in(text + "9000,\xFF\n"), ElementsAre(HasSubstr("p.csv:27002: the text is not UTF-8")));
  EXPECT_THAT(points_in(text + "9000,1,\"open\n"), ElementsAre(HasSubstr("p.csv:27002: a quote opens here")));
}

TEST_F(Series, ReadsTheStoredValuesOfAWorkbook) {
  write_vectors();
  EXPECT_THAT(points("cells.xlsx"), ElementsAre("0=1234.56789", "1500000=0.125", "250000000=2"));
  EXPECT_THAT(points("cells.xlsx", "on"), ElementsAre("0=1", "1500000=0", "250000000=1"));
  EXPECT_THAT(points("cells.xlsx", "text"), ElementsAre(HasSubstr("could be 1.5 or 1500")));
  EXPECT_THAT(points("cells.xlsx", "error"),
              ElementsAre(HasSubstr(R"([Shown]:4: column 5: expected a number, found "#N/A")")));
  EXPECT_THAT(points("dates.xlsx"), ElementsAre("0=1", "10000000=2"));

  const Strings all = points("long.xlsx");
  ASSERT_EQ(all.size(), 5000U);
  EXPECT_EQ(all.back(), "4999000000000=9998");
  EXPECT_TRUE(points("prefixed.xlsx") == all);
  EXPECT_THAT(points("cut.xlsx"), ElementsAre(HasSubstr("the sheet ends before its last row does")));

  EXPECT_THAT(points("vectors.xlsx"),
              ElementsAre(HasSubstr("several sheets have times and values; name one with --sheet")));
  options.sheet = {"減速", {}};
  EXPECT_THAT(points("vectors.xlsx", "In"), ElementsAre("0=3", "10000000=1"));
  EXPECT_THAT(points("long.xlsx"), ElementsAre(HasSubstr(R"(has no sheet "減速")")));
  EXPECT_THAT(points("sheet.ods"), ElementsAre(HasSubstr("the file is an OpenDocument file")));
}

TEST_F(Series, NamesAFormatThatItDoesNotRead) {
  const std::string binary = std::string("\"\1\2\3") + std::string(80, '\0');
  const std::vector<std::pair<std::string, std::string>> formats = {
      {"MDF     3.30    " + binary, "MDF file of version 3.30"},
      {"MATLAB 5.0 MAT-file, Platform" + binary, "a MATLAB data file"},
      {"\xD0\xCF\x11\xE0" + binary, "such as .xls"},
      {"PAR1" + binary, "a Parquet file"},
      {"TDSm" + binary, "a TDMS file"},
      {"LOGG" + binary, "a BLF log"},
      {"%PDF-1.7\n", "a PDF document"},
      {std::string("PK\5\6") + std::string(18, '\0'), "a zip archive"},
      {"date Mon Jan 1\nbase hex  timestamps absolute\n", "a log of a bus"},
      {"version https://git-lfs.github.com/spec/v1\n", "a Git LFS pointer"},
      {binary, "a binary file"}};
  for (const auto& [bytes, name] : formats) EXPECT_THAT(points_in(bytes), ElementsAre(HasSubstr(name)));
  options.time_column = {"t", {}};
  EXPECT_THAT(points_in("PAR1,t,v\n5,0,1\n"), ElementsAre("0=1"));
}

TEST_F(Series, PlayMakesAStepChangeAtARepeatedTime) {
  folder.write_target();
  ASSERT_TRUE(passed(
      folder.run({{play("In", R"("points": [[0, 0], [0.002, 2], [0.002, 10], [0.004, 12]], "wait": true)")},
                  {eq("Out", 12)}})));
  const std::vector<double> played = folder.samples("In");
  EXPECT_THAT(played, ElementsAre(0, 1, 10, 11, 12));
  EXPECT_TRUE(
      exits(folder.sils({"review", "case"}), 0, {"2 after 0.002 s, then at once 10, 12 after 0.004 s"}));

  ASSERT_TRUE(exits(folder.sils({"export", "traces/case.trace", "-o", "tests/run.mf4"}), 0));
  ASSERT_TRUE(passed(
      folder.run({{play("In", R"("file": "run.mf4", "column": "out", "wait": true)")}, {eq("Out", 12)}})));
  EXPECT_EQ(folder.samples("In"), played);
  EXPECT_THAT(points("tests/run.mf4", "Inn"),
              ElementsAre(HasSubstr(R"(has no channel "Inn"; did you mean "In")")));
}

TEST_F(Series, PlayKeepsTheInitialValueAboveTheFirstCell) {
  folder.write_target({.signals = R"("In": {"type": "i32", "initial": 3}, "Out": {"type": "i32"})"});
  folder.write("tests/p.csv", "time,v,w\n0,,1\n0.002,9,1\n0.004,,1\n");
  ASSERT_TRUE(passed(folder.run({{play("In", R"("file": "p.csv", "wait": true)")}, {eq("Out", 9)}})));
  EXPECT_THAT(folder.samples("In"), ElementsAre(3, 3, 9, 9, 9));
}

}  // namespace
}  // namespace sils::test
