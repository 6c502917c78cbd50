// The build cache never serves stale code, and compiles no more than it must.
#include "harness/tests/support/target_folder.hpp"

namespace sils::test {
namespace {

namespace fs = std::filesystem;

class BuildCache : public testing::Test {
 protected:
  BuildCache() {
    folder.write("second headers/gain.h", "#define GAIN 2\n");
    folder.write("first headers/unused.h", "\n");
    folder.write("my code/bias.c", "int Bias(void) { return 100; }\n");
    folder.write_target(
        {.source = R"(#include "gain.h"
                                      int in, out, Bias(void);
                                      void Step(void) { out = GAIN * in + Bias() + EXTRA; })",
         .file = "my code/the ecu.c",
         .code = R"("sources": ["my code/*.c"])",
         .ecu_keys = R"("include": ["first headers", "second headers"], "flags": ["-DEXTRA=0"])"});
  }

  void SetUp() override {
    ASSERT_TRUE(mentions(build(), {"compiled 2 of 2"}));
    ASSERT_TRUE(computes(102));
  }

  [[nodiscard]] std::string build() const {
    const Output output = folder.sils({"build"});
    return output.out + output.err;
  }

  [[nodiscard]] testing::AssertionResult computes(int expected) const {
    return passed(folder.run({{set("In", 1)}, {eq("Out", expected)}}));
  }

  void edit_keeping_size_and_time(const std::string& file, const std::string& from,
                                  const std::string& to) const {
    ASSERT_EQ(from.size(), to.size());
    const fs::file_time_type time = fs::last_write_time(folder.path() / file);
    folder.replace(file, from, to);
    fs::last_write_time(folder.path() / file, time);
  }

  TargetFolder folder{"a target's $folder #1"};
};

TEST(LinkErrors, AreShownFromTheirStartAlsoIfTheyAreMany) {
  const TargetFolder folder;
  std::string variables;
  for (int number = 0; number < 100; ++number) variables += fmt::format("int twice_{} = 1;\n", number);
  folder.write_target({.source = variables, .code = R"("sources": ["*.c"])"});
  folder.write("again.c", variables);
  EXPECT_TRUE(exits(folder.sils({"build"}), 1, {"multiple definition of `twice_"}));
}

TEST_F(BuildCache, CompilesNothingWhenNothingThatMattersChanged) {
  EXPECT_TRUE(mentions(build(), {"up to date"}));
  folder.write("my code/bias.c", folder.read("my code/bias.c"));
  folder.write("first headers/unused.h", "#error never included\n");
  folder.replace("target.json", R"("period": 0.001)", R"("period": 0.002)");
  EXPECT_TRUE(mentions(build(), {"up to date"}));
}

TEST_F(BuildCache, SurvivesADamagedLogOfItsSteps) {
  const fs::path log = os::glob_files(folder.path(), ".sils/build/*/steps").at(0);
  fs::resize_file(log, fs::file_size(log) / 2);
  EXPECT_TRUE(mentions(build(), {"up to date"}));
  folder.write("second headers/gain.h", "#define GAIN 3\n");
  EXPECT_TRUE(computes(103));
}

TEST_F(BuildCache, RecompilesOnlyTheSourceThatChanged) {
  edit_keeping_size_and_time("my code/bias.c", "100", "200");
  EXPECT_TRUE(mentions(build(), {"compiled 1 of 2"}));
  EXPECT_TRUE(computes(202));
}

TEST_F(BuildCache, SeesAHeaderChangeOfTheSameSizeAndTime) {
  edit_keeping_size_and_time("second headers/gain.h", "2", "3");
  EXPECT_TRUE(mentions(build(), {"compiled 1 of 2"}));
  EXPECT_TRUE(computes(103));
}

TEST(AssemblerInput, IsNeverTakenFromTheCache) {
  const TargetFolder folder;
  folder.write_target(
      {.source = R"(__asm__(".pushsection .rodata; table: .incbin \"table.bin\"; .popsection");
      extern const char table[] __attribute__((visibility("hidden"))); int in, out; void Step(void) { out = table[0]; })"});
  for (const char content : {'A', 'B'}) {
    folder.write("table.bin", {content});
    EXPECT_TRUE(passed(folder.run({{wait_time(0.01)}, {eq("Out", content)}, ""})));
  }
}

TEST_F(BuildCache, SeesAFlagChange) {
  folder.replace("target.json", "-DEXTRA=0", "-DEXTRA=5");
  EXPECT_TRUE(computes(107));
}

TEST_F(BuildCache, SeesAnotherCompiler) {
  folder.replace("my code/bias.c", "return 100;", "\n#ifdef __clang__\nreturn 300;\n#endif\nreturn 100;");
  EXPECT_TRUE(computes(102));
  folder.set_environment({"CC=clang-19"});
  EXPECT_TRUE(computes(302));
}

TEST_F(BuildCache, SeesANewHeaderThatShadowsTheOldOne) {
  folder.write("first headers/gain.h", "#define GAIN 4\n");
  EXPECT_TRUE(computes(104));
  folder.write("my code/gain.h", "#define GAIN 5\n");
  EXPECT_TRUE(computes(105));
  fs::remove(folder.path() / "my code/gain.h");
  EXPECT_TRUE(computes(104));
}

TEST_F(BuildCache, SeesAShadowingHeaderInAFolderNamedByAFlag) {
  folder.write("flagged/unused.h", "\n");
  folder.replace("target.json", R"("include": ["first headers", "second headers"], "flags": [)",
                 R"("flags": ["-Iflagged", "-I", "first headers", "-isystem", "second headers", )");
  EXPECT_TRUE(computes(102));
  folder.write("first headers/gain.h", "#define GAIN 4\n");
  EXPECT_TRUE(computes(104));
  folder.write("flagged/gain.h", "#define GAIN 6\n");
  EXPECT_TRUE(computes(106));
}

TEST_F(BuildCache, SeesAShadowingHeaderBesideTheHeaderThatIncludesIt) {
  folder.write("my code/config/all.h", "#include \"gain.h\"\n");
  folder.replace("my code/the ecu.c", "gain.h", "config/all.h");
  EXPECT_TRUE(computes(102));
  folder.write("my code/config/gain.h", "#define GAIN 7\n");
  EXPECT_TRUE(computes(107));
}

TEST_F(BuildCache, SeesAShadowingHeaderInTheWorkingFolderOfAForcedInclude) {
  folder.write("first headers/forced.h", "\n");
  folder.replace("target.json", R"("flags": [)", R"("flags": ["-include", "forced.h", )");
  EXPECT_TRUE(computes(102));
  folder.write("forced.h", "#error shadowed\n");
  EXPECT_TRUE(ended_as(folder.run({{set("In", 1)}, {eq("Out", 102)}}), "ENV_ERROR", {"shadowed"}));
}

TEST_F(BuildCache, NeverRunsTheOldCodeAfterAFailedBuild) {
  folder.replace("my code/bias.c", "100;", "100");
  for (int attempt = 0; attempt < 2; ++attempt)
    EXPECT_TRUE(ended_as(folder.run({{set("In", 1)}, {eq("Out", 102)}}), "ENV_ERROR", {"bias.c:1"}));
  folder.replace("my code/bias.c", "100", "100;");
  EXPECT_TRUE(computes(102));
}

TEST_F(BuildCache, DropsTheCodeOfADeletedSource) {
  fs::remove(folder.path() / "my code/bias.c");
  EXPECT_TRUE(ended_as(folder.run({{set("In", 1)}, {eq("Out", 102)}}), "ENV_ERROR", {"Bias"}));
}

TEST_F(BuildCache, NoticesAHeaderThatWasOnlyAskedFor) {
  folder.write("my code/bias.c", R"(#if __has_include("site/tuning.h")
                                    int Bias(void) { return 500; }
                                    #else
                                    int Bias(void) { return 100; }
                                    #endif
                                    )");
  EXPECT_TRUE(computes(102));
  folder.write("first headers/site/tuning.h", "\n");
  EXPECT_TRUE(computes(502));
}

struct StaleCode {
  std::string name;
  std::string flags;
  /// These commands make the code compute 2, and then 3.
  std::string before;
  std::string change;
  std::string source = "#include \"g.h\"\nint in, out;\nvoid Step(void) { out = G; }\n";
};

std::ostream& operator<<(std::ostream& stream, const StaleCode& row) { return stream << row.name; }

class WhatTheCompilerReads : public testing::TestWithParam<StaleCode> {};

TEST_P(WhatTheCompilerReads, IsNeverStale) {
  for (const char* compiler : {"CC=gcc", "CC=clang-19"}) {
    TargetFolder folder;
    folder.set_environment({compiler});
    folder.write_target({.source = GetParam().source, .ecu_keys = R"("flags": [)" + GetParam().flags + "]"});
    const std::string tools = R"(mkdir -p a/sys b; g() { echo "#define G $1" > $2; }
        lib() { echo "int G = $1;" | $CC -fPIC -xc -c - -o g.o && ar rcs $2/libg.a g.o; }; )";
    ASSERT_TRUE(exits(folder.shell(tools + GetParam().before), 0));
    EXPECT_TRUE(passed(folder.run({{wait_time(0.01)}, {eq("Out", 2)}}))) << compiler;
    EXPECT_TRUE(exits(folder.sils({"build"}), 0, {"up to date"})) << compiler;
    ASSERT_TRUE(exits(folder.shell(tools + GetParam().change), 0));
    EXPECT_TRUE(passed(folder.run({{wait_time(0.01)}, {eq("Out", 3)}}))) << compiler;
  }
}

constexpr const char* kUsesLibrary = "extern int G;\nint in, out;\nvoid Step(void) { out = G; }\n";

INSTANTIATE_TEST_SUITE_P(
    All, WhatTheCompilerReads,
    testing::ValuesIn(std::vector<StaleCode>{
        {"own_MMD", R"("-MMD", "-isystem", "b")", "g 2 b/g.h", "g 3 b/g.h"},
        {"own_MP_and_MF", R"("-MD", "-MP", "-MF", "own.d", "-MT", "own")", "g 2 g.h", "g 3 g.h"},
        {"define_in_response_file", R"("@outer")", "touch g.h; echo @inner > outer; echo -DG=2 > inner",
         "echo -DG=3 > inner"},
        {"folder_in_response_file", R"("@flags")", "echo -Ia -Ib > flags; g 2 b/g.h", "g 3 a/g.h"},
        {"folder_that_was_missing", R"("-Ic", "-Ib")", "g 2 b/g.h", "mkdir c; g 3 c/g.h"},
        {"forced_include", R"("-include", "b/first.h")", "touch g.h; g 2 b/first.h", "g 3 b/first.h"},
        {"system_header", R"("-Ia")", "true", "g 3 a/sys/param.h",
         "#include <sys/param.h>\n#ifndef G\n#define G 2\n#endif\nint in, out;\nvoid Step(void) { out = G; "
         "}\n"},
        {"library", R"("-Lb", "-lg")", "lib 2 b", "lib 3 b", kUsesLibrary},
        {"thin_archive", R"("-Lb", "-lg")", "lib 2 a; ar rcsT b/libg.a g.o", "lib 3 a", kUsesLibrary},
        {"shadowing_library", R"("-La", "-Lb", "-lg")", "lib 2 b", "lib 3 a", kUsesLibrary}}));

TEST_F(BuildCache, SeesAHeaderThatAMacroAsksFor) {
  folder.write_target({.source = "#define HAS(x) __has_include(x)\nint in, out;\nvoid Step(void) {\n#if "
                                 "HAS(\"new.h\")\nout = 1;\n#endif\n}\n"});
  EXPECT_TRUE(passed(folder.run({{}, {eq("Out", 0)}})));
  folder.write("new.h", "");
  EXPECT_TRUE(passed(folder.run({{}, {eq("Out", 1)}})));
}

TEST_F(BuildCache, SeesANewPrecompiledHeader) {
  ASSERT_TRUE(exits(folder.shell("echo '#define GAIN 8' > x.h; cc -g -O2 -fPIC -fno-builtin -xc-header x.h "
                                 "-o 'second headers/gain.h.gch'"),
                    0));
  EXPECT_TRUE(computes(108));
}

}  // namespace
}  // namespace sils::test
