// What is past a limit of docs/limits.md is refused by name.
#include "harness/tests/support/target_folder.hpp"

namespace sils::test {
namespace {

std::string repeated(const std::string& text, std::size_t count) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

class Limits : public testing::Test {
 protected:
  Limits() { folder.write_target(); }

  TargetFolder folder;
};

TEST_F(Limits, AHugeFileIsNotEvenRead) {
  folder.write("tests/p.csv", "");
  folder.write_case("plays", {{play("In", R"("file": "p.csv")")}, {eq("Out", 0)}});
  ASSERT_TRUE(exits(folder.shell("truncate -s 100G tests/huge.json tests/p.csv"), 0));
  const Verdicts verdicts = folder.run_all();
  EXPECT_TRUE(ended_as(verdicts.at("huge"), "ENV_ERROR", {"huge.json: such a file can have at most 64 MiB"}));
  EXPECT_TRUE(ended_as(verdicts.at("plays"), "ENV_ERROR", {"p.csv: the file is a binary file"}));
}

TEST_F(Limits, TooManyValuesOrCellsAreRefused) {
  folder.write("tests/values.json", "[" + repeated("0,", 2'000'000) + "0]");
  folder.write("tests/p.csv", "time,value\n0" + repeated(",", 20'000));
  folder.write_case("cells", {{play("In", R"("file": "p.csv")")}, {eq("Out", 0)}});
  const Verdicts verdicts = folder.run_all();
  EXPECT_TRUE(ended_as(verdicts.at("values"), "ENV_ERROR", {"at most 2000000 values"}));
  EXPECT_TRUE(ended_as(verdicts.at("cells"), "ENV_ERROR", {"p.csv:2: a row can have at most 16384 cells"}));
}

}  // namespace
}  // namespace sils::test
