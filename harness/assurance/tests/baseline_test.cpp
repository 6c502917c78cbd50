// Baselines, and conflicts of old and new results.
#include <random>

#include "harness/assurance/gate/deviation.hpp"
#include "harness/assurance/tests/ledger_folder.hpp"

namespace sils::test {
namespace {

class Baselined : public testing::Test, public LedgerFolder {
 protected:
  void baseline_with(const std::string& aux, Strings options = {}) const {
    replace("ecu.c", "aux = 0", "aux = " + aux);
    freeze("A");
    options.insert(options.begin(), "baseline");
    ASSERT_TRUE(exits(sils(options), 0, {"registered A"}));
  }
};

TEST_F(Baselined, OnlyWhenFrozenAndPassing) {
  EXPECT_TRUE(exits(sils({"baseline", "A"}), 1, {"not frozen"}));
  write_following("A", 5, 6);
  freeze("A");
  EXPECT_TRUE(exits(sils({"baseline"}), 1, {"refused A", "FAIL"}));
  EXPECT_EQ(count("baselines"), 0U);
}

TEST_F(Baselined, IsNeverOverwrittenSilently) {
  baseline_with("0");
  EXPECT_TRUE(exits(sils({"baseline"}), 0, {"kept A"}));
  EXPECT_TRUE(exits(sils({"baseline", "--tolerance", "Aux=9"}), 1, {"--replace"}));
  replace("ecu.c", "aux = 0", "aux = 1");
  EXPECT_TRUE(exits(sils({"baseline"}), 3, {"refused A"}));
  EXPECT_TRUE(exits(resolve(), 0));
  EXPECT_TRUE(exits(verify(), 1, {"left_baseline A", "0 open escalations"}));
  EXPECT_TRUE(
      exits(sils({"baseline", "--replace", "--by", "model:x", "--reason", "New"}), 2, {"only a person"}));
  EXPECT_EQ(count("baselines"), 1U);
  EXPECT_TRUE(exits(sils({"baseline", "--replace", "--by", "Owner", "--reason", "New"}), 0, {"replaced A"}));
  EXPECT_TRUE(exits(verify(), 0));
}

TEST_F(Baselined, ShowsAMissingPulse) {
  baseline_with("tick == 31", {"--time-tolerance", "0.005"});
  replace("ecu.c", "tick == 31", "tick == 36");
  EXPECT_TRUE(exits(verify(), 0));
  replace("ecu.c", "tick == 36", "0");
  EXPECT_TRUE(exits(verify(), 3, {"at 0.03 s, Aux differs", "has Aux = 1", "has Aux = 0"}));
  EXPECT_TRUE(exits(verify(), 3, {"1 open escalation"}));
  EXPECT_TRUE(exits(resolve({"--drop-baseline", "A"}), 0));
  EXPECT_TRUE(exits(verify(), 0));
}

TEST_F(Baselined, ShowsANewPulseBeyondItsTolerance) {
  baseline_with("0", {"--tolerance", "Aux=2", "--time-tolerance", "0.005"});
  replace("ecu.c", "aux = 0", "aux = 2 * (tick == 51)");
  EXPECT_TRUE(exits(verify(), 0));
  replace("ecu.c", "2 *", "3 *");
  EXPECT_TRUE(exits(verify(), 3, {"at 0.05 s, Aux differs"}));
}

TEST_F(Baselined, EscalatesWhenOneChangeBreaksItAndMakesAnotherPass) {
  baseline_with("0");
  add_requirement("REQ-2");
  write_following("B", 6, 7, "REQ-2");
  freeze("B");
  replace("ecu.c", "out = in", "out = in + 1");
  // As in a fresh clone.
  std::filesystem::remove_all(path() / ".sils");
  EXPECT_TRUE(exits(verify(), 3, {"A now fails, and B now passes", "More is asked", "The output equals"}));
  EXPECT_TRUE(exits(resolve(), 0));
  EXPECT_TRUE(exits(verify(), 1, {"FAIL A", "0 open escalations"}));
}

TEST_F(Baselined, StillCountsOnceItsRigAndRequirementAreReviewedAgain) {
  baseline_with("0");
  replace("requirements.md", "equals", "is");
  replace("target.json", R"("wall_limit")", R"("settle": 1, "wall_limit")");
  freeze("A");
  replace("ecu.c", "aux = 0", "aux = 1");
  EXPECT_TRUE(exits(verify(), 3, {"passes, but differs from its baseline"}));
  write_following("B", 6, 7);
  replace("ecu.c", "out = in", "out = in + 1");
  freeze("B");
  EXPECT_TRUE(exits(verify(), 3, {"A now fails, and B"}));
}

TEST_F(Baselined, WithOtherStepsStillGuardsUntilAPersonDecides) {
  baseline_with("0");
  write_following("A", 6, 6);
  freeze("A");
  EXPECT_TRUE(exits(verify(), 3, {"its steps have changed since the baseline"}));
  EXPECT_TRUE(exits(sils({"baseline"}), 3));
}

TEST_F(Baselined, IsNotEndedByANewLabel) {
  baseline_with("0");
  replace("tests/A.json", R"("type": "SET")", R"("label": "go", "type": "SET")");
  freeze("A");
  EXPECT_TRUE(exits(verify(), 0));
  replace("ecu.c", "aux = 0", "aux = 1");
  EXPECT_TRUE(exits(verify(), 3, {"differs from its baseline"}));
}

TEST_F(Baselined, ThatBreaksWhileAnotherStillFailsIsAPlainRegression) {
  baseline_with("0");
  write_following("B", 6, 7);
  freeze("B");
  replace("ecu.c", "out = in", "out = 0");
  EXPECT_TRUE(exits(verify(), 1, {"0 open escalations"}));
}

TEST_F(Baselined, WithAnEditedTraceIsRefused) {
  baseline_with("0");
  const std::filesystem::path file = os::glob_files(path(), "ledger/traces/*").front();
  os::write_file(file, os::read_file(file) + " ");
  EXPECT_TRUE(exits(verify(), 2, {"ledger/traces/A.", "was changed"}));
}

TEST(IdenticalInputs, ThatGiveDifferentTracesEscalate) {
  const LedgerFolder folder;
  folder.replace("ecu.c", "aux = 0", "int getpid(void); aux = getpid()");
  folder.freeze("A");
  EXPECT_TRUE(exits(folder.verify(), 3, {"two different traces"}));
  EXPECT_TRUE(exits(folder.verify(), 3, {"1 open escalation"}));
  EXPECT_TRUE(exits(folder.resolve(), 0));
  EXPECT_TRUE(exits(folder.verify(), 1, {"not_repeatable A"}));
}

using Samples = std::vector<int>;

/// Each part has `ticks_in_part` samples.
assurance::TraceChanges changes_of(const Samples& samples, int ticks_in_part) {
  return {-1, {{"s", {}}}, [=](assurance::TraceChanges& trace) {
            for (int count = 0; count < ticks_in_part; ++count) {
              const auto tick = static_cast<std::size_t>(trace.last_tick + 1);
              if (tick == samples.size()) return false;
              ++trace.last_tick;
              if (tick == 0 || samples[tick] != samples[tick - 1]) {
                trace.signals[0].changes.push_back(
                    {.tick = trace.last_tick, .value = static_cast<Number>(samples[tick])});
              }
            }
            return true;
          }};
}

Tick first_unmatched(const Samples& one, const Samples& other, Tick leeway, int tolerance) {
  for (Tick tick = 0; tick < std::ssize(one); ++tick) {
    const auto is_close = [&](int value) {
      return std::abs(value - one[static_cast<std::size_t>(tick)]) <= tolerance;
    };
    const auto near = [&](Tick offset) {
      return other.begin() + std::clamp<Tick>(tick + offset, 0, std::ssize(other));
    };
    if (std::none_of(near(-leeway), near(leeway + 1), is_close)) return tick;
  }
  return kNever;
}

TEST(Comparison, AgreesWithOneSampleBySample) {
  std::mt19937 random(5);  // NOLINT(bugprone-random-generator-seed): a failure must repeat
  const auto below = [&](unsigned limit) { return static_cast<int>(random() % limit); };
  const auto draw = [&] {
    Samples samples(static_cast<std::size_t>(12 + below(3)));
    int value = 0;
    for (int& sample : samples) sample = value = below(5) == 0 ? below(3) : value;
    return samples;
  };
  for (int round = 0; round < 20'000; ++round) {
    const Samples old = draw();
    const Samples now = draw();
    const Tick leeway = below(4);
    const int tolerance = below(2);
    auto baseline = changes_of(old, 1 + below(15));
    auto run = changes_of(now, 1 + below(15));
    const auto found = assurance::first_deviation(baseline, run, {leeway, {{"s", tolerance}}});
    ASSERT_EQ(found ? found->tick : kNever, std::min(first_unmatched(old, now, leeway, tolerance),
                                                     first_unmatched(now, old, leeway, tolerance)))
        << round;
  }
}

TEST(Baseline, SurvivesAFormatterThatSortsTheTargetsSignals) {
  const LedgerFolder folder;
  folder.freeze("A");
  ASSERT_TRUE(exits(folder.sils({"baseline"}), 0));
  folder.replace("target.json", R"("Aux": {"type": "i32"},)", "");
  folder.replace("target.json", R"("In": {"type")", R"("Aux": {"type": "i32"}, "In": {"type")");
  EXPECT_TRUE(exits(folder.verify(), 0));
}

}  // namespace
}  // namespace sils::test
