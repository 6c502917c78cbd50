// The other commands work on firmware too.
#include "vecu/tests/firmware/firmware.hpp"

#include <nlohmann/json.hpp>

#include "harness/assurance/tests/ledger_folder.hpp"
#include "tools/tests/schema_check.hpp"

namespace sils::test {
namespace {

using nlohmann::json;

/// Every 2 ms, the main loop limits the input. It also counts its laps, so it is always busy.
class WithFirmware : public testing::Test, public LedgerFolder {
 protected:
  WithFirmware() {
    write("board.h",
          "#define STATUS (*(volatile unsigned*)0x40000000)\n"
          "static inline int limited(int value) {\n"
          "  return value > 50 ? 50 : value;\n"
          "}\n"
          "static inline int cycles(void) { int n; __asm(\"mrc %0\" : \"=r\"(n) : : \"r0\"); return n + 1; "
          "}\n");
    EcuTarget target = firmware(
        "#include \"board.h\"\n"
        "static volatile int is_due;\n"
        "void timer(void) { is_due = 1; }\n"
        "int main(void) {\n"
        "  while (!(STATUS & 1)) {}\n"
        "  while (1) {\n"
        "    if (is_due && in < 200) out = limited(in) + cycles();\n"
        "    is_due = 0;\n"
        "    ++more;\n"
        "  }\n"
        "}\n",
        fmt::format(
            R"("clock": 1e6, {}, "registers": [{{"address": "0x40000000", "type": "u32", "reads_one": 1}}],
                       "stubs": {{"cycles": {{"replace": true}}}})",
            kMapped),
        R"({"call": "timer", "period": 0.002})");
    target.target_keys += R"(, "requirements": "requirements.md")";
    write_target(target);
  }

  [[nodiscard]] std::string typed(const std::string& arguments, const std::string& commands) const {
    write("commands", commands);
    return shell(fmt::format("'{}' {} < commands 2>&1", sils_program(), arguments)).out;
  }
};

TEST_F(WithFirmware, EachRunHasOneDigestWithEachCompilerAndJobCount) {
  EXPECT_TRUE(conforms(json::parse(read("target.json")), "target"));
  for (int copy = 0; copy < 20; ++copy) write_following(fmt::format("B{}", copy), 5, 5);
  const Verdicts first = run_all({"--jobs", "1"});
  for (const char* compiler : {"CC=gcc", "CC=clang-19"}) {
    set_environment({compiler});
    for (const auto& [id, verdict] : run_all({"--jobs", "8", "--fork"})) {
      EXPECT_TRUE(passed(verdict));
      EXPECT_EQ(verdict.digest, first.at(id).digest) << compiler;
    }
  }
}

TEST_F(WithFirmware, TheConsoleGoesBackExactly) {
  const std::string output = typed(
      "step --json", "set In 7\nrun 0.101\nprint More\nrun 20\nset In 9\nback 20\nprint More\nprint Out\n");
  std::vector<json> values;
  std::istringstream lines(output);
  for (std::string line; std::getline(lines, line);) {
    if (const json answer = json::parse(line); answer.contains("value")) values.push_back(answer["value"]);
  }
  ASSERT_EQ(values.size(), 3) << output;
  EXPECT_GT(values[0], 1000);
  EXPECT_EQ(values[1], values[0]);
  EXPECT_EQ(values[2], 7);
}

TEST_F(WithFirmware, GdbStopsInTheHandlerOrInMain) {
  EXPECT_TRUE(
      mentions(typed("run A --gdb --at 0.01", "backtrace\n"), {"at 0.01 s", "timer () at", "in main () at"}));
  EXPECT_TRUE(mentions(typed("run A --gdb --at 0.011", "frame\nprint out\ncontinue\n"),
                       {"at 0.011 s", "#0  main () at", "$1 = 5", "exited normally"}));
}

TEST_F(WithFirmware, CoverageNamesTheLinesOfTheSourcesAndHeaders) {
  const Output output = sils({"coverage", "--json"});
  ASSERT_TRUE(exits(output, 0));
  const json files = output.json().at("coverage").at("files");
  ASSERT_EQ(files.size(), 2) << files;
  EXPECT_EQ(files[0]["file"], "board.h");
  EXPECT_EQ(files[0]["lines"], json({{"covered", 3}, {"total", 3}}));
  EXPECT_EQ(files[0]["gaps"], json::parse(R"([{"line": 3, "gap": "never true: value > 50"}])"));
  EXPECT_EQ(files[1]["file"], "ecu.c");
  EXPECT_EQ(files[1]["gaps"],
            json::parse(R"j([{"line": 6, "gap": "never true: !((*(volatile unsigned*)0x40000000) & 1)"},
      {"line": 8, "gap": "never false: in < 200"}, {"line": 8, "gap": "MC/DC independence not shown: in < 200"}])j"));
}

TEST_F(WithFirmware, AMutantThatHangsIsKilledByTheChecks) {
  const Output output = sils({"mutate", "--json"});
  std::map<std::string, std::string> outcomes;
  const json mutants = output.json().at("mutants");
  for (const json& mutant : mutants) {
    EXPECT_NE(mutant["line"] == 5 && mutant["file"] == "board.h", true) << "it is replaced: " << mutant;
    outcomes[fmt::format("{} -> {}", mutant.value("original", ""), mutant.value("replacement", ""))] =
        mutant.value("outcome", "survived");
  }
  const auto ends_as = [&](const char* outcome) {
    return testing::Contains(testing::Pair(testing::_, outcome));
  };
  EXPECT_THAT(outcomes, testing::AllOf(ends_as("FAIL"), ends_as("INCOMPLETE"), ends_as("survived"),
                                       testing::Not(ends_as("TIMEOUT"))));
  EXPECT_EQ(output.err.find("libclang"), std::string::npos) << output.err;
}

TEST_F(WithFirmware, SearchFindsTheLimit) {
  write_case("range", {{vary("In", 0, 60), wait_time(0.01)},
                       {R"({"op": "eq", "signal": "Out", "expected": {"signal": "In"}})"},
                       R"("req_id": "REQ-1")"});
  EXPECT_EQ(sils({"search", "range", "--json"}).json().value("found", false), true)
      << sils({"search", "range"}).err;
}

TEST_F(WithFirmware, TheSanitizerSaysWhatItCannotCheck) {
  replace("ecu.c", "++more;", "more = in << in;");
  write_following("B", 40, 40);
  for (const char* compiler : {"CC=gcc", "CC=clang-19"}) {
    set_environment({compiler});
    const Output output = sils({"run", "--sanitize", "--json"});
    EXPECT_TRUE(mentions(output.err, {"AddressSanitizer cannot check firmware"}));
    EXPECT_TRUE(passed(verdicts_of(output).at("A"))) << compiler;
    EXPECT_TRUE(
        ended_as(verdicts_of(output).at("B"), "EXCEPTION", {"UndefinedBehaviorSanitizer", "ecu.c:10"}))
        << compiler;
  }
}

TEST_F(WithFirmware, TheGateVerifiesItAndAnApprovalCoversItsKeys) {
  freeze("A");
  ASSERT_TRUE(exits(sils({"baseline"}), 0));
  EXPECT_TRUE(exits(verify(), 0));
  const std::string approved = read("target.json");
  for (const auto& [before, after] : std::vector<std::pair<std::string, std::string>>{
           {"1e6", "2e6"},
           {R"("reads_one": 1)", R"("reads_one": 3)"},
           {R"("replace": true)", R"("replace": true, "interrupts": true)"},
           {R"("cycles")", R"("limited")"},
           {R"("period": 0.002)", R"("period": 0.002, "enabled": "more")"},
           {R"("main": "main")", R"("main": "main", "main_loop": "limited")"}}) {
    write("target.json", approved);
    replace("target.json", before, after);
    EXPECT_NE(sils({"status", "--json"}).json().at("cases").at(0).at("state"), "frozen") << after;
  }
  write("target.json", approved);
  EXPECT_EQ(sils({"status", "--json"}).json().at("cases").at(0).at("state"), "frozen");
}

TEST(FirmwareHooks, LeaveTheTracesOfTheCruiseTargetAsTheyAre) {
  const TargetFolder folder;
  folder.copy_shipped_target("cruise");
  // Two builds draw the same rows only with one seed.
  const Verdicts plain = folder.run_all({"--seed", "1"});
  folder.replace("target.json", R"("vecu")", R"("vecu", "clock": 1e8)");
  const Verdicts with_hooks = folder.run_all({"--seed", "1"});
  ASSERT_FALSE(plain.empty());
  for (const auto& [id, verdict] : plain) {
    EXPECT_TRUE(passed(with_hooks.at(id)));
    EXPECT_EQ(with_hooks.at(id).digest, verdict.digest) << id;
  }
}

}  // namespace
}  // namespace sils::test
