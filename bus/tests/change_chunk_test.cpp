#include "bus/trace/change_chunk.hpp"

#include <cmath>
#include <random>

#include <gtest/gtest.h>

namespace sils::test {
namespace {

using trace::ChangeChunk;

trace::TracedSignals signals_of_each_kind() {
  return {{.name = "double"}, {.name = "float", .type = Type::kF32}, {.name = "integer", .type = Type::kI64}};
}

/// Each form of values favours another encoding.
Value draw_value(std::uint64_t form, Type type, std::uint32_t tick, std::mt19937_64& random) {
  if (form == 0) return random();
  if (form == 1) return random() % 2 == 0 ? Value{1} << 63U : 0;
  const auto counts =
      static_cast<std::int64_t>(form == 2 ? random() % 65536 : std::uint64_t{tick} * tick * form) - 3000;
  if (!is_float(type)) return static_cast<Value>(counts);
  const double number = random() % 500 == 0 ? HUGE_VAL : static_cast<double>(counts) / 100;
  return from_double(type == Type::kF32 ? static_cast<float>(number) : number);
}

TEST(ChangeChunk, GivesBackEveryBitOfAnyChanges) {
  std::mt19937_64 random(8);  // NOLINT(bugprone-random-generator-seed): a failure must repeat
  const trace::TracedSignals signals = signals_of_each_kind();
  for (int round = 0; round < 3000; ++round) {
    ChangeChunk chunk{1 + static_cast<Tick>(random() % (round % 2 == 0 ? 4 : 200)), {}};
    const std::uint64_t form = random() % 5;
    const std::uint64_t rarity = 1 + (random() % 4);
    for (std::uint32_t tick = 0; tick < chunk.ticks; ++tick) {
      for (SignalId id = 0; id < signals.size(); ++id) {
        if (random() % rarity == 0)
          chunk.changes.push_back({tick, id, draw_value(form, signals[id].type, tick, random)});
      }
    }
    const ChangeChunk decoded =
        trace::decode_chunk(trace::encode_chunk(chunk, signals), signals).value_or(ChangeChunk());
    ASSERT_EQ(decoded.ticks, chunk.ticks) << round;
    ASSERT_EQ(decoded.changes, chunk.changes) << round;
  }
}

TEST(ChangeChunk, StoresARampOfAScaledIntegerInAFewBytes) {
  ChangeChunk chunk{10'000, {}};
  for (std::uint32_t tick = 0; tick < chunk.ticks; tick += 10)
    chunk.changes.push_back({tick, 0, from_double(tick * 3 / 100.0)});
  EXPECT_LT(trace::encode_chunk(chunk, signals_of_each_kind()).size(), 20);
}

}  // namespace
}  // namespace sils::test
