#include "harness/project/workbook/number_format.hpp"

#include <gtest/gtest.h>

namespace sils::test {
namespace {

TEST(NumberFormat, ShowsANumberAsExcelDoes) {
  const std::vector<std::tuple<double, std::string, std::string>> rows = {
      {3, R"("REQ-"000)", "REQ-003"},
      {7.1, "0.00", "7.10"},
      {0.05, "0.0%", "5.0%"},
      {100, R"(0\ "ms")", "100 ms"},
      {0.1 + 0.2, "General", "0.3"},
      {2.675, "0.00", "2.68"},
      {0.5, "#.##", ".5"},
      {1234567.8, "#,##0", "1,234,568"},
      {12200000, "0.0,,", "12.2"},
      {-5, "0;(0)", "(5)"},
      {-5, "[Red]0.0", "-5.0"},
      {-0.001, "0.0", "0.0"},
      {0, R"(0;-0;"none")", "none"},
      {12345, "0.00E+00", "1.23E+04"},
      {12345, "##0.0E+0", "12.3E+3"},
      {1234, "00-00", "12-34"},
      {150, R"([>=100]"high";0)", "high"},
      {9.5, "[$€-407]0.00", "€9.50"},
      {45292, "yyyy-mm-dd", "2024-01-01"},
      {45292.75, "d-mmm-yy h:mm AM/PM", "1-Jan-24 6:00 PM"},
      {1.5, "[h]:mm:ss", "36:00:00"},
      {1.5 / 86400, "mm:ss.0", "00:01.5"}};
  for (const auto& [value, format, shown] : rows)
    EXPECT_EQ(project::show_number(value, format, false).text, shown) << format;
  EXPECT_EQ(project::show_number(0, "yyyy-mm-dd", true).text, "1904-01-01");
  EXPECT_EQ(project::show_text("12", R"("REQ-"@)"), "REQ-12");
}

TEST(NumberFormat, SaysWhenItCannotBeApplied) {
  for (const char* format : {"# ?/?", "ggge年m月d日"})
    EXPECT_FALSE(project::show_number(1.5, format, false).is_as_in_excel) << format;
}

}  // namespace
}  // namespace sils::test
