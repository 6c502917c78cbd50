#include "harness/run/plot/overlay.hpp"

#include <algorithm>

#include <gtest/gtest.h>

namespace sils {
namespace {

TEST(Overlay, KeepsOneDepartureOfALongReferenceInFewColumns) {
  constexpr Tick kPoints = 1'000'000;
  constexpr Tick kDeparture = 765'432;
  run::Overlay overlay(0, 100);
  for (Tick tick = 0; tick < kPoints; ++tick)
    overlay.add({tick, 5, 1, tick == kDeparture ? -3.0 : 0.5, tick == kDeparture});
  std::vector<run::Overlay::Column> columns = overlay.decimate(0, kPoints, kPoints);
  EXPECT_LE(columns.size(), 100U);
  EXPECT_EQ(columns.back().last, kPoints - 1);
  std::erase_if(columns, [](const run::Overlay::Column& column) { return !column.departs; });
  ASSERT_EQ(columns.size(), 1U);
  EXPECT_TRUE(columns[0].first <= kDeparture && kDeparture <= columns[0].last);
  EXPECT_EQ(columns[0].difference.low, -3);
  EXPECT_EQ(columns[0].band.low, 4);
  EXPECT_EQ(columns[0].band.high, 6);
}

TEST(Overlay, HasNoColumnBetweenPointsAndIncludesABandThatReachesIntoView) {
  run::Overlay overlay(10, 100);
  for (const Tick tick : {100, 200, 300, 400}) overlay.add({tick, 5, 1, 0, false});
  const std::vector<run::Overlay::Column> columns = overlay.decimate(110, 290, 50);
  ASSERT_EQ(columns.size(), 3U);
  EXPECT_EQ(columns[1].first, 200);
  EXPECT_EQ(columns[1].last, 200);
  EXPECT_TRUE(overlay.decimate(111, 189, 50).empty());
  EXPECT_EQ(overlay.at(299)->first, 200);
  EXPECT_EQ(overlay.at(401), nullptr);
}

}  // namespace
}  // namespace sils
