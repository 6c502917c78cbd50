#include "harness/run/plot/series.hpp"

#include <cmath>
#include <random>

#include <gmock/gmock.h>

#include "harness/run/plot/overview.hpp"

namespace sils {
namespace {

using testing::Contains;
using Point = run::Outline::Point;

TEST(Thinning, KeepsOneTickSpikesAmongTenMillionSamples) {
  constexpr Tick kSamples = 10'000'000;
  const auto value = [](Tick tick) { return std::sin(static_cast<double>(tick % 1000)); };
  run::Series series;
  for (Tick tick = 0; tick < 7'654'321; ++tick) series.append(value(tick));
  for (const double odd : {5.0, -5.0, std::nan("")}) series.append(odd);
  while (series.size() < kSamples) series.append(0);
  for (const Tick columns : {1, 7, 1000}) {
    const run::Outline outline = series.decimate(0, kSamples - 1, columns);
    EXPECT_LE(std::ssize(outline.points), 4 * (columns + 1));
    EXPECT_THAT(outline.points, Contains(Point{7'654'321, 5}));
    EXPECT_THAT(outline.points, Contains(Point{7'654'322, -5}));
    EXPECT_THAT(outline.not_finite, testing::ElementsAre(7'654'323));
  }
}

TEST(Thinning, GivesRealSamplesWithTheExtremesOfAnyStretchAfterAnyTruncation) {
  std::mt19937 random(6);  // NOLINT(bugprone-random-generator-seed): a failure must repeat
  const auto below = [&](Tick limit) {
    return static_cast<Tick>(random() % static_cast<std::uint64_t>(limit));
  };
  run::Series series;
  std::vector<double> samples;
  for (int round = 0; round < 300; ++round) {
    samples.resize(static_cast<std::size_t>(below(std::ssize(samples) + 1)));
    series.truncate(std::ssize(samples));
    for (double level = 0; samples.size() < 3000; series.append(samples.emplace_back(level))) {
      if (below(200) == 0) level = static_cast<double>(below(100));
    }
    const Tick from = below(2999);
    const Tick to = from + below(3000 - from);
    const std::vector<Point> points = series.decimate(from, to, 1 + below(9)).points;
    const auto [low, high] = std::minmax_element(samples.begin() + from, samples.begin() + to + 1);
    ASSERT_EQ(std::ranges::min(points, {}, &Point::value).value, *low);
    ASSERT_EQ(std::ranges::max(points, {}, &Point::value).value, *high);
    ASSERT_EQ(points.front().tick, from);
    ASSERT_EQ(points.back().tick, to);
    for (const Point& point : points) ASSERT_EQ(point.value, samples[static_cast<std::size_t>(point.tick)]);
  }
}

TEST(Overview, GivesTheOutlineOfTheWholeSeriesForAnyBlocks) {
  std::mt19937 random(7);  // NOLINT(bugprone-random-generator-seed): a failure must repeat
  const std::vector<SignalId> changed = {0};
  for (const Tick width : {1, 2, 64}) {
    run::Overview overview({.signals = {{.name = "s"}}}, {0});
    run::Series series;
    const Tick size = run::Overview::kMostColumns * width;
    while (series.size() < size) {
      const bool is_held = random() % 2 == 0;
      const Tick first = series.size();
      const Tick count = std::min<Tick>(size - first, 1 + static_cast<Tick>(random() % 300));
      std::vector<Value> values;
      for (Tick tick = 0; tick < count; ++tick) {
        if (tick == 0 || !is_held) {
          values.push_back(
              from_double(random() % 50 == 0 ? std::nan("") : static_cast<double>(random() % 99)));
        }
        series.append(to_double(values.back(), Type::kF64));
      }
      overview.add_samples(
          {values.data(), 1, first, count, is_held ? std::optional(std::span(changed)) : std::nullopt});
    }
    const run::Outline expected = series.decimate(0, size - 1, run::Overview::kMostColumns);
    EXPECT_EQ(overview.outline(0).points, expected.points);
    EXPECT_EQ(overview.outline(0).not_finite, expected.not_finite);
  }
}

}  // namespace
}  // namespace sils
