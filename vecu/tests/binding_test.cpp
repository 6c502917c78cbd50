// Signals reach the bytes that the compiler means, whichever compiler and DWARF version describe them.
#include "harness/tests/support/target_folder.hpp"

namespace sils::test {
namespace {

struct Toolchain {
  const char* name;
  const char* c;
  const char* cxx;
  int dwarf_version;
};

std::ostream& operator<<(std::ostream& stream, const Toolchain& toolchain) {
  return stream << toolchain.name;
}

struct Probe {
  std::string path;
  double value = 0;
  /// How the ECU's code names it, where that differs from the path.
  std::string expression;
};

class Binding : public testing::TestWithParam<Toolchain> {
 protected:
  Binding() {
    folder.set_environment({fmt::format("CC={}", GetParam().c), fmt::format("CXX={}", GetParam().cxx)});
  }

  void write_target(EcuTarget target) const {
    target.ecu_keys = fmt::format(R"("flags": ["-gdwarf-{}"])", GetParam().dwarf_version);
    folder.write_target(target);
  }

  /// Binds each path as an input and as an output. The compiled code reads it too, so that a wrong address
  /// cannot cancel out between the two.
  [[nodiscard]] Verdict round_trip(const std::string& declarations, const std::vector<Probe>& probes,
                                   EcuTarget target = {}) const {
    target.signals = target.inputs = target.outputs = "";
    std::string reads;
    Case test;
    for (std::size_t index = 0; index < probes.size(); ++index) {
      const auto& [path, value, expression] = probes[index];
      const char* comma = index == 0 ? "" : ", ";
      target.signals +=
          fmt::format(R"({0}"In{1}": {{"type": "f64"}}, "Out{1}": {{"type": "f64"}})", comma, index);
      target.inputs += fmt::format(R"({}"In{}": "{}")", comma, index, path);
      target.outputs += fmt::format(R"({}"Out{}": "{}")", comma, index, path);
      reads += fmt::format("seen[{}] = (double)({});\n", index, expression.empty() ? path : expression);
      test.steps.push_back(set(fmt::format("In{}", index), value));
      test.evals.push_back(eq(fmt::format("Out{}", index), value));
      test.evals.push_back(eq(fmt::format("ecu.seen[{}]", index), value));
    }
    target.source = declarations + "\ndouble seen[32];\nvoid Step(void) {\n" + reads + "}\n";
    write_target(target);
    return folder.run(test);
  }

  TargetFolder folder;
};

INSTANTIATE_TEST_SUITE_P(Dwarf, Binding,
                         testing::Values(Toolchain{"gcc_4", "gcc", "g++", 4},
                                         Toolchain{"gcc_5", "gcc", "g++", 5},
                                         Toolchain{"clang_4", "clang-19", "clang++-19", 4},
                                         Toolchain{"clang_5", "clang-19", "clang++-19", 5}));

TEST_P(Binding, ReachesGlobalsOfEveryScalarType) {
  EXPECT_TRUE(passed(round_trip(R"(#include <stdint.h>
      _Bool flag; int8_t i8; uint8_t u8; int16_t i16; uint16_t u16; int32_t i32; uint32_t u32;
      int64_t i64; uint64_t u64; float f32; volatile double f64;)",
                                {{"flag", 1},
                                 {"i8", -128},
                                 {"u8", 255},
                                 {"i16", -32768},
                                 {"u16", 65535},
                                 {"i32", -2147483648.0},
                                 {"u32", 4294967295.0},
                                 {"i64", -5e12},
                                 {"u64", 6e12},
                                 {"f32", 1.5},
                                 {"f64", 0.1}})));
}

TEST_P(Binding, ReachesFileAndFunctionStatics) {
  EXPECT_TRUE(passed(round_trip(R"(
      static int bare = 1, qualified = 2;
      static int Filter(void) { static int state = 3; return state; }
      int Other(void) { static int state = 4; { static int inner = 5; return 100 * state + inner; } }
      int Unique(void) { static int only = 6; return only; })",
                                {{"bare", 11},
                                 {"ecu.c::qualified", 12, "qualified"},
                                 {"Filter::state", 13, "Filter()"},
                                 {"Other::state", 14, "Other() / 100"},
                                 {"Other::inner", 15, "Other() % 100"},
                                 {"only", 16, "Unique()"}})));
}

TEST_P(Binding, TellsApartOneStaticNameInTwoFiles) {
  folder.write("other.c", "static int level;\nint OtherLevel(void) { return level; }\n");
  EXPECT_TRUE(passed(round_trip("static int level; int OtherLevel(void);",
                                {{"ecu.c::level", 1, "level"}, {"other.c::level", 2, "OtherLevel()"}},
                                {.code = R"("sources": ["*.c"])"})));
  EXPECT_TRUE(ended_as(folder.run({{wait_time(0.001)}, {eq("ecu.level", 0)}}), "ENV_ERROR",
                       {"ecu.c::level", "other.c::level"}));
}

TEST_P(Binding, ReachesMembersAndElements) {
  EXPECT_TRUE(passed(round_trip(R"(
      typedef struct { char tag; short c; } Leaf;
      struct { char pad; Leaf b[3]; struct { char pad2; double deep; }; union { int whole; char low; }; } a;
      union { unsigned word; unsigned char bytes[4]; } overlay;
      typedef short Row[4];
      Row rows[3];
      int cube[2][3][4];)",
                                {{"a.b[2].c", -7},
                                 {"a.b[1].tag", 8},
                                 {"a.deep", 2.5},
                                 {"a.whole", 70000},
                                 {"overlay.bytes[2]", 9, "overlay.word >> 16"},
                                 {"rows[2][1]", 10},
                                 {"cube[1][2][3]", 11},
                                 {"cube[1][0][2]", 12},
                                 {"cube[0][1][0]", 13}})));
}

TEST_P(Binding, ReachesBitfieldsWithoutTouchingTheirNeighbours) {
  EXPECT_TRUE(passed(round_trip(R"(
      struct { unsigned a : 1; int b : 3; unsigned : 2; unsigned c : 11; _Bool d : 1; long long e : 40; } plain;
      struct __attribute__((packed)) {
        unsigned char a : 3; int b : 31; unsigned c : 7; long long d : 63; unsigned char e : 7; int after;
      } packed;)",
                                {{"plain.a", 1},
                                 {"plain.b", -4},
                                 {"plain.c", 1025},
                                 {"plain.d", 1},
                                 {"plain.e", -5e11},
                                 {"packed.a", 5},
                                 {"packed.b", -1073741824},
                                 {"packed.c", 65},
                                 {"packed.d", -4e15},
                                 {"packed.e", 99},
                                 {"packed.after", -3}})));
}

TEST_P(Binding, FollowsPointers) {
  EXPECT_TRUE(passed(round_trip(R"(
      struct Node { char pad; int value; struct Node* next; };
      struct Node second, first = {0, 0, &second}, *head = &first;
      short table[4], *cursor = table;
      float gain, *const gain_pointer = &gain;)",
                                {{"head->value", 1, "first.value"},
                                 {"head->next->value", 2, "second.value"},
                                 {"cursor[3]", 3, "table[3]"},
                                 {"*gain_pointer", 4, "gain"}})));
}

TEST_P(Binding, FollowsAPointerToWhereItPointsNow) {
  write_target({.source = R"(int in, even = 10, odd = 20, *current = &even;
                             void Step(void) { current = in ? &odd : &even; })",
                .outputs = R"("Out": "*current")"});
  ASSERT_TRUE(passed(folder.run({{wait_time(0.001), set("In", 1), wait_time(0.001)}, {eq("Out", 20)}})));
  EXPECT_THAT(folder.samples("Out"), testing::ElementsAre(10, 20, 20));
}

TEST_P(Binding, ReachesEnumsAndKnowsTheirNames) {
  EXPECT_TRUE(passed(round_trip("enum { REVERSE = -1, DRIVE = 3 } gear; enum { BIG = 4000000000u } wide;",
                                {{"gear", -1}, {"wide", 4e9}})));
  write_target(
      {.source = R"(enum { REVERSE = -1, DRIVE = 3 } gear; enum { BIG = 4000000000u } wide; int in, out;
                             void Step(void) { gear = REVERSE; wide = BIG; })"});
  EXPECT_TRUE(passed(folder.run({{},
                                 {R"({"op": "eq", "signal": "ecu.gear", "expected": "REVERSE"})",
                                  R"({"op": "eq", "signal": "ecu.wide", "expected": "BIG"})"}})));
}

TEST_P(Binding, ReachesCxxNamespacesAndBaseClasses) {
  EXPECT_TRUE(passed(round_trip(R"(
      namespace car::body { int speed; }
      namespace van { int speed; }
      namespace { int hidden; }
      enum class Mode : unsigned char { kOff, kOn = 200 };
      struct Left { virtual ~Left() = default; int left = 0; int shadowed = 0; };
      struct Right { short right = 0; };
      struct Both : Left, Right { int own = 0; int shadowed = 0; Mode mode{}; static int shared; };
      int Both::shared;
      Both both;
      int target;
      int& alias = target;)",
                                {{"car::body::speed", 1},
                                 {"van::speed", 2},
                                 {"hidden", 3},
                                 {"both.left", 4},
                                 {"both.right", 5},
                                 {"both.own", 6},
                                 {"both.shadowed", 7},
                                 {"both.mode", 200},
                                 {"Both::shared", 8},
                                 {"alias", 9, "target"}},
                                {.file = "ecu.cpp"})));
}

TEST_P(Binding, RefusesWritesToAConst) {
  write_target({.source = R"(const int limit = 5; const struct { int gain; } table[2] = {{1}, {2}};
                             int in, out; void Step(void) { out = limit + table[in].gain; })"});
  EXPECT_TRUE(passed(folder.run({{wait_time(0.001)}, {eq("ecu.table[1].gain", 2), eq("Out", 6)}})));
  EXPECT_TRUE(ended_as(folder.run({{set("ecu.limit", 1)}, {eq("Out", 6)}}), "ENV_ERROR", {"limit", "const"}));
  EXPECT_TRUE(
      ended_as(folder.run({{wait_time(0.001)}, {eq("Out", 6)}, R"("parameters": {"ecu.table[0].gain": 3})"}),
               "ENV_ERROR", {"table[0].gain", "const"}));
  folder.replace("target.json", R"("In": "in")", R"("In": "limit")");
  EXPECT_TRUE(ended_as(folder.run({{set("In", 1)}, {eq("Out", 6)}}), "ENV_ERROR", {"limit", "const"}));
}

class PrebuiltBinding : public Binding {
 protected:
  void write_prebuilt_target(const std::string& source, const std::string& flags) const {
    folder.write_target({.source = source, .code = R"("library": "ecu.so")"});
    const Output built = folder.shell(
        fmt::format("$CC -gdwarf-{} {} -shared -fPIC ecu.c -o ecu.so", GetParam().dwarf_version, flags));
    ASSERT_EQ(built.status, 0) << built.err;
  }
};

INSTANTIATE_TEST_SUITE_P(Dwarf, PrebuiltBinding,
                         testing::Values(Toolchain{"gcc_5", "gcc", "g++", 5},
                                         Toolchain{"clang_5", "clang-19", "clang++-19", 5}));

TEST_P(PrebuiltBinding, RefusesWritesToAStaticThatWasOptimisedAway) {
  write_prebuilt_target(R"(static int gain = 3; static int table[4] = {1, 2, 3, 4}; int in, out;
                           void Step(void) { out = gain * table[in & 3]; })",
                        "-O2");
  EXPECT_TRUE(passed(folder.run({{set("In", 1)}, {eq("Out", 6)}})));
  // An ignored write would let these pass.
  EXPECT_TRUE(ended_as(folder.run({{set("ecu.gain", 9)}, {eq("Out", 3)}}), "ENV_ERROR", {"gain", "optimis"}));
  EXPECT_TRUE(
      ended_as(folder.run({{set("ecu.table[0]", 9)}, {eq("Out", 3)}}), "ENV_ERROR", {"table", "optimis"}));
}

TEST_P(PrebuiltBinding, NeverMisreadsAStaticThatTheOptimiserShrank) {
  // Clang keeps a static that has only two values in a single bit.
  write_prebuilt_target(R"(static int mode = 10; int in, out;
                           void Step(void) { out = mode; if (in) mode = 70; })",
                        "-O2");
  const Verdict read = folder.run({{set("In", 1)}, {eq("ecu.mode", 70)}});
  EXPECT_TRUE(passed(read) || ended_as(read, "ENV_ERROR", {"mode", "optimis"})) << read.json_text;
  const Verdict written = folder.run({{set("ecu.mode", 33)}, {eq("Out", 33)}});
  EXPECT_TRUE(passed(written) || ended_as(written, "ENV_ERROR", {"mode", "optimis"})) << written.json_text;
}

constexpr const char* kNamedLikeLibc = R"(
    int in, out;
    int time(void) { return 1; }
    int abs(int value) { return value + 20; }
    double round(double value) { return value + 300; }
    int step(void) { return 4000; }
    void Step(void) { out = time() + abs(in) + (int)round(in) + step(); })";

TEST_P(PrebuiltBinding, PrefersTheEcusFunctionsToLibcs) {
  write_prebuilt_target(kNamedLikeLibc, "-O0 -fno-builtin");
  EXPECT_TRUE(passed(folder.run({{wait_time(0.001)}, {eq("Out", 4321)}})));
}

TEST_P(Binding, PrefersTheEcusFunctionsToLibcs) {
  folder.write("task.c",
               "int abs(int); double round(double); extern int in, out;\n"
               "void sleep(void) { out += abs(in) + (int)round(in); }");
  write_target({.source = kNamedLikeLibc,
                .code = R"("sources": ["*.c"])",
                .tasks = R"({"call": "Step", "period": 0.001}, {"call": "sleep", "period": 0.001})"});
  EXPECT_TRUE(passed(folder.run({{wait_time(0.001)}, {eq("Out", 4321 + 320)}})));
}

/// What the ECU's `in` holds after the signal is set to each value in turn.
std::vector<double> raw_inputs(const std::string& c_type, const std::string& scaling,
                               const std::vector<double>& values) {
  const TargetFolder folder;
  folder.write_target({.source = c_type + " in; double out; void Step(void) { out = in; }",
                       .signals = R"("In": {"type": "f64"}, "Out": {"type": "f64"})",
                       .inputs = R"("In": {"symbol": "in")" + after_comma(scaling) + "}"});
  Case test{.evals = {compare("gt", "Out", -1e30)}};
  for (const double value : values) test.steps.insert(test.steps.end(), {set("In", value), wait_time(0.001)});
  EXPECT_TRUE(passed(folder.run(test)));
  std::vector<double> raw = folder.samples("Out");
  raw.pop_back();
  return raw;
}

TEST(Scaling, AnIntegerInputRoundsToNearestWithTiesAwayFromZero) {
  EXPECT_THAT(raw_inputs("int", "", {0.49, 0.5, 1.5, 2.5, -0.49, -0.5, -2.5}),
              testing::ElementsAre(0, 1, 2, 3, 0, -1, -3));
}

TEST(Scaling, AnIntegerInputSaturates) {
  EXPECT_THAT(raw_inputs("signed char", "", {127.4, 127.5, 1e300, -128.5}),
              testing::ElementsAre(127, 127, 127, -128));
  EXPECT_THAT(raw_inputs("unsigned short", "", {-1, 65536}), testing::ElementsAre(0, 65535));
  EXPECT_THAT(raw_inputs("long long", "", {1e19, -1e19}), testing::ElementsAre(0x1p63, -0x1p63));
}

TEST(Scaling, PhysicalIsRawTimesFactorPlusOffset) {
  EXPECT_THAT(raw_inputs("short", R"("factor": 0.5, "offset": -40)", {-40, 20, -50.25}),
              testing::ElementsAre(0, 120, -21));
  const TargetFolder folder;
  folder.write_target({.signals = R"("In": {"type": "i32"}, "Out": {"type": "f64"})",
                       .outputs = R"("Out": {"symbol": "out", "factor": 0.5, "offset": -40})"});
  // The default tolerance is half a raw step, inclusive.
  EXPECT_TRUE(passed(folder.run({{set("In", 120)}, {eq("Out", 20, R"("tolerance": 0)"), eq("Out", 20.25)}})));
  EXPECT_TRUE(ended_as(folder.run({{set("In", 120)}, {eq("Out", 20.26)}}), "FAIL"));
}

TEST(Scaling, OneInputFeedsSeveralBindingsAndABitfieldSaturatesAtItsWidth) {
  const TargetFolder folder;
  folder.write_target({.source = "struct { int narrow : 4, next : 4; } bits, seen; int in, out;\n"
                                 "void Step(void) { seen = bits; out = in; }",
                       .inputs = R"("In": ["bits.narrow", {"symbol": "in", "factor": 2}])"});
  EXPECT_TRUE(passed(
      folder.run({{set("In", 100)}, {eq("ecu.seen.narrow", 7), eq("ecu.seen.next", 0), eq("Out", 50)}})));
}

TEST(Scaling, AnOutputThatItsSignalCannotHoldIsAComponentError) {
  const TargetFolder folder;
  folder.write_target({.source = "int in; double out, table[] = {255, 256, -1, 1.5, __builtin_nan(\"\")};\n"
                                 "void Step(void) { out = table[in]; }",
                       .signals = R"("In": {"type": "i32"}, "Out": {"type": "u8"})"});
  EXPECT_TRUE(passed(folder.run({{set("In", 0)}, {eq("Out", 255)}})));
  for (const int index : {1, 2, 3, 4}) {
    EXPECT_TRUE(
        ended_as(folder.run({{set("In", index)}, {compare("ge", "Out", 0)}}), "COMPONENT_ERROR", {"Out"}));
  }
}

TEST(Scaling, SixtyFourBitIntegersPassThroughExactly) {
  const TargetFolder folder;
  folder.write_target({.source = "unsigned long long in, out; void Step(void) { out = in - 1; }",
                       .signals = R"("In": {"type": "u64"}, "Out": {"type": "u64"})"});
  const Verdict verdict =
      folder.run({{R"({"type": "SET", "signal": "In", "value": 18446744073709551615})"},
                  {R"({"op": "eq", "signal": "Out", "expected": 18446744073709551614})",
                   R"({"op": "eq", "signal": "Out", "expected": 18446744073709551615})"}});
  EXPECT_EQ(verdict.evals.at(0).status, "success");
  EXPECT_EQ(verdict.evals.at(1).status, "fail");
}

}  // namespace
}  // namespace sils::test
