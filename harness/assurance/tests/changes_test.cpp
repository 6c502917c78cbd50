// The CSV form in which version 0.1.0 stored baselines.
#include "harness/assurance/gate/changes.hpp"

#include "harness/project/cases/canonical.hpp"
#include "harness/tests/support/target_folder.hpp"

namespace sils::test {
namespace {

TEST(StoredChanges, KeepTheirValuesAndTheirSignalNames) {
  const TargetFolder folder;
  folder.write("changes.csv", "tick,signal a%20%22b%22%2C%252C,signal 窓[1]+=\r\n0,1,-2.5\r\n3,,4\r\n7\r\n");
  auto changes = assurance::TraceChanges::open(folder.path() / "changes.csv");
  while (changes.source) changes.read_more();
  ASSERT_EQ(changes.signals.size(), 2);
  EXPECT_EQ(changes.signals[0].name, "a \"b\",%2C");
  EXPECT_EQ(changes.signals[1].name, "窓[1]+=");
  ASSERT_EQ(changes.signals[1].changes.size(), 2);
  EXPECT_EQ(changes.signals[1].changes[0].value, -2.5);
  EXPECT_EQ(changes.signals[1].changes[1].tick, 3);
  EXPECT_EQ(changes.last_tick, 7);
}

TEST(StoredChanges, KeepTheirHashWithOtherLineEndsAndAByteOrderMark) {
  const TargetFolder folder;
  folder.write("changes.csv", "\xEF\xBB\xBFtick,signal a\r\n0,1\r\n");
  EXPECT_EQ(assurance::hash_of_changes_file(folder.path() / "changes.csv"),
            project::sha256("tick,signal a\n0,1\n"));
}

TEST(StoredChanges, AreReadInPartsWithMoreColumnsThanASpreadsheetHas) {
  constexpr int kColumns = 20'000;
  const TargetFolder folder;
  std::string text = "tick";
  for (int column = 0; column < kColumns; ++column) text += ",signal s" + std::to_string(column);
  for (int tick = 0; tick < 20; ++tick) {
    text += "\n" + std::to_string(tick);
    for (int column = 0; column < kColumns; ++column) text += "," + std::to_string(tick + column);
  }
  folder.write("changes.csv", text + "\n");
  auto changes = assurance::TraceChanges::open(folder.path() / "changes.csv");
  changes.read_more();
  EXPECT_LT(changes.last_tick, 10);
  EXPECT_EQ(changes.skip_to_end(), 19);
  ASSERT_EQ(changes.signals.back().changes.size(), 1);
  EXPECT_EQ(changes.signals.back().changes.front().value, 19 + kColumns - 1);
}

}  // namespace
}  // namespace sils::test
