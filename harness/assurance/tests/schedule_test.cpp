// A review places labels without running the case. These tests compare its timing with that of a real run.
#include "harness/assurance/review/schedule.hpp"

#include <random>
#include <set>

#include "bus/base/text.hpp"
#include "harness/assurance/review/formula.hpp"
#include "harness/engine/kernel/sequencer.hpp"
#include "harness/tests/support/target_folder.hpp"

namespace sils::test {
namespace {

/// Makes random steps. Each WAIT_UNTIL is true at once, which is the timing that a schedule assumes.
class RandomSteps {
 public:
  explicit RandomSteps(unsigned seed) : random_(seed) {}

  Strings top_level() {
    Strings steps;
    for (int count = pick(6); count > 0; --count) {
      const std::string label = fmt::format(R"("label": "l{}")", count);
      steps.push_back(pick(4) > 1 ? simple(label)
                                  : fmt::format(R"({{"type": "REPEAT", "count": {}, "steps": [{}, {}], {}}})",
                                                pick(3), simple(""), simple(""), label));
    }
    return steps;
  }

 private:
  int pick(int most) { return std::uniform_int_distribution(1, most)(random_); }

  std::string simple(const std::string& label) {
    const int kind = pick(3);
    if (kind == 1) return set("In", pick(9), label);
    return kind == 2 ? wait_time(pick(5) / 1000.0, label) : wait_until(eq("Out", 0), 1, label);
  }

  std::mt19937 random_;
};

struct RunLabels final : engine::Sequencer::Listener {
  void on_write(std::uint32_t /*step_index*/, Tick /*tick*/) override {}
  void on_label(LabelId label, Tick tick) override { ticks[label] = tick; }

  std::map<LabelId, Tick> ticks;
};

TEST(Schedule, PlacesEachLabelAndTheEndWhereTheSequencerDoes) {
  const TargetFolder folder;
  folder.write_target();
  for (unsigned seed = 0; seed < 300; ++seed)
    folder.write_case(fmt::format("c{}", seed), {RandomSteps(seed).top_level(), {eq("Out", 0)}});
  project::Workspace workspace(folder.path());
  const std::vector<project::CaseFile> files = project::select_cases(workspace.target(), {});
  ASSERT_EQ(files.size(), 300U);
  for (const project::CaseFile& file : files) {
    SCOPED_TRACE(os::read_file(file.file));
    const project::TestCase test = project::validate_case(file, workspace);
    RunLabels labels;
    engine::Sequencer sequencer(test.request.stimulus, labels);
    const std::vector<Value> zeros(test.header.signals.size());
    for (Tick tick = 0; sequencer.last_tick() == kNever; ++tick) {
      if (tick == sequencer.next_action()) sequencer.act(tick);
      if (sequencer.is_watching()) sequencer.observe(tick, zeros.data());
    }
    const assurance::Schedule schedule(test, workspace.target());
    EXPECT_EQ(schedule.end().tick, sequencer.last_tick());
    ASSERT_EQ(labels.ticks.size(), test.header.labels.size());
    for (const auto& [label, tick] : labels.ticks) EXPECT_EQ(schedule.resolve({.label = label}).tick, tick);
  }
}

/// Makes steps that write "In" in every way, and conditions on it and on "Out".
class RandomCase {
 public:
  explicit RandomCase(unsigned seed) : random_(seed) {}

  Strings steps() {
    Strings all;
    for (int count = 8; count > 0; --count) {
      const std::string missed = R"("may_be_missed": true)";
      const Strings choices = {
          set("In", pick(9), missed),
          force("In", pick(9), missed),
          release("In"),
          wait_time(pick(4) / 1000.0),
          wait_time(0.002),
          play("In", fmt::format(R"("points": [[0, {}], [0.003, {}]], {})", pick(9), pick(9), missed))};
      const std::string& step = choices[static_cast<std::size_t>(pick(5))];
      if (step == release("In")) all.push_back(force("In", pick(9), missed));
      all.push_back(step);
    }
    return all;
  }

  std::string condition(int depth = 0) {
    if (depth < 2 && pick(2) == 0) {
      return fmt::format(R"({{"op": "{}", "of": [{}, {}]}})", pick(1) == 0 ? "all" : "any",
                         condition(depth + 1), condition(depth + 1));
    }
    const Strings ops = {"eq", "ne", "lt", "le", "gt", "ge"};
    const auto op = static_cast<std::size_t>(pick(5));
    return fmt::format(R"({{"op": "{}", "signal": "{}", "expected": {}{}}})", ops[op],
                       depth == 0 || pick(1) == 0 ? "Out" : "In",
                       pick(3) == 0 ? R"({"signal": "In"})" : std::to_string(pick(9)),
                       op < 2 ? fmt::format(R"(, "tolerance": {})", pick(4) / 2.0) : "");
  }

 private:
  int pick(int most) { return std::uniform_int_distribution(0, most)(random_); }

  std::mt19937 random_;
};

TEST(Schedule, KnowsOnlyValuesThatARealRunHas) {
  const TargetFolder folder;
  folder.write_target();
  int exact = 0;
  for (unsigned seed = 0; seed < 40; ++seed) {
    ASSERT_TRUE(passed(folder.run({RandomCase(seed).steps(), {compare("ge", "Out", 0)}})));
    SCOPED_TRACE(folder.read("tests/case.json"));
    project::Workspace workspace(folder.path());
    const project::TestCase test =
        project::validate_case(project::select_cases(workspace.target(), {}).front(), workspace);
    const assurance::Schedule schedule(test, workspace.target());
    const std::vector<double> samples = folder.samples("In");
    ASSERT_EQ(schedule.end().tick + 1, std::ssize(samples));
    for (Tick tick = 0; tick < std::ssize(samples); ++tick) {
      const assurance::Range range = schedule.known_range(0, {0, tick}).value_or(assurance::Range{1, 0});
      EXPECT_THAT(samples[static_cast<std::size_t>(tick)],
                  testing::AllOf(testing::Ge(range.low), testing::Le(range.high)))
          << tick;
      exact += range.low == range.high ? 1 : 0;
    }
  }
  EXPECT_GT(exact, 100);
}

TEST(Formula, SaysThatAConditionCanHoldOrFailWheneverTheJudgeFindsSo) {
  const TargetFolder folder;
  folder.write_target(
      {.signals =
           R"("In": {"type": "i32", "min": 0, "max": 9}, "Out": {"type": "i32", "min": 0, "max": 9})"});
  for (unsigned seed = 0; seed < 600; ++seed) {
    const std::string condition = fmt::format(R"({{"op": "all", "of": [{}, {}]}})",
                                              RandomCase(seed).condition(), compare("ge", "Out", 0));
    folder.write_case(fmt::format("c{}", seed), {{wait_time(0.01)}, {always(condition)}});
  }
  project::Workspace workspace(folder.path());
  int impossible = 0;
  for (const project::CaseFile& file : project::select_cases(workspace.target(), {})) {
    const project::TestCase test = project::validate_case(file, workspace);
    const Condition& condition = std::get<verdict::InvariantCheck>(test.expectations.checks.front()).that;
    std::set<bool> truths;
    for (Value both = 0; both < 100; ++both)
      truths.insert(margin_at(condition, std::array{both / 10, both % 10}.data()) >= 0);
    const assurance::Schedule schedule(test, workspace.target());
    const assurance::FormulaMaker formulas(test, schedule, assurance::FormulaMaker::Ranges::kDeclared);
    for (const bool truth : {false, true}) {
      const bool is_possible =
          assurance::can_hold(truth ? formulas.holds(condition) : formulas.fails(condition));
      // A formula does not relate a difference to its two signals, so it can allow too much only then.
      const bool is_exact = !contains(os::read_file(file.file), R"({"signal")");
      if (is_exact || truths.contains(truth)) {
        EXPECT_EQ(is_possible, truths.contains(truth)) << os::read_file(file.file);
      }
      impossible += is_possible ? 0 : 1;
    }
  }
  EXPECT_GT(impossible, 30);
}

}  // namespace
}  // namespace sils::test
