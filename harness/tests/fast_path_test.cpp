// Each faster way to run a case must give the samples and the verdicts of the plain way.
#include <random>
#include <set>

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "harness/tests/support/target_folder.hpp"

namespace sils::test {
namespace {

constexpr int kVariables = 12;
/// With this many cases, `sils run` restores memory.
constexpr int kCases = 16;

/// The plain rig converts each value in each run of a task, visits every tick, and records whole rows.
struct Shortcuts {
  bool compares_raw_values = false;
  bool skips_ticks = false;
  bool is_wide = false;
};

class Dice {
 protected:
  explicit Dice(unsigned seed) : random_(seed) {}
  int below(int limit) { return static_cast<int>(random_() % static_cast<unsigned>(limit)); }
  std::string one_of(const Strings& choices) { return choices[random_() % choices.size()]; }

 private:
  std::mt19937 random_;
};

class RandomRig : private Dice {
 public:
  explicit RandomRig(unsigned seed) : Dice(seed) {
    const Strings types = {"signed char", "unsigned char", "short",  "unsigned short", "int",
                           "long long",   "float",         "double", "_Bool"};
    std::string members;
    std::string body;
    for (int index = 0; index < kVariables; ++index) {
      members += fmt::format("{} v{}; ", one_of(types), index);
      body += fmt::format(
          fmt::runtime(
              one_of({"out.v{0} = in.v{1};", "if (calls % 3 == 0) out.v{0} = in.v{1} + calls % 5;",
                      "out.v{0} = in.v{1} > 2; in.v{1} = 7;", "if (in.v{1} > 1) out.v{0} = edges % 9;"})),
          index, below(kVariables));
      scalings_.push_back(one_of({"", R"(, "factor": 0.1)", R"(, "factor": 0.25, "offset": -3)"}));
    }
    source_ = fmt::format(
        "struct Io {{ {}}} in, out, *to_in, *to_out;\nint calls, edges, gain = 1;\n"
        "void Edge(void) {{ ++edges; }}\nint rand(void);\nvoid Slow(void) {{ calls += gain + rand() % 2; }}\n"
        "void Step(void) {{ ++calls; {} }}\n",
        members, body);
    tasks_ =
        fmt::format(R"({{"call": "Step", "period": {}, "offset": {}}}, {{"call": "Slow", "period": 0.03}})",
                    (5 + below(9)) / 1000.0, below(5) / 1000.0);
    ecu_keys_ = R"("pointers": {"to_in": "&in", "to_out": "&out"})";
    has_power_ = below(2) == 0;
    if (has_power_) ecu_keys_ += R"(, "power": "Power")";
    if (below(2) == 0) {
      ecu_keys_ += fmt::format(R"(, "events": [{{"call": "Edge", "when": {}}}])",
                               compare("gt", one_of({"In0", "Lag"}), 1));
    }
    plant_period_ = (5 + below(9)) / 1000.0;
    for (int index = 0; index < kCases; ++index) cases_.push_back(draw_case());
  }

  void write(const TargetFolder& folder, Shortcuts shortcuts) const {
    EcuTarget target{.source = source_,
                     .signals = R"("Power": {"type": "bool", "initial": true}, "Lag": {"type": "f64"})",
                     .inputs = "",
                     .outputs = "",
                     .tasks = tasks_,
                     .ecu_keys = ecu_keys_};
    for (int index = 0; index < kVariables; ++index) {
      target.signals +=
          fmt::format(R"(, "In{0}": {{"type": "f64"}}, "Out{0}": {{"type": "f64", "initial": 1}})", index);
      const auto binding = [&](const char* signal, const std::string& whole) {
        return fmt::format(R"({0}"{1}{2}": {{"symbol": "{3}v{2}"{4}}})", index != 0 ? ", " : "", signal,
                           index, shortcuts.compares_raw_values ? whole + "." : "to_" + whole + "->",
                           scalings_[static_cast<std::size_t>(index)]);
      };
      target.inputs += binding("In", "in");
      target.outputs += binding("Out", "out");
    }
    for (int index = 0; shortcuts.is_wide && index < 100; ++index)
      target.signals += fmt::format(R"(, "Spare{}": {{"type": "u8"}})", index);
    folder.write("plant.c", "double u, y;\nvoid Move(void) { y = u > y ? y + 1 : u; }\n");
    folder.write("idle.c", "void Idle(void) {}\n");
    target.components =
        fmt::format(R"({{"name": "plant", "kind": "model", "sources": ["plant.c"], "inputs": {{"Out0": "u"}},
      "outputs": {{"Lag": "y"}}, "tasks": [{{"call": "Move", "period": {}}}]}})",
                    plant_period_);
    if (!shortcuts.skips_ticks) {
      target.components +=
          R"(, {"name": "idle", "kind": "vecu", "sources": ["idle.c"], "tasks": [{"call": "Idle", "period": 0.001}]})";
    }
    folder.write_target(target);
    for (std::size_t index = 0; index < cases_.size(); ++index)
      folder.write_case(fmt::format("C{}", index), cases_[index]);
  }

 private:
  std::string signal(const char* kind) {
    return kind + std::to_string(below(2) == 0 ? 0 : below(kVariables));
  }
  std::string condition() {
    return compare(one_of({"gt", "le", "ne"}), below(4) == 0 ? "Lag" : signal("Out"), below(4));
  }

  std::string draw_step() {
    switch (below(9)) {
      case 0: return force(below(2) == 0 ? signal("In") : "Out0", below(6)) + ", " + wait_time(0.02);
      case 1: return force("Out0", below(6)) + ", " + wait_time(0.017) + ", " + release("Out0");
      case 2:
        if (!has_power_) return wait_time(0.001);
        return set("Power", 0) + ", " + wait_time((1 + below(30)) / 1000.0) + ", " + set("Power", 1) + ", " +
               wait_time(0.002);
      case 3:
        return play(signal("In"), R"("points": [[0, 0], [0.013, 5], [0.02, 1]])" +
                                      one_of({"", R"(, "interpolate": "hold")"}));
      case 4: return wait_until(compare("ge", "ecu.calls", below(12)), 1);
      case 5: return set("ecu.gain", below(3));
      default: return set(signal("In"), below(60) / 10.0);
    }
  }

  Case draw_case() {
    Case test;
    for (int count = 2 + below(8); count > 0; --count)
      test.steps.insert(test.steps.end(), {draw_step(), wait_time((1 + below(60)) / 1000.0)});
    test.evals = {one_of({always(condition(), R"("from": 0.015)"), condition(),
                          response(compare("gt", signal("In"), 2), condition(), R"("within": 0.03)"),
                          fmt::format(R"({{"op": "count", "when": {}, "max": 3}})", condition())})};
    return test;
  }

  std::string source_;
  std::string tasks_;
  std::string ecu_keys_;
  Strings scalings_;
  bool has_power_ = false;
  double plant_period_ = 0;
  std::vector<Case> cases_;
};

/// Two controllers and two plants each write one of the signals S0 to S3, and read `In` and another signal.
/// The input selects faults: 7 makes a controller write NaN, 8 does that to a plant, and 9 is a crash.
class RigOfDoubles : private Dice {
 public:
  explicit RigOfDoubles(unsigned seed) : Dice(seed) {
    for (int index = 0; index < 4; ++index) {
      // The first four seeds avoid the wirings that rule out direct links.
      const int read = seed <= 4 ? std::array{1 + below(3), 2 * below(2), 3 * below(2), below(2)}.at(
                                       static_cast<std::size_t>(index))
                                 : below(4);
      components_.push_back(fmt::format(
          R"({{"name": "c{0}", "kind": "{1}", "sources": ["c{0}.c"], "inputs": {{"In": "in", "S{2}": "u"}},
          "outputs": {{"S{0}": "y"}}, "tasks": [{{"call": "Slow", "period": 0.007}}, {{"call": "Step", "period": 0.001}}]}})",
          index, index < 2 ? "vecu" : "model", read));
    }
    for (int index = 0; index < kCases; ++index) {
      Case& test = cases_.emplace_back();
      for (int count = 2 + below(6); count > 0; --count)
        test.steps.insert(test.steps.end(), {draw_step(), wait_time((1 + below(30)) / 1000.0)});
      if (index < 3) test.steps.insert(test.steps.end(), {set("In", 7 + index), wait_time(0.05)});
      const std::string any = "S" + std::to_string(below(4));
      test.evals = {always(compare(one_of({"ge", "gt"}), one_of({any, "c1.slow"}), 0), R"("from": 0.001)"),
                    compare("lt", any, below(2) == 0 ? 1 : 1000)};
      for (const char* signal : {"S0", "S1", "S2", "S3"}) test.evals.push_back(compare("ge", signal, 0));
    }
  }

  void write(const TargetFolder& folder, bool joins_directly) const {
    for (int index = 0; index < 4; ++index) {
      folder.write(fmt::format("c{}.c", index), fmt::format(R"(double in, u, y, slow, gain = 1; int late;
        void Slow(void) {{ slow += gain; }}
        void Step(void) {{
          y = 0.5 * y + 0.25 * u + in + 0.01 * slow;
          u = -1;
          if (in >= 7 && ++late > 9 && in == {}) y = __builtin_nan("");
          if (in == 9 && late > 9) *(volatile int*)0 = 1;
        }})",
                                                            index < 2 ? 7 : 8));
    }
    folder.write("idle.c", "void Idle(void) {}\n");
    folder.write("target.json", fmt::format(R"({{"name": "doubles", "signals": {{"In": {{"type": "f64"}},
      "S0": {{"type": "f64"}}, "S1": {{"type": "f64"}}, "S2": {{"type": "f64"}}, "S3": {{"type": "f64"}}}},
      "components": [{}, {{"name": "idle", "kind": "vecu", "sources": ["idle.c"],
                           "tasks": [{{"call": "Idle", "period": {}}}]}}]}})",
                                            fmt::join(components_, ", "), joins_directly ? 0.001 : 0.002));
    for (std::size_t index = 0; index < cases_.size(); ++index)
      folder.write_case(fmt::format("C{}", index), cases_[index]);
  }

 private:
  std::string draw_step() {
    const std::string signal = "S" + std::to_string(below(4));
    switch (below(6)) {
      case 0: return force("In", below(6)) + ", " + wait_time(0.011) + ", " + release("In");
      case 1: return force(signal, below(6)) + ", " + wait_time(0.009) + ", " + release(signal);
      case 2: return play("In", R"("points": [[0, 0], [0.013, 5], [0.02, 1]])");
      case 3: return set(fmt::format("c{}.{}", below(4), one_of({"gain", "y"})), below(3));
      default: return set("In", below(60) / 10.0);
    }
  }

  Strings components_;
  std::vector<Case> cases_;
};

std::string without_spare_columns(const std::string& csv) {
  std::string row;
  std::string kept;
  std::vector<bool> is_spare;
  for (std::istringstream rows(csv); std::getline(rows, row); kept += '\n') {
    std::istringstream cells(row);
    std::size_t column = 0;
    for (std::string cell; std::getline(cells, cell, ','); ++column) {
      if (column == is_spare.size()) is_spare.push_back(cell.starts_with("Spare"));
      if (!is_spare[column]) kept += cell + ',';
    }
  }
  return kept;
}

struct Seen {
  Verdicts verdicts;
  std::map<std::string, std::string> samples;
};

Seen run_with_traces(const TargetFolder& folder) {
  Seen seen{folder.run_all({"--trace", "traces"})};
  for (const auto& [id, verdict] : seen.verdicts) {
    EXPECT_TRUE(exits(folder.sils({"export", "traces/" + id + ".trace", "-o", "out.csv"}), 0))
        << verdict.json_text;
    seen.samples[id] = without_spare_columns(folder.read("out.csv"));
  }
  return seen;
}

nlohmann::json judgement_of(const Verdict& verdict) {
  const auto whole = nlohmann::json::parse(verdict.json_text);
  return {whole.at("outcome"), whole.value("reason", ""), whole.at("evals")};
}

std::set<std::string> outcomes_of(const Seen& seen) {
  std::set<std::string> outcomes;
  for (const auto& [id, verdict] : seen.verdicts) outcomes.insert(verdict.outcome);
  return outcomes;
}

/// Runs the cases in forks, and again with restored memory.
void expect_same_results(const TargetFolder& folder, const Seen& plain, bool has_same_signals) {
  const Seen fast = run_with_traces(folder);
  const Verdicts restored = folder.run_all({"--jobs", "1"});
  for (const auto& [id, verdict] : plain.verdicts) {
    SCOPED_TRACE(folder.read("tests/" + id + ".json"));
    ASSERT_EQ(fast.samples.at(id), plain.samples.at(id));
    EXPECT_EQ(judgement_of(fast.verdicts.at(id)), judgement_of(verdict));
    EXPECT_EQ(judgement_of(restored.at(id)), judgement_of(verdict));
    EXPECT_EQ(restored.at(id).digest, fast.verdicts.at(id).digest);
    EXPECT_EQ(fast.verdicts.at(id).digest == verdict.digest, has_same_signals);
  }
}

class FastPaths : public testing::TestWithParam<unsigned> {};

TEST_P(FastPaths, GiveTheSamplesAndVerdictsOfThePlainPath) {
  const RandomRig rig(GetParam());
  const TargetFolder folder;
  rig.write(folder, {});
  const Seen plain = run_with_traces(folder);
  ASSERT_THAT(outcomes_of(plain), testing::IsSupersetOf({"PASS", "FAIL"}));
  for (const Shortcuts shortcuts : {Shortcuts{true, true, false}, {true, false, true}}) {
    rig.write(folder, shortcuts);
    expect_same_results(folder, plain, !shortcuts.is_wide);
  }
}

TEST_P(FastPaths, JoinDoublesDirectlyWithTheResultsOfTheSignalTable) {
  const RigOfDoubles rig(GetParam());
  const TargetFolder folder;
  rig.write(folder, false);
  const Seen plain = run_with_traces(folder);
  ASSERT_THAT(outcomes_of(plain), testing::IsSupersetOf({"PASS", "FAIL", "EXCEPTION"}));
  rig.write(folder, true);
  expect_same_results(folder, plain, true);
}

INSTANTIATE_TEST_SUITE_P(Seeds, FastPaths, testing::Range(1U, 8U));

}  // namespace
}  // namespace sils::test
