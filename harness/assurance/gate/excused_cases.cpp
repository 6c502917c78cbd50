#include "harness/assurance/gate/excused_cases.hpp"

#include <fmt/format.h>

namespace sils::assurance {

void judge_known_failures(Verification& found, bool is_strict) {
  if (!found.case_list.empty() && found.excused_count() == found.case_list.size()) {
    found.problems.push_back({found.suite.target,
                              "only_known_failures",
                              {"every case is a known failure; at least one case must pass"}});
  }
  for (const KnownFailure& failure : found.matrix.known_failures.all()) {
    std::set<verdict::Outcome> outcomes;
    for (std::size_t index = 0; index < found.case_list.size(); ++index) {
      if (failure.includes(*found.case_list[index])) outcomes.insert(found.suite.verdicts[index].outcome);
    }
    if (outcomes != std::set{verdict::Outcome::kPass}) continue;
    // Draws can miss the failure by chance.
    (is_strict && !failure.case_status->runs().front().is_drawn() ? found.problems : found.warnings)
        .push_back(
            {failure.case_id,
             "known_failure_passes",
             {fmt::format("the case passes now, but the gate would not report its next failure; a person "
                          "can end that with sils resolve --end-known-failure {}",
                          failure.case_id)}});
  }
}

}  // namespace sils::assurance
