// What an FMU must not do to the cases and components beside it.
#include "harness/tests/fmu/test_fmu.hpp"

namespace sils::test {
namespace {

class FmuNeighbours : public testing::Test {
 protected:
  /// An FMI 2 FMU with only the calls that it needs, whose `u`, `y` and `k` are v[0], v[1] and v[2].
  void pack(const std::string& name, const std::string& code, const std::vector<ZipEntry>& more = {}) const {
    folder.write("model.c", R"(#define _GNU_SOURCE
        #include <fenv.h>
        #include <math.h>
        #include <unistd.h>
        static double v[3];
        )" + code + R"(
        void* fmi2Instantiate() { return v; }
        void fmi2FreeInstance() {}
        int fmi2EnterInitializationMode() { return 0; }
        int fmi2ExitInitializationMode() { ON_EXIT; return 0; }
        int fmi2DoStep() { ON_STEP; return 0; }
        int fmi2GetReal(void* m, unsigned* r, size_t n, double* to) { while (n--) to[n] = v[r[n]]; return 0; }
        int fmi2SetReal(void* m, unsigned* r, size_t n, double* from) { while (n--) v[r[n]] = from[n]; return 0; })");
    const Output compiled = folder.shell("gcc -shared -fPIC model.c -o model.so -lm");
    ASSERT_EQ(compiled.status, 0) << compiled.err;
    std::vector<ZipEntry> entries = {
        {"binaries/linux64/model.so", folder.read("model.so")},
        {"modelDescription.xml", R"(<fmiModelDescription fmiVersion="2.0" guid="g">
        <CoSimulation modelIdentifier="model"/><ModelVariables>
        <ScalarVariable name="u" valueReference="0" causality="input"><Real start="0"/></ScalarVariable>
        <ScalarVariable name="y" valueReference="1" causality="output"><Real/></ScalarVariable>
        <ScalarVariable name="k" valueReference="2" causality="parameter" variability="fixed"><Real start="0"/></ScalarVariable>
        </ModelVariables></fmiModelDescription>)"}};
    entries.insert(entries.end(), more.begin(), more.end());
    write_zip(folder.path() / (name + ".fmu"), entries);
  }

  static std::string hooks(const std::string& on_exit, const std::string& on_step = "") {
    return fmt::format("#define ON_EXIT {}\n#define ON_STEP {}\n", on_exit, on_step);
  }

  static std::string fmu(const std::string& name, const std::string& keys = "") {
    return fmt::format(R"({{"name": "{0}", "kind": "fmu", "file": "{0}.fmu"{1}}})", name, after_comma(keys));
  }

  TargetFolder folder;
};

TEST_F(FmuNeighbours, AWriterLeavesInitializationBeforeItsReader) {
  pack("source", hooks("v[1] = 5"));
  pack("latch", hooks("v[1] = v[0]"));
  folder.write_target({.components = fmu("latch", R"("inputs": {"In": "u"})") + "," +
                                     fmu("source", R"("outputs": {"In": "y"})")});
  EXPECT_TRUE(passed(folder.run({{wait_time(0.002)}, {always(eq("latch.y", 5))}})));
}

TEST_F(FmuNeighbours, EachCaseRunsItsConstructorsItself) {
  pack("m", "static int loader; __attribute__((constructor)) static void load() { loader = getpid(); }\n" +
                hooks("v[1] = loader == getpid()"));
  folder.write_target({.components = fmu("m")});
  EXPECT_TRUE(passed(folder.run({{wait_time(0.002)}, {eq("m.y", 1)}})));
}

TEST_F(FmuNeighbours, ItsRoundingModeStaysInsideItsCalls) {
  pack("m", hooks("", "fesetround(FE_UPWARD)"));
  folder.write_target(
      {.source = "int in, out; volatile double tiny = 1e-30; void Step(void) { out = 1 + tiny > 1; }",
       .components = fmu("m")});
  EXPECT_TRUE(passed(folder.run({{wait_time(0.005)}, {always(eq("Out", 0))}})));
}

TEST_F(FmuNeighbours, AnInfiniteVariableAndAnOverwrittenParameterDoNotPass) {
  pack("m", hooks("v[2] = 1", "v[1] = INFINITY"));
  folder.write_target({.components = fmu("m")});
  EXPECT_TRUE(ended_as(folder.run({{wait_time(0.002)}, {compare("ge", "m.y", 100)}}), "COMPONENT_ERROR",
                       {R"("y" is inf)"}));
  EXPECT_TRUE(ended_as(folder.run({{wait_time(0.002)}, {eq("Out", 0)}, R"("parameters": {"m.k": 1000})"}),
                       "ENV_ERROR", {R"("k" from 1000 to 1)"}));
}

TEST_F(FmuNeighbours, TwoThatBundleDifferentLibrariesOfOneNameAreRefused) {
  pack("a", hooks(""), {{"binaries/linux64/libsolver.so.1", "one"}});
  pack("b", hooks(""), {{"binaries/linux64/libsolver.so.1", "one"}});
  folder.write_target({.components = fmu("a") + "," + fmu("b")});
  EXPECT_TRUE(passed(folder.run({{wait_time(0.002)}, {eq("b.y", 0)}})));
  pack("b", hooks(""), {{"binaries/linux64/libsolver.so.1", "two"}});
  EXPECT_TRUE(ended_as(folder.run({{wait_time(0.002)}, {eq("b.y", 0)}}), "ENV_ERROR",
                       {"a.fmu", "b.fmu", "libsolver.so.1"}));
}

}  // namespace
}  // namespace sils::test
