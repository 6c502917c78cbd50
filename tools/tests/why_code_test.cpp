// `sils why` follows a value through the constructs of C and C++, with each compiler and data model.
#include "tools/tests/why_fixture.hpp"

namespace sils::test {
namespace {

using nlohmann::json;

struct Toolchain {
  const char* name;
  const char* c;
  const char* cxx;
  const char* data_model;
};

class WhyInCode : public Why, public testing::WithParamInterface<Toolchain> {
 protected:
  json why_in(const std::string& source, const std::string& file = "ecu.c") {
    set_environment({fmt::format("CC={}", GetParam().c), fmt::format("CXX={}", GetParam().cxx)});
    write_target({.source = source,
                  .file = file,
                  .ecu_keys = fmt::format(R"("data_model": "{}")", GetParam().data_model)});
    write_failing_case();
    json found = why();
    expect_marked_lines(found, file);
    return found;
  }
};

TEST_P(WhyInCode, FollowsLocalsCallsStructsAndPointers) {
  const json found = why_in(R"(#include <math.h>
#include <string.h>
int in, out, noise;
typedef struct { unsigned char a, b; short c; } Small;
typedef struct { int wanted, other[40]; double real; } Large;
static const short table[4] = {10, 20, 30, 40}; // yes
static int unused_limit = 7; // no
static long long total;
static Large kept, copy;
static Small Pack(int first, int second) {
  Small small;
  small.a = (unsigned char)first; // no
  small.b = (unsigned char)second; // yes
  small.c = (short)noise; // no
  return small;
}
static void Fill(Large* large, int value) {
  large->other[3] = unused_limit; // no
  large->wanted = value; // yes
  large->real = sqrt(value * 10.0); // yes
}
void Step(void) {
  Large large = {0};
  int index = 1; // no
  noise = noise + in; // no
  index = in & 3; // yes
  Small small = Pack(noise, table[index]);
  Fill(&large, small.b);
  kept = large; // yes
  memcpy(&copy, &kept, sizeof copy); // yes
  total = 5000000000LL + copy.wanted; // yes
  float half = (float)copy.real / 2; // yes
  out = (int)(total % 1000) + (int)half; // yes
  noise++; // no
}
)");
  const json& writes = found.at("writes");
  EXPECT_EQ(writes.at(0).at("variable"), "out");
  EXPECT_EQ(writes.at(0).at("value"), 50);
  EXPECT_EQ(writes.at(0).at("time"), 0.01);
  EXPECT_EQ(writes.at(0).at("line"), 33);
  EXPECT_EQ(entry(writes, "total").at("value"), 5'000'000'040);
  EXPECT_EQ(entry(writes, "half").at("value"), 10.0);
  EXPECT_EQ(entry(writes, "copy.real").at("value"), 20.0);
  EXPECT_EQ(entry(writes, "large.wanted").at("function"), "Fill");
  EXPECT_EQ(entry(found.at("sources"), "table[3]").at("value"), 40);
  EXPECT_EQ(entry(found.at("sources"), "In").at("time"), 0.005);
}

TEST_P(WhyInCode, TellsBitsAndElementsApart) {
  const json found = why_in(R"(int in, out, noise;
static struct { unsigned ready : 1; signed level : 4; unsigned fault : 1; } flags;
static unsigned word;
static int cells[3];
void Step(void) {
  noise++; // no
  flags.level = -in; // yes
  flags.ready = noise & 1; // no
  flags.fault = noise > 2; // no
  word = (word & ~0xF0U) | ((unsigned)(in & 15) << 4); // yes
  word = (word & ~0x0FU) | (noise & 15); // no
  cells[1] = flags.level; // yes
  cells[2] = noise; // no
  out = cells[1] + (int)((word >> 4) & 15) * 10; // yes
}
)");
  EXPECT_EQ(entry(found.at("writes"), "flags.level").at("value"), -3);
}

TEST_P(WhyInCode, FollowsTruthValuesThatAreCollectedAndTheEndOfALoop) {
  const json found = why_in(R"(int in, out;
static union { unsigned word; unsigned char bytes[4]; } both;
void Step(void) {
  int errors = 0, step;
  errors |= in > 2; // yes
  errors |= (in > 9) << 1; // yes
  both.bytes[1] = (unsigned char)errors; // yes
  for (step = 0; step < 9; step++)
    if (step == in) break; // yes
  out = both.bytes[1] + step;
}
)");
  EXPECT_EQ(entry(found.at("writes"), "both.bytes[1]").at("value"), 1);
  EXPECT_TRUE(mentions(summaries(found.at("decisions")), {"step = 3", "step = 2"}));
}

TEST_P(WhyInCode, GivesTheDecisionsAndTheAssignmentsThatDidNotRun) {
  const json found = why_in(R"(int in, out, noise;
enum Mode { IDLE, ARMED, ACTIVE };
static struct Machine { int laps; enum Mode mode; } machine;
static int threshold = 3; // yes
static void Enter(struct Machine* own) {
  own->laps = 0; // no
  own->mode = ACTIVE; // yes
}
void Step(void) {
  if (noise++ > 100) // no
    noise = 0; // no
  int is_high = 0;
  if (in > threshold) is_high = 1; // yes
  switch (machine.mode) {
    case IDLE:
      if (in != 0) // yes
        machine.mode = ARMED; // yes
      break;
    case ARMED:
      if (is_high) // yes
        Enter(&machine);
      break;
    case ACTIVE: break;
  }
  out = machine.mode; // yes
}
)");
  EXPECT_EQ(entry(found.at("writes"), "machine.mode").at("text"), "ARMED (1)");
  EXPECT_EQ(entry(found.at("writes"), "machine.mode").at("time"), 0.005);
  const json skipped = entry(found.at("skipped"), "machine.mode");
  EXPECT_EQ(skipped.at("line"), 7);
  EXPECT_EQ(skipped.at("condition").at("line"), 20);
  EXPECT_EQ(skipped.at("condition").at("summary"), "decided with is_high = 0");
}

TEST_P(WhyInCode, FollowsClassesAndVirtualCalls) {
  const json found = why_in(R"(int in, out;
struct Filter {
  virtual int apply(int value) = 0;
};
struct Gain : Filter {
  int calls = 0, last = 0;
  int apply(int value) override {
    ++calls; // no
    last = value * 4; // yes
    return last; // yes
  }
};
static Gain gain;
extern "C" void Step() {
  Filter& filter = gain;
  out = filter.apply(in); // yes
}
)",
                            "ecu.cpp");
  EXPECT_EQ(entry(found.at("writes"), "gain.last").at("value"), 12);
}

INSTANTIATE_TEST_SUITE_P(Toolchains, WhyInCode,
                         testing::Values(Toolchain{"Gcc", "gcc", "g++", "lp64"},
                                         Toolchain{"Gcc32", "gcc", "g++", "ilp32"},
                                         Toolchain{"Clang", "clang-19", "clang++-19", "lp64"},
                                         Toolchain{"Clang32", "clang-19", "clang++-19", "ilp32"}),
                         [](const auto& own) { return own.param.name; });

}  // namespace
}  // namespace sils::test
