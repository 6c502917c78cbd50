#include <nlohmann/json.hpp>

#include "harness/tests/support/target_folder.hpp"

namespace sils::test {
namespace {

using nlohmann::json;

class Mutate : public testing::Test {
 protected:
  void expect_output(const std::string& id, double input, double output) const {
    folder.write_case(id, {{set("In", input), wait_time(0.002)}, {eq("Out", output)}});
  }
  [[nodiscard]] json mutate(Strings arguments = {}) const {
    arguments.insert(arguments.begin(), {"mutate", "--json"});
    const Output output = folder.sils(arguments);
    EXPECT_TRUE(exits(output, 0));
    return output.json();
  }
  static json mutant(const json& report, const std::string& change) {
    for (const json& found : report.at("mutants")) {
      if (found.at("change") == change) return found;
    }
    throw std::runtime_error("no mutant " + change + " in " + report.dump());
  }
  void write_limiter() const {
    folder.write_target(
        {.source = "int in, out, lamp, spare;\n"
                   "void Step(void) {\n"
                   "  out = in > 10 ? 10 : in;\n"
                   "  lamp = in + 3;\n"
                   "  if (in == 77) spare = 5;\n"
                   "}\n",
         .signals = R"("In": {"type": "i32"}, "Out": {"type": "i32"}, "Lamp": {"type": "i32"})",
         .outputs = R"("Out": "out", "Lamp": "lamp")"});
    expect_output("high", 50, 10);
    expect_output("low", 4, 4);
  }

  TargetFolder folder{"a 試験"};
};

TEST_F(Mutate, TellsTheWaysToSurviveApart) {
  write_limiter();
  const json report = mutate();
  EXPECT_EQ(mutant(report, "in > 10 -> in <= 10")["status"], "killed");
  EXPECT_EQ(mutant(report, "in > 10 -> in >= 10")["fate"], "no_effect");
  EXPECT_EQ(mutant(report, "delete spare = 5")["fate"], "not_reached");
  const json unchecked = mutant(report, "in + 3 -> in - 3");
  EXPECT_EQ(unchecked["fate"], "unchecked");
  EXPECT_EQ(unchecked["signals"], json({"Lamp"}));
  EXPECT_EQ(unchecked["file"], "ecu.c");
  EXPECT_EQ(unchecked["line"], 4);
  EXPECT_EQ(unchecked["column"], 10);
  EXPECT_EQ(report["summary"]["killed"], 4);
  EXPECT_EQ(report["summary"]["survived"], 13);
  EXPECT_EQ(report["survivors"].size(), 13U);
  EXPECT_TRUE(exits(folder.sils({"mutate"}), 0,
                    {"survived ecu.c:4:10  in + 3 -> in - 3",
                     "it changed Lamp in high from 0 s, but no check detected that"}));
}

TEST_F(Mutate, GivesOneResultAtAnyJobCountAndLeavesTheSourceAlone) {
  write_limiter();
  const auto written = std::filesystem::last_write_time(folder.path() / "ecu.c");
  EXPECT_EQ(mutate({"--jobs", "1"})["mutants"], mutate({"--jobs", "5"})["mutants"]);
  EXPECT_EQ(std::filesystem::last_write_time(folder.path() / "ecu.c"), written);
  EXPECT_FALSE(folder.has("ledger"));
}

TEST_F(Mutate, MinScoreGatesAsAShareOrAPercentage) {
  write_limiter();
  for (const char* met : {"0.23", "23", "23.5%", "0"})
    EXPECT_TRUE(exits(folder.sils({"mutate", "--min-score", met}), 0, {"score: 23.5%"}));
  for (const char* missed : {"0.24", "24", "1", "100%"})
    EXPECT_TRUE(exits(folder.sils({"mutate", "--min-score", missed}), 1, {"below --min-score"}));
  for (const char* bad : {"101", "1.5", "most", "nan", "0,9"})
    EXPECT_TRUE(exits(folder.sils({"mutate", "--min-score", bad}), 2, {"expected a ratio"}));
}

TEST_F(Mutate, AnAcceptedSurvivorNeedsAReasonAndHoldsUntilItsLineChanges) {
  write_limiter();
  const json before = mutate();
  const std::string id = mutant(before, "in > 10 -> in >= 10")["id"];
  EXPECT_TRUE(
      exits(folder.sils({"mutate", "--accept", id, "--by", "Owner", "--reason", " "}), 2, {"say why"}));
  EXPECT_TRUE(exits(folder.sils({"mutate", "--accept", mutant(before, "in > 10 -> in <= 10")["id"], "--by",
                                 "Owner", "--reason", "Same"}),
                    2, {"does not need to be accepted"}));
  EXPECT_TRUE(exits(folder.sils({"mutate", "--accept", "0123", "--by", "Owner", "--reason", "Same"}), 2,
                    {"no mutant"}));
  EXPECT_FALSE(folder.has("ledger"));
  EXPECT_TRUE(exits(folder.sils({"mutate", "--accept", id, "--by", "Owner", "--reason", "Both give 10"}), 0));
  folder.replace("ecu.c", "void Step", "\n/* moved */\nvoid Step");
  const json after = mutate();
  EXPECT_EQ(mutant(after, "in > 10 -> in >= 10")["accepted"]["reason"], "Both give 10");
  EXPECT_EQ(after["summary"]["survived"], 12);
  EXPECT_EQ(after["summary"]["score"], 0.25);
  folder.replace("ecu.c", "? 10 : in", "? 10 : (in)");
  EXPECT_EQ(mutate()["stale_acceptances"], json({id}));
  EXPECT_EQ(mutate()["summary"]["accepted"], 0);
}

TEST_F(Mutate, CountsAHangApartWithoutWaitingForTheWallLimit) {
  folder.write_target({.source = "#define SPIN(c) while (c) {}\n"
                                 "volatile int in, out;\n"
                                 "void Step(void) {\n"
                                 "  int left = in;\n"
                                 "  while (left > 0) { left = left - 1; }\n"
                                 "  SPIN(in < 0)\n"
                                 "  out = left;\n"
                                 "}\n",
                       .target_keys = R"("wall_limit": 100000)"});
  expect_output("A", 5, 0);
  const json report = mutate();
  EXPECT_EQ(mutant(report, "delete left = left - 1")["status"], "hung");
  EXPECT_EQ(mutant(report, "in < 0 -> in >= 0")["status"], "hung");
  EXPECT_EQ(report["summary"]["hung"], 4);
}

TEST_F(Mutate, TriesNoMutantIfNoCasePasses) {
  write_limiter();
  expect_output("wrong", 4, 5);
  const Output output = folder.sils({"mutate", "wrong", "--json"});
  EXPECT_EQ(output.status, 1);
  EXPECT_EQ(output.json()["summary"]["killed"], 0);
  EXPECT_EQ(output.json()["failures"][0]["case_id"], "wrong");
}

TEST_F(Mutate, KeepsTheMutantAndWhatWasReachedAcrossAPowerCycle) {
  for (const char* heap : {"", "void* malloc(unsigned long); void* (*allocate)(unsigned long) = malloc;\n"}) {
    folder.write_target(
        {.source = std::string(heap) +
                   "int in, out; static const int gain = 3;\n"
                   "void Step(void) { if (in == 1) { out = 9; return; } out = in * gain; }\n",
         .signals = R"("In": {"type": "i32"}, "Out": {"type": "i32"}, "On": {"type": "bool", "initial": 1})",
         .ecu_keys = R"("power": "On")"});
    folder.write_case("A", {{set("In", 1), wait_time(0.002), set("On", 0), wait_time(0.002), set("On", 1),
                             set("In", 2), wait_time(0.002)},
                            {eq("Out", 9, R"("at": 0.001)"), eq("Out", 6)}});
    const json report = mutate();
    for (const char* change : {"9 -> 18", "3 -> 6", "in * gain -> in / gain"})
      EXPECT_EQ(mutant(report, change)["status"], "killed") << change;
  }
}

TEST_F(Mutate, LeavesOutWhatCannotCompileBehindASwitchAndSaysSo) {
  folder.write_target({.source = "#define PICK(n) switch (in) { case n: out = n; }\n"
                                 "int in, out;\n"
                                 "void Step(void) {\n"
                                 "  PICK(4)\n"
                                 "  out = out + in;\n"
                                 "}\n"});
  expect_output("A", 4, 8);
  const Output output = folder.sils({"mutate", "--json"});
  EXPECT_TRUE(exits(output, 0, {"2 mutants are left out", "Step"}));
  EXPECT_EQ(output.json()["summary"]["not_planted"], 2);
  EXPECT_EQ(mutant(output.json(), "out + in -> out - in")["status"], "killed");
}

TEST_F(Mutate, ReadsTheCodeThatItsCompilerReads) {
  folder.write_target({.source = "int in, out;\r\nvoid Step(void) {\r\n"
                                 "  out = in; // \x8B\x40\x94\x5C\r\n"
                                 "  if (in > 100) out = 0;\r\n"
                                 "#if __GNUC__ >= 5 && defined __OPTIMIZE__ && !defined __clang__\r\n"
                                 "  out = out + in;\r\n"
                                 "#endif\r\n}\r\n"});
  expect_output("A", 4, 8);
  const json report = mutate();
  EXPECT_EQ(mutant(report, "in > 100 -> in <= 100")["status"], "killed");
  EXPECT_EQ(mutant(report, "out + in -> out - in")["status"], "killed");
}

TEST_F(Mutate, ReachesCalibrationsHoweverTheyAreDeclaredOrSaysThatItCannot) {
  folder.write("table.inc", "1000,\n");
  folder.write_target(
      {.source =
           "#define CAL(name, value) const int name = value;\n"
           "CAL(declared, 4)\n"
           "static const struct Set { int gain; } set = {30}, *const active = &set;\n"
           "static const int copied = 200; static int limit = copied;\n"
           "static const int table[] = {\n#include \"table.inc\"\n};\n"
           "int in, out;\nvoid Step(void) { out = in + declared + active->gain + limit + table[0]; }\n"});
  expect_output("A", 0, 1234);
  const json report = mutate();
  EXPECT_EQ(mutant(report, "4 -> 8")["status"], "killed");
  EXPECT_EQ(mutant(report, "30 -> 60")["status"], "killed");
  EXPECT_EQ(report["summary"]["not_planted"], 4);
}

TEST_F(Mutate, AnAcceptanceDoesNotPassToATwin) {
  folder.write_target({.source = "int in, out;\nvoid Step(void) {\n  if (in == 50)\n    out = 1;\n  if (in "
                                 "== 60)\n    out = 1;\n}\n"});
  expect_output("A", 0, 0);
  ASSERT_TRUE(exits(folder.sils({"mutate", "--accept", mutant(mutate(), "delete out = 1")["id"], "--by",
                                 "Owner", "--reason", "Never 50"}),
                    0));
  folder.replace("ecu.c", "  if (in == 50)\n    out = 1;\n", "");
  EXPECT_EQ(mutate()["summary"]["accepted"], 0);
}

TEST_F(Mutate, RefusesWhereThereIsNothingToMutate) {
  folder.write_target(
      {.source = "int in, out;\nextern \"C\" void Step() { out = in; }\n", .file = "ecu.cpp"});
  expect_output("A", 4, 4);
  EXPECT_TRUE(
      exits(folder.sils({"mutate", "--min-score", "0.5"}), 2, {"only C is mutated", "nothing to mutate"}));
  EXPECT_TRUE(exits(folder.sils({"mutate", "--source", "missing.c"}), 2, {"no file or folder"}));
}

constexpr const char* kAwkwardHeader = R"(#pragma once
#define LIMIT 40
#define LOOSE 1 + 2
#define SCALED(x) ((x) * 10)
#define LEAST(a, b) ((a) < (b) ? (a) : (b))
#define TWO_STEPS(v) v++; v++
#define GUARDED(v) do { if (v > 900) v = 900; } while (0)
#define GAIN_OF(t) (t.gain)
typedef struct { unsigned small : 3; int edge; float gain; int table[2]; } Tuning;
extern const int offset;
static const int shared_bias = 7;
static inline int halve(int v) { return v >> 1; }
)";

constexpr const char* kAwkwardSource = R"(#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include "tuning.h"
enum Mode { IDLE, RUN };
int in, out;
const int offset = 5;
static const Tuning tuning = {3, .edge = SCALED(2), 1.5f, {4, /* last */
                                                           6}};
void Step(void) {
  static unsigned char calls = 1;
  int sum = LOOSE * 2, i, history[2] = {0};
  const int* nothing = NULL;
  enum Mode mode = in >= tuning.edge && in != LIMIT || !in ? RUN : IDLE;
  bool odd = in & 1;
  assert(in < 1000);
  for (i = 0; i < 2; ++i) history[i] += tuning.table[i];
  switch (mode) {
    case IDLE: sum -= offset; break;
    case RUN + 0: sum += LEAST(in + 1, LIMIT);
  }
  if (odd) if (nothing == NULL) sum *= -in; else sum = 0;
  TWO_STEPS(sum);
  GUARDED(sum);
  out = halve(sum) + history[1] + shared_bias + (int)(GAIN_OF(tuning) * 4) + tuning.small + calls++ + __LINE__;
}
)";

struct Toolchain {
  std::string compiler;
  std::string data_model;
};

std::ostream& operator<<(std::ostream& stream, const Toolchain& tools) {
  return stream << tools.compiler << " " << tools.data_model;
}

class AwkwardCode : public Mutate, public testing::WithParamInterface<Toolchain> {
 protected:
  [[nodiscard]] std::string status_when_rebuilt(const json& mutant, const Verdicts& clean) const {
    const std::string original = folder.read(mutant.at("file"));
    folder.write(mutant.at("file"),
                 std::string(original).replace(mutant.at("offset"), mutant.at("length"),
                                               mutant.at("replacement").get<std::string>()));
    const Verdicts verdicts = folder.run_all();
    folder.write(mutant.at("file"), original);
    std::string fate = "same";
    for (const auto& [id, verdict] : verdicts) {
      if (verdict.outcome != "PASS") return verdict.outcome == "ENV_ERROR" ? verdict.reason : "killed";
      if (verdict.digest != clean.at(id).digest) fate = "unchecked";
    }
    return fate;
  }
};

INSTANTIATE_TEST_SUITE_P(Compilers, AwkwardCode,
                         testing::Values(Toolchain{"gcc", "lp64"}, Toolchain{"clang-19", "ilp32"}));

TEST_P(AwkwardCode, EachMutantFaresAsItsRebuiltSourceDoes) {
  folder.set_environment({"CC=" + GetParam().compiler});
  folder.write("inc/tuning.h", kAwkwardHeader);
  folder.write_target(
      {.source = kAwkwardSource,
       .ecu_keys =
           fmt::format(R"("include": ["inc"], "flags": ["-std=c99", "-pedantic-errors"], "data_model": "{}")",
                       GetParam().data_model)});
  expect_output("A", 6, 51);
  expect_output("B", 20, 64);
  folder.write_case("loose", {{set("In", 41), wait_time(0.002)}, {compare("lt", "Out", 0)}});
  const Verdicts clean = folder.run_all();
  const json report = mutate();
  EXPECT_EQ(report["summary"]["not_planted"], 0);
  for (const char* change : {"5 -> 10", "7 -> 14", "SCALED(2) -> SCALED(2) + 1", "1.5f -> 1.5f * 2",
                             "v >> 1 -> v << 1", "in + 1 -> in - 1", "IDLE -> RUN", "delete break"})
    EXPECT_EQ(mutant(report, change)["status"], "killed") << change;
  const Strings out_of_bounds = {"i < 2 -> i <= 2", "++i -> --i", "2 -> 3", "1 -> 2"};
  for (const json& planted : report.at("mutants")) {
    // An index out of bounds need not turn out alike.
    if (std::ranges::count(out_of_bounds, planted["change"].get<std::string>()) != 0) continue;
    const std::string fate = planted["fate"];
    EXPECT_EQ(status_when_rebuilt(planted, clean),
              fate == "no_effect" || fate == "not_reached" ? "same" : fate)
        << planted;
  }
}

}  // namespace
}  // namespace sils::test
