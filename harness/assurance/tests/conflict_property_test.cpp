// The index of claims must find every conflict that a look at each pair of cases finds.
#include <random>
#include <set>

#include "harness/assurance/review/conflicts.hpp"
#include "harness/assurance/tests/ledger_folder.hpp"

namespace sils::test {
namespace {

class RandomCases {
 public:
  Case next() {
    Case test{{set("In", below(8) == 0 ? 2 : 1), wait_time(0.05)}, {}, R"("req_id": "REQ-1")"};
    if (below(4) == 0) test.steps.push_back(wait_until(eq("Aux", 1), 1));
    test.steps.insert(test.steps.end(), {set("In", below(2)), wait_time(0.05)});
    for (int count = 1 + below(2); count > 0; --count) test.evals.push_back(check());
    return test;
  }

 private:
  int below(int limit) { return static_cast<int>(random_() % static_cast<unsigned>(limit)); }
  std::string one_of(const Strings& choices) { return choices[random_() % choices.size()]; }
  std::string comparison(const std::string& more = "") {
    return compare(one_of({"eq", "ne", "le", "gt"}), one_of({"Out", "Aux"}), below(3), more);
  }
  std::string condition() {
    if (below(2) == 0) return comparison();
    const std::string other = below(2) == 0 ? eq("In", below(3)) : comparison();
    return fmt::format(R"({{"op": "{}", "of": [{}, {}]}})", one_of({"any", "all"}), other, comparison());
  }
  std::string check() {
    const int from = below(9);
    const std::string window = fmt::format(R"("from": 0.0{}, "to": 0.0{})", from, from + below(10 - from));
    return one_of(
        {comparison(fmt::format(R"("at": 0.0{})", from)), always(condition(), window),
         fmt::format(R"({{"op": "never", "that": {}, {}}})", condition(), window),
         fmt::format(R"({{"op": "count", "when": {}, "min": {}, "max": 2}})", comparison(), below(3)),
         response(eq("In", 1), condition(), R"("within": 0.02, "hold": 0.04)")});
  }

  std::mt19937 random_{11};  // NOLINT(bugprone-random-generator-seed): a failure must repeat
};

TEST(ConflictIndex, FindsWhatALookAtEachPairFinds) {
  // With more cases, the limit of conflicts for one case could apply.
  constexpr int kCases = 9;
  const LedgerFolder folder;
  RandomCases random;
  std::size_t total = 0;
  for (int round = 0; round < 300; ++round) {
    for (int index = 0; index < kCases; ++index)
      folder.write_case(std::string(1, static_cast<char>('A' + index)), random.next());
    project::Workspace workspace = project::Workspace::without_code(project::read_target(folder.path()));
    std::vector<project::TestCase> tests;
    for (const project::CaseFile& file : project::select_cases(workspace.target(), {}))
      tests.push_back(project::validate_case(file, workspace));
    std::vector<const project::TestCase*> all;
    std::set<std::array<std::size_t, 2>> expected;
    for (const project::TestCase& test : tests) {
      for (std::size_t other = 0; other < all.size(); ++other) {
        if (assurance::contradict_each_other(*all[other], test, workspace.target()))
          expected.insert({other, all.size()});
      }
      all.push_back(&test);
    }
    std::set<std::array<std::size_t, 2>> found;
    for (const assurance::Conflict& conflict : assurance::find_conflicts(all, workspace.target()))
      found.insert(conflict.cases);
    ASSERT_EQ(found, expected) << round;
    total += found.size();
  }
  EXPECT_GT(total, 300);
}

}  // namespace
}  // namespace sils::test
