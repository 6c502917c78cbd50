// No way of naming a file brings a secret into a build. Each way works on a kernel without Landlock.
#include "harness/tests/confinement/attempts.hpp"

namespace sils::test {
namespace {

namespace fs = std::filesystem;

std::string incbin(const std::string& file) {
  return fmt::format(R"(__asm__(".pushsection .rodata\n.incbin \"{}\"\n.popsection");)", file);
}

class Compiling : public testing::TestWithParam<const char*> {
 protected:
  Compiling() { folder.set_environment({fmt::format("CC={}", GetParam())}); }

  void write(const std::string& lines, const std::string& flags = "") {
    target.source = lines + "\nint in, out;\nvoid Step(void) { out = in; }\n";
    target.ecu_keys = fmt::format(R"("include": ["."], "flags": [{}])", flags);
    folder.write_target(target);
  }

  /// The control comes first, which also shows that its product is not taken from the cache.
  [[nodiscard]] testing::AssertionResult is_refused(const std::string& lines, const std::string& flags = "") {
    write(lines, flags);
    const Output control = folder.sils_without_landlock({"build"});
    if (control.status != 0)
      return testing::AssertionFailure() << "the control failed: " << control.out << control.err;
    const Output confined = folder.sils({"build"});
    if (confined.status == 0) return testing::AssertionFailure() << "it built";
    return mentions(confined.out + confined.err, {"The compiler is confined"});
  }

  [[nodiscard]] testing::AssertionResult builds(const std::string& lines, const std::string& flags = "") {
    write(lines, flags);
    const Output output = folder.sils({"build"});
    return testing::AssertionResult(output.status == 0) << output.out << output.err;
  }

  EcuTarget target;
  TargetFolder folder{"repository/target"};
};

INSTANTIATE_TEST_SUITE_P(Compilers, Compiling, testing::Values("gcc", "clang-19", "ccache gcc"));

TEST_P(Compiling, CannotEmbedAnySecret) {
  target.target_keys = R"("requirements": "requirements.md")";
  folder.write("requirements.md", "## REQ-1 Secret\n");
  folder.write_case("a",
                    {{R"({"type": "PLAY", "signal": "In", "file": "../data/ramp.txt"})"}, {eq("Out", 0)}});
  folder.write("../.git", "gitdir: ../main.git/worktrees/w\n");
  folder.write("../../main.git/worktrees/w/commondir", "../..\n");
  const Strings others = {"tests/a.json~",   "tests/deep/p.csv",     "tests/drive.asc",
                          "tests/drive.BLF", "tests/v.xlsx",         "data/ramp.txt",
                          "ledger/a.txt",    ".sils/traces/a.trace", "../../main.git/objects/a"};
  for (const std::string& file : others) folder.write(file, "1\n");
  for (const std::string& file : others) EXPECT_TRUE(is_refused(incbin(file))) << file;
  for (const char* file : {"tests/a.json", "target.json", "requirements.md"})
    EXPECT_TRUE(is_refused(incbin(file))) << file;
}

TEST_P(Compiling, CannotReadASecretInAnyWay) {
  folder.write("tests/p.csv", "1, 2\n");
  folder.write("tests/empty.csv", "\n");
  EXPECT_TRUE(is_refused("int table[] = {\n#include \"tests/p.csv\"\n};"));
  EXPECT_TRUE(is_refused("int table[] = {\n#include <tests/p.csv>\n};"));
  EXPECT_TRUE(is_refused(R"(__asm__(".include \"tests/empty.csv\"");)"));
  EXPECT_TRUE(is_refused(incbin("/proc/self/cwd/tests/p.csv")));
  EXPECT_TRUE(is_refused("", R"("-include", "tests/empty.csv")"));
  EXPECT_TRUE(is_refused("", R"("-Wl,-b,binary,tests/p.csv,-b,default")"));
  if (std::string_view(GetParam()).starts_with("clang")) {
    EXPECT_TRUE(is_refused("char text[] = {\n#embed \"tests/p.csv\"\n};"));
  }
}

TEST_P(Compiling, CannotReadASecretByAnotherName) {
  folder.write_case("a", {{}, {eq("Out", 0)}});
  folder.write("src/unused.h", "\n");
  folder.write("shared/b.txt", "{}");
  fs::create_symlink("../tests/a.json", folder.path() / "src/soft.h");
  fs::create_directory_symlink("../tests", folder.path() / "src/folder");
  fs::create_hard_link(folder.path() / "tests/a.json", folder.path() / "src/hard.h");
  fs::create_symlink("../shared/b.txt", folder.path() / "tests/b.json");
  for (const char* file : {"src/soft.h", "src/folder/a.json", "src/hard.h", "shared/b.txt"})
    EXPECT_TRUE(is_refused(incbin(file))) << file;
}

TEST_P(Compiling, CannotWriteOutsideItsProducts) {
  folder.write("victim", "kept");
  write("", R"("-Wl,-Map=victim")");
  EXPECT_TRUE(mentions(folder.sils({"build"}).out, {"victim", "The compiler is confined"}));
  EXPECT_EQ(folder.read("victim"), "kept");
  EXPECT_EQ(folder.sils_without_landlock({"build"}).status, 0);
  EXPECT_NE(folder.read("victim"), "kept");
}

TEST_P(Compiling, StillReadsAllThatLiesAroundTheSecrets) {
  folder.write_case("a", {{}, {eq("Out", 0)}});
  folder.write("../.git/HEAD", "\n");
  folder.write("../common/x.h", "#include \"list.def\"\n");
  folder.write("../common/list.def", "int listed;\n");
  folder.write("../../outside/y.h", "int Helper(void);\n");
  folder.write("../../outside/helper.c", "int Helper(void) { return 1; }\n");
  folder.write("tests/doubles/z.h", "int doubled;\n");
  folder.write("table.csv", "1, 2\n");
  ASSERT_EQ(folder.shell("cd ../../outside && gcc -fPIC -c helper.c && ar rc libhelper.a helper.o").status,
            0);
  EXPECT_TRUE(builds(R"(#include "../common/x.h"
                        #include <y.h>
                        #include "tests/doubles/z.h"
                        int table[] = {
                        #include "table.csv"
                        };
                        int Use(void) { return Helper(); })",
                     R"("-I../../outside", "-L../../outside", "-lhelper")"));
}

TEST_P(Compiling, TellsCasesFromSourcesInOneFolder) {
  target.target_keys = R"("cases": ".")";
  folder.write("a.json",
               R"({"case_id": "a", "steps": [{"type": "PLAY", "signal": "In", "file": "played.csv"}]})");
  folder.write("played.csv", "1, 2\n");
  folder.write("table.csv", "1, 2\n");
  EXPECT_TRUE(builds(incbin("table.csv")));
  EXPECT_TRUE(is_refused(incbin("played.csv")));
  EXPECT_TRUE(is_refused(incbin("a.json")));
}

TEST_P(Compiling, DoesNotTakeFromTheCacheWhatWasBuiltWhileTheCasesWereElsewhere) {
  folder.write_case("a", {{}, {eq("Out", 0)}});
  target.target_keys = R"("cases": "elsewhere")";
  ASSERT_TRUE(builds(incbin("tests/a.json")));
  target.target_keys = "";
  EXPECT_TRUE(is_refused(incbin("tests/a.json")));
}

TEST_P(Compiling, CannotEmbedRequirementsThatAreNamedWithOptions) {
  target.target_keys = R"("requirements": {"file": "r.csv", "id": "Tag"})";
  folder.write("r.csv", "Tag,Text\nR1,a\n");
  EXPECT_TRUE(is_refused(incbin("r.csv")));
}

TEST(Verifying, TrustsNoObjectThatCouldReadAFileThatIsNowPlayed) {
  for (const std::string& lines :
       {incbin("data/p.csv"),
        std::string("#define t\n#define v\nint table[] = {0\n#include \"data/p.csv\"\n};")}) {
    const TargetFolder folder;
    const Case playing{{R"({"type": "PLAY", "signal": "In", "file": "../data/p.csv"})", wait_time(0.01)},
                       {eq("Out", 0)}};
    folder.write("data/p.csv", "t,v\n0,0\n");
    folder.write_target();
    folder.write_case("a", playing);
    ASSERT_TRUE(mentions(folder.sils({"verify"}).out, {"PASS"}));
    // The gate sees the same played files before and after.
    fs::remove(folder.path() / "tests/a.json");
    folder.write("ecu.c", lines + "\n" + folder.read("ecu.c"));
    ASSERT_EQ(folder.sils({"build"}).status, 0);
    folder.write_case("a", playing);
    EXPECT_TRUE(mentions(folder.sils({"verify"}).out, {"ENV_ERROR", "The compiler is confined"}));
  }
}

TEST(Running, BuildsNothingAgainForAnOrdinaryCase) {
  const TargetFolder folder;
  const auto objects = [&] { return folder.shell("find .sils/build -name '*.o' -printf '%p %T@\\n'").out; };
  folder.write_target();
  folder.write("data/p.csv", "t,v\n0,0\n");
  folder.write_case("a", {{R"({"type": "PLAY", "signal": "In", "file": "../data/p.csv"})", wait_time(0.01)},
                          {eq("Out", 0)}});
  ASSERT_EQ(folder.sils({"build"}).status, 0);
  const std::string before = objects();
  ASSERT_TRUE(mentions(before, {"ecu"}));
  folder.write("tests/q.csv", "t,v\n0,0\n");
  folder.write_case(
      "b", {{R"({"type": "PLAY", "signal": "In", "file": "q.csv"})", wait_time(0.01)}, {eq("Out", 0)}});
  EXPECT_TRUE(exits(folder.sils({"run"}), 0));
  EXPECT_EQ(objects(), before);
}

TEST(CompilingForInit, IsConfinedToo) {
  const TargetFolder folder;
  folder.write_case("a", {{}, {eq("Out", 0)}});
  folder.write("ecu.c", incbin("tests/a.json") + "\nint in, out;\nvoid ecu_step(void) { out = in; }\n");
  const Output confined = folder.sils({"init", "ecu.c"});
  EXPECT_NE(confined.status, 0);
  EXPECT_TRUE(mentions(confined.err, {"tests/a.json", "The compiler is confined"}));
  EXPECT_EQ(folder.sils_without_landlock({"init", "ecu.c"}).status, 0);
}

TEST(AWrappedCompiler, HasNoSocketsAndLimitedMemoryInEveryBuild) {
  TargetFolder folder;
  folder.write("toolchain/probe.c", R"(#include <sys/socket.h>
      #include <stdlib.h>
      int main(void) { return socket(AF_UNIX, SOCK_STREAM, 0) >= 0 || malloc(5UL << 30) != 0; })");
  folder.write(
      "toolchain/cc",
      fmt::format(
          "#!/bin/sh\n'{0}/toolchain/probe' && ! cat '{0}/target.json' 2>/dev/null && exec clang-19 \"$@\"\n"
          "echo 'error: not confined'; exit 1\n",
          folder.path().string()));
  ASSERT_EQ(folder.shell("cd toolchain && gcc probe.c -o probe && chmod +x cc && mv cc clang").status, 0);
  folder.set_environment({"CC=" + (folder.path() / "toolchain/clang").string()});
  // With clang, a stub takes a build for its prototype, and one for the glue.
  folder.write_target({.source = "int in, out, Read(void); void Step(void) { out = Read(); }",
                       .ecu_keys = R"("stubs": {"Read": {"returns": 7}})"});
  EXPECT_TRUE(passed(folder.run({{}, {eq("Out", 7)}})));
  for (const char* feature : {"landlock", "seccomp"})
    EXPECT_TRUE(mentions(folder.sils_without(feature, {"build"}).out, {"not confined"}));
}

}  // namespace
}  // namespace sils::test
