// An approval covers what the compiler and the linker read for a plant, and what the target says about
// memory.
#include "harness/assurance/tests/ledger_folder.hpp"

namespace sils::test {
namespace {

class PlantFiles : public testing::Test, public LedgerFolder {
 protected:
  void add_plant(const std::string& source, const std::string& keys = "") const {
    write("plant.c", source);
    replace("target.json", R"("aux"}})",
            R"("aux"}}, {"name": "plant", "kind": "model", "sources": ["plant.c"],
        "tasks": [{"call": "Move", "period": 0.001}], "inputs": {"Out": "u"}, "outputs": {"Y": "y"})" +
                after_comma(keys) + "}");
    replace("target.json", R"("signals": {)", R"("signals": {"Y": {"type": "i32"}, )");
  }

  [[nodiscard]] testing::AssertionResult voids(const std::string& script, const std::string& part) const {
    freeze("A");
    EXPECT_TRUE(exits(verify(), 0));
    EXPECT_TRUE(exits(shell(script), 0));
    return exits(verify(), 1, {"voided A", part});
  }
};

TEST_F(PlantFiles, AHeaderThatAMacroNamesIsHashedAndProtected) {
  write("gain.h", "#define GAIN 2\n");
  add_plant("#define NAME(x) #x\n#include NAME(gain.h)\nint u, y;\nvoid Move(void) { y = GAIN * u; }\n");
  EXPECT_TRUE(voids("echo '#define GAIN 3' > gain.h", "gain.h changed"));
  EXPECT_TRUE(exits(
      sils({"role", "implementer", "--offline", "--", "sh", "-c", "echo >> ecu.c && ! test -e gain.h"}), 0));
}

TEST_F(PlantFiles, ALibraryAndAResponseFileCount) {
  const std::string archive = " | cc -fPIC -xc -c - -o g.o && ar rcs libg.a g.o";
  write("flags.rsp", "-DBIAS=1 -L. -lg");
  ASSERT_TRUE(exits(shell("echo 'int gain = 2;'" + archive), 0));
  add_plant("extern int gain; int u, y;\nvoid Move(void) { y = gain * u + BIAS; }\n",
            R"("flags": ["@flags.rsp"])");
  EXPECT_TRUE(voids("echo 'int gain = 3;'" + archive, "libg.a changed"));
  EXPECT_TRUE(voids("sed -i s/=1/=2/ flags.rsp", "flags.rsp changed"));
}

TEST_F(PlantFiles, CodeAfterAShiftJisCommentCountsAndACommentDoesNot) {
  add_plant(
      "int u, y; const char* text = \"ERROR\"; /* old */\nvoid Move(void) { // \x82\xA0\x95\x5C\n y = 2 * "
      "u;\n}\n");
  replace("target.json", R"("format": 1)", R"("format": 2, "encoding": "cp932")");
  freeze("A");
  replace("plant.c", "old", "new");
  EXPECT_TRUE(exits(verify(), 0));
  replace("plant.c", "2 * u", "0");
  EXPECT_TRUE(exits(verify(), 1, {"plant.c changed"}));
}

TEST_F(PlantFiles, ParametersCountByName) {
  replace("ecu.c", "int in,", "int limit, spare, in,");
  replace("target.json", R"("kind")", R"("parameters": {"limit": 9, "spare": 5}, "kind")");
  EXPECT_TRUE(voids(R"(sed -i 's/"limit": 9, "spare": 5/"limit": 5, "spare": 9/' target.json)",
                    "parameters with their names changed"));
}

TEST_F(PlantFiles, AnOutputThatComesToShareMemoryWithAnInputCounts) {
  EXPECT_TRUE(voids(R"(sed -i 's/"Out": "out"/"Out": "in"/' target.json)",
                    "output Out shares with inputs is new: In"));
  replace("target.json", R"("Out": "in")", R"("Out": "out")");
  write("ecu.c", "struct { int in, out; } io; int aux;\nvoid Step(void) {\n    io.out = io.in; }\n");
  replace("target.json", R"(: "in")", R"(: "io.in")");
  replace("target.json", R"(: "out")", R"(: "io.out")");
  EXPECT_TRUE(voids("sed -i s/struct/union/ ecu.c", "shares with inputs is new: In"));
}

TEST_F(PlantFiles, AMemberOfAThinArchiveCounts) {
  ASSERT_TRUE(exits(shell("echo 'int gain = 2;' | cc -fPIC -xc -c - -o g.o && ar rcsT libg.a g.o"), 0));
  add_plant("extern int gain; int u, y;\nvoid Move(void) { y = gain * u; }\n", R"("flags": ["-L.", "-lg"])");
  EXPECT_TRUE(voids("echo 'int gain = 3;' | cc -fPIC -xc -c - -o g.o", "g.o changed"));
}

TEST_F(PlantFiles, AHeaderThatIsOnlyAskedForCounts) {
  add_plant("int u, y;\n#if __has_include(\"a.h\")\n#endif\nvoid Move(void) { y = u; }\n");
  EXPECT_TRUE(voids("touch a.h", "a.h is new"));
  replace("plant.c", "#if __has_include(\"a.h\")", "#define HAS(x) __has_include(x)\n#if HAS(\"b.h\")");
  EXPECT_TRUE(voids("touch b.h", "b.h is new"));
}

TEST_F(PlantFiles, ALibraryThatDlopenCouldLoadCounts) {
  const std::string library = " | cc -shared -fPIC -xc - -o lib/libg.so";
  ASSERT_TRUE(exits(shell("mkdir lib && echo 'int gain = 2;'" + library), 0));
  add_plant(
      "#include <dlfcn.h>\nint u, y;\nvoid Move(void) { y = u * *(int*)dlsym(dlopen(\"libg.so\", RTLD_NOW), "
      "\"gain\"); }\n",
      fmt::format(R"("flags": ["-Wl,-rpath,{}/lib"])", path().string()));
  EXPECT_TRUE(voids("echo 'int gain = 3;'" + library, "libg.so changed"));
}

}  // namespace
}  // namespace sils::test
