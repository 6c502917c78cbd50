// FMUs through the real `sils`, and inside one process.
#include <fmt/format.h>

#include "bus/base/input_error.hpp"
#include "bus/os/unpacking.hpp"
#include "bus/os/zip_archive.hpp"
#include "harness/tests/fmu/test_fmu.hpp"
#include "sils/simulation.hpp"

namespace sils::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr const char* kSignals =
    R"("U": {"type": "f64", "initial": 1000}, "X": {"type": "f64", "tolerance": 1e-9},
    "Y": {"type": "f64"}, "Z": {"type": "f64"}, "Count": {"type": "u8"})";
constexpr const char* kPorts = R"("inputs": {"U": "u"}, "outputs": {"X": "body.x[1]", "Y": "echo"})";

std::string fmu_component(const std::string& keys = kPorts, const std::string& name = "m") {
  return fmt::format(R"({{"name": "{}", "kind": "fmu", "file": "model.fmu", {}}})", name, keys);
}

std::string with_ports(const std::string& keys) { return fmu_component(keys + ", " + kPorts); }

std::string parameters(const std::string& members) { return R"("parameters": {)" + members + "}"; }

class Fmu : public testing::Test {
 protected:
  void pack(const std::vector<ZipEntry>& entries) const { write_zip(folder.path() / "model.fmu", entries); }
  void pack(const TestFmu& fmu) const { pack(fmu.entries(folder)); }
  void write_target(const std::string& components = fmu_component(),
                    const std::string& signals = kSignals) const {
    folder.write("target.json", fmt::format(R"({{"wall_limit": 120, "signals": {{{}}}, "components": [{}]}})",
                                            signals, components));
  }
  [[nodiscard]] Verdict run_briefly(const std::string& keys = "") const {
    return folder.run({{wait_time(0.01)}, {eq("X", 10)}, keys});
  }
  [[nodiscard]] testing::AssertionResult is_refused(const Strings& phrases,
                                                    const std::string& keys = "") const {
    return ended_as(run_briefly(keys), "ENV_ERROR", phrases);
  }

  /// A name that a URI must escape.
  TargetFolder folder{"制御 100% #1"};
};

class BothVersions : public Fmu, public testing::WithParamInterface<int> {
 protected:
  void SetUp() override {
    pack(TestFmu{.version = GetParam()});
    write_target();
  }
};
INSTANTIATE_TEST_SUITE_P(Fmi, BothVersions, testing::Values(2, 3));

TEST_P(BothVersions, HoldsInputsAndShowsResultsAtTheEndOfItsPeriod) {
  write_target(with_ports(R"("period": 0.002)"));
  EXPECT_TRUE(passed(folder.run(
      {{wait_time(0.001), set("U", 2000), set("m.gain", 3), wait_time(0.004)}, {eq("m.body.x[1]", 14)}})));
  EXPECT_THAT(folder.samples("X"), ElementsAre(0, 0, 2, 2, 14, 14));
  EXPECT_THAT(folder.samples("m.body.x[1]"), ElementsAre(0, 0, 2, 2, 14, 14));
  EXPECT_THAT(folder.samples("Y"), ElementsAre(1000, 1000, 1000, 1000, 2000, 2000));
  for (const char* name : {"U", "m.gain"}) {
    const Verdict missed = folder.run(
        {{wait_time(0.001), set(name, 5), wait_time(0.001), set(name, 6)}, {compare("gt", "X", 0)}});
    EXPECT_TRUE(ended_as(missed, "INCOMPLETE", {name}));
  }
}

TEST_P(BothVersions, TakesCommunicationPointsFromTheIntegerClock) {
  EXPECT_TRUE(passed(
      folder.run({{wait_time(100.001)}, {eq("m.clock", 100), eq("m.clock", 0.043, R"("at": 0.044)")}})));
}

TEST_P(BothVersions, ExchangesInitialValuesAlongAChainOfSeparateInstances) {
  write_target(
      fmu_component(R"("inputs": {"Y": "u"}, "outputs": {"Z": {"symbol": "echo", "offset": 1}})", "c") + "," +
      fmu_component(R"("inputs": {"X": {"symbol": "u", "factor": 0.5}}, "outputs": {"Y": "echo"})", "b") +
      "," + fmu_component(R"("inputs": {"U": "u"}, "outputs": {"X": "echo"})", "a"));
  EXPECT_TRUE(passed(
      folder.run({{wait_time(0.002)}, {always(eq("Z", 2001)), eq("a.body.x[1]", 2), eq("b.body.x[1]", 4)}})));
}

TEST_P(BothVersions, TakesParametersAndResources) {
  write_target(with_ports(parameters(R"("gain": 2, "text": "abc", "Enumeration_in": "HIGH")")));
  folder.write_case("a", {{wait_time(0.001)},
                          {eq("X", 9), eq("m.letters", 5)},
                          parameters(R"("m.gain": 4, "m.body.x[1]": 5, "m.text": "hello", "m.mass": 2)")});
  folder.write_case("b",
                    {{wait_time(0.001)},
                     {eq("X", 2), eq("m.letters", 3), eq("m.resource", 42), eq("m.Enumeration_out", 2)}});
  folder.write_case(
      "c", {{force("m.gain", 5), wait_time(0.001), release("m.gain"), wait_time(0.001)}, {eq("X", 7)}});
  const Verdicts verdicts = folder.run_all({"--jobs", "1"});
  for (const char* id : {"a", "b", "c"}) EXPECT_TRUE(passed(verdicts.at(id)));
}

TEST_P(BothVersions, PassesEveryTypeExactly) {
  struct Row {
    std::string fmi_type, type, value;
  };
  std::vector<Row> rows = {
      {"Boolean", "bool", "true"}, {"Enumeration", "u8", "2"}, {"Integer", "i32", "-2147483648"}};
  if (GetParam() == 3) {
    rows.back().fmi_type = "Int32";
    rows.insert(rows.end(), {{"Float32", "f32", "0.1"},
                             {"Int8", "i8", "-128"},
                             {"Int16", "i16", "-32768"},
                             {"Int64", "i64", "-9223372036854775807"},
                             {"UInt8", "u8", "255"},
                             {"UInt16", "u16", "65535"},
                             {"UInt32", "u32", "4294967295"},
                             {"UInt64", "u64", "18446744073709551615"}});
  }
  Strings signals;
  Strings inputs;
  Strings outputs;
  Case test;
  for (const auto& [name, type, value] : rows) {
    signals.push_back(
        fmt::format(R"("{0}_in": {{"type": "{1}"}}, "{0}_out": {{"type": "{1}"}})", name, type));
    inputs.push_back(fmt::format(R"("{0}_in": "{0}_in")", name));
    outputs.push_back(fmt::format(R"("{0}_out": "{0}_out")", name));
    test.steps.push_back(fmt::format(R"({{"type": "SET", "signal": "{}_in", "value": {}}})", name, value));
    test.evals.push_back(fmt::format(R"({{"op": "eq", "signal": "{}_out", "expected": {}}})", name, value));
  }
  write_target(fmu_component(fmt::format(R"("inputs": {{{}}}, "outputs": {{{}}})", fmt::join(inputs, ","),
                                         fmt::join(outputs, ","))),
               fmt::format("{}", fmt::join(signals, ",")));
  EXPECT_TRUE(passed(folder.run(test)));
}

TEST_P(BothVersions, MakesAFailureTheOutcomeOfItsCaseAlone) {
  const std::vector<std::pair<std::string, Strings>> expected = {
      {"PASS", {}},
      {"PASS", {}},
      {"COMPONENT_ERROR", {"m: fmi", "DoStep returned Discard: the solver gave up"}},
      {"COMPONENT_ERROR", {"returned Error", GetParam() == 2 ? "gave up, code 7" : "gave up"}},
      {"COMPONENT_ERROR", {"returned Fatal: the solver gave up"}},
      {"COMPONENT_ERROR", {R"(output "echo" (signal "Y") is )"}},
      {"EXCEPTION", {"SIGSEGV", "at step (model.c:"}},
      {"COMPONENT_ERROR", {"ended the simulation at 0.001 s"}},
      {"COMPONENT_ERROR", {"ended the simulation at 0 s"}},
      {"COMPONENT_ERROR", {"Terminate returned Error: the books do not balance"}}};
  for (std::size_t fault = 0; fault < expected.size(); ++fault) {
    folder.write_case(std::to_string(fault),
                      {{wait_time(0.002)}, {eq("X", 2)}, parameters(fmt::format(R"("m.fault": {})", fault))});
  }
  folder.write_case("ends-with-it", {{set("m.fault", 7), wait_time(0.001)}, {eq("X", 1)}});
  folder.write_case("nan", {{R"({"type": "FORCE", "signal": "U", "value": "inf"})"}, {eq("X", 0)}});
  const Verdicts verdicts = folder.run_all({"--jobs", "1"});
  for (std::size_t fault = 0; fault < expected.size(); ++fault)
    EXPECT_TRUE(ended_as(verdicts.at(std::to_string(fault)), expected[fault].first, expected[fault].second));
  EXPECT_TRUE(passed(verdicts.at("ends-with-it")));
  EXPECT_TRUE(ended_as(verdicts.at("nan"), "COMPONENT_ERROR", {R"(input "u" (signal "U") is inf)"}));

  write_target(fmu_component(R"("inputs": {"U": "u"}, "outputs": {"Count": "echo"})"));
  EXPECT_TRUE(
      ended_as(folder.run({{}, {eq("Count", 0)}}), "COMPONENT_ERROR", {"1000, which does not fit in u8"}));
}

TEST_P(BothVersions, DoesNotCountReadingBackAsEvidence) {
  for (const auto& [name, value] : {std::pair("m.gain", 1), {"m.u", 1000}, {"m.inner.u", 1000}})
    EXPECT_TRUE(ended_as(folder.run({{wait_time(0.001)}, {eq(name, value)}}), "ENV_ERROR", {"evals[0]"}));
  write_target(fmu_component(R"("outputs": {"X": "inner.u"})"));
  EXPECT_TRUE(is_refused({"target.json:", "\"inner.u\" is neither an output nor a local that"}));
}

TEST_P(BothVersions, RefusesWritesThatCouldNotTakeEffect) {
  const std::vector<std::pair<std::string, std::string>> steps = {
      {set("m.mass", 2), "give it under \"parameters\""},
      {set("m.u", 2), R"(the binding of input "u" (signal "U") overwrites it)"},
      {force("m.echo", 2), "its causality is output"},
      {set("m.gain", 101), "maximum is 100"},
      {set("m.gian", 1), "did you mean \"gain\""},
      {set("m.text", 1), "is a String"}};
  for (const auto& [step, phrase] : steps)
    EXPECT_TRUE(ended_as(folder.run({{step}, {eq("X", 0)}}), "ENV_ERROR", {phrase}));
  EXPECT_TRUE(is_refused({"takes no start value"}, parameters(R"("m.echo": 1)")));
  EXPECT_TRUE(is_refused({"overwrites it"}, parameters(R"("m.u": 1)")));
  EXPECT_EQ(folder.sils({"check"}).status, 1);
  write_target(fmu_component(R"("inputs": {"U": "mass"})"));
  EXPECT_TRUE(is_refused({"neither an input nor a tunable parameter"}));
}

TEST_P(BothVersions, RunsInOneProcessWithoutSharingState) {
  Simulation first(folder.path(), "", R"({"m.gain": 2})");
  Simulation second(folder.path());
  first.step(3);
  second.step(1);
  EXPECT_EQ(first.get("X"), 6);
  EXPECT_EQ(second.get("m.body.x[1]"), 1);
  first.set("m.fault", 3);
  EXPECT_THAT([&] { first.step(); }, ThrowsMessage<std::runtime_error>(HasSubstr("gave up")));
  first.set("m.fault", 0);
  EXPECT_THAT([&] { first.step(); }, ThrowsMessage<std::runtime_error>(HasSubstr("gave up")));
}

TEST_P(BothVersions, NeedsA32BitBinaryBesideIlp32Code) {
  if (!fs::exists(fs::path(sils_program()).parent_path() / "sils-worker32"))
    GTEST_SKIP() << "no g++-multilib";
  folder.write_target({.source = "double in; long out; void Step(void) { out = sizeof out * in; }",
                       .signals = kSignals,
                       .inputs = R"("X": "in")",
                       .outputs = R"("Z": "out")",
                       .ecu_keys = R"("data_model": "ilp32")",
                       .components = fmu_component()});
  const std::string platform = GetParam() == 2 ? "linux32" : "x86-linux";
  EXPECT_TRUE(is_refused({"a rig with ilp32 code needs binaries/" + platform + "/model.so"}));
  pack(TestFmu{.version = GetParam(), .compiler_flags = "-m32 -msse2 -mfpmath=sse", .platform = platform});
  EXPECT_TRUE(passed(folder.run({{wait_time(0.003)}, {eq("Z", 12)}})));
}

TEST_F(Fmu, NamesArraysByElementAndVariablesByAlias) {
  pack(TestFmu{});
  write_target(fmu_component(R"("inputs": {"U": "v[1]"}, "outputs": {"X": "sum"},
      "parameters": {"A[1]": [-1, -2, -3], "n": 3})"));
  EXPECT_TRUE(passed(folder.run(
      {{set("m.A[0][2]", 9), set("m.inner.u", 4), wait_time(0.002)},
       {always(eq("X", 1010)), eq("m.echo", 4),
        fmt::format(R"({{"op": "all", "of": [{}, {}, {}, {}, {}]}})", eq("X", 1010), eq("m.A[0][0]", 1),
                    eq("m.A[0][1]", 7), eq("m.A[0][2]", 9), eq("m.A[1][2]", -3))},
       parameters(R"("m.A[0][1]": 7)")})));
  EXPECT_TRUE(is_refused({"only the target file can set it"}, parameters(R"("m.n": 4)")));
  EXPECT_TRUE(is_refused({"index 3 is past the end"}, parameters(R"("m.A[0][3]": 4)")));
  EXPECT_TRUE(is_refused({"a list of 3"}, parameters(R"("m.A": [[1, 2], [3, 4]])")));
  EXPECT_TRUE(
      ended_as(folder.run({{set("m.u", 1), set("m.inner.u", 2)}, {eq("X", 0)}}), "ENV_ERROR", {"alias"}));
  EXPECT_TRUE(ended_as(folder.run({{}, {eq("m.v", 0)}}), "ENV_ERROR", {"name one element"}));
}

TEST_F(Fmu, KeepsToAFixedStep) {
  pack(TestFmu{.version = 2, .capabilities = ""});
  write_target();
  // The case goes on for two of its periods.
  EXPECT_TRUE(passed(folder.run({{set("U", 200)}, {eq("X", 0, R"("at": 0.004)"), eq("X", 2)}})));
  pack(TestFmu{.capabilities = R"(fixedInternalStepSize="0.0025")"});
  EXPECT_TRUE(is_refused({"fixed step of 0.0025 s"}));
  write_target(with_ports(R"("period": 0.005)"));
  EXPECT_TRUE(passed(run_briefly()));
}

TEST_F(Fmu, RefusesASecondInstanceWhereOnlyOneIsAllowed) {
  pack(TestFmu{.capabilities = R"(canBeInstantiatedOnlyOncePerProcess="true")"});
  write_target();
  EXPECT_TRUE(passed(run_briefly()));
  write_target(fmu_component() + "," + fmu_component(parameters(""), "twin"));
  EXPECT_TRUE(is_refused({"twin: ", "canBeInstantiatedOnlyOncePerProcess"}));
}

TEST_F(Fmu, NamesItselfInACrashWithoutDebugInfo) {
  pack(TestFmu{.compiler_flags = "-s"});
  write_target();
  EXPECT_TRUE(
      ended_as(run_briefly(parameters(R"("m.fault": 6)")), "EXCEPTION", {"at FMU \"m\" (model.so+0x"}));
}

TEST_F(Fmu, SaysWhyAFileIsUnusable) {
  write_target();
  EXPECT_TRUE(is_refused({"no file \"model.fmu\""}));
  EXPECT_EQ(folder.sils({"signals"}).status, 0);
  folder.write("model.fmu", "not a zip");
  EXPECT_TRUE(is_refused({"model.fmu: cannot be read as a zip archive"}));
  const std::vector<ZipEntry> good = TestFmu{}.entries(folder);
  pack({good[1]});
  EXPECT_TRUE(is_refused({"contains no modelDescription.xml"}));
  for (const auto& [from, to, phrase] :
       {std::tuple("\"3.0\"", "\"1.0\"", "this is FMI 1.0"),
        {"CoSimulation", "ModelExchange", "model exchange only"},
        {"valueReference=\"0\"", "valueReference=\"-1\"", "modelDescription.xml:6: valueReference is \"-1\""},
        {"</TypeDefinitions>", "</Types>", "modelDescription.xml:3: "}}) {
    std::string xml = good[0].bytes;
    pack({{good[0].name, xml.replace(xml.find(from), std::string_view(from).size(), to)}, good[1], good[2]});
    EXPECT_TRUE(is_refused({phrase}));
  }
  pack({good[0], {good[1].name, "not a library"}});
  EXPECT_TRUE(is_refused({"m: the FMU's binary does not load"}));
  pack(TestFmu{.version = 2}.entries(folder));
  pack({good[0], {good[1].name, folder.read("model.so")}});
  EXPECT_TRUE(is_refused({"has no fmi3InstantiateCoSimulation"}));
  pack({good[0], good[1]});
  EXPECT_TRUE(ended_as(run_briefly(), "COMPONENT_ERROR", {"made no instance: no resource"}));
  EXPECT_TRUE(mentions(folder.sils({"build"}).out, {"ok m", "model.so"}));

  pack({good[0], {"binaries/x86_64-windows/model.dll", "MZ"}, {"sources/model.c", ""}});
  const Strings platforms = {"needs binaries/x86_64-linux/model.so",
                             "contains binaries/x86_64-windows/model.dll, sources"};
  EXPECT_TRUE(is_refused(platforms));
  const Output built = folder.sils({"build"});
  EXPECT_EQ(built.status, 1);
  EXPECT_TRUE(mentions(built.out, platforms));
}

TEST_F(Fmu, NeverUsesAStaleCopy) {
  std::vector<ZipEntry> entries = TestFmu{}.entries(folder);
  pack(entries);
  write_target();
  EXPECT_TRUE(passed(folder.run({{}, {eq("m.resource", 42)}})));
  const fs::file_time_type time = fs::last_write_time(folder.path() / "model.fmu");
  entries[2].bytes = "43";
  pack(entries);
  fs::last_write_time(folder.path() / "model.fmu", time);
  EXPECT_TRUE(passed(folder.run({{}, {eq("m.resource", 43)}})));
  ASSERT_EQ(folder.shell("for file in .sils/fmu/*/resources/number.txt; do printf 44 >$file; done").status,
            0);
  EXPECT_TRUE(passed(folder.run({{}, {eq("m.resource", 43)}})));

  fs::remove_all(folder.path() / ".sils");
  Program first(folder.sils_command({"run"}));
  Program second(folder.sils_command({"run"}));
  EXPECT_EQ(first.wait().status, 0);
  EXPECT_EQ(second.wait().status, 0);
}

TEST_F(Fmu, UnpacksOnlyInsideItsFolder) {
  const std::vector<ZipEntry> good = TestFmu{}.entries(folder);
  write_target();
  const std::vector<std::pair<ZipEntry, std::string>> bad = {
      {{"../../../escaped", "x"}, "leads outside"},
      {{R"(resources\..\..\..\..\escaped)", "x"}, "leads outside"},
      {{folder.path() / "escaped", "x"}, "leads outside"},
      {{"resources/link", folder.path(), S_IFLNK | 0777}, "symbolic link"},
      {{"./resources//number.txt", "1"}, "twice"},
      {{"resources/number.txt/below", "1"}, "cannot create"}};
  for (const auto& [entry, phrase] : bad) {
    pack({good[0], good[1], good[2], entry});
    EXPECT_TRUE(is_refused({phrase}));
    EXPECT_FALSE(folder.has("escaped"));
  }
  EXPECT_TRUE(fs::is_empty(folder.path() / ".sils/fmu"));
  pack({good[0], good[1], {R"(resources\number.txt)", "1"}});
  EXPECT_TRUE(passed(run_briefly()));
}

TEST_F(Fmu, CountsTheBytesThatComeOutOfAnArchive) {
  pack({{"modelDescription.xml", TestFmu{}.description()}, {"zeros", std::string(100'000, '\0')}});
  const fs::path file = folder.path() / "model.fmu";
  const fs::path parent = folder.path() / "unpacked";
  const auto unpack = [&] {
    os::unpack_below(os::ZipArchive(os::read_file(file), "model.fmu"), parent, 50'000);
  };
  EXPECT_THAT(unpack, ThrowsMessage<InputError>(HasSubstr("limit of 50000 bytes")));
  EXPECT_EQ(os::ZipArchive(os::read_file(file), "").read("zeros", 100'000).size(), 100'000U);

  const auto claim = [&](const std::string& size) {
    constexpr std::size_t kSizeField = 24;
    std::string bytes = folder.read("model.fmu");
    folder.write("model.fmu", bytes.replace(bytes.rfind("PK\1\2") + kSizeField, 4, size));
  };
  claim({1, 0, 0, 0});
  EXPECT_THROW(unpack(), InputError);
  EXPECT_TRUE(fs::is_empty(parent));
  claim({0, 0, 0, 0x40});
  write_target();
  EXPECT_TRUE(is_refused({"limit of 1024 MiB"}));
}

TEST_P(BothVersions, GetsOnlyTheVariablesAndFilesThatTheTargetLists) {
  folder.write("licence/number.txt", "7");
  folder.set_environment({"NUMBER_FILE=" + (folder.path() / "licence/number.txt").string()});
  const auto run_with = [&](const std::string& keys, double expected) {
    write_target(with_ports(keys));
    return folder.run({{wait_time(0.01)}, {eq("m.resource", expected)}});
  };
  const std::string listed = R"("environment": {"NUMBER_FILE": "${TARGET_DIR}/licence/number.txt"})";
  EXPECT_TRUE(passed(run_with(R"("files": "licence")", 42)));
  EXPECT_TRUE(passed(run_with(listed + R"(, "files": "licence")", 7)));
  EXPECT_TRUE(
      passed(run_with(R"("environment": {"NUMBER_FILE": null}, "files": ["licence/number.txt"])", 7)));
  EXPECT_TRUE(ended_as(run_with(listed, 7), "COMPONENT_ERROR", {"no resource"}));
  write_target(with_ports(R"("files": ".")"));
  EXPECT_TRUE(exits(folder.sils({"run"}), 2, {"ECU code could then read"}));
}

}  // namespace
}  // namespace sils::test
