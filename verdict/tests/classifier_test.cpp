#include "verdict/classifier.hpp"

#include <bitset>

#include <gtest/gtest.h>

namespace sils {
namespace {

/// All that can be wrong with a run, in the order in which it takes precedence.
struct Flaw {
  Outcome outcome;
  std::string_view reason;
  void (*apply)(Observations&);
};

constexpr std::array<Flaw, 12> kFlaws = {{
    {Outcome::kTimeout, "wall_limit", [](Observations& seen) { seen.passed_wall_limit = 10; }},
    {Outcome::kEnvError, "no symbol", [](Observations& seen) { seen.setup_error = "no symbol"; }},
    {Outcome::kEnvError, "not the rig's", [](Observations& seen) { seen.reported_components.pop_back(); }},
    {Outcome::kEnvError, "no evals", [](Observations& seen) { seen.evals.clear(); }},
    {Outcome::kEnvError, "inverted",
     [](Observations& seen) { seen.evals.push_back({{.window_is_inverted = true}, false, "inverted"}); }},
    {Outcome::kComponentError, "diverged", [](Observations& seen) { seen.component_error = "diverged"; }},
    {Outcome::kException, "SIGSEGV", [](Observations& seen) { seen.exception = "SIGSEGV"; }},
    {Outcome::kIncomplete, "start marker", [](Observations& seen) { seen.has_start_marker = false; }},
    {Outcome::kIncomplete, "end marker", [](Observations& seen) { seen.has_end_marker = false; }},
    {Outcome::kFail, "too fast",
     [](Observations& seen) { seen.evals.push_back({{.status = Status::kFail}, false, "too fast"}); }},
    {Outcome::kIncomplete, "still open",
     [](Observations& seen) { seen.evals.push_back({{.status = Status::kUndecided}, false, "still open"}); }},
    {Outcome::kIncomplete, "missed", [](Observations& seen) { seen.missed_write = "missed"; }},
}};

Observations flawless_run() {
  return {.rig_components = {"ecu", "car"},
          .reported_components = {"ecu", "car"},
          .has_start_marker = true,
          .has_end_marker = true,
          .evals = {{{.status = Status::kSuccess}}}};
}

TEST(Classifier, PassesAFlawlessRun) {
  EXPECT_EQ(classify(flawless_run()).outcome, Outcome::kPass);
  EXPECT_EQ(classify(flawless_run()).reason, "");
}

TEST(Classifier, ReportsTheFirstFlawOfEveryCombination) {
  for (unsigned combination = 1; combination < 1U << kFlaws.size(); ++combination) {
    const std::bitset<kFlaws.size()> present(combination);
    Observations seen = flawless_run();
    // Backwards, so that "no evals" also removes those that later flaws add.
    for (std::size_t index = kFlaws.size(); index-- > 0;) {
      if (present[index]) kFlaws.at(index).apply(seen);
    }
    const Flaw& first = kFlaws.at(static_cast<std::size_t>(std::countr_zero(combination)));
    const Classification found = classify(seen);
    ASSERT_EQ(outcome_name(found.outcome), outcome_name(first.outcome)) << present;
    ASSERT_NE(found.reason.find(first.reason), std::string::npos) << present << ": " << found.reason;
  }
}

TEST(Classifier, DoesNotPassARunThatNeverHappened) { EXPECT_EQ(classify({}).outcome, Outcome::kEnvError); }

TEST(Classifier, DoesNotOverlookAnErrorWithoutWords) {
  Observations seen = flawless_run();
  seen.evals.push_back({{.status = Status::kFail}});
  EXPECT_EQ(classify(seen).outcome, Outcome::kFail);
  seen.exception = "";
  EXPECT_EQ(classify(seen).outcome, Outcome::kException);
}

}  // namespace
}  // namespace sils
