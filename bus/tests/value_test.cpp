#include <array>

#include <gmock/gmock.h>

#include "bus/base/wire.hpp"
#include "bus/signal/condition.hpp"
#include "bus/signal/conversion.hpp"
#include "bus/signal/signal_table.hpp"

namespace sils {
namespace {

using enum Type;

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr Value kAllOnes = std::numeric_limits<Value>::max();

Value integer(std::int64_t number) { return static_cast<Value>(number); }

TEST(Value, IntegerTypesHoldTheirRangeAndNoMore) {
  const std::vector<std::tuple<Type, Number, Number>> ranges = {
      {kBool, 0, 1},          {kI8, -128, 127},
      {kU8, 0, 255},          {kI16, -32768, 32767},
      {kU16, 0, 65535},       {kI32, -0x1p31L, 0x1p31L - 1},
      {kU32, 0, 0x1p32L - 1}, {kI64, -0x1p63L, 0x1p63L - 1},
      {kU64, 0, 0x1p64L - 1}};
  for (const auto& [type, lowest, highest] : ranges) {
    SCOPED_TRACE(type_name(type));
    EXPECT_EQ(to_number(to_value(lowest, type).value_or(7), type), lowest);
    EXPECT_EQ(to_number(to_value(highest, type).value_or(7), type), highest);
    for (const Number misfit : std::array<Number, 5>{lowest - 1, highest + 1, 0.5, kNan, HUGE_VALL}) {
      EXPECT_FALSE(to_value(misfit, type)) << misfit;
    }
  }
}

TEST(Value, FloatsRoundButDoNotOverflow) {
  EXPECT_EQ(to_value(0.1, kF32), from_double(0.1F));
  EXPECT_EQ(to_value(kInfinity, kF32), from_double(kInfinity));
  EXPECT_FALSE(to_value(1e39, kF32));
}

TEST(Value, PrintsAsTheShortestExactText) {
  EXPECT_EQ(format_number(0.1), "0.1");
  EXPECT_EQ(format_number(0.1 + 0.2), "0.30000000000000004");
  EXPECT_EQ(format_number(0x1p64L - 1), "18446744073709551615");
  EXPECT_EQ(format_number(-0x1p63L), "-9223372036854775808");
  EXPECT_EQ(format_number(kNan), "NaN");
}

TEST(InputConversion, RoundsToNearestWithTiesAwayFromZero) {
  const Conversion conversion{kF64, kI16};
  EXPECT_EQ(conversion.to_raw(from_double(2.5)), integer(3));
  EXPECT_EQ(conversion.to_raw(from_double(-2.5)), integer(-3));
  EXPECT_EQ(conversion.to_raw(from_double(-2.4)), integer(-2));
  EXPECT_EQ(conversion.to_raw(from_double(0.49999999999999994)), integer(0));
}

TEST(InputConversion, UndoesFactorAndOffset) {
  EXPECT_EQ((Conversion{kF64, kU8, 0, {0.5, -40}}.to_raw(from_double(20))), integer(120));
  EXPECT_EQ((Conversion{kF64, kU16, 0, {0.01, 0}}.to_raw(from_double(0.29))), integer(29));
  EXPECT_EQ((Conversion{kI8, kF32, 0, {-2, 0}}.to_raw(integer(-3))), from_double(1.5));
}

TEST(InputConversion, Saturates) {
  EXPECT_EQ((Conversion{kF64, kU8}.to_raw(from_double(255.5))), integer(255));
  EXPECT_EQ((Conversion{kF64, kU8}.to_raw(from_double(-1))), integer(0));
  EXPECT_EQ((Conversion{kF64, kU64}.to_raw(from_double(0x1p64))), kAllOnes);
  EXPECT_EQ((Conversion{kF64, kI64}.to_raw(from_double(0x1p63))), kAllOnes / 2);
  EXPECT_EQ((Conversion{kF64, kI8}.to_raw(from_double(-kInfinity))), integer(-128));
  EXPECT_EQ((Conversion{kU64, kI32}.to_raw(kAllOnes)), integer(2147483647));
  EXPECT_EQ((Conversion{kI64, kU64}.to_raw(integer(-1))), integer(0));
}

TEST(InputConversion, SaturatesToTheWidthOfABitfield) {
  EXPECT_EQ((Conversion{kI32, kU32, 3}.to_raw(integer(8))), integer(7));
  EXPECT_EQ((Conversion{kI32, kI32, 3}.to_raw(integer(-5))), integer(-4));
}

TEST(Conversion, KeepsAll64Bits) {
  EXPECT_EQ((Conversion{kI64, kU64}.to_raw(integer(9007199254740993))), integer(9007199254740993));
  EXPECT_EQ((Conversion{kU64, kU64}.to_signal(kAllOnes - 1)), kAllOnes - 1);
}

TEST(Conversion, TurnsNoNanIntoAnIntegerOrBoolean) {
  for (const Type type : {kBool, kI32, kU64}) {
    EXPECT_FALSE((Conversion{kF64, type}.to_raw(from_double(kNan))));
    EXPECT_FALSE((Conversion{type, kF64}.to_signal(from_double(kNan))));
  }
}

TEST(OutputConversion, AppliesFactorAndOffset) {
  EXPECT_EQ((Conversion{kF64, kU8, 0, {0.5, -40}}.to_signal(120)), from_double(20));
  EXPECT_EQ((Conversion{kU8, kU16, 0, {0.07, 0}}.to_signal(100)), integer(7));
}

TEST(OutputConversion, NeverSaturates) {
  EXPECT_FALSE((Conversion{kU8, kI32}.to_signal(256)));
  EXPECT_FALSE((Conversion{kU64, kI8}.to_signal(integer(-1))));
  EXPECT_FALSE((Conversion{kI64, kU64}.to_signal(kAllOnes)));
  EXPECT_FALSE((Conversion{kBool, kU8}.to_signal(2)));
  EXPECT_FALSE((Conversion{kI32, kF64}.to_signal(from_double(1.5))));
  EXPECT_FALSE((Conversion{kF32, kF64}.to_signal(from_double(1e39))));
  EXPECT_EQ((Conversion{kU8, kI32}.describe_misfit(300)), "is 300, which does not fit in u8");
}

TEST(OutputConversion, HasHalfARawStepOnlyIfAnIntegerIsScaled) {
  EXPECT_EQ((Conversion{kF64, kU16, 0, {-0.01, 0}}.half_raw_step()), 0.005);
  EXPECT_EQ((Conversion{kF64, kU16}.half_raw_step()), 0);
  EXPECT_EQ((Conversion{kF64, kF32, 0, {3.6, 0}}.half_raw_step()), 0);
}

TEST(SignalTable, ForceHidesWritesUntilReleaseRestoresTheLatest) {
  SignalTable bus(std::vector<Value>{1, 2});
  bus.force(0, 9);
  bus.write(0, 5);
  bus.write(1, 6);
  EXPECT_THAT(std::vector(bus.values(), bus.values() + bus.size()), testing::ElementsAre(9, 6));
  bus.release(0);
  EXPECT_EQ(bus.read(0), 5);
  bus.write(0, 7);
  EXPECT_EQ(bus.read(0), 7);
}

TEST(SignalTable, ASecondForceOrReleaseKeepsTheDrivenValue) {
  SignalTable bus(std::vector<Value>{1});
  bus.force(0, 8);
  bus.force(0, 9);
  EXPECT_EQ(bus.read(0), 9);
  bus.release(0);
  EXPECT_EQ(bus.read(0), 1);
  bus.write(0, 2);
  bus.release(0);
  EXPECT_EQ(bus.read(0), 2);
}

TEST(Rate, IsDueWhereTheTickModuloThePeriodIsTheOffset) {
  const Rate rate{10, 3};
  EXPECT_EQ(rate.first_due_from(0), 3);
  EXPECT_EQ(rate.first_due_from(13), 13);
  EXPECT_EQ(rate.first_due_from(14), 23);
}

struct Message {
  std::string text;
  std::vector<Number> numbers;
  std::vector<std::optional<Tick>> ticks;
  std::variant<Type, std::string> choice;

  bool operator==(const Message&) const = default;
};

Message varied_message() {
  return {std::string("a\0b", 3), {0x1p64L - 1, 1 - 0x1p63L, 0.1, -HUGE_VALL}, {std::nullopt, -5}, "second"};
}

TEST(Wire, RoundTripsEveryKindOfField) {
  EXPECT_EQ(wire::decode<Message>(wire::encode(varied_message())), varied_message());
}

TEST(Wire, SendsEveryMemberOfAScaling) { EXPECT_EQ(wire::encode(Scaling(0.5, 1)).size(), sizeof(Scaling)); }

TEST(Wire, RoundTripsANestedCondition) {
  const Condition above{Condition::Op::kGt, {Operand::Source::kSignal, kI8, 1}, {.constant = 5}};
  const auto decoded =
      wire::decode<Condition>(wire::encode(Condition{.op = Condition::Op::kNot, .of = {above}}));
  const std::array<Value, 2> sample = {0, integer(-3)};
  EXPECT_EQ(margin_at(decoded, sample.data()), 8);
}

TEST(Wire, RefusesEveryTruncation) {
  const std::string bytes = wire::encode(varied_message());
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_THROW(wire::decode<Message>(bytes.substr(0, size)), std::runtime_error) << size;
  }
}

TEST(Conversion, CountsScaleToTheDecimalThatACaseWouldWrite) {
  const Conversion hundredths{kF64, kI32, 0, {0.01, 0}};
  const Conversion celsius{kF64, kU16, 0, {0.1, -273.15}};
  for (int counts = 3000; counts < 15'000; ++counts) {
    ASSERT_EQ(hundredths.to_signal(integer(counts)), from_double(std::stod(std::to_string(counts) + "e-2")));
    ASSERT_EQ(celsius.to_signal(integer(counts)),
              from_double(std::stod(std::to_string((10 * counts) - 27'315) + "e-2")));
  }
}

TEST(Conversion, DecimalTiesRoundAwayFromZeroAndTheirNeighboursDoNot) {
  const Conversion hundredths{kF64, kI32, 0, {0.01, 0}};
  const Conversion mirrored{kF64, kI32, 0, {-0.01, 0}};
  for (int counts = 0; counts < 15'000; ++counts) {
    const double tie = std::stod(std::to_string(counts) + "5e-3");
    ASSERT_EQ(hundredths.to_raw(from_double(tie)), integer(counts + 1)) << tie;
    ASSERT_EQ(hundredths.to_raw(from_double(-tie)), integer(-counts - 1)) << tie;
    ASSERT_EQ(mirrored.to_raw(from_double(tie)), integer(-counts - 1)) << tie;
    ASSERT_EQ(hundredths.to_raw(from_double(std::nextafter(tie, 0))), integer(counts)) << tie;
  }
}

TEST(Interpolate, RoundsAnIntegerAsTheExactFractionDoes) {
  // The shares are exact in binary, so the ties are real ties.
  constexpr std::int64_t kParts = 1024;
  const std::initializer_list<std::int64_t> ends = {-2147483648, -1000, -3, 0, 1, 512, 32767, 2147483647};
  for (const std::int64_t from : ends) {
    for (const std::int64_t to : ends) {
      for (std::int64_t part = 0; part <= kParts; ++part) {
        const std::int64_t exact = (from * kParts) + ((to - from) * part);
        const std::int64_t rounded = (exact + (exact < 0 ? -kParts / 2 : kParts / 2)) / kParts;
        ASSERT_EQ(interpolate(integer(from), integer(to), static_cast<double>(part) / kParts, Type::kI32),
                  integer(rounded));
      }
    }
  }
}

}  // namespace
}  // namespace sils
